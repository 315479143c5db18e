"""Closing a shift is many transactions, and still counts once."""

from contextlib import suppress
from functools import partial

import pytest
from django.db import connection

from casino.floor.shifts.ending import end_shift
from casino.floor.staff.access import SYSTEM
from casino.floor.tables.tasks import roll_table_over
from casino.runtime.idempotency.once import once
from casino.runtime.jobs.schedule import Job
from tests.casino.console.visiting import Visitor
from tests.support.holding import head_of, holding, on_postgresql, our_database
from tests.support.racing import at_once


def close(floor):
    return floor.manager.send("POST", "/shifts/1/close", Idempotency_Key="k")


def test_twins_all_get_one_reply_in_which_the_tables_have_followed(floor):
    for _ in range(3):
        floor.table(seats=0)
    replies = [*at_once([partial(close, floor)] * 3), close(floor)]
    assert len({each.content for each in replies}) == 1
    assert (replies[0].status, replies[0].json["status"]) == (200, "closed")
    assert floor.manager.get("/shifts/current")["id"] == 2
    assert floor.manager.refused("/shifts/1/close") == (409, "shift_ended")


def test_a_close_that_dies_once_the_shift_has_ended_is_finished_by_its_retry(floor):
    table = floor.table(seats=0)

    def die():
        assert not connection.in_atomic_block
        raise KeyboardInterrupt

    with suppress(KeyboardInterrupt):
        once(
            caller="staff:1",
            key="k",
            request=b"/api/v1/shifts/1/close?\n",
            perform=partial(end_shift, actor=SYSTEM, shift=1),
            refuse=None,
            finish=die,
        )
    assert floor.manager.get("/shifts/1")["status"] == "closing"
    assert close(floor).json["status"] == "closed"
    assert table.see()["shift"] == floor.manager.get("/shifts/current")["id"] == 2


@on_postgresql
@pytest.mark.parametrize("way_in", ["api", "console"])
def test_a_held_table_is_left_behind_by_the_close_and_by_its_job_until_it_is_free(floor, way_in):
    held, other = floor.table(seats=0), floor.table(seats=0)
    job = Job(list, roll_table_over)
    with holding(our_database(), head_of(f"table-{held.id}")):
        if way_in == "api":
            assert [each["table"] for each in close(floor).json["held_by"]] == [held.id]
        else:
            assert "It waits for" in Visitor(floor.manager).do("/shifts/1/close").event[1]
        assert job.take(held.id) == []
        assert (held.see()["shift"], other.see()["shift"]) == (1, 2)
    job.take(held.id)
    assert floor.manager.get("/shifts/1")["status"] == "closed"
