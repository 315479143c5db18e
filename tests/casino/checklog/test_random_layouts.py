from random import Random

import pytest

from tests.casino.checklog.logs import Layout, deal, plant


@pytest.mark.parametrize("seed", range(100))
def test_a_log_in_a_random_layout_gives_back_just_the_faults_planted_in_it(check, seed):
    rng = Random(seed)
    layout = Layout(rng)
    hands = plant(rng, deal(rng, shoes=2, coups=30), layout)
    content, lines = layout.write(hands)

    report = check(content)

    planted = [(line, kind) for line, hand in zip(lines, hands, strict=True) for kind in hand.kinds]
    assert report["found"] == planted, layout
    assert report["rows"] == len(hands)
    assert report["unchecked"] == sum(not hand.player for hand in hands)
    assert report["clean"] == sum(bool(hand.player) and not hand.kinds for hand in hands)
    if layout.shows["wrong_payout"]:
        overpaid = str(sum(hand.overpaid for hand in hands))
        assert report["mispaid"] == {"overpaid": overpaid, "underpaid": "0"}
