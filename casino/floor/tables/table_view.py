"""A table as callers see it."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, Literal

from django.db.models import QuerySet
from msgspec import Struct

from casino.core.accounts import FLOAT, POT, stack
from casino.floor.shoes.state import Shoe
from casino.floor.staff.access import DISPLAY, Actor, Right
from casino.floor.tables.events import Cards
from casino.floor.tables.models import Table
from casino.floor.tables.state import TABLE, TableState, next_start
from ledger.reading import read_stream, read_streams, unreadable
from ledger.streams import Stream


class SeatView(Struct):
    """At an unrecorded table, the `stack` is what has been bought, less tips."""

    seat: int
    player: int
    stack: int
    sitting_out: bool
    leaving: bool
    walk_up: bool
    since: datetime


class ShoeView(Struct):
    """`commitment` is the salted hash of a virtual shoe's seed. `cards_left` is between rounds."""

    number: int
    commitment: str | None
    phrases: list[str]
    cut: int
    cards_left: int
    flagged: bool


class TableView(Struct):
    """`round` is the round being played. `shoe` is the one in use, or else the one that waits.

    `banker` banks that round or, between rounds, the next. `version` is that of the game.
    `next_round_at` is when a table that starts its own rounds is due to start the next.
    A `damaged` table's head cannot be read. It is shown from its events, and takes no command.
    """

    id: int
    name: str
    game: str
    version: int
    rules: dict[str, Any]
    cards: Cards
    time_limit: int | None
    players_shuffle: bool
    needs_count: bool
    low_float: int
    several_seats: bool
    betting_seconds: int | None
    next_round_seconds: int | None
    status: Literal["open", "closed"]
    retired: bool
    shift: int
    dealer: int | None
    banker: int | None
    shoe: int | None
    shoe_in_use: ShoeView | None
    next_shoe: ShoeView | None
    float: int
    needs_fill: bool
    pot: int
    round: int | None
    latest_round: int | None
    next_round_at: datetime | None
    seats: list[SeatView]
    seq: int
    damaged: bool = False


def see_table(*, actor: Actor, table: int) -> TableView:
    actor.require_to_watch(table)
    return table_view(read_stream(TABLE, table))


def tables_on_view(actor: Actor) -> QuerySet[Table]:
    actor.require(Right.WATCH)
    tables = Table.objects.all()
    return tables.filter(id=actor.table or 0) if actor.role is DISPLAY else tables


def table_views(tables: Iterable[Table]) -> list[TableView]:
    return [table_view(each) for each in read_streams(TABLE, [table.id for table in tables])]


def damaged_tables() -> list[int]:
    return unreadable(TABLE, list(Table.objects.order_by("id").values_list("id", flat=True)))


def table_view(table: Stream[TableState]) -> TableView:
    state = table.state
    shoe = state.shoe or state.next_shoe
    return TableView(
        id=state.id,
        name=state.name,
        game=state.game_id,
        version=state.version,
        rules=state.full_options,
        cards=state.cards,
        time_limit=state.time_limit,
        players_shuffle=state.players_shuffle,
        needs_count=state.needs_count,
        low_float=state.low_float,
        several_seats=state.several_seats,
        betting_seconds=state.betting_seconds,
        next_round_seconds=state.next_round_seconds,
        status=state.status,
        retired=state.retired,
        shift=table.shift,
        dealer=state.dealer,
        banker=_banker(table),
        shoe=shoe.number if shoe else None,
        shoe_in_use=_shoe_view(state.shoe),
        next_shoe=_shoe_view(state.next_shoe),
        float=table.balance(FLOAT),
        needs_fill=state.is_open and table.balance(FLOAT) < state.low_float,
        pot=table.balance(POT),
        round=state.playing.id if state.playing else None,
        latest_round=state.round.id if state.round else None,
        next_round_at=state.next_round_at,
        seats=[
            SeatView(
                number,
                seat.player,
                table.balance(stack(number)),
                seat.sitting_out,
                seat.leaving_to is not None,
                seat.walk_up,
                seat.since,
            )
            for number, seat in sorted(state.seats.items())
        ],
        seq=table.seq,
        damaged=table.damaged,
    )


def _banker(table: Stream[TableState]) -> int | None:
    if (round := table.state.playing) is None:
        return next_start(table).banker()
    return round.bankers[-1][1] if round.bankers else None


def _shoe_view(shoe: Shoe | None) -> ShoeView | None:
    if shoe is None:
        return None
    return ShoeView(shoe.number, shoe.commitment, shoe.phrases, shoe.cut, shoe.left, shoe.flagged)
