"""A table between commands: a small plain value, which its events alone move on."""

from collections import Counter
from datetime import datetime
from functools import lru_cache
from typing import Annotated, Any, ClassVar, Literal

import msgspec
from msgspec import Meta, Struct, field

from casino.core.accounts import NEVER_NEGATIVE, POT, stack, stake
from casino.floor.shoes.state import Shoe, ShoeHolder
from casino.floor.tables.events import Cards, Destination
from casino.floor.tables.record import round_id
from casino.floor.tables.round_reading import Gap
from games import pots
from games.cards import Card
from games.game import TERMS, Game, Rules
from games.registry import find_game
from games.script import Carried
from games.shoe import Reshuffle
from games.start import Start
from games.unrecorded import unrecorded_game
from ledger.streams import Stream, StreamKind

TimeLimit = Annotated[
    int, Meta(ge=1, le=3_600, description="Seconds in which a seat must answer.", examples=[30])
]
BettingSeconds = Annotated[
    int, Meta(ge=1, le=3_600, description="Seconds until the betting closes.", examples=[15])
]
NextRoundSeconds = Annotated[
    int, Meta(ge=1, le=3_600, description="Seconds until the next round starts.", examples=[5])
]


def seconds_between(start: datetime, end: datetime) -> int:
    # Each end is cut to the second, so that spells which meet add up to the whole.
    return max(int(end.timestamp()) - int(start.timestamp()), 0)


def table_game(id: str, cards: Cards, version: int | None = None) -> Game[Any]:
    return unrecorded_game(id) if cards == "unrecorded" else find_game(id, version)


@lru_cache(maxsize=256)
def _rules(game: Game[Any], options: bytes) -> Rules:
    rules: Rules = game.parse_rules(msgspec.json.decode(options))
    return rules


class Seat(Struct):
    player: int
    since: datetime
    walk_up: bool = False
    sitting_out: bool = False
    leaving_to: Destination | None = None
    from_wallet: int = 0  # of its buy-ins

    @property
    def absent(self) -> bool:
        return self.sitting_out or self.leaving_to is not None

    @property
    def usual_destination(self) -> Destination:
        return "chips" if self.walk_up else "wallet"

    def seconds_until(self, moment: datetime) -> int:
        return seconds_between(self.since, moment)


class Clock(Struct):
    seats: list[int]  # with none, it is the betting that closes
    deadline: datetime


class LatestRound(Struct):
    revision: ClassVar[int] = 2

    id: int
    first_seq: int
    started_at: datetime
    dealer: int
    shoe: int
    shoe_seq: int
    players: dict[str, int]
    digest: str  # over its shoe's making and its own events so far
    status: str = "playing"
    clock: Clock | None = None
    cards: str = ""  # as its last ending had them
    corrected: bool = False
    mendable: bool = True  # nothing has happened since that a correction would upset
    left: list[int] = []  # the seats whose players have left since it ended
    last_seq: int = 0
    gaps: list[Gap] = []
    facts: int = 0  # how many stand
    bankers: list[tuple[int, int]] = []  # each seat that has held the bank, after so many facts


