from collections import Counter
from itertools import permutations
from random import Random

from games.cards import STANDARD_PACK
from games.shuffle import WORD_VALUES, shuffled, uniform

SHOE = {"seed": bytes(32), "identity": "table-1/shoe-1"}


def ours(pack, number):
    return shuffled(pack, seed=number.to_bytes(32), identity="table-1/shoe-1")


def naive(pack, number):
    """Swaps each card with any card at all, which favours some orders."""
    rng, order = Random(number), list(pack)
    for place in range(len(order)):
        other = rng.randrange(len(order))
        order[place], order[other] = order[other], order[place]
    return order


def chi_squared(counts, cells):
    expected = counts.total() / len(cells)
    return sum((counts[cell] - expected) ** 2 / expected for cell in cells)


def test_every_order_of_four_cards_is_as_likely_which_a_naive_shuffle_fails():
    def bias(shuffle):
        orders = Counter(tuple(shuffle(range(4), number)) for number in range(12_000))
        return chi_squared(orders, list(permutations(range(4))))

    assert bias(ours) < 49.7 < bias(naive)  # 23 degrees of freedom, at one in a thousand


def test_every_card_is_as_likely_in_every_place_which_a_naive_shuffle_fails():
    def bias(shuffle):
        found = Counter(at for n in range(3_000) for at in enumerate(shuffle(range(52), n)))
        return chi_squared(found, [(place, card) for place in range(52) for card in range(52)])

    assert bias(ours) < 2_900 < bias(naive)  # a fair shuffle averages 2,652, give or take 74


def test_a_word_that_would_favour_low_numbers_is_thrown_away():
    limit = WORD_VALUES - WORD_VALUES % 52
    assert uniform(iter([limit, WORD_VALUES - 1, limit - 1]), 52) == 51


def test_every_input_changes_the_order():
    changes = [{}, {"seed": b"\1" * 32}, {"identity": "table-1/shoe-2"}, {"cut": 1}]
    changes += [{"phrases": each} for each in ([""], ["ab"], ["a", "b"], ["b", "a"])]
    orders = {tuple(shuffled(STANDARD_PACK, **SHOE | change)) for change in changes}
    assert len(orders) == len(changes)


def test_a_cut_moves_the_top_cards_to_the_bottom():
    whole = shuffled(STANDARD_PACK, **SHOE)
    assert Counter(whole) == Counter(STANDARD_PACK)
    assert shuffled(STANDARD_PACK, **SHOE, cut=10) == whole[10:] + whole[:10]
