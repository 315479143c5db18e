from collections.abc import Iterable

from django.db.models import QuerySet
from django.utils import timezone

from casino.floor.tables.absence import time_out
from casino.floor.tables.models import Table
from casino.floor.tables.parts import catch_up, tables_to_roll_over
from casino.floor.tables.retiming import retime, tables_to_retime
from casino.floor.tables.rounds import start_due_round, tables_due_to_start
from casino.floor.tables.shoe_changes import prepare_next_shoe
from casino.runtime.jobs.schedule import job


def _ids(tables: QuerySet[Table]) -> Iterable[int]:
    return tables.values_list("id", flat=True)


@job(due=lambda: _ids(Table.objects.filter(needs_shoe=True)), every=1)
def prepare_shoe(table: int) -> None:
    prepare_next_shoe(table)


@job(due=lambda: _ids(Table.objects.filter(deadline__lte=timezone.now())), every=0.5)
def answer_for_absent_seats(table: int) -> None:
    time_out(table, timezone.now())


@job(due=lambda: _ids(tables_due_to_start(timezone.now())), every=0.5)
def start_next_round(table: int) -> None:
    start_due_round(table, timezone.now())


@job(due=lambda: _ids(tables_to_retime(timezone.now())), every=2)
def retime_table(table: int) -> None:
    retime(table)


@job(due=lambda: _ids(tables_to_roll_over()), every=1)
def roll_table_over(table: int) -> None:
    catch_up(table)
