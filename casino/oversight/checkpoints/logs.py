"""Finding the floor's log, and beginning it."""

import msgspec

from casino.floor.shifts.events import FloorFounded
from casino.floor.shifts.projections import FLOOR, FloorState
from casino.floor.staff.access import SYSTEM
from casino.oversight.checkpoints.copies import copied_size
from casino.oversight.checkpoints.events import LogStarted
from casino.oversight.checkpoints.keys import add_key
from casino.oversight.checkpoints.models import Entry, Log, SignedCheckpoint, SigningKey, StoredTip
from casino.oversight.checkpoints.signed_records import LogStart, Tip, sign, verify, verify_tip
from ledger.commands import Writer, command
from ledger.errors import Damaged
from ledger.events import MAX_INTEGER, canonical, holds
from ledger.reading import read_event


def current_log() -> LogStart:
    """The first log, and the first key, are made when they are first needed."""
    if not Log.objects.exists():
        with command(SYSTEM) as doing:
            floor = doing.lock(FLOOR)
            if not Log.objects.exists():
                if copied_size(floor_name()) or StoredTip.objects.exists():
                    raise Damaged("there are checkpoints of a log that the floor has no record of")
                begin(floor, LogStart(1, floor_name()))
    return start_of(Log.objects.latest("id"))


def begin(floor: Writer[FloorState], log: LogStart) -> None:
    if not SigningKey.objects.exists():
        add_key(floor, floor_name())
    floor.append(msgspec.convert(sign(log), LogStarted))
    StoredTip.objects.create(log=log.number, signed=canonical(sign(Tip(log.origin))))


def floor_name() -> str:
    """The name of every signing key, and the origin of the first log."""
    founded = read_event(FLOOR.id(), 1)
    if founded is None or not holds(founded, FloorFounded):
        raise Damaged("the floor has lost its first event")
    return f"casino-{founded.data.id}"


def start_of(row: Log) -> LogStart:
    return verify(LogStart, row.signed, f"the record of log {row.id}")


def read_tip(log: LogStart) -> Tip:
    row = StoredTip.objects.filter(log=log.number).first()
    if row is None:
        raise Damaged(f"log {log.origin} has lost its tip")
    tip = verify_tip(row.signed, f"the tip of log {log.origin}")
    if (tip.origin, tip.size) != (log.origin, row.size):
        raise Damaged(f"the tip of log {log.origin} is not its own")
    return tip


def stored_size(log: LogStart) -> int:
    """As far as either the entries or the checkpoints go, which in a sound log is the same."""
    entries = Entry.objects.filter(log=log.number, index__lt=MAX_INTEGER).order_by("index").last()
    signed = SignedCheckpoint.objects.filter(log=log.number, size__lt=MAX_INTEGER).order_by("size")
    return max(entries.index + 1 if entries else 0, last.size if (last := signed.last()) else 0)
