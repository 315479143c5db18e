"""Taking shifts out of a gaming day that a wrong clock put them in.

Gaming days never go back from one shift to the next, so a shift in next year would otherwise keep
every later one there too.
"""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta

from msgspec.structs import replace

from casino.core.refusals import Conflict
from casino.floor.shifts.calendar import turn_at
from casino.floor.shifts.events import ShiftRedated
from casino.floor.shifts.models import Shift
from casino.floor.shifts.projections import FLOOR, FloorState
from casino.floor.shifts.schedule import Turn
from casino.floor.staff.access import SYSTEM, Actor, Right
from casino.floor.staff.countersign import require_second
from ledger.commands import Writer, command

# No time zone or schedule puts a moment's gaming day further than this from UTC's date.
MOST_AHEAD, MOST_BEHIND = timedelta(hours=14), timedelta(hours=36)
A_DAY = timedelta(days=1)
CLOCK_WAS_AHEAD = "The clock had been ahead."


def redate_shifts(*, actor: Actor, reason: str) -> list[int]:
    """Nobody chooses a day: each shift that cannot be in its own gets the one that it opened in."""
    actor.require(Right.SET_SCHEDULE)
    require_second(actor, "move shifts to another gaming day")
    with command(actor) as doing:
        moved = _redate(doing.lock(FLOOR), 1, doing.at, reason)
    if not moved:
        raise Conflict("nothing_to_redate", "By the clock, every shift is in its gaming day.")
    return moved


def is_ahead(day: date, now: datetime) -> bool:
    """Whether that day has yet to begin anywhere."""
    return day > _latest_day(now)


def no_earlier_than_today(now: datetime) -> datetime:
    """By the open shift's gaming day, which putting the clock back does not change."""
    day = Shift.objects.latest("id").day
    return max(now, datetime.combine(day, time(), UTC) - MOST_AHEAD)


def leapt_shifts(now: datetime) -> list[int]:
    """The first shift that a clock which was briefly ahead has left in a day to come, if any.

    A clock that is behind also makes days look as if they were to come. But those follow on from
    the days before them, or are many, and are left to a manager.
    """
    ahead = Shift.objects.filter(day__gt=_latest_day(now))
    if not (days := list(ahead.order_by("day").values_list("day", flat=True).distinct()[:3])):
        return []
    first = ahead.earliest("id")
    before = Shift.objects.filter(id=first.id - 1).first()
    sound = before.day if before else first.opened_at.date()
    leapt = not is_ahead(sound, now) and days[0] - sound > A_DAY
    return [first.id] if leapt and len(days) <= 2 else []


def undo_leap(floor: Writer[FloorState], now: datetime) -> None:
    for first in leapt_shifts(now):
        _redate(floor, first, now, CLOCK_WAS_AHEAD)


def undo_any_leap() -> None:
    with command(SYSTEM) as doing:
        undo_leap(doing.lock(FLOOR), doing.at)


def _redate(floor: Writer[FloorState], first: int, now: datetime, reason: str) -> list[int]:
    before = Shift.objects.filter(id=first - 1).first()
    moved, earliest = [], before.day if before else date.min
    for shift, opened_at, ended_at in _spans(first, now):
        turn = Turn(shift.name, shift.day, shift.due_at)
        if not (opened_at - MOST_BEHIND).date() <= shift.day <= _latest_day(ended_at):
            turn = turn_at(floor.state, shift.id, opened_at)
            if shift.ended_at:  # its stored reports bear its name
                turn = Turn(shift.name, turn.day, shift.due_at)
        turn = replace(turn, day=(earliest := max(turn.day, earliest)))
        if turn.day != shift.day:
            floor.append(
                ShiftRedated(shift.id, shift.day, turn.name, turn.day, turn.due_at, reason)
            )
            moved.append(shift.id)
    return moved


def _spans(first: int, now: datetime) -> Iterator[tuple[Shift, datetime, datetime]]:
    """From when to when each shift ran. One dated in the future is taken to open as it ends."""
    spans, ended_at = [], now
    for shift in Shift.objects.filter(id__gte=first).order_by("-id"):
        opened_at = shift.opened_at if shift.opened_at <= now else ended_at
        spans.append((shift, opened_at, max(opened_at, ended_at)))
        ended_at = opened_at
    return reversed(spans)


def _latest_day(moment: datetime) -> date:
    return (moment.astimezone(UTC) + MOST_AHEAD).date()
