"""What a round's events do to its table's state and rows, and when the next round is due."""

from datetime import datetime, timedelta

from casino.floor.tables.events import (
    ClockSet,
    DealerTappedOff,
    DealerTappedOn,
    NumbersSkipped,
    PartClosed,
    PotShared,
    SeatLeft,
    SeatSatIn,
    SeatSatOut,
    TableChanged,
    TableClosed,
    TableOpened,
)
from casino.floor.tables.models import Round, RoundSeat
from casino.floor.tables.projections.table import TableStream, put_table
from casino.floor.tables.round_events import (
    FACTS,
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
    starts_by_itself,
)
from games.facts import BankPassed
from ledger.errors import Damaged
from ledger.events import Event, link


@TABLE.on
def _carry_on(table: TableStream, event: Event[AnyEnding]) -> None:
    _, table.state.carried = table.state.less_those_who_left(event.data.carried, pot=0)


@TABLE.on
def _numbers_skipped(table: TableStream, event: Event[NumbersSkipped]) -> None:
    table.state.restore = event.data.restore
    table.state.rounds_skipped += event.data.count
    table.state.shoes += event.data.count


@TABLE.on
def _round_started(table: TableStream, event: Event[RoundStarted]) -> None:
    data, shoe = event.data, table.state.shoe
    if shoe is None:
        raise Damaged("a round starts with no shoe")
    table.state.rounds_skipped = 0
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
def _round_went_on(table: TableStream, event: Event[RoundEvent]) -> None:
    round = _latest(table)
    round.digest = link(round.digest, event.text)
    if event.seq - round.last_seq > LEAST_GAP:
        round.gaps.append((round.last_seq, event.seq))
    round.last_seq = event.seq
    if type(event.data) in FACTS:
        round.facts += 1


@TABLE.on
def _bank_passed(table: TableStream, event: Event[BankPassed]) -> None:
    round = _latest(table)
    round.bankers.append((round.facts, event.data.to))


@TABLE.on
def _rewound(table: TableStream, event: Event[AnyRewind]) -> None:
    round = _latest(table)
    round.facts = event.data.keep
    round.bankers = [(after, seat) for after, seat in round.bankers if after <= round.facts]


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
    put_table(table)


@TABLE.on
def _round_ended(table: TableStream, event: Event[AnyEnding]) -> None:
    round, data = _latest(table), event.data
    if shoe := table.state.numbered(round.shoe):
        if round.cards:  # a correction or a late void ends a round again
            shoe.count(round.cards.split(), -1)
        shoe.count(data.cards.split(), 1)
    round.status, round.cards = data.status, data.cards
    if round.clock:
        round.clock = None
        put_table(table)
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


# What can leave a table ready for a round, or no longer so, besides chips that move.
Staffed = TableChanged | TableOpened | TableClosed | DealerTappedOn | DealerTappedOff
Seated = SeatSatOut | SeatSatIn | SeatLeft


@TABLE.on_postings
@TABLE.on
def _time_next_round(
    table: TableStream, event: Event[Staffed | Seated | RoundStarted | AnyEnding]
) -> None:
    state = table.state
    if not (state.next_round_seconds or state.next_round_at):
        return
    due = None
    if starts_by_itself(table):
        due = state.next_round_at or event.at + timedelta(seconds=state.next_round_seconds or 0)
    if due != state.next_round_at:
        state.next_round_at = due
        if due:
            state.timed_at = event.at
        put_table(table)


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
            gaps=list(map(list, round.gaps)),
            status=round.status,
            corrected=round.corrected,
            started_at=round.started_at,
            ended_at=event.at if outcome else None,
            wagered=sum(stakes.values()),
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
