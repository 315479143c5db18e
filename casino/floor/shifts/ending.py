"""Ending a shift. The offices change over at once; each table follows between its rounds."""

from datetime import datetime
from typing import Any

from casino.core.refusals import Conflict, NotFound
from casino.floor.shifts.calendar import open_shift
from casino.floor.shifts.events import OfficePartClosed, OfficePartOpened, ShiftEnded
from casino.floor.shifts.projections import FLOOR, FloorState
from casino.floor.shifts.redating import undo_leap
from casino.floor.staff.access import SYSTEM, Actor, Right
from ledger.commands import Command, Writer, command
from ledger.reading import read_stream
from ledger.streams import KINDS, offices


def end_shift(*, actor: Actor, shift: int) -> None:
    actor.require(Right.CLOSE_SHIFTS)
    with command(actor) as doing:
        floor, others = lock_offices(doing)
        if shift > floor.shift:
            raise NotFound("shift", shift)
        if shift < floor.shift:
            raise Conflict(
                "shift_ended", f"Shift {shift} has ended; {floor.shift} is the open one."
            )
        _change_over(floor, others, doing.at)


def shifts_due(now: datetime) -> list[int]:
    floor = read_stream(FLOOR)
    return [floor.shift] if _is_due(floor.state, now) else []


def end_if_due(shift: int, now: datetime) -> None:
    """However late this comes, the shift that opens is the one that the schedule has for now."""
    with command(SYSTEM) as doing:
        floor, others = lock_offices(doing)
        if floor.shift == shift and _is_due(floor.state, now):
            _change_over(floor, others, now)


def lock_offices(
    doing: Command, *, create: bool = False
) -> tuple[Writer[FloorState], list[Writer[Any]]]:
    """Every stream but the tables': the floor's, and then the others."""
    locked = {name: doing.lock(KINDS[name], create=create) for name in offices()}
    return locked.pop(FLOOR.name), list(locked.values())


def _is_due(floor: FloorState, now: datetime) -> bool:
    return floor.due_at is not None and floor.due_at <= now


def _change_over(floor: Writer[FloorState], others: list[Writer[Any]], now: datetime) -> None:
    undo_leap(floor, now)
    floor.append(ShiftEnded())
    floor.shift += 1
    open_shift(floor, now)
    for office in others:
        office.append(OfficePartClosed())
        office.shift = floor.shift
        office.append(OfficePartOpened())
