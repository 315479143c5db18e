from datetime import date

from msgspec import Struct

from api.endpoint import Endpoint, operation
from api.paging import Page, Paging, page
from api.routes import route
from casino.core.inputs import Id, Text
from casino.floor.pit import shifts
from casino.floor.pit.shifts import ShiftView
from casino.floor.shifts import calendar, ending, redating
from casino.floor.shifts.schedule import Schedule
from casino.floor.staff.access import Actor, Right
from casino.floor.tables.part_view import PartView, part_views, search_parts

THREE_SHIFTS = {
    "time_zone": "Europe/London",
    "day_starts_at": "06:00",
    "shifts": [
        {"name": "Day", "starts_at": "06:00"},
        {"name": "Swing", "starts_at": "14:00"},
        {"name": "Night", "starts_at": "22:00"},
    ],
}


class ShiftSearch(Paging, frozen=True):
    day: date | None = None


class PartSearch(Paging, frozen=True):
    table: Id | None = None
    shift: Id | None = None


class Redating(Struct, forbid_unknown_fields=True):
    reason: Text


class Redated(Struct):
    shifts: list[int]


class Shifts(Endpoint):
    @operation(Right.SEE_SHIFTS)
    def get(self, actor: Actor, query: ShiftSearch) -> Page[ShiftView]:
        """List the shifts, or those of one gaming day."""
        return page(shifts.search_shifts(actor=actor, day=query.day), query, shifts.shift_views)


class CurrentShift(Endpoint):
    @operation(Right.SEE_SHIFTS)
    def get(self, actor: Actor) -> ShiftView:
        """See the shift that is open."""
        return shifts.current_shift(actor=actor)


class OneShift(Endpoint):
    @operation(Right.SEE_SHIFTS)
    def get(self, actor: Actor, shift: int) -> ShiftView:
        """See a shift, and any tables that keep it from closing."""
        return shifts.see_shift(actor=actor, shift=shift)


class CloseShift(Endpoint):
    @operation(Right.CLOSE_SHIFTS, first=ending.end_shift)
    def post(self, actor: Actor, shift: int) -> ShiftView:
        """End a shift and open the next. It is `closing` until its last table has followed."""
        return shifts.bring_tables_along(actor=actor, shift=shift)


class RedateShifts(Endpoint):
    @operation(Right.SET_SCHEDULE, example={"reason": "The clock was a year ahead for a week."})
    def post(self, actor: Actor, body: Redating) -> Redated:
        """Move each shift that a wrong clock dated to the gaming day in which it opened."""
        return Redated(redating.redate_shifts(actor=actor, reason=body.reason))


class ShiftSchedule(Endpoint):
    @operation(Right.SEE_SHIFTS)
    def get(self, actor: Actor) -> Schedule:
        """See the schedule of shifts, if there is one."""
        return calendar.see_schedule(actor=actor)

    @operation(Right.SET_SCHEDULE, example=THREE_SHIFTS)
    def put(self, actor: Actor, body: Schedule) -> Schedule:
        """Set the schedule. The open shift becomes the one that it has for this moment."""
        return calendar.set_schedule(actor=actor, schedule=body)

    @operation(Right.SET_SCHEDULE)
    def delete(self, actor: Actor) -> Schedule:
        """Remove the schedule. A shift then ends when a supervisor closes it."""
        return calendar.remove_schedule(actor=actor)


class Parts(Endpoint):
    @operation(Right.SEE_PIT)
    def get(self, actor: Actor, query: PartSearch) -> Page[PartView]:
        """List tables' parts of shifts, with their openers, closers and drops."""
        return page(search_parts(actor=actor, **query.filters), query, part_views)


routes = [
    route("shifts", Shifts),
    route("shifts/current", CurrentShift),
    route("shifts/redate", RedateShifts),
    route("shifts/<id:shift>", OneShift),
    route("shifts/<id:shift>/close", CloseShift),
    route("schedule", ShiftSchedule),
    route("parts", Parts),
]
