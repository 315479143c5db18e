"""The life of a shoe: its opening burn, and when it is used up."""

from collections.abc import Sequence
from enum import Enum

from games.cards import ACE, Card

CARDS_BEHIND_CUT_CARD = 16


class Reshuffle(Enum):
    EACH_ROUND = "each round"
    AT_CUT_CARD = "after the round in which the cut card comes out"
    AFTER_LAST_COUP = "after the first coup that starts at or behind the cut card"

    def is_due(self, *, left_before: int, left_after: int) -> bool:
        """Whether a round that took the shoe from one count of cards to the other was its last."""
        if self is Reshuffle.AT_CUT_CARD:
            return left_after < CARDS_BEHIND_CUT_CARD
        if self is Reshuffle.AFTER_LAST_COUP:
            return left_before <= CARDS_BEHIND_CUT_CARD
        return True


def opening_burn(order: Sequence[Card]) -> tuple[Card, int]:
    """The card that is shown, and how many more are burnt unseen."""
    shown = order[0]
    return shown, 1 if shown.rank == ACE else min(shown.rank, 10)
