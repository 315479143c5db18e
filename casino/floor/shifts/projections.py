"""The floor stream."""

from datetime import datetime

from msgspec import Struct

from casino.floor.shifts.events import (
    FloorFounded,
    FloorRestored,
    ScheduleRemoved,
    ScheduleSet,
    ShiftEnded,
    ShiftOpened,
    ShiftRedated,
)
from casino.floor.shifts.models import Shift
from casino.floor.shifts.schedule import Schedule
from ledger.events import Event
from ledger.models import SkippedIds
from ledger.streams import ROOT, Stream, StreamKind


class FloorState(Struct):
    currency: str = ""
    schedule: Schedule | None = None
    due_at: datetime | None = None  # when the schedule ends the open shift


FLOOR = StreamKind(ROOT, FloorState)


@FLOOR.on
def _founded(floor: Stream[FloorState], event: Event[FloorFounded]) -> None:
    floor.state.currency = event.data.currency


@FLOOR.on
def _restored(floor: Stream[FloorState], event: Event[FloorRestored]) -> None:
    for kind, (first, last) in event.data.skipped.items():
        floor.put(SkippedIds(kind=kind, first=first, last=last))


@FLOOR.on
def _shift_opened(floor: Stream[FloorState], event: Event[ShiftOpened]) -> None:
    floor.put(Shift(id=event.shift, opened_at=event.at))


@FLOOR.on
def _turn_taken(floor: Stream[FloorState], event: Event[ShiftOpened | ScheduleSet]) -> None:
    turn = event.data
    floor.state.due_at = turn.due_at
    floor.change(Shift, event.shift, name=turn.name, day=turn.day, due_at=turn.due_at)


@FLOOR.on
def _redated(floor: Stream[FloorState], event: Event[ShiftRedated]) -> None:
    turn = event.data
    if turn.shift == event.shift:
        floor.state.due_at = turn.due_at
    floor.change(Shift, turn.shift, name=turn.name, day=turn.day, due_at=turn.due_at)


@FLOOR.on
def _schedule_set(floor: Stream[FloorState], event: Event[ScheduleSet]) -> None:
    floor.state.schedule = event.data.schedule


@FLOOR.on
def _schedule_removed(floor: Stream[FloorState], event: Event[ScheduleRemoved]) -> None:
    floor.state.schedule = floor.state.due_at = None
    floor.change(Shift, event.shift, due_at=None)


@FLOOR.on
def _shift_ended(floor: Stream[FloorState], event: Event[ShiftEnded]) -> None:
    floor.change(Shift, event.shift, ended_at=event.at)
