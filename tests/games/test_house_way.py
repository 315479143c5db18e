from itertools import combinations
from random import Random

import pytest

from games.cards import JOKER, parse_cards
from games.house_way import house_way, split
from games.poker import Kind, is_made, strength
from games.rulebook.pai_gow_poker import PACK


@pytest.mark.parametrize(
    ("cards", "low"),
    [
        ("AS KD 9C 7H 5S 3D 2C", "K9"),
        ("AS AH AD AC JK KS KD", "KK"),
        ("AS AH AD AC JK QS QD", "AA"),
        ("JS JH JD JC AS 7D 2C", "JJ"),
        ("8S 8H 8D 8C KS 5D 2C", "K5"),
        ("8S 8H 8D 8C QS 5D 2C", "88"),
        ("3S 3H 3D 3C KS KD KC", "KK"),
        ("9S 9H 9D 2C 2S AD KC", "22"),
        ("QS QH 4D 4C JK 9D 7C", "44"),
        ("9S 9H 8D 8C 7S 6D 5C", "88"),
        ("AS JK 5D 5C 6S 7D 8C", "55"),
        ("AS AH JK KD 9C 6S 2D", "AK"),
        ("AS AH JK KD QC JS 2D", "A2"),
        ("7S 7H 7D 8C 9S TD JC", "77"),
        ("AS KS 9S 5S 4S 3D 2C", "K9"),
        ("TS TH 9D 8C 7S 6D AC", "AT"),
        ("KS KH QD JC TS AD 3C", "AQ"),
        ("JK AH 9H 6H 3H KD QC", "KQ"),
        ("6S 6H 6D 6C 9S 5D 2C", "95"),
        ("9S 9H 9D 4C 4S 4D AC", "99"),
        ("9S 9H 9D 4C 4S 2D 2C", "44"),
        ("KS KH 9D 9C 4S 4D AC", "KK"),
        ("6S 6H 3D 3C KS 9D 2C", "K9"),
        ("7S 7H 3D 3C KS 9D 2C", "33"),
        ("TS TH 3D 3C AS 9D 2C", "A9"),
        ("JS JH 3D 3C AS 9D 2C", "33"),
    ],
)
def test_the_house_way_follows_its_table(cards, low):
    assert house_way(parse_cards(cards), False).low == strength(parse_cards(f"{low[0]}S {low[1]}H"))


def test_of_the_cards_that_fit_it_leaves_the_best_five():
    chosen = house_way(parse_cards("9S 9H 4D 4S KS QS 2S"), False)
    assert chosen.low == strength(parse_cards("4D 4S"))
    assert house_way(parse_cards("AS AH JK KD QC JS 2D"), False).high[0] == Kind.STRAIGHT
    assert house_way(parse_cards("KS KH 9S 5S 4S 2S 3D"), False).high[0] == Kind.FLUSH


def test_the_house_way_never_fouls_and_never_misses_a_made_hand_without_a_pair():
    rng = Random(1)
    close_ranks = [card for card in PACK if card.rank in (0, 2, 3, 4, 5, 14)]
    for pack in (PACK, close_ranks):
        for _ in range(1_000):
            cards = rng.sample(pack, 7)
            chosen = house_way(cards, rng.random() < 0.5)
            assert not chosen.is_foul
            if len({14 if card == JOKER else card.rank for card in cards}) == 7:
                splits = [split(cards, low, False) for low in combinations(cards, 2)]
                assert is_made(chosen.high) == any(is_made(each.high) for each in splits)