class TableState(ShoeHolder):
    name: str = ""
    game_id: str = ""
    version: int = 1  # of its game
    options: dict[str, Any] = {}  # the rules, but for any option that was added since they were set
    earlier: dict[int, dict[str, Any]] = {}  # its last options under each version that it has left
    cards: Cards = "virtual"
    time_limit: int | None = None
    players_shuffle: bool = False
    needs_count: bool = False
    low_float: int = 0
    several_seats: bool = False
    betting_seconds: int | None = None
    next_round_seconds: int | None = None
    next_round_at: datetime | None = None
    timed_at: datetime | None = None  # when that, or its round's deadline, was last set
    is_open: bool = False
    retired: bool = False
    part: int = 0  # the id of its latest part
    drop_from_wallets: int = 0  # in that part's drop, but not in its box
    dealer: int | None = None
    stint: int | None = None  # the id of that dealer's
    dealt_for: dict[int, int] = {}  # seconds of this part, by dealer, where there are no rounds
    seats: dict[int, Seat] = {}
    carried: Carried = field(default_factory=Carried)
    round: LatestRound | None = None
    rounds_skipped: int = 0  # since that one
    restore: int = 0  # the seq of the floor's event for which it last skipped any

    @property
    def game(self) -> Game[Any]:
        return table_game(self.game_id, self.cards, self.version)

    @property
    def rules(self) -> Rules:
        return _rules(self.game, msgspec.json.encode(self.options))

    @property
    def full_options(self) -> dict[str, Any]:
        options: dict[str, Any] = msgspec.to_builtins(self.rules, order="sorted")
        return options

    @property
    def pack(self) -> tuple[Card, ...]:
        return self.game.pack(self.rules)

    @property
    def live(self) -> bool:
        return self.cards == "live"

    @property
    def virtual(self) -> bool:
        return self.cards == "virtual"

    @property
    def unrecorded(self) -> bool:
        return self.cards == "unrecorded"

    @property
    def status(self) -> Literal["open", "closed"]:
        return "open" if self.is_open else "closed"

    @property
    def playing(self) -> LatestRound | None:
        return self.round if self.round and self.round.status == "playing" else None

    @property
    def next_round_id(self) -> int:
        return (self.round.id if self.round else round_id(self.id, 0)) + self.rounds_skipped + 1

    def may_change(self, option: str) -> bool:
        """With no rounds to replay, no rule of an unrecorded table need stay as it was."""
        return self.unrecorded or option in TERMS

    def can_mend(self, round: int | None) -> bool:
        """Whether it is a live table's latest, with nothing since that mending would upset."""
        return bool(self.live and self.round and self.round.id == round and self.round.mendable)

    def less_those_who_left(self, carried: Carried, pot: int) -> tuple[bool, Carried]:
        """What a mended round carries on, and whether their leaving would have shared its pot."""
        shared, left = False, self.round.left if self.round else []
        staying = self.seats.keys() - set(left)
        for seat in left:
            shares, carried = pots.leave(self.game.pot, pot, carried, seat, staying)
            shared |= bool(shares)
        return shared, carried

    def end_mending(self) -> None:
        if self.round and self.round.status != "playing":
            self.round.mendable = False

    def seen_before(self, round: LatestRound) -> dict[str, int]:
        """The cards that had left a live shoe before its latest round."""
        shoe = self.numbered(round.shoe)
        if shoe is None or not round.cards:
            return shoe.seen if shoe else {}
        return Counter(shoe.seen) - Counter(round.cards.split())

    def seats_of(self, player: int) -> list[int]:
        return sorted(number for number, seat in self.seats.items() if seat.player == player)

    def seat_of(self, player: int, rather: int | None = None) -> int | None:
        """Of several, it is the one that is `rather` wanted, or else the lowest."""
        held = self.seats_of(player)
        return rather if rather in held else min(held, default=None)


TABLE = StreamKind(
    "table", TableState, numbered=True, guarded=NEVER_NEGATIVE, begun=lambda state: state.id > 0
)


def next_start(table: Stream[TableState], cards_left: int | None = None) -> Start:
    """How a round would start now."""
    state, seats = table.state, sorted(table.state.seats)
    return Start(
        game=state.game,
        rules=state.rules,
        stacks={seat: table.balance(stack(seat)) for seat in seats},
        pot=table.balance(POT),
        carried=state.carried,
        sitting_out=tuple(seat for seat in seats if state.seats[seat].sitting_out),
        cards_left=cards_left,
    )


def is_past_cut_card(table: Stream[TableState], shoe: Shoe) -> bool:
    """Whether the shoe is too short for a round that would start now."""
    has_one = table.state.game.reshuffle is Reshuffle.AT_CUT_CARD
    return has_one and next_start(table, shoe.left).is_past_cut_card()


def starts_by_itself(table: Stream[TableState]) -> bool:
    """Whether it is set to start its next round, and has all that a round needs."""
    state = table.state
    if not (state.next_round_seconds and state.dealer) or state.playing:
        return False
    return len(next_start(table).dealt_in()) >= state.game.seats(state.rules)[0]


def chips_for_wallet(table: Stream[TableState], seat: int) -> int:
    """What a seat would leave with as chips, if any of it came from a wallet.

    Chips are anybody's, so staff who hand them over could be emptying that wallet.
    """
    held = table.balance(stack(seat)) + table.balance(stake(seat))
    return held if table.state.seats[seat].from_wallet else 0
