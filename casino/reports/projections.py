"""The rows that reports are made from, and the stream that records stored reports."""

from collections import Counter, defaultdict
from datetime import datetime
from typing import Any

import msgspec

from casino.core.accounts import POT, by_kind
from casino.floor.accounting.events import BoxReversed, OfABox, TableReversed
from casino.floor.accounting.holdings import falls_in
from casino.floor.accounting.projections import COUNT_ROOM, gains_of
from casino.floor.cage.projections import CAGE
from casino.floor.pit.events import AnyAdjustment, ErrorRecorded
from casino.floor.staff.access import member_in
from casino.floor.tables.events import (
    DealerTappedOff,
    DealerTappedOn,
    PartClosed,
    PartOpened,
    PotShared,
    SeatLeft,
    SeatRated,
    SeatTaken,
    TableClosed,
    TableOpened,
)
from casino.floor.tables.projections import TableStream
from casino.floor.tables.round_events import AnyEnding, RoundEvent
from casino.floor.tables.state import TABLE, seconds_between
from casino.oversight.disputes.events import DisputeRaised
from casino.oversight.disputes.projections import DISPUTES
from casino.reports.events import AccountCodesSet, ReportsSigned, ReportsStored
from casino.reports.figures import Figure, cage_figure, parts_of
from casino.reports.journal import (
    COUNTS,
    cashier_of,
    figures_of,
    named_in,
    posted_as,
    table_of_event,
    tray_figures,
)
from casino.reports.models import (
    AccountCodes,
    BankMove,
    Entry,
    Presence,
    ReportSet,
    SignOff,
    Standing,
)
from games.game import Pot
from ledger.events import Event, holds
from ledger.streams import NoState, Stream, StreamKind

REPORTS = StreamKind("reports", NoState)

DEALERS_PLACE = 0


@REPORTS.on
def _stored(reports: Stream[NoState], event: Event[ReportsStored]) -> None:
    shift, hash = event.data.shift, event.data.hash
    reports.put(ReportSet(id=shift, stored_seq=event.seq, stored_at=event.at, hash=hash))


@REPORTS.on
def _signed(reports: Stream[NoState], event: Event[ReportsSigned]) -> None:
    data = event.data
    reports.put(SignOff(shift=data.shift, role=data.role, member=data.member, at=event.at))


@REPORTS.on
def _coded(reports: Stream[NoState], event: Event[AccountCodesSet]) -> None:
    reports.put(AccountCodes(id=1, codes=msgspec.to_builtins(event.data.codes)))


def enter(stream: Stream[Any], event: Event, figure: Figure, amount: int, **about: Any) -> None:
    """Write a line of the journal. Who and what it is about is as the event says, by default."""
    line = 1
    while (Entry, (stream.id, event.seq, line)) in stream.rows.changed:
        line += 1
    named = {key: named_in(event, key) for key in ("round", "dealer", "player")}
    stream.put(
        Entry(
            line=line,
            shift=falls_in(event),
            at=event.at,
            type=event.type,
            figure=figure.value,
            amount=amount,
            table=table_of_event(event),
            member=member_in(event.actor),
            cashier=cashier_of(event),
            **named | about,
        )
    )


def _journal(stream: Stream[Any], event: Event) -> None:
    by_player: defaultdict[int | None, Counter[Figure]] = defaultdict(Counter)
    for posting in event.postings:
        player = None if posted_as(event, posting) in COUNTS else named_in(event, "player")
        if holds(event, PotShared):
            player = stream.state.seats[int(posting.to.partition(":")[2])].player
        by_player[player].update(figures_of(event, posting))
    for (stock, way), amount in gains_of(stream, event).items():
        by_player[named_in(event, "player")][cage_figure(stock, way)] += amount
    for player, figures in by_player.items():
        for figure, amount in sorted(figures.items()):
            if amount and figure in parts_of(Figure.UNRECORDED_WIN) and stream.kind is not CAGE:
                _share_among_dealers(stream, event, figure, amount)
            elif amount:
                enter(stream, event, figure, amount, player=player)
    if stream.kind is not COUNT_ROOM:  # whose events fall in their boxes' shifts, in any order
        _stand(stream, event)


TABLE.on_postings(_journal, besides=RoundEvent)
COUNT_ROOM.on_postings(_journal)
CAGE.on_postings(_journal)


@TABLE.on
def _rated(table: TableStream, event: Event[SeatRated]) -> None:
    if table.state.options["edge_bp"]:
        _share_among_dealers(table, event, Figure.RATINGS, event.data.theoretical_win)


def _share_among_dealers(stream: Stream[Any], event: Event, figure: Figure, amount: int) -> None:
    """With no rounds to say who won it, it goes by their time on the table in this part."""
    times = _times_on_table(stream, event)
    # A second more each, since there may have been no time at all.
    weights: dict[int | None, int] = {dealer: times[dealer] + 1 for dealer in sorted(times)}
    left = sum(weights.values()) or 1
    for dealer, weight in (weights or {None: 1}).items():
        share = amount * weight // left
        amount, left = amount - share, left - weight
        enter(stream, event, figure, share, dealer=dealer)


