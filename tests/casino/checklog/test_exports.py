from dataclasses import replace
from random import Random

import pytest

from tests.casino.checklog.exports import EXPORTS
from tests.casino.checklog.logs import SPOTS, deal

FAULTS = ("wrong_draw", "wrong_total", "wrong_winner", "wrong_payout", "duplicate")


def spoil(rng, export, coups):
    """Two shoes, with one of each fault that the export can show, in any row but the first."""
    hands = list(deal(rng, shoes=2, coups=coups))
    kinds = list(filter(export.shows, FAULTS))[: coups - 1]
    for kind, at in zip(kinds, rng.sample(range(1, len(hands)), len(kinds)), strict=True):
        hand = hands[at]
        hand.kinds = [kind]
        if kind == "wrong_draw":
            hand.banker = [*hand.banker, (5, "H")][: 5 - len(hand.banker)]
        elif kind == "wrong_total":
            hand.totals = hand.totals[0], (hand.totals[1] + 3) % 10
        elif kind == "wrong_winner":
            hand.winner = rng.choice([spot for spot in SPOTS if spot != hand.winner])
        elif kind == "wrong_payout":
            hand.overpaid = 5
        else:
            hands[at] = replace(hand, id=hands[0].id)
    return hands


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_gives_back_just_the_faults_planted_in_it(check, name):
    hands = spoil(Random(name), EXPORTS[name], coups=30)
    content, lines = EXPORTS[name].write(hands)

    report = check(content)

    planted = [(line, kind) for line, hand in zip(lines, hands, strict=True) for kind in hand.kinds]
    assert report["found"] == planted
    assert (report["rows"], report["clean"]) == (len(hands), len(hands) - len(planted))
