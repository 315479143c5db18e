"""What a table's settings, dealers, seats and parts of a shift do to its state and its rows."""

from casino.floor.shoes.events import ShoeOpened, ShoePrepared, ShoeRetired
from casino.floor.shoes.state import apply_to_shoe
from casino.floor.tables.events import (
    DealerTappedOff,
    DealerTappedOn,
    PartClosed,
    PartOpened,
    PotShared,
    SeatBoughtIn,
    SeatLeaving,
    SeatLeft,
    SeatSatIn,
    SeatSatOut,
    SeatTaken,
    TableChanged,
    TableClosed,
    TableCreated,
    TableOpened,
    TableReinstated,
    TableRetired,
)
from casino.floor.tables.models import Part, Table
from casino.floor.tables.record import ROUNDS_A_TABLE
from casino.floor.tables.state import (
    TABLE,
    Seat,
    TableState,
)
from ledger.events import Event, holds
from ledger.streams import Stream

TableStream = Stream[TableState]

TABLE.on(apply_to_shoe)


def row_id(table: int, seq: int) -> int:
    """The id of a row that a table's event begins, so that tables need share no counter."""
    return table * ROUNDS_A_TABLE + seq


@TABLE.on
def _created(table: TableStream, event: Event[TableCreated]) -> None:
    state, data = table.state, event.data
    state.id, state.game_id, state.cards = data.table, data.game, data.cards


@TABLE.on
def _changed(table: TableStream, event: Event[TableCreated | TableChanged]) -> None:
    state, data = table.state, event.data
    if holds(event, TableChanged) and data.version != state.version:
        state.earlier[state.version] = state.options
        state.end_mending()
    state.name, state.version, state.options = data.name, data.version, data.rules
    state.time_limit, state.players_shuffle = data.time_limit, data.players_shuffle
    state.needs_count, state.low_float = data.needs_count, data.low_float
    state.several_seats = data.several_seats
    state.betting_seconds, state.next_round_seconds = data.betting_seconds, data.next_round_seconds
    state.next_round_at = None  # the pause starts again


@TABLE.on
def _opened_or_closed(table: TableStream, event: Event[TableOpened | TableClosed]) -> None:
    table.state.is_open = isinstance(event.data, TableOpened)
    table.state.dealer = event.data.dealer if isinstance(event.data, TableOpened) else None


@TABLE.on
def _retired(table: TableStream, event: Event[TableRetired | TableReinstated]) -> None:
    table.state.retired = isinstance(event.data, TableRetired)
    put_table(table)


@TABLE.on
def _tapped(table: TableStream, event: Event[DealerTappedOn | DealerTappedOff]) -> None:
    table.state.dealer = event.data.dealer if holds(event, DealerTappedOn) else None
    put_table(table)


@TABLE.on
def _part_opened(table: TableStream, event: Event[PartOpened]) -> None:
    state = table.state
    state.part = row_id(state.id, event.seq)
    table.put(
        Part(
            id=state.part,
            table=state.id,
            shift=event.shift,
            opener=event.data.opener,
            first_seq=event.seq,
            opened_at=event.at,
        )
    )


@TABLE.on
def _part_closed(table: TableStream, event: Event[PartClosed]) -> None:
    data = event.data
    table.change(
        Part,
        table.state.part,
        closer=data.closer,
        drop=data.drop,
        over_short=data.over_short,
        counted=data.counted,
        counted_drop=data.counted_drop,
        last_seq=event.seq,
        closed_at=event.at,
    )


@TABLE.on
def _bought_in(table: TableStream, event: Event[SeatBoughtIn]) -> None:
    data = event.data
    if data.source == "wallet":
        table.state.seats[data.seat].from_wallet += data.amount


@TABLE.on
def _seat(
    table: TableStream, event: Event[SeatTaken | SeatSatOut | SeatSatIn | SeatLeaving | SeatLeft]
) -> None:
    seats = table.state.seats
    match data := event.data:
        case SeatTaken():
            seats[data.seat] = Seat(data.player, event.at, data.walk_up)
        case SeatLeaving():
            seats[data.seat].leaving_to = data.to
        case SeatLeft():
            del seats[data.seat]
        case _:
            seats[data.seat].sitting_out = isinstance(data, SeatSatOut)


@TABLE.on
def _carry(table: TableStream, event: Event[SeatLeft | PotShared]) -> None:
    table.state.carried = event.data.carried


# What changes a table's row, besides the events whose handlers put it themselves.
Listed = TableCreated | TableChanged | TableOpened | TableClosed | PartOpened


@TABLE.on
def _changed_as_listed(
    table: TableStream, event: Event[Listed | ShoePrepared | ShoeOpened | ShoeRetired]
) -> None:
    put_table(table)


def put_table(table: TableStream) -> None:
    state = table.state
    deadline = state.round.clock.deadline if state.round and state.round.clock else None
    table.put(
        Table(
            id=state.id,
            name=state.name,
            game=state.game_id,
            status=state.status,
            retired=state.retired,
            dealer=state.dealer,
            shift=table.shift,
            needs_count=state.needs_count,
            needs_shoe=state.is_open and state.virtual and state.next_shoe is None,
            deadline=deadline,
            next_round_at=state.next_round_at,
            timed_at=state.timed_at if deadline or state.next_round_at else None,
        )
    )
