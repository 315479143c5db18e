"""Every table at a glance, and what needs attention."""

from collections import Counter
from collections.abc import Iterator

from django.urls import reverse
from django.utils import timezone
from msgspec import Struct

from casino.console.context import PageData, ViewContext, delay, money
from casino.console.pages import events_in, page
from casino.console.slices import slice_of
from casino.console.views.counts import over_or_short
from casino.floor.accounting.count_room import waiting_boxes
from casino.floor.cage.models import Exclusion
from casino.floor.pit.errors import search_errors
from casino.floor.pit.shifts import HoldingTable, ShiftView, current_shift, see_shift
from casino.floor.pit.slips import slips_on_the_way
from casino.floor.shifts.redating import is_ahead
from casino.floor.staff.access import Right
from casino.floor.staff.countersign import current_policy
from casino.floor.tables.models import Table
from casino.floor.tables.state import table_game
from casino.floor.tables.table_view import TableView, table_views
from casino.operations.health import jobs_run
from casino.oversight.audit.continuous import audit_status
from casino.oversight.audit.recording import list_findings
from casino.oversight.disputes.dispute_view import search_disputes
from casino.oversight.surveillance.alerts import list_alerts
from casino.oversight.surveillance.wording import headline
from casino.reports.books import Books
from casino.reports.counting import differences
from casino.reports.figures import Figure, added, total
from ledger.database import snapshot

FIGURES = {"drop": Figure.DROP, "win": Figure.LEDGER_WIN, "rounds": Figure.ROUNDS}
MOST_OF_A_KIND = 5
TILES, NOTICES = 120, 40  # on a page


class Tile(Struct):
    table: TableView
    seats: list[bool]  # whether each is taken
    figures: dict[str, int]


class Notice(Struct):
    kind: str
    words: str
    url: str


@page("", Right.WATCH, follows=lambda: f"{events_in()}-{jobs_run()}")
def floor_page(context: ViewContext) -> PageData:
    with snapshot():
        shift = current_shift(actor=context.actor)
        tables = table_views(Table.objects.filter(retired=False).order_by("-status", "id"))
        sums = _sums(tables, shift.id) if context.actor.may(Right.SEE_REPORTS) else {}
        behind = {each.id: each.shift for each in tables if _is_behind(each, shift.id)}
        holding = see_shift(actor=context.actor, shift=shift.id - 1).held_by if behind else []
    for table in tables:
        table.name = context.name("table", table.id)
    tiles = [Tile(each, _seats(each), _figures(sums.get(each.id))) for each in tables]
    notices = [
        *_damaged(tables),
        *_misdated(shift),
        *_excluded(context, tables),
        *_holding(context, holding, behind),
        *_at_tables(tables),
        *_of_counts(context, shift.id),
        *_in_offices(context, shift.id),
    ]
    return {
        "shift": shift,
        "tiles": slice_of(context, "tables", tiles, TILES),
        "totals": _figures(added([sums[id] for id in sums.keys() - behind]) if sums else None),
        "open": sum(each.status == "open" for each in tables),
        "seated": sum(len(each.seats) for each in tables),
        "notices": slice_of(context, "notices", notices, NOTICES),
    }


def _is_behind(table: TableView, shift: int) -> bool:
    return table.status == "open" and table.shift < shift


def _sums(tables: list[TableView], shift: int) -> dict[int, Counter[Figure]]:
    """A table that has yet to follow into the open shift shows the one that it is in."""
    shifts = {each.id: each.shift if each.status == "open" else shift for each in tables}
    books = Books((min(shifts.values(), default=shift), shift))
    tally = books.tally(["table", "shift"], FIGURES.values())
    shifts |= {table: shift for table, _ in tally if table and table not in shifts}  # retired
    return {table: tally[table, its] for table, its in shifts.items()}


def _figures(sums: Counter[Figure] | None) -> dict[str, int]:
    return {} if sums is None else {key: total(sums, figure) for key, figure in FIGURES.items()}


def _seats(table: TableView) -> list[bool]:
    game = table_game(table.game, table.cards, table.version)
    taken = {seat.seat for seat in table.seats}
    return [seat + 1 in taken for seat in range(game.seats(game.parse_rules(table.rules))[1])]


def _damaged(tables: list[TableView]) -> Iterator[Notice]:
    for table in (each for each in tables if each.damaged):
        what = f"{table.name} is damaged, and takes no command until it is rebuilt."
        yield Notice("Damage", what, reverse("table", args=[table.id]))


