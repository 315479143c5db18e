"""What the jobs ask of the database does not grow with the floor."""

import json

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from casino.floor.tables.models import Table
from casino.oversight.surveillance.models import Memo
from casino.runtime.jobs.schedule import load_jobs
from ledger.database import execute, is_postgresql

OVERSIGHT = ["seal_streams", "audit_new_events", "audit_old_events", "raise_alerts"]


def queries_of(names):
    """How many each job makes at a tick, with all the work that it finds."""
    counts = {}
    for name in names:
        job = load_jobs()[name]
        with CaptureQueriesContext(connection) as queries:
            for id in list(job.due()):
                job.work(id)
        counts[name] = len(queries)
    return counts


def settle():
    for _ in range(2):  # the first turn of one job makes work for another
        queries_of(load_jobs())


def coup(table):
    round = table.start()
    table.say(round, 1, "bet", on="banker", amount=100)
    table.say(round, None, "deal")


def played_tables(floor, count):
    tables = [floor.table() for _ in range(count)]
    for table in tables:
        coup(table)
    settle()
    return tables


def test_neither_an_idle_floor_nor_a_round_takes_more_queries_with_more_tables(floor):
    def idle_and_a_round():
        idle = queries_of(load_jobs())
        coup(table)
        return idle, queries_of(OVERSIGHT)

    [table] = played_tables(floor, 1)
    small = idle_and_a_round()
    played_tables(floor, 3)
    assert idle_and_a_round() == small


@pytest.mark.skipif(not is_postgresql(), reason="SQLite has no round trips to save")
def test_tables_that_move_at_once_share_their_queries(floor):
    def a_deal_at_each(tables):
        rounds = [table.start() for table in tables]
        settle()
        for table, round in zip(tables, rounds, strict=True):
            table.say(round, 1, "bet", on="banker", amount=100)
            table.say(round, None, "deal")
        return queries_of(OVERSIGHT)

    tables = played_tables(floor, 5)
    assert a_deal_at_each(tables) == a_deal_at_each(tables[:2])
    habits = [Memo.objects.get(key=f"player {table.players[1].id}") for table in tables]
    assert [json.loads(each.state)["played"] for each in habits] == [3, 3, 2, 2, 2]


@pytest.mark.parametrize(
    ("job", "index"),
    [
        ("prepare_shoe", "table_needs_shoe"),
        ("answer_for_absent_seats", "table_deadline"),
        ("start_next_round", "table_next_round"),
        ("roll_table_over", "table_shift"),
    ],
)
def test_due_tables_are_found_without_reading_the_others(floor, job, index):
    played_tables(floor, 1)
    row = Table.objects.values().get()
    with transaction.atomic():
        Table.objects.bulk_create(Table(**row | {"id": id}) for id in range(2, 1_001))
        if is_postgresql():
            execute("ANALYZE tables_table")  # or the plan would depend on when autovacuum last ran
        plan = load_jobs()[job].due().explain()
        transaction.set_rollback(True)
    assert index in plan
