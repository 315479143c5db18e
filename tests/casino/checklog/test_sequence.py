import pytest

from casino.checklog.history import OPEN_SHOES

HANDS = ["9H KS,5D 2C", "8H QS,4D 3C", "9C JS,6D AC", "8D TS,7D KC"]


def log(header, *starts, hands=HANDS):
    rows = [f"{start},{hands[at % len(hands)]}" for at, start in enumerate(starts)]
    return "\n".join([f"{header},player,banker", *rows])


@pytest.mark.parametrize(
    "content",
    [
        log("shoe,round", "1,1", "1,2", "1,3", "2,1", "2,2"),
        log("shoe,hand_id", "1,1", "1,2", "2,1"),
        log("shoe,hand", "1,1", "1,2", "2,1", "2,1"),
        log("round", 1, 2, 3, 1, 2, 3),
        log("shoe,hand", "1,1", "1,2", "1,2"),
        log("seq", 1, 2, 2),
        log("game", *["baccarat"] * 3),
        log("round", *[3, 2, 1] * 6),
        log("table,round_id", *(f"{table},{900 + n}" for n in range(6) for table in "XY")),
    ],
)
def test_a_place_in_a_shoe_or_at_a_table_is_no_id(check, content):
    assert check(content)["found"] == []


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        (log("round", 1, 2, 1, 4, 5), [4]),
        (log("round", 1, 2, 3, 4, 1, 2), [6, 7]),
        (log("shoe,round", "1,1", "1,2", "2,1", "2,4", "2,5"), [4]),
        (log("id,shoe,hand", "a1,1,1", "a2,1,2", "a3,2,1", "a2,2,2"), [5]),
        (log("id,round_id", "1,77", "2,78", "3,77.0"), [4]),
    ],
)
def test_a_round_id_that_came_before_is_a_duplicate(check, content, lines):
    assert check(content)["found"] == [(line, "duplicate") for line in lines]


def test_ids_that_a_spreadsheet_has_rounded_prove_nothing(check):
    report = check(log("round_id", "1.23457E+17", "1.23457E+17"))
    assert (report["found"], report["unchecked"]) == ([], 2)


def test_several_bets_on_one_round_are_no_duplicates_and_its_cards_count_once(check):
    bets = ["7,1,1,P,100,100", "7,1,2,P,200,200", "7,1,2,B,100,-100", "7,1,2,B,100,-100"]
    report = check(log("round_id,shoe,seat,bet,stake,net", *bets, hands=HANDS[:1]), decks=1)
    assert report["found"] == [(5, "duplicate")]
    assert report["frequencies"][0]["coups"] == 1


@pytest.mark.parametrize(
    ("hand", "rows", "detail"),
    [
        ("9H KS,5D 2C", 3, 'The card 9H has now come out of shoe "A" 3 times'),
        ("9 9,K 2", 5, 'The card 9 has now come out of shoe "A" 10 times'),
        ("9 0,0 0", 9, 'The card 9 has now come out of shoe "A" 9 times'),
        ("0 0 0,0 0 1", 7, 'A card worth 0 has now come out of shoe "A" 35 times'),
    ],
)
def test_a_card_cannot_come_out_more_often_than_the_shoe_holds_it(check, hand, rows, detail):
    report = check(log("shoe", *"A" * rows, "B", hands=[hand]), decks=2, zero="ten")
    assert report["found"] == [(rows + 1, "impossible_card")]
    assert report["details"][0].startswith(detail)


def test_shoes_may_be_named_once_or_announced_on_a_line(check):
    once = log("shoe", 1, "", 2, hands=HANDS[:1])
    assert check(once, decks=1)["found"] == [(3, "impossible_card")]
    announced = "player,banker\nShoe 1\n{0}\nShoe 2\n{0}\n{0}".format(HANDS[0])
    assert check(announced, decks=1)["found"] == [(6, "impossible_card")]


def test_cards_are_not_counted_where_no_shoe_is_marked(check):
    assert check(log("id", *range(20), hands=HANDS[:1]), decks=1)["found"] == []


def test_a_shoe_is_remembered_however_many_others_come_between(check):
    report = check(log("shoe", *range(OPEN_SHOES + 5), 0, hands=HANDS[:1]), decks=1)
    assert report["found"] == [(OPEN_SHOES + 7, "impossible_card")]


def test_a_shoe_number_starts_afresh_on_another_day_or_at_another_table(check):
    starts = ["2025-03-01,X,1", "2025-03-01,Y,1", "2025-03-01,X,2", "2025-03-02,X,1"]
    assert check(log("date,table,shoe", *starts, hands=HANDS[:1]), decks=1)["found"] == []
