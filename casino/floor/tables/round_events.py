"""What a table's stream records of a round. The engine's facts are declared in `games.facts`."""

from typing import Any, ClassVar, Literal, TypeGuard, get_args

from msgspec.structs import asdict, astuple

from games.driver import Status
from games.facts import FactData
from games.script import HOUSE, Carried
from games.sheet import Chips, Seat, Sheet, SheetRound
from ledger.event_types import EventData, recorded_in
from ledger.events import Event

BankFigure = Literal[
    "brought_forward", "put_up", "coups", "won", "commission", "collection", "taken_out"
]
Banks = dict[str, dict[BankFigure, int]]  # by seat

# A key that is added to `Outcome` gets the next version here, and is unset in earlier outcomes.
ADDED_IN: dict[str, int] = {}
OUTCOME_VERSION = max([1, *ADDED_IN.values()])

for fact in get_args(FactData):
    recorded_in("table")(fact)


class RoundStart(EventData):
    """The head of a hand sheet, with its rules in full."""

    game: str
    version: int
    rules: dict[str, Any]
    seats: dict[str, Chips]
    cards_left: Chips
    pot: Chips = 0
    sitting_out: tuple[Seat, ...] = ()
    banker: Seat | None = None
    contributors: tuple[Seat, ...] = ()
    first_claim: Seat | None = None

    def sheet(self, *rounds: SheetRound) -> Sheet:
        return Sheet(**asdict(self), rounds=list(rounds))


@recorded_in("table")
class RoundStarted(EventData):
    """A round started. `players` says who sat in each seat."""

    type = "round.started"
    round: int
    dealer: int
    shoe: int
    players: dict[str, int]
    start: RoundStart


class Rewind(EventData):
    """Only the first `keep` facts still stand. It gives back the chips that the rest had moved."""

    round: int
    keep: int


@recorded_in("table")
class CardTakenBack(Rewind):
    """A card was taken back, with all that came after it. Only the first `keep` facts stand."""

    type = "card.taken_back"
    position: int
    card: str | None
    hindsight: bool | None = None  # see `Record.gives_hindsight`; the first release did not say
    reason: str | None = None


@recorded_in("table")
class AnswerTakenBack(Rewind):
    """An answer was taken back, with all that came after it. Only the first `keep` facts stand."""

    type = "answer.taken_back"
    position: int  # among the round's answers
    seat: int | None
    action: str
    hindsight: bool
    reason: str | None = None


class Result(EventData):
    cards: str
    net: dict[str, int]


@recorded_in("table")
class RoundCorrected(Rewind):
    """A settled round is told again, from after its first `keep` facts."""

    type = "round.corrected"
    reason: str
    before: Result
    after: Result


class Outcome(EventData, kw_only=True):
    """What a round's last event says of it. Reports add these up, and the audit redoes them."""

    version: int = 1
    cards: str
    net: dict[str, int]
    stakes: dict[str, dict[str, int]]  # by seat, then by spot
    commission: int
    collection: dict[str, int] = {}  # by seat, less what went back
    winners: list[str]
    dealt_in: list[int]
    carried: Carried
    banks: Banks = {}

    @property
    def wagered(self) -> int:
        return sum([amount for spots in self.stakes.values() for amount in spots.values()])

    @property
    def house_win(self) -> int:
        return self.net.get(HOUSE, 0)

    @property
    def collected(self) -> int:
        return sum(self.collection.values())


class Ending(Outcome, kw_only=True):
    status: ClassVar[Status]
    round: int
    digest: str  # over the making of its shoe, and its own events before this one

    def has(self, outcome: Outcome) -> bool:
        due = astuple(outcome)
        return astuple(self)[: len(due)] == due

    def outcome(self) -> Outcome:
        return Outcome(**{key: getattr(self, key) for key in Outcome.__struct_fields__})


@recorded_in("table")
class RoundSettled(Ending):
    """A round ended. One that is corrected or voided ends again, and its last ending counts."""

    type = "round.settled"
    status = "settled"


@recorded_in("table")
class RoundVoided(Ending, kw_only=True):
    """A round was voided, and every chip went back."""

    type = "round.voided"
    status = "void"
    reason: str


AnyTakeBack = CardTakenBack | AnswerTakenBack
AnyRewind = AnyTakeBack | RoundCorrected
AnyEnding = RoundSettled | RoundVoided
RoundEvent = RoundStarted | FactData | AnyRewind | AnyEnding

# For a struct, finding its type in a set is several times faster than `isinstance`.
ROUND_EVENTS = frozenset(get_args(RoundEvent))
FACTS = frozenset(get_args(FactData))
TURNS = frozenset(get_args(AnyRewind | AnyEnding))  # each ends or gives up a telling of the hand


def of_a_round(event: Event) -> TypeGuard[Event[RoundEvent]]:
    return type(event.data) in ROUND_EVENTS


def ends(event: Event) -> TypeGuard[Event[AnyEnding]]:
    return isinstance(event.data, Ending)


def rewinds(event: Event) -> TypeGuard[Event[AnyRewind]]:
    return isinstance(event.data, Rewind)
