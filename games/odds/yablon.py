"""Yablon, exactly: every three ranks, with a full raise wherever that gains."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import perm

from games.cards import STANDARD_PACK
from games.odds.edge import Edge
from games.rulebook.yablon import CONSECUTIVE, Rules, pays, spread


def edge(rules: Rules) -> Edge:
    shoe = Counter(map(rules.rank, STANDARD_PACK * rules.decks))
    gain = 0
    for first, second in product(shoe, shoe):
        if spread(first, second) == CONSECUTIVE:
            continue
        left = shoe - Counter([first, second])
        won = sum(ways * pays(rules, first, second, third) for third, ways in left.items())
        raises = spread(first, second) > CONSECUTIVE and won > 0
        gain += shoe[first] * (shoe[second] - (first == second)) * won * (1 + raises)
    return Edge(-Fraction(gain, perm(shoe.total(), 3)))
