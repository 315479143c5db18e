"""The floor's rounds and the changes made to them, oldest first.

Each reading is a fixed number of queries, whose rows are streamed. Call it within a snapshot.
An event that cannot be read is passed over: the audit reports it, and it must not stop the watch.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from heapq import merge
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import Any, TypeVar

import msgspec
from django.db import connection
from django.db.models import Case, OuterRef, Q, QuerySet, Subquery, When

from casino.floor.pit.events import MispayPosted, MispayRecovered, MispayWrittenOff
from casino.floor.pit.models import Adjustment, DealerError
from casino.floor.staff.access import member_in
from casino.floor.tables.edges import house_edges, versions_played
from casino.floor.tables.models import Round, RoundSeat
from casino.floor.tables.record import Record
from casino.floor.tables.round_events import Ending, RoundVoided, ends
from casino.floor.tables.state import TABLE, TableState
from casino.oversight.audit.findings import MALFORMED
from casino.oversight.surveillance.play import (
    Adjusted,
    Bet,
    Change,
    Happening,
    Played,
    Terms,
    ranks_of,
)
from games.facts import StakePlaced
from ledger.errors import Damaged
from ledger.events import Event, holds, parse_event
from ledger.models import StoredEvent
from ledger.reading import read_streams

ROWS_AT_ONCE = 1_000
ALL_PLAYERS = 0

H = TypeVar("H", bound=Happening)
Stakes = Iterable[tuple[int, Mapping[str, int], int]]  # each seat's player, stakes and net

_LAST_EVENT = Subquery(
    StoredEvent.objects.filter(stream=OuterRef("stream"), seq=OuterRef("seq")).values("text")
)
_RECORDER = Subquery(DealerError.objects.filter(id=OuterRef("error")).values("recorded_by"))
# The ORM has no join without a foreign key. `r` is the rounds.
_SEATS = (
    "s.player, s.stakes, s.net",
    f"{RoundSeat._meta.db_table} s ON s.round = r.id",
    "s.seat",
)
_EVENTS = (
    "e.text",
    "ledger_event e ON e.stream = r.stream AND e.seq BETWEEN r.first_seq AND r.seq",
    "e.seq",
)
_decode_stakes = msgspec.json.Decoder(dict[str, int]).decode


def in_order(sources: Iterable[Iterable[H]]) -> Iterator[H]:
    return merge(*sources, key=attrgetter("at"))


def play_in(shifts: tuple[int, int]) -> Iterator[Happening]:
    adjustments = Adjustment.objects.filter(shift__range=shifts).order_by("at", "id")
    return in_order([rounds_in(shifts), read_adjustments(adjustments)])


def rounds_in(shifts: tuple[int, int], *, by_player: bool = True) -> Iterator[Played]:
    rounds = Round.objects.filter(shift__range=shifts)
    tables = read_streams(TABLE, list(rounds.values_list("table", flat=True).distinct()))
    return read_rounds(rounds, [table.state for table in tables], by_player=by_player)


def read_rounds(
    rounds: QuerySet[Round], tables: Iterable[TableState], *, by_player: bool = True
) -> Iterator[Played]:
    """Those that have ended. Unless `by_player`, a round's bets are one, which is far quicker."""
    terms = _terms(tables)
    carded = [table for (table, _), its in terms.items() if its.follows_shoe]
    rounds = rounds.exclude(status="playing")
    events_of = _joined(rounds.filter(Q(corrected=True) | Q(status="void")), *_EVENTS)
    seats_of = _joined(rounds, *_SEATS) if by_player else None
    rows = rounds.annotate(ending=Case(When(table__in=carded, then=_LAST_EVENT)))
    columns = ["id", "table", "shift", "started_at", "dealer", "shoe", "game_version"]
    columns += ["ending"] if by_player else ["stakes", "house_win"]
    ordered = rows.order_by("started_at", "id").values_list(*columns, named=True)
    for row in ordered.iterator(ROWS_AT_ONCE):
        its = terms[row.table, row.game_version]
        where = row.id, row.table, row.shift, row.started_at, row.dealer
        played = Played(*where, [], row.shoe, its, {})
        if seats_of:
            seats = [(player, _decode_stakes(on), net) for _, player, on, net in seats_of(row.id)]
            played.bets = _bets(its, seats)
            if (ending := _readable(row.ending)) and ends(ending):
                played.ranks = ranks_of(ending.data.cards.split())
        else:
            played.bets = _bets(its, [(ALL_PLAYERS, row.stakes, -row.house_win)])
        if events := events_of(row.id):
            with suppress(Damaged, *MALFORMED):
                record = Record(parse_event(text) for _, text in events)
                played.first = _bets(its, _as_first_ended(record))
                played.changes = list(_mendings(record))
        yield played


