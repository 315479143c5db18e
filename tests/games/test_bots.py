from random import Random

from games.bots import choose
from games.cards import parse_cards
from games.poker import strength


def test_a_bot_bets_a_few_whole_chips_within_the_offer():
    rng = Random(1)

    def amounts(least, most, **chip):
        offer = {"bet": {"amount": {"min": least, "max": most}}}
        return {choose(rng, offer, **chip)["amount"] for _ in range(100)}

    assert amounts(100, 100_000) == amounts(1, 100_000) == {100, 200, 300, 400, 500}
    assert amounts(150, 320) == {200, 300, 320}
    assert amounts(1, 60, chip=25) == {25, 50, 60}


def test_a_bot_sets_its_rows_without_a_foul_in_whatever_order_they_are_offered():
    hand = ["AS", "AH", "AD", "KS", "KH", "2C", "3D", "5H", "7S", "9C", "9D", "JH", "QC"]
    offer = {"set": {"bottom": {"cards": 5}, "middle": {"cards": 5}, "top": {"cards": 3}}}
    action = choose(Random(1), offer, hand)
    rows = [strength(parse_cards(" ".join(action[row]))) for row in ("top", "middle", "bottom")]
    assert rows == sorted(rows)
