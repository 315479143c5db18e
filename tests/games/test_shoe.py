import pytest

from games.cards import parse_cards
from games.shoe import Reshuffle, opening_burn


@pytest.mark.parametrize(
    ("top", "burnt"), [("AS", 1), ("2S", 2), ("9S", 9), ("TS", 10), ("KS", 10)]
)
def test_as_many_are_burnt_as_the_shown_card_is_worth(top, burnt):
    order = parse_cards(f"{top} 5H")
    assert opening_burn(order) == (order[0], burnt)


@pytest.mark.parametrize(
    ("before", "after", "last_coup", "cut_card_is_out"),
    [(30, 24, False, False), (20, 16, False, False), (20, 15, False, True), (16, 12, True, True)],
)
def test_the_cut_card_lies_sixteen_from_the_end(before, after, last_coup, cut_card_is_out):
    left = {"left_before": before, "left_after": after}
    assert Reshuffle.AFTER_LAST_COUP.is_due(**left) == last_coup
    assert Reshuffle.AT_CUT_CARD.is_due(**left) == cut_card_is_out
    assert Reshuffle.EACH_ROUND.is_due(**left)
