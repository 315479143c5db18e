"""Closing and signing shifts, and their schedule."""

import re
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import available_timezones

import msgspec
from django import forms
from django.http import FileResponse
from django.urls import reverse
from django.utils import timezone

from casino.console.actions import Action, Done, action
from casino.console.context import PageData, ViewContext
from casino.console.edits import Edit
from casino.console.fields import OneOf, Paragraph, Pick
from casino.console.forms import Search
from casino.console.pages import events_in, page
from casino.core.refusals import NotFound
from casino.documents.downloads import send_written
from casino.floor.accounting.projections import COUNT_ROOM
from casino.floor.pit import shifts
from casino.floor.shifts import calendar, ending, redating
from casino.floor.shifts.projections import FLOOR
from casino.floor.shifts.schedule import Schedule
from casino.floor.staff.access import MANAGER, Actor, Right
from casino.floor.tables.parts import tables_behind
from casino.reports.counting import MOST_NAMED
from casino.reports.events import Signer
from casino.reports.evidence.gathering import shift_evidence
from casino.reports.kinds import KINDS
from casino.reports.projections import REPORTS
from casino.reports.signing import shift_reports, sign_reports


def _schedule(actor: Actor) -> Schedule | None:
    with suppress(NotFound):
        return calendar.see_schedule(actor=actor)
    return None


def shift_changes() -> str:
    return f"{events_in(FLOOR.id(), REPORTS.id(), COUNT_ROOM.id())}-{tables_behind().count()}"


@page("shifts", Right.SEE_SHIFTS, follows=shift_changes)
def shifts_page(context: ViewContext) -> PageData:
    actor = context.actor
    listed = Search(context).listed(shifts.search_shifts(actor=actor), shifts.shift_views)
    rows = [
        (
            shift,
            shift_reports(actor=actor, shift=shift.id) if actor.may(Right.SEE_REPORTS) else None,
        )
        for shift in listed.rows
    ]
    ahead = redating.is_ahead(shifts.current_shift(actor=actor).day, timezone.now())
    return {"shifts": listed, "rows": rows, "schedule": _schedule(actor), "ahead": ahead}


@page("shifts/<id:shift>/evidence", Right.SEE_SHIFT_EVIDENCE, heavy=True)
def shift_evidence_page(context: ViewContext, shift: int) -> FileResponse:
    return send_written(*shift_evidence(actor=context.actor, shift=shift))


@action("shifts/<id:shift>/close", Right.CLOSE_SHIFTS)
class CloseShift(Action):
    """The next shift opens at once. A table follows when its round ends, or when it is counted."""

    first = staticmethod(ending.end_shift)
    grave = True

    def perform(self, **given: Any) -> Done:
        """A report of the open shift stays on this one, which is now to be signed."""
        shift = shifts.bring_tables_along(**given)
        page = urlsplit(self.context.request.headers.get("HX-Current-URL", "")).path
        if page in (reverse("report", args=[kind]) for kind in KINDS):
            return Done(to=f"{page}?shift={shift.id}")
        held = ", ".join(
            self.context.name("table", each.table) for each in shift.held_by[:MOST_NAMED]
        )
        held += f", and {more} more" if (more := len(shift.held_by) - MOST_NAMED) > 0 else ""
        return Done(f"Shift {shift.id} has ended." + (f" It waits for {held}." if held else ""))


@action("shifts/<id:shift>/sign", Right.SIGN_REPORTS, sign_reports)
class SignReports(Action):
    """Your signature covers every report of this shift, as stored, and cannot be taken back."""

    done = "You have signed the reports of shift {shift}."

    def prepare(self) -> None:
        if self.context.actor.role is MANAGER:
            self.fields["role"] = OneOf(Signer, label="Sign as")


@action("shifts/redate", Right.SET_SCHEDULE, redating.redate_shifts)
class RedateShifts(Action):
    """Each shift that a wrong clock dated moves to the gaming day in which it opened.

    Reports that are stored already stay as they are.
    """

    reason = Paragraph()
    done = "The shifts are in their gaming days."

    @property
    def notice(self) -> str:
        return f"Go on only if it is now {timezone.localtime():%Y-%m-%d %H:%M}."


class ScheduleForm(Edit):
    kept_in = FLOOR

    def current(self) -> dict[str, Any]:
        if (schedule := _schedule(self.context.actor)) is None:
            return {"time_zone": timezone.get_current_timezone_name()}
        turns = sorted(schedule.shifts, key=lambda turn: turn.starts_at != schedule.day_starts_at)
        lines = "\n".join(f"{turn.starts_at} {turn.name}" for turn in turns)
        return {"time_zone": schedule.time_zone, "shifts": lines}


@action("schedule", Right.SET_SCHEDULE)
class SetSchedule(ScheduleForm):
    """The open shift becomes the one that the schedule has for this moment."""

    time_zone = Pick(
        lambda context: {zone: zone for zone in sorted(available_timezones())}, blank=""
    )
    shifts = Paragraph(
        initial="06:00 Day\n14:00 Swing\n22:00 Night",
        help_text="One a line: when it starts, and its name. The first starts the gaming day.",
    )
    done = "The schedule is set."

    def clean_shifts(self) -> Schedule:
        lines = [line.strip() for line in self.cleaned_data["shifts"].splitlines() if line.strip()]
        turns = [re.split(r"\s+", line, maxsplit=1) for line in lines]
        schedule = {
            "time_zone": self.cleaned_data.get("time_zone", "UTC"),
            "day_starts_at": turns[0][0].zfill(5),
            "shifts": [{"starts_at": at.zfill(5), "name": "".join(name)} for at, *name in turns],
        }
        try:
            return msgspec.convert(schedule, Schedule)
        except msgspec.ValidationError:
            raise forms.ValidationError("Write up to 24 lines, each like 06:00 Day.") from None

    def perform(self, **given: Any) -> None:
        calendar.set_schedule(actor=given["actor"], schedule=given["shifts"])


@action("schedule/remove", Right.SET_SCHEDULE, calendar.remove_schedule)
class RemoveSchedule(ScheduleForm):
    """A shift then ends when a supervisor closes it."""

    done = "The schedule is removed."
