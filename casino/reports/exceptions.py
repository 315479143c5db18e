"""The exceptions report: whatever someone should look into."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime
from itertools import groupby
from operator import itemgetter
from typing import Annotated, Any, Literal, get_args

from django.db.models import Max, Q, Sum
from msgspec import UNSET, Meta, Struct, UnsetType

from casino.core.accounts import CHIPS_OUTSTANDING
from casino.floor.staff.access import member_in
from casino.floor.tables.record import table_of_stream
from casino.oversight.audit.models import RecordedFinding
from casino.oversight.disputes.models import Dispute
from casino.reports.books import Books, of_its_round
from casino.reports.cash import gaming_days, large_cash
from casino.reports.figures import Figure, account_figure
from casino.reports.incidents import describe
from casino.reports.links import API, links
from casino.reports.models import Entry, Incident
from casino.reports.report import Heading, Report

ExceptionKind = Literal[
    "void",
    "correction",
    "adjustment",
    "over_short",
    "shoe_retired_early",
    "card_accepted",
    "hidden_cards_tried",
    "open_dispute",
    "audit_finding",
    "excess_redemption",
    "large_cash_in",
    "large_cash_out",
    "wallet_to_chips",
    "count_switched_off",
    "take_back",
    "look_alike",
    "reversal",
    "clock",
]

_RECORDS = {"box": "boxes", "voucher": "vouchers"}


class ExceptionRow(Struct, kw_only=True):
    """`member` recorded it, or the last of it. `members` are all the staff behind it.

    `round_shift` is the shift of its round, which may be an older one. `taken_away` is what seats
    had won in a round that was voided.
    """

    kind: ExceptionKind
    at: datetime
    shift: int
    table: int | None = None
    round: int | None = None
    round_shift: int | None = None
    player: int | None = None
    member: int | None = None
    countersigned_by: int | UnsetType | None = UNSET
    members: list[int] | UnsetType = UNSET
    amount: int | None = None
    taken_away: int | UnsetType | None = UNSET
    detail: str
    links: Annotated[dict[str, str], Meta(description="To its event, round, or entries.")]


class ExceptionCount(Struct):
    kind: ExceptionKind
    count: int
    amount: int | None


class ExceptionTotals(Struct):
    """Amounts of different kinds are not added together."""

    count: int


class ExceptionsReport(Report):
    """`large_cash` is the sum in a gaming day above which cash is listed."""

    rows: list[ExceptionRow]
    kinds: list[ExceptionCount]
    totals: ExceptionTotals
    large_cash: int


def exceptions_report(heading: Heading, books: Books) -> ExceptionsReport:
    threshold = large_cash()
    found = [
        *_incidents(books),
        *_open_disputes(books),
        *_findings(books),
        *_excess_redemptions(books),
        *_large_cash(books, threshold),
    ]
    rows = sorted(found, key=lambda row: (row.at, row.table or 0, row.player or 0))
    for row in rows:
        named = (row.member, row.countersigned_by, *(row.members or ()))
        row.members = list(dict.fromkeys(each for each in named if each))
        row.countersigned_by, row.taken_away = row.countersigned_by or None, row.taken_away or None
    kinds = []
    for kind in get_args(ExceptionKind):
        amounts = [row.amount for row in rows if row.kind == kind]
        known = [amount for amount in amounts if amount is not None]
        kinds.append(ExceptionCount(kind, len(amounts), sum(known) if known else None))
    return ExceptionsReport(*heading, rows, kinds, ExceptionTotals(len(rows)), threshold)


def _incidents(books: Books) -> Iterator[ExceptionRow]:
    incidents = Incident.objects.filter(shift__range=books.shifts).order_by("pk")
    stored = {"round_shift", *(field.name for field in Incident._meta.fields)}
    shown = [name for name in ExceptionRow.__struct_fields__ if name in stored]
    for row in incidents.annotate(round_shift=of_its_round("shift")).values(
        "stream", "seq", "code", "values", *shown
    ):
        behind = _links_to(table_of_stream(row.pop("stream")), row.pop("seq"), row["round"])
        behind |= {
            key: f"{API}/{path}/{row['values'][key]}"
            for key, path in _RECORDS.items()
            if key in row["values"]
        }
        detail = describe(row.pop("code"), row.pop("values"))
        yield ExceptionRow(**row, detail=detail, links=behind)


def _open_disputes(books: Books) -> Iterator[ExceptionRow]:
    """Those that were open as the period ended, whenever they were raised."""
    last = books.shifts[1]
    waiting = Dispute.objects.filter(Q(status="open") | Q(ruled_shift__gt=last), shift__lte=last)
    for dispute in waiting.order_by("id"):
        yield ExceptionRow(
            kind="open_dispute",
            at=dispute.raised_at,
            shift=dispute.shift,
            table=dispute.table,
            round=dispute.round,
            round_shift=dispute.round_shift,
            player=dispute.player,
            member=member_in(dispute.raised_by),
            members=[dispute.dealer],
            detail=f"Dispute {dispute.id}: {dispute.claim}",
            links={"dispute": f"{API}/disputes/{dispute.id}"}
            | _links_to(None, None, dispute.round),
        )


def _findings(books: Books) -> Iterator[ExceptionRow]:
    findings = RecordedFinding.objects.filter(shift__range=books.shifts).order_by("id")
    shown = ("at", "shift", "table", "round", "round_shift", "detail")
    about = findings.annotate(round_shift=of_its_round("shift"), dealer=of_its_round("dealer"))
    for row in about.values("event_seq", "dealer", *shown):
        behind = _links_to(row["table"], row.pop("event_seq"), row["round"])
        members = [row.pop("dealer")]
        yield ExceptionRow(kind="audit_finding", **row, members=members, links=behind)


def _excess_redemptions(books: Books) -> Iterator[ExceptionRow]:
    """Players who brought chips in the period, and have now brought more than they ever took."""
    first, last = books.shifts
    figure = account_figure(CHIPS_OUTSTANDING)
    brought = Q(shift__gte=first, amount__lt=0)
    bringers = books.journal([figure]).filter(brought).values("player")
    chips = Entry.objects.filter(figure=figure.value, player__in=bringers, shift__lte=last)
    latest = {"last_at": Max("at", filter=brought), "last_shift": Max("shift", filter=brought)}
    rows: Any = chips.values("player", "member").annotate(out=Sum("amount"), **latest)
    for player, its_own in groupby(rows.order_by("player"), itemgetter("player")):
        by_member = list(its_own)
        if (out := sum(row["out"] for row in by_member)) >= 0:
            continue
        taken = sorted((row for row in by_member if row["last_at"]), key=itemgetter("last_at"))
        yield ExceptionRow(
            kind="excess_redemption",
            at=taken[-1]["last_at"],
            shift=max(row["last_shift"] for row in taken),
            player=player,
            member=taken[-1]["member"],
            members=[row["member"] for row in taken],
            amount=-out,
            detail="More chips have been redeemed or played than this player took away.",
            links=links({"amount": Figure.EXCESS_CHIPS}, (1, last), player=player),
        )


def _large_cash(books: Books, threshold: int) -> Iterator[ExceptionRow]:
    """Cash in and cash out are each added up over the gaming day so far, and never netted."""
    first, last = books.shifts
    day_of = gaming_days(books)
    day_began = {day: shift for shift, day in reversed(day_of.items())}
    cash = Books((min(day_of), last)).journal([Figure.CASH_IN, Figure.CASH_OUT])
    keys = ("shift", "player", "figure")
    sums = cash.filter(shift__in=day_of).values_list(*keys, "member")
    by_member = sums.annotate(Sum("amount"), last_at=Max("at")).order_by(*keys, "last_at")
    so_far: Counter[tuple[int, int | None, str]] = Counter()
    members: defaultdict[object, list[int]] = defaultdict(list)
    large: dict[tuple[int, int | None, str], ExceptionRow] = {}
    for (shift, player, figure), its_own in groupby(by_member, itemgetter(0, 1, 2)):
        began = day_began[day_of[shift]]
        key = began, player, figure
        *_, handlers, amounts, times = zip(*its_own, strict=True)
        so_far[key] += sum(amounts)
        members[key] += handlers
        large.pop(key, None)  # a reversal may have brought it back down
        if player and so_far[key] > threshold and shift >= first:
            inward = figure == Figure.CASH_IN
            large[key] = ExceptionRow(
                kind="large_cash_in" if inward else "large_cash_out",
                at=times[-1],
                shift=shift,
                player=player,
                member=handlers[-1],
                members=members[key].copy(),
                amount=so_far[key],
                detail=f"All cash {'in' if inward else 'out'} on gaming day {day_of[shift]}.",
                links=links({"amount": Figure(figure)}, (began, shift), player=player),
            )
    yield from large.values()


def _links_to(table: int | None, seq: int | None, round: int | None) -> dict[str, str]:
    behind = {"round": f"{API}/rounds/{round}"} if round else {}
    if table and seq:
        behind["event"] = f"{API}/tables/{table}/events?after={seq - 1}&limit=1"
    return behind