def _excluded(context: ViewContext, tables: list[TableView]) -> Iterator[Notice]:
    excluded = Exclusion.in_force([seat.player for table in tables for seat in table.seats])
    for table in tables:
        for seat in table.seats:
            if seat.player in excluded:
                who = context.name("player", seat.player)
                how = " and ".join(Exclusion.kinds_in_force(seat.player)).replace("_", "-")
                what = f"{who} is {how}, and is in seat {seat.seat} at {table.name}."
                yield Notice("Excluded", what, reverse("table", args=[table.id]))


def _holding(
    context: ViewContext, holding: list[HoldingTable], behind: dict[int, int]
) -> Iterator[Notice]:
    for each in holding:
        name, old = context.name("table", each.table), behind[each.table]
        what = f"{name} holds shift {old} open: it {delay(each)}."
        kind = "Count" if each.why == "needs_count" else "Shift"
        yield Notice(kind, what, reverse("table", args=[each.table]))


def _at_tables(tables: list[TableView]) -> Iterator[Notice]:
    for table in (each for each in tables if each.status == "open"):
        url = reverse("table", args=[table.id])
        if table.needs_fill:
            yield Notice("Fill", f"{table.name} is down to {money(table.float)}.", url)
        if table.dealer is None:
            yield Notice("Dealer", f"{table.name} has no dealer.", url)
        if table.shoe_in_use and table.shoe_in_use.flagged:
            yield Notice("Shoe", f"A card was misread in the shoe at {table.name}.", url)


def _misdated(shift: ShiftView) -> Iterator[Notice]:
    if is_ahead(shift.day, timezone.now()):
        what = f"The gaming day {shift.day} has not begun. The server's clock is wrong, or was."
        yield Notice("Clock", what, reverse("shifts"))


def _of_counts(context: ViewContext, shift: int) -> Iterator[Notice]:
    if not context.actor.may(Right.SEE_REPORTS):
        return
    for (table, place), by in differences(since_shift=shift - 1).items():
        whose = f"{context.name('table', table)}'s" if table else "The cage's"
        what = f"{whose} {place} came out {over_or_short(by)}."
        url = f"{reverse('cage')}?table={table}" if table else reverse("cage")
        yield Notice("Over" if by > 0 else "Short", what, url)
    for its, boxes in Counter(waiting_boxes().values_list("shift", flat=True)).items():
        what = (
            f"{boxes} drop boxes of shift {its} wait"
            if boxes > 1
            else f"A drop box of shift {its} waits"
        )
        yield Notice("Count", f"{what} for the count room.", reverse("count_room"))


def _in_offices(context: ViewContext, shift: int) -> Iterator[Notice]:
    actor = context.actor
    closed = set(Table.objects.filter(status="closed").values_list("id", flat=True))
    for slip in slips_on_the_way()[:MOST_OF_A_KIND]:
        what = f"A {slip.kind} of {money(slip.amount)} for {context.name('table', slip.table)}"
        step = "issued" if slip.status == "requested" else "received"
        but = ", but that table is closed" if slip.table in closed else ""
        yield Notice("Slip", f"{what} waits to be {step}{but}.", reverse("slips"))
    if actor.may(Right.DISPUTE):
        for dispute in search_disputes(actor=actor, status="open")[:MOST_OF_A_KIND]:
            what = f"Seat {dispute.seat} disputes {context.name('round', dispute.round)}."
            yield Notice("Dispute", what, reverse("dispute", args=[dispute.id]))
    if actor.may(Right.SEE_PIT):
        mispays = search_errors(actor=actor).filter(written_off=False).exclude(unrecovered=0)
        for error in mispays.order_by("-at")[:MOST_OF_A_KIND]:
            what = f"{money(abs(error.unrecovered))} from {context.name('round', error.round)}"
            yield Notice("Mispay", f"{what} is not settled.", reverse("errors"))
    if actor.may(Right.SEE_ALERTS):
        for alert in list_alerts(actor=actor, status="open", limit=MOST_OF_A_KIND):
            what = headline(alert, context.name)
            yield Notice("Alert", what, reverse("alert", args=[alert.id]))
    if actor.may(Right.SEE_FINDINGS) and (
        list_findings(actor=actor, shift=shift, limit=1)
        or audit_status(actor=actor).verdict == "discrepancy"
    ):
        yield Notice("Finding", "The audit has found a discrepancy.", reverse("findings"))
    if actor.may(Right.SET_POLICY) and current_policy().countersign_above is None:
        what = "No limit is set, so one member of staff can move any sum alone."
        yield Notice("Policy", what, reverse("policy"))
    if actor.may(Right.SEE_METRICS) and not jobs_run():
        yield Notice("Jobs", "No job has run in the last minute.", reverse("status"))
