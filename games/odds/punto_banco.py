"""Punto banco, exactly: every coup that a full shoe can deal, counted by points."""

from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product
from math import perm

from games.baccarat import BANKER, NATURAL, PLAYER, TIE, Coup, banker_draws, player_draws, points
from games.cards import STANDARD_PACK, Card
from games.edge import Edge
from games.script import Odds

_WORTH = {points(card): card for card in STANDARD_PACK}  # a card of each worth
_IN_A_PACK = Counter(map(points, STANDARD_PACK))

Ending = tuple[int, int, int, int]  # Player's total and number of cards, then Banker's


def edge(coups: list[tuple[Coup, int]], pays: Callable[[Coup], Odds], commission_bp: int) -> Edge:
    kept = 1 - Fraction(commission_bp, 10_000)
    paid = [(pays(coup), ways) for coup, ways in coups]
    gain = sum(ways * (odds * kept if odds > 0 else odds) for odds, ways in paid)
    return Edge(-Fraction(gain, sum(ways for _, ways in coups)))


def coup_chances(decks: int) -> dict[str, Fraction]:
    """The chance that the first coup of a shoe goes to each side, or is a tie."""
    wins: Counter[str] = Counter()
    for coup, ways in every_coup(decks):
        wins[coup.winner] += ways
    return {side: Fraction(wins[side], wins.total()) for side in (PLAYER, BANKER, TIE)}


@cache
def every_coup(decks: int) -> list[tuple[Coup, int]]:
    """One coup for each way of ending, with the number of six-card draws that end so."""
    endings: Counter[Ending] = Counter()
    for ending, ways in _deals(decks):
        endings[ending] += ways
    return [
        (Coup.of(_hand(*ending[:2]), _hand(*ending[2:])), ways) for ending, ways in endings.items()
    ]


def _hand(total: int, cards: int) -> list[Card]:
    return [_WORTH[total], *[_WORTH[0]] * (cards - 1)]


def _deals(decks: int) -> Iterator[tuple[Ending, int]]:
    twos = list(combinations_with_replacement(range(10), 2))
    after_four = len(STANDARD_PACK) * decks - 4
    for player_two, banker_two in product(twos, twos):
        shoe = [_IN_A_PACK[worth] * decks for worth in range(10)]
        ways = len(set(player_two)) * len(set(banker_two))  # two worths come in either order
        for worth in player_two + banker_two:
            ways *= shoe[worth]
            shoe[worth] -= 1
        player, banker = sum(player_two) % 10, sum(banker_two) % 10
        for ending, draws in _draws(player, banker, shoe, after_four):
            yield ending, ways * draws


def _draws(player: int, banker: int, shoe: list[int], left: int) -> Iterator[tuple[Ending, int]]:
    """How a coup goes on from its first four cards, over every fifth and sixth card."""
    if max(player, banker) >= NATURAL or not (player_draws(player) or banker_draws(banker, None)):
        yield (player, 2, banker, 2), perm(left, 2)
    elif not player_draws(player):
        for his, ways in enumerate(shoe):
            yield (player, 2, (banker + his) % 10, 3), ways * (left - 1)
    else:
        for third, ways in enumerate(shoe):
            has = (player + third) % 10
            if not banker_draws(banker, third):
                yield (has, 3, banker, 2), ways * (left - 1)
                continue
            for his, more in enumerate(shoe):
                yield (has, 3, (banker + his) % 10, 3), ways * (more - (his == third))


def first_two_cards(decks: int) -> list[tuple[Coup, int]]:
    """A pair is decided by the ranks of one hand's first two cards, whatever else is dealt."""
    ranks = {card.rank: card for card in STANDARD_PACK}.values()
    each = 4 * decks
    return [
        (Coup.of(two, two), each * (each - (two[0] == two[1]))) for two in product(ranks, repeat=2)
    ]
