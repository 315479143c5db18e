"""What the driver writes down as a round is played."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, ClassVar

from msgspec import Struct, field

from games.asks import Action, SheetAction
from games.script import Face, Reason

# From, to and how much. The accounts are "house", "pot", "stack:SEAT" and "stake:SEAT".
Transfer = tuple[str, str, int]


class InRound(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    type: ClassVar[str]
    round: int = 0  # the engine numbers no rounds, so this is filled in by the table


class AnswerGiven(SheetAction, frozen=True):
    """An action, as in a hand sheet. Of a hand that was set, it says only `set`."""

    type: ClassVar[str] = "answer.given"
    round: int = 0
    timed_out: bool = False

    def as_said(self) -> Action:
        action = self.plain()
        action.pop("round", None)
        action.pop("timed_out", None)
        return action


class CardDealt(InRound, frozen=True):
    """The round's next card. One that is not face up is the event's secret."""

    type = "card.dealt"
    position: int
    hand: str
    face: Face
    card: str | None = None


class CardNamed(InRound, frozen=True):
    """A live dealer gave a face-down card that was entered as `??`. It is the event's secret."""

    type = "card.named"
    position: int
    hand: str
    face: Face


class CardPeeked(InRound, frozen=True):
    """A live dealer said one thing of a card that was entered as `??`, such as `no_blackjack`."""

    type = "card.peeked"
    position: int
    said: str


class CardsShown(InRound, frozen=True):
    """Cards of a hand were turned face up."""

    type = "cards.shown"
    hand: str
    positions: list[int]
    cards: list[str]


class CardMoved(InRound, frozen=True):
    """A card went from one hand to another."""

    type = "card.moved"
    position: int
    source: str = field(name="from")
    to: str


class HandsCleared(InRound, frozen=True):
    """Every hand left the table, before another coup."""

    type = "hands.cleared"


class StakePlaced(InRound, frozen=True):
    """A seat put chips on a spot. A split's or a double's stake names the `hand` that it backs."""

    type = "stake.placed"
    seat: int
    on: str
    amount: int
    hand: str | None = None


class StakeReturned(InRound, frozen=True):
    """A stake that was never at risk went back."""

    type = "stake.returned"
    seat: int
    on: str
    amount: int


class StakeSettled(InRound, frozen=True):
    """A stake was decided. `won` is after commission, and negative for a loss."""

    type = "stake.settled"
    seat: int
    on: str
    stake: int
    against: str
    won: int
    commission: int = 0


class ChipsPaid(InRound, frozen=True):
    """Chips that are no stake moved between seats, the pot and the house."""

    type = "chips.paid"
    source: str = field(name="from")
    to: str
    amount: int
    reason: Reason


class WinnerDeclared(InRound, frozen=True):
    """A side or a seat won a coup, or it was a tie."""

    type = "winner.declared"
    winner: str


class BankPassed(InRound, frozen=True):
    """Another seat became the banker."""

    type = "bank.passed"
    source: int = field(name="from")
    to: int


FactData = (
    AnswerGiven
    | CardDealt
    | CardNamed
    | CardPeeked
    | CardsShown
    | CardMoved
    | HandsCleared
    | StakePlaced
    | StakeReturned
    | StakeSettled
    | ChipsPaid
    | WinnerDeclared
    | BankPassed
)


# What the dealer enters of a card, and so may take back.
CardEntry = CardDealt | CardNamed | CardPeeked


class Fact(Struct, frozen=True, gc=False):
    """One thing that happened. Everyone may see `data`; a table stores each fact as an event."""

    data: FactData
    transfers: tuple[Transfer, ...] = ()
    secret: Any = None  # a face-down card, or the way a hand was set
    opens: tuple[int, ...] = ()  # the facts, by index, whose secrets this one makes public

    @property
    def type(self) -> str:
        return self.data.type


@lru_cache
def _owner(account: str) -> str:
    return account.rpartition(":")[2]


def net_of(transfers: Iterable[Transfer]) -> dict[str, int]:
    """What each seat, the house and the pot gained, with zeros left out."""
    net: dict[str, int] = {}
    for source, to, amount in transfers:
        giver, taker = _owner(source), _owner(to)
        if giver != taker:
            net[giver] = net.get(giver, 0) - amount
            net[taker] = net.get(taker, 0) + amount
    return {owner: net[owner] for owner in sorted(net) if net[owner]}
