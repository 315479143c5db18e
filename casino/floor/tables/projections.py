"""What each event of a table's stream does to its state and its rows."""

from datetime import datetime, timedelta

from casino.floor.shoes.events import ShoeOpened, ShoePrepared, ShoeRetired
from casino.floor.shoes.state import apply_to_shoe
from casino.floor.tables.events import (
    ClockSet,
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
from casino.floor.tables.models import Part, Round, RoundSeat, Table
from casino.floor.tables.record import ROUNDS_A_TABLE
from casino.floor.tables.round_events import (
    AnyEnding,
    AnyRewind,
    Outcome,
    RoundCorrected,
    RoundEvent,
    RoundStarted,
)
from casino.floor.tables.round_reading import LEAST_GAP
from casino.floor.tables.state import (
    TABLE,
    Clock,
    LatestRound,
    Seat,
    TableState,
    starts_by_itself,
)
from games.facts import BankPassed, FactData
from ledger.errors import Damaged
from ledger.events import Event, holds, link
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
    _put_table(table)


@TABLE.on
def _tapped(table: TableStream, event: Event[DealerTappedOn | DealerTappedOff]) -> None:
    table.state.dealer = event.data.dealer if holds(event, DealerTappedOn) else None
    _put_table(table)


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


@TABLE.on
def _carry_on(table: TableStream, event: Event[AnyEnding]) -> None:
    _, table.state.carried = table.state.less_those_who_left(event.data.carried, pot=0)


@TABLE.on
def _round_started(table: TableStream, event: Event[RoundStarted]) -> None:
    data, shoe = event.data, table.state.shoe
    if shoe is None:
        raise Damaged("a round starts with no shoe")
    table.state.round = LatestRound(
        id=data.round,
        first_seq=event.seq,
        last_seq=event.seq,
        started_at=event.at,
        dealer=data.dealer,
        shoe=shoe.number,
        shoe_seq=shoe.first_seq,
        players=data.players,
        digest=shoe.digest,
    )
    _put_round(table, event, None)


@TABLE.on
def _first_banker(table: TableStream, event: Event[RoundStarted]) -> None:
    state = table.state
    if not state.game.house_banks(state.rules) and (
        banker := event.data.start.sheet().start().banker()
    ):
        _latest(table).bankers = [(0, banker)]


@TABLE.on
def _fact_added(table: TableStream, event: Event[FactData]) -> None:
    round = _latest(table)
    round.facts += 1
    if type(event.data) is BankPassed:
        round.bankers.append((round.facts, event.data.to))


@TABLE.on
def _rewound(table: TableStream, event: Event[AnyRewind]) -> None:
    round = _latest(table)
    round.facts = event.data.keep
    round.bankers = [(after, seat) for after, seat in round.bankers if after <= round.facts]


@TABLE.on
def _round_went_on(table: TableStream, event: Event[RoundEvent]) -> None:
    round = _latest(table)
    round.digest = link(round.digest, event.text)
    if event.seq - round.last_seq > LEAST_GAP:
        round.gaps.append((round.last_seq, event.seq))
    round.last_seq = event.seq


@TABLE.on
def _round_corrected(table: TableStream, event: Event[RoundCorrected]) -> None:
    _latest(table).corrected = True


@TABLE.on
def _clock_set(table: TableStream, event: Event[ClockSet]) -> None:
    seats, deadline = event.data.seats, event.data.deadline
    round, clock = _latest(table), None
    if deadline:
        clock = Clock(seats, datetime.fromisoformat(deadline))
        if not round.clock or round.clock.deadline != clock.deadline:
            table.state.timed_at = event.at
    round.clock = clock


@TABLE.on
def _round_ended(table: TableStream, event: Event[AnyEnding]) -> None:
    round, data = _latest(table), event.data
    if shoe := table.state.numbered(round.shoe):
        shoe.count(round.cards.split(), -1)  # a correction or a late void ends a round again
        shoe.count(data.cards.split(), 1)
    round.status, round.cards = data.status, data.cards
    if round.clock:
        round.clock = None
        _put_table(table)
    _put_round(table, event, data)
    staking: set[int] = set()
    for seat in dict.fromkeys([*map(str, data.dealt_in), *data.banks]):
        stakes, player = data.stakes.get(seat, {}), round.players[seat]
        table.put(
            RoundSeat(
                round=round.id,
                seat=int(seat),
                player=player,
                further=player in staking,
                game_version=table.state.version,
                shift=event.shift,
                wagered=sum(stakes.values()),
                stakes=stakes,
                net=data.net.get(seat, 0),
            )
        )
        if stakes:
            staking.add(player)


@TABLE.on
def _left_since(table: TableStream, event: Event[SeatLeft]) -> None:
    round, seat = table.state.round, event.data.seat
    if round and str(seat) in round.players and seat not in round.left:
        round.left.append(seat)


@TABLE.on
def _moved_on(table: TableStream, event: Event[PotShared | PartClosed]) -> None:
    table.state.end_mending()


# What changes a table's row, besides the events whose handlers put it themselves.
Listed = TableCreated | TableChanged | TableOpened | TableClosed | PartOpened


@TABLE.on
def _changed_as_listed(
    table: TableStream, event: Event[Listed | ShoePrepared | ShoeOpened | ShoeRetired | ClockSet]
) -> None:
    _put_table(table)


# What can leave a table ready for a round, or no longer so, besides chips that move.
Staffed = TableChanged | TableOpened | TableClosed | DealerTappedOn | DealerTappedOff
Seated = SeatSatOut | SeatSatIn | SeatLeft


@TABLE.on_postings
@TABLE.on
def _time_next_round(
    table: TableStream, event: Event[Staffed | Seated | RoundStarted | AnyEnding]
) -> None:
    state = table.state
    due = None
    if starts_by_itself(table):
        due = state.next_round_at or event.at + timedelta(seconds=state.next_round_seconds or 0)
    if due != state.next_round_at:
        state.next_round_at = due
        if due:
            state.timed_at = event.at
        _put_table(table)


def _put_table(table: TableStream) -> None:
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


def _put_round(table: TableStream, event: Event, outcome: Outcome | None) -> None:
    round = _latest(table)
    stakes: dict[str, int] = {}
    for spots in outcome.stakes.values() if outcome else ():
        for spot, amount in spots.items():
            stakes[spot] = stakes.get(spot, 0) + amount
    table.put(
        Round(
            id=round.id,
            table=table.state.id,
            game=table.state.game_id,
            game_version=table.state.version,
            shift=event.shift,
            dealer=round.dealer,
            shoe=round.shoe,
            shoe_seq=round.shoe_seq,
            first_seq=round.first_seq,
            gaps=[list(gap) for gap in round.gaps],
            status=round.status,
            corrected=round.corrected,
            started_at=round.started_at,
            ended_at=event.at if outcome else None,
            wagered=outcome.wagered if outcome else 0,
            stakes=stakes,
            house_win=outcome.house_win if outcome else 0,
            collection=outcome.collected if outcome else 0,
            winners=" ".join(outcome.winners) if outcome else "",
        )
    )


def _latest(table: TableStream) -> LatestRound:
    if table.state.round is None:
        raise Damaged("an event belongs to a round that never started")
    return table.state.round
