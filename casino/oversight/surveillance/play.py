"""What surveillance is told of the floor's play."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any, Self

from msgspec import Struct

from games.cards import JOKER, UNKNOWN
from games.edge import Edge
from games.game import Game, Rules

EDGE_UNIT = 10**18  # edges are whole numbers of these parts, so that any sum of them is exact
STANDARD_ERRORS = 3  # by which an edge that is not exact may be too high


class Bet(Struct, frozen=True, gc=False):
    """All that a player, or a whole table, had on one round against the house."""

    wagered: int
    opening: int  # staked before any card was seen
    won: int
    expected: int  # in parts of EDGE_UNIT
    most_expected: float


class Terms(Struct, frozen=True):
    """A table's game. `edges` is empty unless the house banks it."""

    edges: dict[str, tuple[int, float]]  # by spot: in parts of EDGE_UNIT, and the least it may be
    worst_loss: float
    ranks: str  # of every card of a full shoe
    checks_cards: bool
    can_be_counted: bool

    @classmethod
    def of(cls, game: Game[Any], rules: Rules, edges: Mapping[str, Edge], *, live: bool) -> Self:
        return cls(
            {
                spot: (
                    round(edge.value * EDGE_UNIT),
                    float(edge.value - STANDARD_ERRORS * edge.error),
                )
                for spot, edge in edges.items()
            },
            float(game.worst_loss(rules)),
            ranks_of(card.code for card in game.pack(rules)),
            # Where players may fold unseen, the cards that are shown are no fair sample.
            checks_cards=live and (game.house_banks(rules) or game.roads),
            can_be_counted=game.id == "blackjack",
        )

    @property
    def follows_shoe(self) -> bool:
        return self.checks_cards or self.can_be_counted

    def bet(self, stakes: Mapping[str, int], won: int) -> Bet:
        """A raise, a double or a split has no edge of its own: the opening stake's covers it."""
        opening = expected = 0
        most_expected = 1.0  # commission is rounded down, which may give a player one minor unit
        for spot, amount in stakes.items():
            if edge := self.edges.get(spot):
                opening += amount
                expected -= amount * edge[0]
                most_expected -= amount * edge[1]
        return Bet(sum(stakes.values()), opening, won, expected, most_expected)


class Change(Struct, frozen=True):
    """A member's void, correction, mispay or ruling, as it touched one player."""

    member: int
    player: int
    in_favour: bool


class Happening(Struct):
    round: int
    table: int
    shift: int
    at: datetime
    dealer: int
    changes: list[Change]


class Played(Happening):
    """A round that has ended. `first` has its bets as first settled, if it was mended later."""

    shoe: int
    terms: Terms
    bets: dict[int, Bet]  # by player
    ranks: str = ""  # of the cards that everyone saw
    first: dict[int, Bet] | None = None


class Adjusted(Happening):
    """Money moved over a round that had ended."""

    adjustment: int


def together(bets: Mapping[int, Bet]) -> Bet:
    wagered = opening = won = expected = 0
    most_expected = 1.0
    for bet in bets.values():
        wagered += bet.wagered
        opening += bet.opening
        won += bet.won
        expected += bet.expected
        most_expected += bet.most_expected - 1
    return Bet(wagered, opening, won, expected, most_expected)


def ranks_of(codes: Iterable[str]) -> str:
    return "".join(["*" if code == JOKER.code else code[0] for code in codes if code != UNKNOWN])
