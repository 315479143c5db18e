"""Where each figure is written, and its sums over a run of shifts.

A report and the list of entries behind it both read these definitions, so they cannot differ.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any

from django.db.models import Case, F, OuterRef, Q, QuerySet, Subquery, Sum, When
from django.db.models.expressions import Combinable

from casino.core.accounts import FLOAT
from casino.floor.accounting.holdings import gain
from casino.floor.tables.models import Round, RoundSeat
from casino.floor.tables.record import ROUNDS_A_TABLE
from casino.floor.tables.round_events import of_a_round
from casino.floor.tables.state import TABLE, TableState
from casino.reports.figures import Figure, parts_of
from casino.reports.models import BankMove, Entry, Presence
from casino.reports.projections import time_spent
from casino.reports.theory import Edges, expected, rounded, stake_sums, table_edges
from ledger.database import fetch_leniently
from ledger.errors import Damaged, UnreadableHead
from ledger.events import MAX_INTEGER, Event, parse_event
from ledger.models import StoredEvent
from ledger.reading import read_stored, read_stream
from ledger.streams import Stream

ROUNDS_A_QUERY = 200  # SQLite takes no more than 1,000 conditions

Tally = defaultdict[tuple[Any, ...], Counter[Figure]]


@dataclass(frozen=True)
class Book:
    """Rows that each add an amount to some figures."""

    model: type[Any]
    amounts: Mapping[Figure, Combinable]
    person: str  # "dealer" or "player"
    theoretical: Figure | None = None
    derived: Mapping[str, Combinable] = field(default_factory=dict)
    house_games: bool = False  # it holds only those that the house banks

    def rows(self, shifts: tuple[int, int]) -> QuerySet[Any]:
        rows: QuerySet[Any] = self.model.objects.annotate(**self.derived)
        return rows.filter(shift__range=shifts)


def of_its_round(column: str) -> Subquery:
    """For any row that names a `round`."""
    return Subquery(Round.objects.filter(id=OuterRef("round")).values(column))


def _one_if(condition: Q) -> Case:
    return Case(When(condition, then=1), default=0)


ROUNDS = Book(
    Round,
    {
        Figure.ROUNDS: _one_if(Q(status="settled")),
        Figure.VOIDS: _one_if(Q(status="void")),
        Figure.WAGERED: F("wagered"),
        Figure.ROUND_WIN: F("house_win"),
        Figure.COLLECTION: F("collection"),
    },
    "dealer",
    Figure.THEORETICAL_WIN,
)
SEATS = Book(
    RoundSeat,
    {
        Figure.PLAYER_ROUNDS: _one_if(~Q(wagered=0, net=0) & Q(further=False)),
        Figure.PLAYER_WAGERED: F("wagered"),
        Figure.PLAYER_NET: F("net"),
    },
    "player",
    Figure.PLAYER_THEORETICAL,
    {"table": F("round") / ROUNDS_A_TABLE},
)
BANK_FIGURES = {
    "put_up": Figure.PUT_UP,
    "coups": Figure.COUPS,
    "won": Figure.WON,
    "commission": Figure.COMMISSION,
    "taken_out": Figure.TAKEN_OUT,
    "collection": Figure.BANKERS_COLLECTION,
}
BANKS = Book(BankMove, {figure: F(column) for column, figure in BANK_FIGURES.items()}, "player")
# The surveillance report adds these up itself, as it scores them.
ROUNDS_WITH_BETS = Book(
    Round, {Figure.ROUNDS_WITH_BETS: _one_if(Q(wagered__gt=0))}, "dealer", house_games=True
)
BETS = Book(
    RoundSeat,
    {
        Figure.ROUNDS_BET_ON: SEATS.amounts[Figure.PLAYER_ROUNDS],
        Figure.BETS_PLACED: F("wagered"),
        Figure.BETS_WON: F("net"),
    },
    "player",
    Figure.BETS_EDGE,
    {
        **SEATS.derived,
        "dealer": of_its_round("dealer"),
    },
    house_games=True,
)
BOOKS = (ROUNDS, SEATS, BANKS, ROUNDS_WITH_BETS, BETS)


class Books:
    """The floor's figures for some shifts. Read them within one snapshot."""

    def __init__(self, shifts: tuple[int, int], **about: int) -> None:
        """`about` narrows them to one table or person."""
        self.shifts = shifts
        self.about = about
        self.where: dict[str, Any] = dict(about)
        self.damaged: list[Stream[TableState]] = []  # once any figure has needed the tables' heads

    def narrow_to_game(self, game: str) -> None:
        tables = self.tables.items()
        self.where["table__in"] = [id for id, table in tables if table.state.game_id == game]

    def narrow_to_events(self, first: int, last: int) -> None:
        self.where["seq__range"] = first, last

    def tally(self, by: Sequence[str], figures: Collection[Figure]) -> Tally:
        """A query for each book that the figures are in, whatever the number of rounds."""
        wanted = {part for figure in figures for part in parts_of(figure)}
        sums: Tally = defaultdict(Counter)
        for row in self.journal(wanted).values(*by, "figure").annotate(sum=Sum("amount")):
            sums[tuple(row[key] for key in by)][Figure(row["figure"])] += row["sum"]
        for entry in self.unfinished:
            if entry.figure in wanted:
                sums[tuple(getattr(entry, key) for key in by)][Figure(entry.figure)] += entry.amount
        for book in BOOKS:
            if wanted & {*book.amounts, book.theoretical}:
                for row, amounts in self.cells(book, wanted):
                    sums[tuple(row[key] for key in by)].update(amounts)
        return sums

    def cells(
        self, book: Book, wanted: Collection[Figure], **finer: Combinable
    ) -> Iterator[tuple[dict[str, Any], dict[Figure, int]]]:
        """Sums for each shift, table and person.

        Theoretical win is rounded in each of these, so that shifts add up to days, and dealers to
        tables, to the last minor unit.
        """
        theoretical = book.theoretical if book.theoretical in wanted else None
        edges = self.edges if theoretical else {}
        spots = stake_sums(
            {spot for table in edges.values() for of in table.values() for spot in of}
        )
        amounts = {figure: amount for figure, amount in book.amounts.items() if figure in wanted}
        sums = {f"of_{figure}": Sum(amount) for figure, amount in amounts.items()}
        sums |= {f"on_{spot}": staked for spot, staked in spots.items()}
        for row in (
            self.rows(book)
            .values("shift", "table", "game_version", book.person, **finer)
            .annotate(**sums)
        ):
            found = {figure: row[f"of_{figure}"] for figure in amounts}
            if theoretical and (known := edges.get(row["table"], {}).get(row["game_version"])):
                stakes = {spot: row[f"on_{spot}"] for spot in spots}
                row["exact"] = expected(known, stakes)
                found[theoretical] = rounded(row["exact"])
            yield row, found

    def rows(self, book: Book) -> QuerySet[Any]:
        rows = book.rows(self.shifts).filter(**self.where)
        return rows.filter(table__in=self.edges) if book.house_games else rows

    def journal(self, figures: Collection[Figure]) -> QuerySet[Entry]:
        names = sorted(figure.value for figure in figures)
        return Entry.objects.filter(shift__range=self.shifts, figure__in=names, **self.where)

    @cached_property
    def edges(self) -> dict[int, dict[int, Edges]]:
        """Of each table that was open, and that the house banks, by version of its game."""
        opened = Entry.objects.filter(shift__range=self.shifts, figure=Figure.OPENER.value)
        tables = opened.values_list("table", flat=True).distinct()
        found = {id: table_edges(self.tables[id].state) for id in tables if id}
        return {id: edges for id, edges in found.items() if edges}

    @cached_property
    def tables(self) -> dict[int, Stream[TableState]]:
        return {table.state.id: table for table, _ in self._heads}

    @cached_property
    def unfinished(self) -> list[Entry]:
        """What each open part would enter if it closed at its table's latest event."""
        first, last = self.shifts
        open_tables = {
            table.id: (table, at)
            for table, at in self._heads
            if table.state.is_open and first <= table.shift <= last
            if table.state.id in self.where.get("table__in", self.tables)
        }
        entries: list[Entry] = []

        def add(stream: str, figure: Figure, amount: int, about: dict[str, int | None]) -> None:
            table, at = open_tables[stream]
            where = {"stream": stream, "seq": table.seq + 1, "line": len(entries) + 1}
            part = {"table": table.state.id, "shift": table.shift, "at": at, "type": "part.open"}
            entries.append(Entry(figure=figure.value, amount=amount, **where, **part, **about))

        unsettled = _unsettled([table for table, _ in open_tables.values()])
        for stream, (table, _) in open_tables.items():
            add(stream, Figure.CLOSER, table.balance(FLOAT) - unsettled[stream], {})
        for there in Presence.objects.filter(person__isnull=False).order_by("stream", "seat"):
            if there.stream in open_tables:
                add(there.stream, *time_spent(there, open_tables[there.stream][1]))
        since, until = self.where.get("seq__range", (1, MAX_INTEGER))
        return [
            entry
            for entry in entries
            if since <= entry.seq <= until
            if all(getattr(entry, key) == value for key, value in self.about.items())
        ]

    @cached_property
    def _heads(self) -> list[tuple[Stream[TableState], datetime]]:
        found = fetch_leniently(
            "SELECT t.id, e.text, h.seq, h.hash, h.shift, h.balances, h.state FROM tables_table t "
            "LEFT JOIN ledger_head h ON h.stream = t.stream "
            "LEFT JOIN ledger_event e ON e.stream = h.stream AND e.seq = h.seq ORDER BY t.stream"
        )
        tables = []
        for id, latest, *head in found:
            table = Stream(TABLE, TABLE.id(id))
            try:
                table.load(*head)
            except UnreadableHead:
                table = read_stream(TABLE, id)
                self.damaged.append(table)
                [(_, latest, _, _)] = read_stored(table.id, table.seq - 1, table.seq)
            tables.append((table, _event(table.id, table.seq, latest or "").at))
        return tables


def _event(stream: str, seq: int, text: str) -> Event:
    try:
        return parse_event(text)
    except Damaged:
        raise Damaged(f"event {seq} of {stream} cannot be read") from None


def _unsettled(tables: Collection[Stream[TableState]]) -> Counter[str]:
    """What each float has gained in a round that has not ended, and so is in no win yet."""
    playing = {table.id: round for table in tables if (round := table.state.playing)}
    rounds = [Q(stream=id, seq__range=(its.first_seq, its.last_seq)) for id, its in playing.items()]
    stored = (
        row
        for first in range(0, len(rounds), ROUNDS_A_QUERY)
        for row in StoredEvent.objects.filter(
            Q(*rounds[first : first + ROUNDS_A_QUERY], _connector=Q.OR)
        ).values_list("stream", "seq", "text")
    )
    gained: Counter[str] = Counter()
    for row in stored:
        event = _event(*row)
        if of_a_round(event) and event.data.round == playing[event.stream].id:
            gained[event.stream] += gain(event.postings, FLOAT)
    return gained