def _times_on_table(stream: Stream[Any], event: Event) -> Counter[int]:
    late = event.data.count if isinstance(event.data, BoxReversed) else event.data
    if isinstance(late, OfABox | TableReversed):
        return Counter({int(dealer): seconds for dealer, seconds in late.dealers.items()})
    times = Counter(stream.state.dealt_for)
    there = stream.rows.get(Presence, (stream.id, DEALERS_PLACE))
    if there.person:
        times[there.person] += seconds_between(there.since, event.at)
    return times


@TABLE.on
def _tray_stated(table: TableStream, event: Event[PartOpened | PartClosed | TableReversed]) -> None:
    for figure, amount in tray_figures(event).items():
        enter(table, event, figure, amount)


@TABLE.on
def _left_shift(table: TableStream, event: Event[PartClosed]) -> None:
    _stand(table, event)


def _stand(stream: Stream[Any], event: Event) -> None:
    stream.put(Standing(shift=event.shift, balances=dict(by_kind(stream.balances))))


@TABLE.on
def _part_opened(table: TableStream, event: Event[PartOpened]) -> None:
    table.state.dealt_for = {}


@TABLE.on
def _part_closed(table: TableStream, event: Event[PartClosed]) -> None:
    if event.data.closer is None:
        return
    _clock(table, event, DEALERS_PLACE, table.state.dealer)
    for seat in sorted(table.state.seats):
        _clock(table, event, seat, table.rows.get(Presence, (table.id, seat)).person)


@TABLE.on
def _dealer_changed(
    table: TableStream, event: Event[TableOpened | DealerTappedOn | TableClosed]
) -> None:
    table.put(Presence(seat=DEALERS_PLACE, person=table.state.dealer, since=event.at))


@TABLE.on
def _dealer_went(table: TableStream, event: Event[DealerTappedOff]) -> None:
    _clock(table, event, DEALERS_PLACE, None)


@TABLE.on
def _seat_taken(table: TableStream, event: Event[SeatTaken]) -> None:
    """A player's time runs at one of their seats only."""
    first = len(table.state.seats_of(event.data.player)) == 1
    person = event.data.player if first else None
    table.put(Presence(seat=event.data.seat, person=person, since=event.at))


@TABLE.on
def _seat_left(table: TableStream, event: Event[SeatLeft]) -> None:
    player = table.rows.get(Presence, (table.id, event.data.seat)).person
    _clock(table, event, event.data.seat, None)
    if player and (other := table.state.seat_of(player)):
        table.put(Presence(seat=other, person=player, since=event.at))


def _clock(table: TableStream, event: Event, seat: int, next_person: int | None) -> None:
    """Enter the time of whoever has been at a place, and start its clock again."""
    there = table.rows.get(Presence, (table.id, seat))
    if there.person is not None:
        figure, seconds, about = time_spent(there, event.at)
        enter(table, event, figure, seconds, **about)
        if seat == DEALERS_PLACE and table.state.unrecorded:
            dealt_for = table.state.dealt_for
            dealt_for[there.person] = dealt_for.get(there.person, 0) + seconds
    table.put(Presence(seat=seat, person=next_person, since=event.at))


def time_spent(there: Presence, until: datetime) -> tuple[Figure, int, dict[str, int | None]]:
    seconds = seconds_between(there.since, until)
    if there.seat == DEALERS_PLACE:
        return Figure.SECONDS_ON_TABLE, seconds, {"dealer": there.person, "player": None}
    return Figure.SECONDS_PLAYED, seconds, {"dealer": None, "player": there.person}


@TABLE.on
def _error_recorded(table: TableStream, event: Event[ErrorRecorded]) -> None:
    enter(table, event, Figure.ERRORS, 1)


@DISPUTES.on
def _dispute_raised(disputes: Stream[NoState], event: Event[DisputeRaised]) -> None:
    enter(disputes, event, Figure.DISPUTES, 1)


@TABLE.on
def _mispay_moved(table: TableStream, event: Event[AnyAdjustment]) -> None:
    if cost := event.data.error_cost:
        enter(table, event, Figure.ERROR_COST, cost)


@TABLE.on
def _banks_played(table: TableStream, event: Event[AnyEnding]) -> None:
    round, banks = table.state.round, event.data.banks
    if round is None:
        return
    if round.corrected:  # its first ending may have had other bankers
        banks = {seat: {} for seat in round.players} | banks
    for seat, bank in banks.items():
        where = {"first_seq": round.first_seq, "round": round.id, "player": round.players[seat]}
        _move_bank(table, event, seat=int(seat), **where, **bank)


@TABLE.on
def _bank_brought_forward(table: TableStream, event: Event[PartOpened]) -> None:
    """So that a bank shows in a shift in which it is held and never played."""
    if table.state.game.pot is Pot.BANK and table.balance(POT) and table.state.carried.banker:
        _hold_bank(table, event, table.state.carried.banker, brought_forward=table.balance(POT))


@TABLE.on
def _bank_given_back(table: TableStream, event: Event[PotShared]) -> None:
    if table.state.game.pot is Pot.BANK:
        for seat, amount in event.data.shares.items():
            _hold_bank(table, event, int(seat), brought_forward=amount, taken_out=amount)


def _hold_bank(table: TableStream, event: Event, seat: int, **amounts: int) -> None:
    player = table.state.seats[seat].player
    _move_bank(table, event, seat=seat, first_seq=event.seq, player=player, **amounts)


def _move_bank(table: TableStream, event: Event, **fields: int) -> None:
    table.put(BankMove(table=table.state.id, shift=event.shift, at=event.at, **fields))
