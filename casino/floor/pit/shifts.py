"""Shifts as the pit sees them: one that has ended is `closing` until its last table follows."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime
from typing import Literal

from django.db.models import QuerySet
from msgspec import Struct

from casino.core.refusals import NotFound
from casino.floor.shifts.models import Shift
from casino.floor.staff.access import Actor, Right
from casino.floor.tables.parts import catch_up, tables_behind, tables_to_roll_over
from casino.floor.tables.state import TABLE, TableState
from ledger.errors import Damaged
from ledger.locks import Held, waiting_briefly
from ledger.reading import read_streams

Delay = Literal["needs_count", "round_in_progress", "changing_over"]


class HoldingTable(Struct):
    """One that is `damaged` cannot follow until its head is rebuilt."""

    table: int
    name: str
    why: Delay
    damaged: bool = False


class ShiftView(Struct):
    """`day` is its gaming day, and `due_at` is when the schedule ends it."""

    id: int
    status: Literal["open", "closing", "closed"]
    day: date
    name: str
    opened_at: datetime
    due_at: datetime | None
    ended_at: datetime | None
    held_by: list[HoldingTable]


def bring_tables_along(*, actor: Actor, shift: int) -> ShiftView:
    """Once a shift has ended. Each table that is free to follow does, in a transaction of its own.

    A job brings along those that this leaves behind.
    """
    actor.require(Right.CLOSE_SHIFTS)
    for table in tables_to_roll_over():
        with suppress(Held, Damaged), waiting_briefly():
            catch_up(table.id)
    return see_shift(actor=actor, shift=shift)


def see_shift(*, actor: Actor, shift: int) -> ShiftView:
    if found := shift_views(search_shifts(actor=actor).filter(id=shift)):
        return found[0]
    raise NotFound("shift", shift)


def current_shift(*, actor: Actor) -> ShiftView:
    return shift_views([search_shifts(actor=actor).latest("id")])[0]


def search_shifts(*, actor: Actor, day: date | None = None) -> QuerySet[Shift]:
    actor.require(Right.SEE_SHIFTS)
    return Shift.objects.filter(day=day) if day else Shift.objects.all()


def shift_views(shifts: Iterable[Shift]) -> list[ShiftView]:
    rows = list(shifts)  # read first: a shift that ends meanwhile must not pass for closed
    behind = read_streams(TABLE, [table.id for table in tables_behind()])
    views = []
    for row in rows:
        held_by = [
            HoldingTable(table.state.id, table.state.name, _delay(table.state), table.damaged)
            for table in behind
            if row.ended_at and table.state.is_open and table.shift <= row.id
        ]
        views.append(
            ShiftView(
                id=row.id,
                status="closing" if held_by else "closed" if row.ended_at else "open",
                day=row.day,
                name=row.name,
                opened_at=row.opened_at,
                due_at=row.due_at,
                ended_at=row.ended_at,
                held_by=held_by,
            )
        )
    return views


def _delay(table: TableState) -> Delay:
    if table.needs_count:
        return "needs_count"
    return "round_in_progress" if table.playing else "changing_over"
