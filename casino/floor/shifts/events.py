"""What the floor's own stream records, and how an office changes shift."""

from datetime import date, datetime

from casino.floor.shifts.schedule import Schedule
from ledger.event_types import EVERY_OFFICE, EventData, TimeText, recorded_in


@recorded_in("floor")
class FloorFounded(EventData):
    """The first event of all. `key` is the fingerprint of the floor's key."""

    type = "floor.founded"
    id: str
    key: str
    currency: str


@recorded_in("floor")
class FloorRestored(EventData):
    """The floor came back from a backup of so many events. The ids in `skipped` are never given."""

    type = "floor.restored"
    taken_at: TimeText
    events: int
    rounds_skipped: int = 0  # by each table
    skipped: dict[str, tuple[int, int]] = {}  # the first and last of each kind


@recorded_in("floor")
class VersionRecorded(EventData):
    """The floor was founded or upgraded, and its heads and projections now have these fields."""

    type = "version.recorded"
    offices: list[str]
    shapes: dict[str, list[str]]


@recorded_in("floor")
class ShiftOpened(EventData):
    """A shift opened, in the gaming day `day`."""

    type = "shift.opened"
    name: str
    day: date
    due_at: datetime | None


@recorded_in("floor")
class ShiftEnded(EventData):
    """The open shift ended."""

    type = "shift.ended"


@recorded_in("floor")
class ShiftRedated(EventData):
    """A wrong clock had put a shift in the gaming day `before`. It has this name, day and end."""

    type = "shift.redated"
    shift: int
    before: date
    name: str
    day: date
    due_at: datetime | None
    reason: str


@recorded_in("floor")
class MachineClockStepped(EventData):
    """A worker saw its machine's clock put forward by so many seconds, or back if negative."""

    type = "machine_clock.stepped"
    seconds: int


@recorded_in("floor")
class ScheduleSet(EventData):
    """A schedule was set, which gave the open shift this name, day and end."""

    type = "schedule.set"
    schedule: Schedule
    name: str
    day: date
    due_at: datetime | None


@recorded_in("floor")
class ScheduleRemoved(EventData):
    """Shifts no longer end by themselves."""

    type = "schedule.removed"


@recorded_in(EVERY_OFFICE)
class OfficePartOpened(EventData):
    """The office entered a shift."""

    type = "part.opened"


@recorded_in(EVERY_OFFICE)
class OfficePartClosed(EventData):
    """The office left a shift."""

    type = "part.closed"
