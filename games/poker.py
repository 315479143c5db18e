"""How poker hands of two, three and five cards rank."""

from collections import Counter
from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from itertools import combinations

from games.cards import ACE, JACK, KING, QUEEN, TEN, Card


class Kind(IntEnum):
    HIGH_CARD = 0
    PAIR = 1
    TWO_PAIR = 2
    THREE = 3
    STRAIGHT = 4
    FLUSH = 5
    FULL_HOUSE = 6
    FOUR = 7
    STRAIGHT_FLUSH = 8
    FIVE_ACES = 9


# The kind, then the ranks in order of weight. A shorter tuple is the lower of two that start
# alike, which is the rule that a missing card is lower than any.
Strength = tuple[int, ...]

WHEEL = (ACE, 5, 4, 3, 2)
ROYAL = (Kind.STRAIGHT_FLUSH, ACE)
_KIND_BY_SHAPE = {
    (5,): Kind.FIVE_ACES,
    (4,): Kind.FOUR,
    (3, 2): Kind.FULL_HOUSE,
    (3,): Kind.THREE,
    (2, 2): Kind.TWO_PAIR,
    (2,): Kind.PAIR,
    (): Kind.HIGH_CARD,
}
_NAMES = {
    **{2: "two", 3: "three", 4: "four", 5: "five", 6: "six", 7: "seven", 8: "eight", 9: "nine"},
    **{TEN: "ten", JACK: "jack", QUEEN: "queen", KING: "king", ACE: "ace"},
}


def strength(cards: Sequence[Card], *, wheel_second: bool = False) -> Strength:
    """The higher of two strengths is the better hand."""
    ranks = tuple(sorted([card.rank for card in cards], reverse=True))
    suited = len(cards) == 5 and len({card.suit for card in cards if card.rank}) == 1
    return strength_of_ranks(ranks, suited, wheel_second)


@cache
def strength_of_ranks(ranks: tuple[int, ...], suited: bool, wheel_second: bool = False) -> Strength:
    """`ranks` run from the highest down, so the joker's 0 is last."""
    if not ranks[-1]:
        return _with_joker(ranks[:-1], suited, wheel_second)
    held = Counter(ranks)
    if len(held) == 5 and (ranks == WHEEL or ranks[0] - ranks[4] == 4):
        kind = Kind.STRAIGHT_FLUSH if suited else Kind.STRAIGHT
        if ranks != WHEEL:
            return kind, ranks[0]
        # As second best, the wheel falls between the king-high and the ace-high straight.
        return (kind, KING, ACE) if wheel_second else (kind, 5)
    if suited:
        return Kind.FLUSH, *ranks
    groups = held.most_common()
    shape = tuple([count for _, count in groups if count > 1])
    return _KIND_BY_SHAPE[shape], *[rank for rank, _ in groups]


def _with_joker(ranks: tuple[int, ...], suited: bool, wheel_second: bool) -> Strength:
    """The joker is an ace, or whichever card completes the best straight or flush."""

    def standing_for(rank: int, suited: bool) -> Strength:
        return strength_of_ranks(tuple(sorted([*ranks, rank], reverse=True)), suited, wheel_second)

    completed = [standing_for(rank, suited) for rank in range(2, ACE + 1) if rank not in ranks]
    return max([standing_for(ACE, False), *filter(is_made, completed)])


def is_made(hand: Strength) -> bool:
    return hand[0] in (Kind.STRAIGHT, Kind.FLUSH, Kind.STRAIGHT_FLUSH)


def sound_rows(cards: Sequence[Card]) -> list[list[Card]]:
    """The cards in rows, weakest first. Each five is the best of what is left, so none fouls."""
    if len(cards) <= 5:
        return [list(cards)]
    best = max(combinations(cards, 5), key=strength)
    return [*sound_rows([card for card in cards if card not in best]), list(best)]


def describe(hand: Strength) -> str:
    if hand == ROYAL:
        return "a royal flush"
    kind, first, *rest = hand
    top = _NAMES[5 if rest and kind in (Kind.STRAIGHT, Kind.STRAIGHT_FLUSH) else first]
    return {
        Kind.HIGH_CARD: "{top} high",
        Kind.PAIR: "a pair of {first}",
        Kind.TWO_PAIR: "two pair, {first} and {second}",
        Kind.THREE: "three {first}",
        Kind.STRAIGHT: "a straight to the {top}",
        Kind.FLUSH: "a flush to the {top}",
        Kind.FULL_HOUSE: "a full house, {first} over {second}",
        Kind.FOUR: "four {first}",
        Kind.STRAIGHT_FLUSH: "a straight flush to the {top}",
        Kind.FIVE_ACES: "five aces",
    }[Kind(kind)].format(top=top, first=_plural(first), second=rest and _plural(rest[0]))


def _plural(rank: int) -> str:
    return "sixes" if rank == 6 else f"{_NAMES[rank]}s"
