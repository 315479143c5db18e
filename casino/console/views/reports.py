"""Reading reports, following their figures down, and downloading them."""

from typing import cast

from django import forms
from django.http import HttpResponse
from msgspec.structs import replace

from casino.console.charts import hold_chart, win_chart
from casino.console.context import PageData, ViewContext
from casino.console.fields import Day, Pick, shifts
from casino.console.forms import Search
from casino.console.pages import page
from casino.console.sheets import sheets
from casino.console.slices import slice_of
from casino.console.views.alerts import shown
from casino.console.views.shifts import shift_changes
from casino.documents.downloads import send
from casino.floor.pit.shifts import search_shifts, see_shift, shift_views
from casino.floor.staff.access import Right
from casino.reports import reading
from casino.reports.bank import BankReport
from casino.reports.counting import damaged_in_words
from casino.reports.files import FILE_FORMATS
from casino.reports.kinds import find_kind
from casino.reports.period import Asked
from casino.reports.series import win_series
from casino.reports.signing import shift_reports
from casino.reports.surveillance import SurveillanceReport

ALERTS = 20  # on a page, each with its chart


class PeriodSearch(Search):
    """Gaming days or a shift. Given both, it takes the one that was not `shown` already."""

    shift = Pick(shifts, blank="The open shift")
    since = Day(label="Or gaming days from")
    until = Day(label="To")
    ranges = {("since", "until"): "The end must not be before the start."}
    format = Pick({each: each for each in FILE_FORMATS}, widget=forms.HiddenInput)

    def prepare(self) -> None:
        given = self.context.request.GET.copy()
        if given.get("shift") and (given.get("since") or given.get("until")):
            for name in ("shift",) if given.get("shown") == "shift" else ("since", "until"):
                given.pop(name, None)
        by_days = given.get("since") or given.get("until")
        if by_days:
            cast(Pick, self.fields["shift"]).blank = "By gaming days"
        self.data, self.shown = given, "days" if by_days else "shift"

    @property
    def asked(self) -> Asked:
        since, until = self.filters.get("since"), self.filters.get("until")
        if since or until:
            return Asked(from_=since or until, to=until or since)
        return Asked(shift=self.filters["shift"]) if "shift" in self.filters else self.usual()

    def usual(self) -> Asked:
        return Asked()


@page("reports/<slug:kind>", Right.SEE_REPORTS, follows=lambda kind: shift_changes(), heavy=True)
def report_page(context: ViewContext, kind: str) -> PageData | HttpResponse:
    actor, search = context.actor, PeriodSearch(context)
    data: PageData = {"search": search, "kind": kind, "title": find_kind(kind).title}
    if search.errors:
        return data
    with search.taking_blame():
        if format := search.filters.get("format"):
            return send(
                reading.report_file(actor=actor, kind=kind, asked=search.asked, format=format)
            )
        report = reading.read_report(actor=actor, kind=kind, asked=search.asked)
        document = reading.report_document(kind=kind, report=report)
        data |= {"document": document, "sheets": sheets(context, document)}
        data["waiting_for"] = report.waiting_for
        data["damaged"] = report.damaged_tables and damaged_in_words(report.damaged_tables)
        first, last = report.period.shifts
        data["ended"] = report.period.ended_at
        if first == last:
            data["shift"] = see_shift(actor=actor, shift=first)
            data["stored"] = shift_reports(actor=actor, shift=first)
        elif document.provisional:
            views = shift_views(search_shifts(actor=actor).filter(id__range=(first, last)))
            unclosed = [each for each in views if each.status != "closed"]
            data["unclosed"] = min(unclosed, key=lambda each: each.id, default=None)
        if isinstance(report, BankReport):
            data["totals"] = report.totals
            data["win"] = win_chart(win_series(actor=actor, asked=search.asked))
            data["hold"] = hold_chart(context, report.rows)
        if isinstance(report, SurveillanceReport):
            some = slice_of(context, "alerts", report.alerts, ALERTS)
            data["alerts"] = replace(some, rows=[shown(context, each) for each in some.rows])
    return data
