from itertools import product
from math import exp

import pytest

from tests.casino.checklog.logs import BANKER_DRAWS

HEADER = "round_id,player,banker,player_total,banker_total,winner\n"


def test_each_kind_of_fault_gets_its_line_and_a_sentence(check):
    report = check(
        HEADER + "1,9H KS,5D 2C,9,7,P\n"
        "2,6H KS 2D,5D 2C,8,7,B\n"
        "3,9H KS,5D 2C,8,7,P\n"
        "4,9H KS,5D 2C,9,7,B\n"
        "5,9H JK,5D 2C,9,7,P\n"
        "6,9H Z?,5D 2C,9,7,P\n"
        "1,8H KS,5D 2C,8,7,T\n"
        "8,,,,,P\n"
    )
    assert report["found"] == [
        *[(3, "wrong_draw"), (4, "wrong_total"), (5, "wrong_winner"), (6, "impossible_card")],
        *[(7, "unreadable"), (8, "wrong_winner"), (8, "duplicate")],
    ]
    assert report["details"] == [
        "Player has 6, so Player stands. But the log gives Player a third card. "
        "(Player 6H KS 2D, Banker 5D 2C.)",
        "Player's cards make 9, but the log has 8. (Player 9H KS, Banker 5D 2C.)",
        "Player wins by 9 to 7, but the log records a win for Banker. "
        "(Player 9H KS, Banker 5D 2C.)",
        "A punto banco shoe holds no joker.",
        '"9H Z?" cannot be read as cards.',
        "Player wins by 8 to 7, but the log records a tie. (Player 8H KS, Banker 5D 2C.)",
        'Round "1" was already logged on line 2, with other cards.',
    ]
    assert [report[key] for key in ("rows", "clean", "faulty", "unchecked")] == [8, 1, 6, 1]


def test_every_way_of_drawing_is_judged_as_the_rule_book_has_it(check):
    rows, wrong = ["player,banker"], []
    for player, banker, third, drew in product(range(10), range(10), [None, *range(10)], (0, 1)):
        rows.append(f"0 {player} {'' if third is None else third},0 {banker}{' 1' * drew}")
        if max(player, banker) > 7:
            lawful = third is None and not drew
        elif player > 5:
            lawful = third is None and drew == (banker < 6)
        else:
            lawful = third is not None and drew == (
                str(third) in BANKER_DRAWS.get(banker, str(third))
            )
        wrong += [] if lawful else [(len(rows), "wrong_draw")]
    assert check("\n".join(rows), zero="ten")["found"] == wrong


@pytest.mark.parametrize(
    ("row", "kind"),
    [
        ("2,2H KS 2D 3D,5D 2C,7,7,T", "wrong_draw"),
        ("2,9H,5D 2C,9,7,P", "unreadable"),
        ("2,9H KS,,9,7,P", "unreadable"),
        ("2,9H KS,5D 2C,nine,7,P", "unreadable"),
        ("2,9H KS,5D 2C,19,7,P", "wrong_total"),
        ("2,9H KS,5D 2C,9,7,Q", "unreadable"),
        ("2,9H 14S,5D 2C,9,7,P", "impossible_card"),
        ("2,9H,KS,5D 2C,9,7,P", "unreadable"),
        ('2,"9H KS,5D 2C,9,7,P', "unreadable"),
        ("2,9H K", "unreadable"),
    ],
)
def test_a_spoilt_row_is_reported_and_spoils_no_other(check, row, kind):
    report = check(f"{HEADER}1,9H KS,5D 2C,9,7,P\n{row}\n3,TH 8S,5D 2C,8,7,P\n4,9H KS,5D 2C,9,7,P")
    assert (report["found"], report["rows"], report["clean"]) == ([(3, kind)], 4, 3)


@pytest.mark.parametrize("row", ["1,,,,,", "2,NA,NA,0,0,P", "2,9H,5D,,,void", "2"])
def test_a_row_with_nothing_to_replay_is_unchecked_and_no_finding(check, row):
    report = check(f"{HEADER}1,9H KS,5D 2C,9,7,P\n{row}")
    assert (report["found"], report["clean"], report["unchecked"]) == ([], 1, 1)


@pytest.mark.parametrize("start", ["BAC,{}", "Round {},", "#{},", "Shoe 1,{}"])
def test_a_last_row_that_lacks_its_cards_is_counted_and_not_taken_for_a_footnote(check, start):
    report = check(f"a,b,p1,p2,p3,b1,b2,b3\n{start.format(1)},9,K,,5,2,\n{start.format(2)},,,,,,")
    assert (report["rows"], report["unchecked"]) == (2, 1)


def test_a_files_own_text_cannot_steer_the_terminal(check):
    report = check(f"{HEADER}1,9H KS,5D 2C,9,7,P\n2,9H KS,\x1b[2J{'x' * 50},9,7,P")
    assert report["details"] == [f'" [2J{"x" * 36}..." cannot be read as cards.']


def test_frequencies_go_by_the_cards_and_are_set_against_the_exact_odds(check):
    report = check("player,banker,winner\n" + "9 K,5 2,B\n" * 60 + "5 2,9 K,B\n" * 40)
    chances = [
        n / 4_998_398_275_503_360 for n in (2230518282592256, 2292252566437888, 475627426473216)
    ]
    assert [each["coups"] for each in report["frequencies"]] == [60, 40, 0]
    assert [each["chance"] for each in report["frequencies"]] == pytest.approx(chances)
    assert report["frequencies"][0]["deviations"] == pytest.approx(3.093, abs=0.001)
    assert report["p_value"] == pytest.approx(exp(-15.563 / 2), rel=0.01)
