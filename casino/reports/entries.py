"""The rounds and events behind a figure. Their amounts add up to it."""

from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from fractions import Fraction
from typing import Annotated, Any

from django.db.models import F, Q, QuerySet, Value
from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from casino.core.inputs import Id, Name, ShiftId, given
from casino.core.refusals import Forbidden, Invalid
from casino.floor.staff.access import Actor, Right
from casino.floor.tables.events import PotShared
from casino.floor.tables.round_events import RoundSettled, RoundVoided
from casino.reports.books import (
    BANKS,
    BETS,
    ROUNDS,
    ROUNDS_WITH_BETS,
    SEATS,
    Book,
    Books,
    of_its_round,
)
from casino.reports.figures import Figure, parts_of, total
from casino.reports.links import OF_A_STATEMENT
from casino.reports.models import Entry
from casino.reports.theory import expected, rounded
from ledger.database import snapshot
from ledger.events import MAX_INTEGER

EXACT_PLACES = 6
PAGE = 1_000  # the most entries that are read at a time

Cursor = Annotated[str, Meta(pattern=r"^[a-z_]+(-[0-9]{1,15})?\.[0-9]{1,15}\.[0-9]{1,9}$")]


class EntryFilters(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """What a link in a report holds. `first_seq` and `last_seq` are of a table's events."""

    figure: Figure
    first_shift: ShiftId
    last_shift: ShiftId
    game: Name | None = None
    table: Id | None = None
    dealer: Id | None = None
    player: Id | None = None
    cashier: Id | None = None
    first_seq: Id = 1
    last_seq: Id = MAX_INTEGER


class EntrySearch(EntryFilters, frozen=True, kw_only=True):
    after: Cursor | None = None
    limit: Annotated[int, Meta(ge=1, le=PAGE)] = 100


class EntryView(Struct, kw_only=True):
    """What event `seq` of `stream` added to a figure; for a round, that is its last event.

    `figure` is the part of a compound figure that it belongs to. `exact` is a round's theoretical
    win before rounding. The type `part.open` stands for a part that has not closed yet.
    """

    stream: str
    seq: int
    line: int
    type: str
    at: datetime
    shift: int
    figure: Figure
    amount: int
    exact: Decimal | None = None
    table: int | None
    round: int | None
    dealer: int | None = None
    player: int | None = None
    cashier: int | None = None

    @property
    def place(self) -> tuple[str, int, int]:
        return self.stream, self.seq, self.line


class Entries(Struct):
    """`after` is the cursor of the next page, if there is one."""

    results: list[EntryView]
    after: str | None


_ABOUT = ("table", "dealer", "player", "cashier")
_SHOWN = ("stream", "seq", "line", "type", "at", "shift", "table", "round")
_OF_A_ROUND = {"line": Value(0), "at": F("ended_at"), "round": F("id")}
_OF_A_SEAT = {"line": F("seat"), "at": of_its_round("ended_at")}
_DESCRIBED: list[tuple[Book, dict[str, Any]]] = [
    (ROUNDS, _OF_A_ROUND),
    (ROUNDS_WITH_BETS, _OF_A_ROUND),
    (SEATS, _OF_A_SEAT),
    (BETS, _OF_A_SEAT),
    (BANKS, {"line": F("seat")}),
]


def list_entries(*, actor: Actor, search: EntrySearch) -> Entries:
    _require_sight(actor, search)
    parts = parts_of(search.figure)
    with snapshot():
        books = _books(search)
        journal = [*_page(books.journal(parts), search), *books.unfinished]
        found = [_view(entry) for entry in journal if entry.figure in parts]
        for book, described in _DESCRIBED:
            for figure in parts.keys() & {*book.amounts, book.theoretical}:
                found += _from_book(books, book, figure, described, search)
    found = sorted((each for each in found if _wanted(each, search)), key=lambda each: each.place)
    for entry in found:
        entry.amount *= parts[entry.figure]
        entry.exact = entry.exact and entry.exact * parts[entry.figure]
    results = found[: search.limit]
    more = len(found) > search.limit
    return Entries(results, ".".join(map(str, results[-1].place)) if more else None)


def entries_total(*, actor: Actor, search: EntrySearch) -> int:
    """Of all their pages, as the report reckons it."""
    _require_sight(actor, search)
    with snapshot():
        books, edge = _books(search), Figure.BETS_EDGE
        if edge in parts_of(search.figure):  # surveillance rounds only the whole
            exact = [row.get("exact", 0) for row, _ in books.cells(BETS, [edge])]
            return total({edge: rounded(sum(exact, Fraction()))}, search.figure)
        return total(books.tally([], [search.figure])[()], search.figure)


def _books(search: EntrySearch) -> Books:
    about: dict[str, Any] = given(**{name: getattr(search, name) for name in _ABOUT})
    books = Books((search.first_shift, search.last_shift), **about)
    books.narrow_to_events(search.first_seq, search.last_seq)
    if search.game:
        books.narrow_to_game(search.game)
    return books


def every_entry(*, actor: Actor, filters: EntryFilters) -> Iterator[EntryView]:
    search = EntrySearch(**asdict(filters), limit=PAGE)
    while True:
        found = list_entries(actor=actor, search=search)
        yield from found.results
        if found.after is None:
            return
        search = replace(search, after=found.after)


def _require_sight(actor: Actor, search: EntrySearch) -> None:
    if actor.may(Right.SEE_REPORTS):
        return
    actor.require(Right.SEE_WALLET)
    if search.player is None or search.figure not in OF_A_STATEMENT:
        raise Forbidden(f"The {actor.role} role may see only the figures of a player's statement.")
    actor.require_own(search.player, "statement")


def _from_book(
    books: Books, book: Book, figure: Figure, described: dict[str, Any], search: EntrySearch
) -> Iterator[EntryView]:
    if other := books.about.keys() - {"table", book.person, *book.derived}:
        raise Invalid("invalid_field", f"`{figure}` is not kept by {min(other)}.", field=min(other))
    rows = books.rows(book).annotate(**described)
    shown = [name for name in _SHOWN if name != "type"] + [book.person]
    if figure is book.theoretical:
        rows = rows.filter(table__in=books.edges, wagered__gt=0)
        rows = rows.values(*shown, "game_version", "stakes")
    else:
        rows = rows.annotate(amount=book.amounts[figure]).exclude(amount=0).values(*shown, "amount")
    for row in _page(rows, search):
        if figure is book.theoretical:
            edges = books.edges[row["table"]].get(row.pop("game_version"), {})
            exact = expected(edges, row.pop("stakes"))
            row |= {"amount": rounded(exact), "exact": _decimal(exact)}
        ending = RoundVoided.type if figure is Figure.VOIDS else RoundSettled.type
        yield EntryView(**row, figure=figure, type=ending if row["round"] else PotShared.type)


def _page(rows: QuerySet[Any, Any], search: EntrySearch) -> list[Any]:
    if search.after:
        stream, seq, line = _place(search.after)
        later = Q(seq__gt=seq) | Q(seq=seq, line__gt=line)
        rows = rows.filter(Q(stream__gt=stream) | Q(later, stream=stream))
    return list(rows.order_by("stream", "seq", "line")[: search.limit + 1])


def _wanted(entry: EntryView, search: EntrySearch) -> bool:
    return search.after is None or entry.place > _place(search.after)


def _place(cursor: str) -> tuple[str, int, int]:
    stream, seq, line = cursor.split(".")
    return stream, int(seq), int(line)


def _view(entry: Entry) -> EntryView:
    shown = {name: getattr(entry, name) for name in (*_SHOWN, *_ABOUT, "amount")}
    exact = Decimal(entry.amount) if entry.figure == Figure.RATINGS else None
    return EntryView(**shown, figure=Figure(entry.figure), exact=exact)


def _decimal(exact: Fraction) -> Decimal:
    return Decimal(f"{rounded(exact * 10**EXACT_PLACES)}e-{EXACT_PLACES}")
