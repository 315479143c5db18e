"""What the baccarat family has in common: points, naturals and the banker's table."""

from collections.abc import Iterable, Sequence
from typing import Self

from msgspec import Struct

from games.cards import TEN, Card

PLAYER, BANKER, TIE = "player", "banker", "tie"
NATURAL = 8
POINTS = (0, 0, *range(2, TEN), 0, 0, 0, 0, 1)  # by rank

# The banker's total, and the worth of the punter's third card against which he draws.
DRAWS_AGAINST = {
    0: range(10),
    1: range(10),
    2: range(10),
    3: range(8),
    4: range(2, 8),
    5: range(5, 8),
    6: range(6, 8),
    7: range(0),
}
OPTIONAL = {(3, 9), (5, 4)}


def points(card: Card) -> int:
    return POINTS[card.rank]


def total(hand: Iterable[Card]) -> int:
    worth = 0
    for card in hand:
        worth += POINTS[card.rank]
    return worth % 10


def banker_draws(banker: int, third: int | None) -> bool:
    """The banker's table, drawing where it is optional. `third` is None if the punter stood."""
    if third is None:
        return banker <= 5
    return third in DRAWS_AGAINST[banker] or (banker, third) in OPTIONAL


def winner(player: int, banker: int) -> str:
    return PLAYER if player > banker else BANKER if banker > player else TIE


def player_draws(has: int) -> bool:
    """Where Player has no choice, as in punto banco."""
    return has <= 5


class Coup(Struct, frozen=True):
    player: Sequence[Card]
    banker: Sequence[Card]
    winner: str

    @classmethod
    def of(cls, player: Sequence[Card], banker: Sequence[Card]) -> Self:
        return cls(player, banker, winner(total(player), total(banker)))
