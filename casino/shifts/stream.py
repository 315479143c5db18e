"""The floor stream."""

from msgspec import Struct

from casino.shifts.models import Shift
from ledger.events import Event
from ledger.streams import ROOT, Stream, StreamKind


class FloorState(Struct):
    currency: str = ""


FLOOR = StreamKind(ROOT, FloorState)


@FLOOR.on("floor.founded")
def _founded(floor: Stream[FloorState], event: Event) -> None:
    floor.state.currency = event.data["currency"]


@FLOOR.on("shift.opened")
def _shift_opened(floor: Stream[FloorState], event: Event) -> None:
    floor.put(Shift(id=event.shift, opened_at=event.at))


@FLOOR.on("shift.ended")
def _shift_ended(floor: Stream[FloorState], event: Event) -> None:
    floor.change(Shift, event.shift, ended_at=event.at)
