"""Ending a shift. The offices change over at once; each table follows between its rounds."""

from typing import Any

from casino.refusals import Conflict, NotFound
from casino.shifts.stream import FLOOR, FloorState
from casino.staff.access import Actor, Right
from ledger.commands import Command, Writer, command
from ledger.streams import KINDS


def end_shift(*, actor: Actor, shift: int) -> None:
    actor.require(Right.CLOSE_SHIFTS)
    with command(actor.ref) as doing:
        floor, others = lock_offices(doing)
        if shift > floor.shift:
            raise NotFound("shift", shift)
        if shift < floor.shift:
            raise Conflict(
                "shift_ended", f"Shift {shift} has ended; {floor.shift} is the open one."
            )
        floor.append("shift.ended", {})
        floor.shift += 1
        floor.append("shift.opened", {})
        for office in others:
            office.append("part.closed", {})
            office.shift = floor.shift
            office.append("part.opened", {})


def lock_offices(
    doing: Command, *, create: bool = False
) -> tuple[Writer[FloorState], list[Writer[Any]]]:
    """Every stream but the tables': the floor's, and then the others."""
    offices = {
        name: doing.lock(kind, create=create)
        for name, kind in sorted(KINDS.items())
        if not kind.numbered
    }
    return offices.pop(FLOOR.name), list(offices.values())
