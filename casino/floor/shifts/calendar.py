"""The casino's time zone and schedule, and the gaming day of a shift that opens."""

from datetime import datetime
from zoneinfo import ZoneInfo

from django.conf import settings
from msgspec.structs import replace

from casino.core.refusals import NotFound
from casino.floor.shifts.events import ScheduleRemoved, ScheduleSet, ShiftOpened
from casino.floor.shifts.models import Shift
from casino.floor.shifts.projections import FLOOR, FloorState
from casino.floor.shifts.schedule import Schedule, Turn
from casino.floor.staff.access import Actor, Right
from ledger.commands import Writer, command
from ledger.reading import read_stream


def casino_time_zone() -> ZoneInfo:
    return _time_zone(read_stream(FLOOR).state)


def see_schedule(*, actor: Actor) -> Schedule:
    actor.require(Right.SEE_SHIFTS)
    return _schedule(read_stream(FLOOR).state)


def set_schedule(*, actor: Actor, schedule: Schedule, now: datetime | None = None) -> Schedule:
    """The open shift becomes the one that the schedule has for this moment."""
    actor.require(Right.SET_SCHEDULE)
    schedule.check()
    with command(actor) as doing:
        floor = doing.lock(FLOOR)
        turn = _in_order(floor, schedule.turn_at(now or doing.at))
        floor.append(ScheduleSet(schedule, turn.name, turn.day, turn.due_at))
    return schedule


def remove_schedule(*, actor: Actor) -> Schedule:
    """The open shift then runs until a supervisor closes it."""
    actor.require(Right.SET_SCHEDULE)
    with command(actor) as doing:
        floor = doing.lock(FLOOR)
        removed = _schedule(floor.state)
        floor.append(ScheduleRemoved())
    return removed


def open_shift(floor: Writer[FloorState], now: datetime) -> None:
    turn = _in_order(floor, turn_at(floor.state, floor.shift, now))
    floor.append(ShiftOpened(turn.name, turn.day, turn.due_at))


def turn_at(floor: FloorState, shift: int, moment: datetime) -> Turn:
    if floor.schedule:
        return floor.schedule.turn_at(moment)
    return Turn(f"Shift {shift}", moment.astimezone(_time_zone(floor)).date(), None)


def _in_order(floor: Writer[FloorState], turn: Turn) -> Turn:
    """A new schedule never turns the gaming day back, or two days' reports would share a shift."""
    if floor.shift == 1:
        return turn
    return replace(turn, day=max(turn.day, floor.rows.get(Shift, floor.shift - 1).day))


def _time_zone(floor: FloorState) -> ZoneInfo:
    return ZoneInfo(floor.schedule.time_zone if floor.schedule else settings.TIME_ZONE)


def _schedule(floor: FloorState) -> Schedule:
    if floor.schedule is None:
        raise NotFound("schedule", "of shifts")
    return floor.schedule
