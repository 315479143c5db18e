from datetime import UTC, date, datetime, timedelta

import pytest
import time_machine

from casino.floor.shifts.events import ShiftEnded, ShiftOpened
from casino.floor.shifts.projections import FLOOR
from casino.floor.shifts.redating import leapt_shifts, undo_any_leap
from casino.floor.staff.access import SYSTEM
from ledger.commands import command
from tests.casino.console.visiting import Visitor
from tests.casino.floor.shifts.test_calendar import MACAU
from tests.support.clocks import YEAR, clock_off_by

DAY = timedelta(days=1)
START = datetime(2040, 5, 1, 4, tzinfo=UTC)  # noon in Macau


def at(days):
    return time_machine.travel(START + days * DAY)


def close(floor, *on_days):
    for days in on_days:
        with at(days):
            floor.manager.post(f"/shifts/{floor.manager.get('/shifts/current')['id']}/close")


def days(floor):
    """Of each shift but the first, from the start."""
    later = floor.manager.every("/shifts")[1:]
    return [(date.fromisoformat(shift["day"]) - START.date()).days for shift in later]


@pytest.mark.parametrize("schedule", [None, MACAU])
def test_the_next_shift_brings_back_those_that_opened_in_next_year(floor, schedule):
    if schedule:
        floor.manager.put("/schedule", **schedule)
    close(floor, 0, 365, 365)
    assert days(floor) == [0, 365, 365]
    close(floor, 0.01, 1)
    assert days(floor) == [0, 0, 0, 0, 1]
    assert floor.auditor.get("/reports/bank?day=2040-05-01")["period"]["last_shift"] == 5
    [moved, _] = floor.auditor.get("/reports/exceptions?shift=4")["rows"]
    assert moved["detail"] == (
        "Shift 3 was moved from the gaming day 2041-05-01 to 2040-05-01: The clock had been ahead."
    )


def test_the_job_gives_the_open_shift_its_day_and_its_end(floor):
    floor.manager.put("/schedule", **MACAU)
    close(floor, 0, 365.5)
    with at(0.01):
        assert leapt_shifts(datetime.now(UTC)) == [3]
        undo_any_leap()
        assert leapt_shifts(datetime.now(UTC)) == []
    shift = floor.manager.get("/shifts/3")
    assert (shift["name"], shift["day"]) == ("Day", "2040-05-01")
    assert shift["due_at"] == "2040-05-01T10:00:00Z"


def test_a_first_shift_whose_schedule_was_set_in_next_year_comes_back(floor):
    with clock_off_by(YEAR):
        floor.manager.put("/schedule", **MACAU)
    undo_any_leap()
    assert (
        date.fromisoformat(floor.manager.get("/shifts/1")["day"]) <= datetime.now(UTC).date() + DAY
    )


def test_shifts_that_an_earlier_release_kept_in_next_year_each_get_their_own_day(floor):
    close(floor, 0, 365)
    for day in (0.01, 1, 2):
        with at(day), command(SYSTEM) as doing:
            stream = doing.lock(FLOOR)
            stream.append(ShiftEnded())
            stream.shift += 1
            stream.append(ShiftOpened("Stuck", (START + YEAR).date(), None))
    close(floor, 3)
    assert days(floor) == [0, 0, 0, 1, 2, 3]


@pytest.mark.parametrize("back_to", [-100, 0, 1])
def test_a_clock_that_is_put_back_moves_no_shift(floor, back_to):
    close(floor, 0, 1, 2, 3, back_to, 4)
    assert days(floor) == [0, 1, 2, 3, 3, 4]


def test_two_people_bring_back_shifts_from_a_clock_that_was_ahead_for_days(floor):
    both = floor.manager.with_second(floor.supervisor)
    close(floor, 0, 365, 366, 367, 3)
    assert days(floor) == [0, 365, 366, 367, 367]
    with at(3.01):
        console = Visitor(floor.manager)
        assert "2041-05-03 has not begun" in console.see("/").text
        assert "/shifts/redate" in console.get("/shifts").response.content.decode()
        assert floor.manager.refused("/shifts/redate", reason="So.") == (403, "needs_countersign")
        assert both.post("/shifts/redate", reason="It was wrong.") == {"shifts": [3, 4, 5, 6]}
        assert both.refused("/shifts/redate", reason="Again.") == (409, "nothing_to_redate")
    assert days(floor) == [0, 3, 3, 3, 3]


def test_shifts_that_were_moved_by_a_clock_that_was_behind_can_be_moved_again(floor):
    both = floor.manager.with_second(floor.supervisor)
    close(floor, 0, 100)
    with at(50):  # into a time when the casino was shut, which looks just like a leap
        undo_any_leap()
    assert days(floor) == [0, 50]
    with at(100.01):
        both.post("/shifts/redate", reason="The clock was behind.")
    assert days(floor) == [0, 100]
