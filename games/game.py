"""What the registry knows of a game, and the options that games have in common."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from typing import Annotated, Any, Generic, TypeVar

import msgspec
from msgspec import Meta, Struct

from games.cards import STANDARD_PACK, Card
from games.edge import Edge
from games.errors import InvalidRules
from games.script import Script
from games.shoe import CARDS_BEHIND_CUT_CARD, Burn, Reshuffle

BASIS_POINTS = 10_000  # in a whole
MAX_AMOUNT = 10**11  # keeps the largest payout of a full table within 2^53

Limit = Annotated[int, Meta(ge=1, le=MAX_AMOUNT)]
MinBet = Annotated[int, Meta(ge=1, le=MAX_AMOUNT, description="The smallest bet.")]
MaxBet = Annotated[int, Meta(ge=1, le=MAX_AMOUNT, description="The largest bet on one spot.")]
Unit = Annotated[int, Meta(ge=1, le=MAX_AMOUNT, description="What one ante or point is worth.")]
Decks = Annotated[int, Meta(ge=1, le=8, description="How many packs make up the shoe.")]
CommissionBp = Annotated[
    int, Meta(ge=0, le=BASIS_POINTS, description="The house's share of a win, in basis points.")
]
Fee = Annotated[
    int, Meta(ge=0, le=MAX_AMOUNT, description="The house's fee from each seat that plays a round.")
]
LIMITS = ("min_bet", "max_bet", "unit")
# The options that are amounts of money. They alone may change between rounds.
TERMS = (*LIMITS, "side_min_bet", "side_max_bet", "max_payout", "collection")


class Rules(Struct, frozen=True, forbid_unknown_fields=True):
    """A game's options. Each has a default, bounds, and a description for forms."""


class BettingRules(Rules, frozen=True):
    min_bet: MinBet = 100
    max_bet: MaxBet = 100_000

    def __post_init__(self) -> None:
        if self.min_bet > self.max_bet:
            raise ValueError("`min_bet` is above `max_bet`")

    def limits_on(self, spot: str) -> tuple[int, int]:
        return self.min_bet, self.max_bet


class BankerRules(BettingRules, frozen=True):
    """Of a game whose bets are against a player."""

    collection: Fee = 0


class UnitRules(Rules, frozen=True):
    unit: Unit = 100
    collection: Fee = 0


def collection(rules: Rules) -> int:
    """A game that only the house banks has no such option."""
    return getattr(rules, "collection", 0)


def set_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """Options as people are told them: without the house's terms that are not set."""
    return {name: value for name, value in options.items() if value or name not in TERMS}


def options_in_words(
    options: Mapping[str, Any], money: Callable[[int], str]
) -> list[tuple[str, str]]:
    """The name and the value of each that is set, in people's units."""
    told = []
    for name, value in set_options(options).items():
        if isinstance(value, bool):
            value = "yes" if value else "no"
        elif isinstance(value, int) and name in TERMS:
            value = money(value)
        elif isinstance(value, int) and name.endswith("_bp"):
            percent = f"{value // 100}.{value % 100:02}".rstrip("0").removesuffix(".")
            name, value = name.removesuffix("_bp"), f"{percent}%"
        told.append((name.replace("_", " "), str(value)))
    return told


class Pot(Enum):
    """Whose a pot is while it is carried between rounds."""

    SHARED = "the seats that paid into it"
    BANK = "the banker"
    DUEL = "two seats; one that sits out or leaves forfeits it to the other"


R = TypeVar("R", bound=Rules)

# Given the actions that are open, the hands as they are seen, and which of them is asked.
Strategy = Callable[[R, Collection[str], Mapping[str, Sequence[str | None]], str], str | None]


@dataclass(frozen=True, eq=False)
class Game(Generic[R]):
    id: str
    name: str
    rules: type[R]
    play: Callable[[R, Any], Script]
    seats: Callable[[R], tuple[int, int]]  # the fewest and the most
    entry: Callable[[R, int], int]  # the stack that a seat needs, given the pot that is carried
    pack: Callable[[R], tuple[Card, ...]] = lambda rules: STANDARD_PACK
    house_banks: Callable[[R], bool] = lambda rules: False
    reshuffle: Reshuffle = Reshuffle.EACH_ROUND
    # How many cards lie behind the cut card, given the shoe's size and the seats dealt in.
    cut_card: Callable[[int, int], int] = lambda size, seats: CARDS_BEHIND_CUT_CARD
    pot: Pot = Pot.SHARED
    burn: Burn | None = None
    hides_seats_cards: bool = True  # if it does not, one player may hold several seats
    splits: bool = False  # a seat may come to have several hands
    roads: bool = False  # coups are declared for "player", "banker" or "tie"
    players_shuffle: bool = False  # the custom of the game; a table may choose otherwise
    # The edge on each spot, given how many hands to deal where it has to be simulated.
    edges: Callable[[R, int], dict[str, Edge]] | None = None
    # The most that a seat can lose to the house in a round, however it plays, in opening stakes.
    worst_loss: Callable[[R], Fraction | int] = lambda rules: 1
    strategy: Strategy[R] | None = None  # best play, for bots
    version: int = 1  # a change of behaviour is a new version, and the old one stays

    def parse_rules(self, options: Mapping[str, Any]) -> R:
        try:
            return msgspec.convert(options, self.rules)
        except msgspec.ValidationError as error:
            said, known = f"{self.name} cannot be played by these rules: {error}.", self.options()
            if not (isinstance(options, Mapping) and options.keys() <= known.keys()):
                said += f" Its options are {', '.join(known)}."
            raise InvalidRules(said) from None

    def options(self) -> dict[str, dict[str, Any]]:
        """Each option as JSON Schema (type, default, bounds, meaning): enough to draw a form.

        One whose default is null need not be set.
        """
        _, components = msgspec.json.schema_components([self.rules])
        options: dict[str, dict[str, Any]] = components[self.rules.__name__]["properties"]
        for option in options.values():
            option |= next((each for each in option.pop("anyOf", ()) if each["type"] != "null"), {})
            option.setdefault("type", "integer" if type(option["default"]) is int else "string")
        return options