def read_adjustments(adjustments: QuerySet[Adjustment]) -> Iterator[Adjusted]:
    """A mispay is its dealer's doing and, until it is put right, that of whoever let it stand."""
    for row in adjustments.annotate(text=_LAST_EVENT, recorder=_RECORDER).iterator(ROWS_AT_ONCE):
        event = _readable(row.text)
        members, gain = {member_in(event.actor if event else None)}, row.amount + (row.set_off or 0)
        if row.kind == MispayPosted.kind:
            members.add(row.dealer)
        elif row.kind == MispayRecovered.kind:
            members = {row.recorder} - {row.dealer}
        elif event and holds(event, MispayWrittenOff):
            members, gain = members - {row.recorder}, event.data.unrecovered
        changes = [Change(each, row.player, gain > 0) for each in members if each and gain]
        yield Adjusted(row.round, row.table, row.shift, row.at, row.dealer, changes, row.id)


def _terms(tables: Iterable[TableState]) -> dict[tuple[int, int], Terms]:
    """By table and version. Tables that are alike share theirs."""
    terms: dict[tuple[int, int], Terms] = {}
    alike: dict[str, dict[int, Terms]] = {}
    for table in tables:
        key = repr((table.game_id, table.cards, table.version, table.options, table.earlier))
        if key not in alike:
            alike[key] = {
                version: Terms.of(game, rules, house_edges(game, rules), live=table.live)
                for version, (game, rules) in versions_played(table).items()
            }
        terms |= {(table.id, version): its for version, its in alike[key].items()}
    return terms


def _readable(text: str | None) -> Event | None:
    with suppress(Damaged):
        return parse_event(text) if text else None
    return None


def _joined(
    rounds: QuerySet[Round], columns: str, join: str, order: str
) -> Callable[[int], list[Any]]:
    """Gives a round's rows, and must be asked about each in the order in which they started."""
    sql, values = rounds.values(
        "id", "stream", "first_seq", "seq", "started_at"
    ).query.sql_with_params()

    def rows() -> Iterator[Any]:
        with connection.chunked_cursor() as cursor:
            cursor.execute(
                f"SELECT r.id, {columns} FROM ({sql}) r JOIN {join} "
                f"ORDER BY r.started_at, r.id, {order}",
                values,
            )
            while some := cursor.fetchmany(ROWS_AT_ONCE):
                yield from some

    groups = groupby(rows(), itemgetter(0))
    waiting = next(groups, None)

    def of(round: int) -> list[Any]:
        nonlocal waiting
        if waiting is None or waiting[0] != round:
            return []
        found = list(waiting[1])
        waiting = next(groups, None)
        return found

    return of


def _bets(terms: Terms, seats: Stakes) -> dict[int, Bet]:
    """A player's seats share the house's cards, and so are one bet."""
    held: dict[int, tuple[Mapping[str, int], int]] = {}
    for player, stakes, net in seats:
        if player in held:
            stakes, net = Counter(stakes) + Counter(held[player][0]), net + held[player][1]
        if stakes or net:
            held[player] = stakes, net
    return {player: terms.bet(stakes, net) for player, (stakes, net) in held.items()}


def _as_first_ended(record: Record) -> Stakes:
    first, *_ = [event.data for event in record.events if ends(event)]
    return [
        (player, first.stakes.get(str(seat), {}), first.net.get(str(seat), 0))
        for seat, player in record.players.items()
    ]


def _mendings(record: Record) -> Iterator[Change]:
    before: Ending | None = None
    for event in filter(ends, record.events):
        gains: Counter[int] = Counter()
        if before:
            for seat, player in record.players.items():
                gains[player] += event.data.net.get(str(seat), 0) - before.net.get(str(seat), 0)
        elif isinstance(event.data, RoundVoided) and event.data.cards:
            # Nobody knows how it would have ended. Whom it spared is clear only of a lone player.
            placed = (each.data for each in record.standing if holds(each, StakePlaced))
            staked = {record.players[each.seat] for each in placed}
            gains.update(staked if len(staked) == 1 else ())
        before = event.data
        for player, gain in gains.items():
            if gain and (member := member_in(event.actor)):
                yield Change(member, player, gain > 0)
