from collections import Counter
from itertools import combinations, combinations_with_replacement, pairwise
from math import comb, prod
from random import Random

import pytest
import treys

from games.cards import JOKER, STANDARD_PACK, parse_cards
from games.poker import Kind, describe, sound_rows, strength

OF_RANK = {rank: [card for card in STANDARD_PACK if card.rank == rank] for rank in range(2, 15)}


def hands_alike(size):
    """One hand for each choice of ranks, suited or not, and the number of hands like it."""
    for ranks in combinations_with_replacement(OF_RANK, size):
        held = Counter(ranks)
        ways = prod(comb(4, count) for count in held.values())
        if len(held) == size:
            yield [OF_RANK[rank][0] for rank in ranks], 4
            ways -= 4
        if ways:
            yield [OF_RANK[rank][place % 4] for place, rank in enumerate(ranks)], ways


def of(codes, **options):
    return strength(parse_cards(codes), **options)


def test_each_kind_is_as_common_as_published():
    kinds = Counter()
    for hand, ways in hands_alike(5):
        kinds[strength(hand)[0]] += ways
    assert [kinds[kind] for kind in Kind] == (
        [1_302_540, 1_098_240, 123_552, 54_912, 10_200, 5_108, 3_744, 624, 40, 0]
    )
    for hand, ways in hands_alike(4):
        kinds[strength([*hand, JOKER])[0]] += ways
    assert [kinds[kind] for kind in Kind] == (
        [1_418_964, 1_215_024, 138_600, 63_360, 20_532, 7_804, 4_368, 828, 204, 1]
    )


def test_all_7462_ranks_are_in_the_order_that_treys_gives_them():
    evaluator = treys.Evaluator()
    hands = sorted((hand for hand, _ in hands_alike(5)), key=strength, reverse=True)
    theirs = [
        evaluator.evaluate([treys.Card.new(card.code.capitalize()) for card in hand], [])
        for hand in hands
    ]
    assert theirs == list(range(1, 7_463))
    assert len(set(map(strength, hands))) == 7_462


def test_suits_never_rank():
    hands = list(combinations(OF_RANK[2] + OF_RANK[9], 5))
    assert len(set(map(strength, hands))) == 4  # two full houses and two fours


@pytest.mark.parametrize(
    ("with_joker", "same_as"),
    [
        ("JK KD 9C 5S 2H", "AC KD 9C 5S 2H"),
        ("JK KD KC 5S 2H", "AC KD KC 5S 2H"),
        ("JK 9D 8C 7S 6H", "TC 9D 8C 7S 6H"),
        ("JK 2D 3C 4S 5H", "6C 2D 3C 4S 5H"),
        ("JK AH KH 5H 2H", "QH AH KH 5H 2H"),
        ("JK 9H 8H 6H 5H", "7H 9H 8H 6H 5H"),
        ("JK KD", "AC KD"),
        ("JK AD", "AC AD"),
    ],
)
def test_the_joker_is_an_ace_or_completes_the_best_straight_or_flush(with_joker, same_as):
    assert of(with_joker) == of(same_as)


def test_the_wheel_may_rank_second_among_straights_and_straight_flushes():
    rising = ["9S TH JH QH KH", "AS 2H 3H 4H 5H", "AS KH QH JH TH", "9H TH JH QH KH"]
    rising += ["JK 2H 3H 4H 5H", "AH KH QH JH TH", "JK AH AS AD AC"]
    assert all(a < b for a, b in pairwise(of(hand, wheel_second=True) for hand in rising))
    assert describe(of("JK 2H 3H 4H 5S", wheel_second=True)) == "a straight to the five"


def test_a_missing_card_is_lower_than_any():
    assert of("QS QH 9D") < of("QD QC 9S 3H 2H") < of("QS QH TD")
    assert of("2H 3H 4H") == of("2S 3D 4C")


@pytest.mark.parametrize(
    ("hand", "words"),
    [
        ("KD 9C", "king high"),
        ("6D 6C 2H", "a pair of sixes"),
        ("6D 6C 2H 2S AD", "two pair, sixes and twos"),
        ("2D 2C 2H TS TD", "a full house, twos over tens"),
        ("2D 9D 4D JD TD", "a flush to the jack"),
        ("AD KD QD JD TD", "a royal flush"),
        ("AD AC AH AS JK", "five aces"),
    ],
)
def test_a_hand_is_described_in_words(hand, words):
    assert describe(of(hand)) == words


def test_sound_rows_never_foul():
    rng = Random(1)
    for _ in range(40):
        cards = rng.sample(STANDARD_PACK, 13)
        top, middle, bottom = sound_rows(cards)
        assert Counter(top + middle + bottom) == Counter(cards)
        assert strength(top) <= strength(middle) <= strength(bottom)
