from random import Random

import pytest

from casino.core.refusals import Invalid
from tests.casino.checklog.logs import LETTERS, deal

SIX = "p1,p2,p3,b1,b2,b3\n"
HANDS = list(deal(Random(5), shoes=1, coups=40))


def codes(cards):
    return [LETTERS[rank] + suit for rank, suit in cards]


@pytest.mark.parametrize(
    "hand",
    [
        *("9H KS", "[9, 13]", "9♥,K♠", "9-K", "9 - K", "H9;SK", "h.9 s.13", "9HKS", "9♥️K♠️", "K9"),
        *("['9H', 'KS']", "9 of Hearts, King of Spades", "9-H K-S", "红桃9 黑桃K", "🂹 🂮", "９ Ｋ"),
        *("[('9', 'H'), ('K', 'S')]", "9.0,13.0,nan", "[9, 13, -1]", "9/K/-", "nine+king"),
        "[np.int64(9), np.int64(13)]",
        "[{'rank': '9', 'suit': 'H'}, {'rank': 'K', 'suit': 'S'}]",
    ],
)
def test_a_hand_may_be_spelt_in_many_ways(check, hand):
    report = check(f'player\tbanker\tplayer total\n"{hand}"\t"{hand}"\t9\n"{hand}"\t"{hand}"\t8')
    assert report["found"] == [(3, "wrong_total")]


@pytest.mark.parametrize(
    "content",
    [
        "Banker Hand,PLAYER_HAND,Outcome\n5 2,9 K,Player wins!\n5 2,9 K,Banker (natural)",
        "庄家,闲家,结果\n5 2,9 K,闲赢\n5 2,9 K,莊",
        "playerCards,dealerCards,result\nK9,52,P\n9K,52,B",
        "player,banker,player_cards,banker_cards,win\n9,7,9 K,5 2,P\n9,7,9 K,5 2,B",
        "cards,winner\nB:5D 2C P:9H KS,P\nP:9H KS B:5D 2C,B",
        "player,banker,player_win,banker_win,tie\n9 K,5 2,1,0,0\n9 K,5 2,0,0,1",
        "player,banker,prediction,actual\n9 K,5 2,B,P\n9 K,5 2,P,B",
        "player,player_third,banker,winner\n2 K,7,5 2,P\n2 K,7,5 2,B",
        "p1_rank,p1_suit,p2,b1,b2,winner\n9,hearts,K,5,2,P\n9,clubs,K,5,2,B",
        "p0,p1,p2,b0,b1,b2,winner\n9,K,,5,2,,P\n9,K,,5,2,,B",
        "p1,p2,b1,b2,winner\n1,9,K,5,2,P\n2,9,K,5,2,B",
        'player,banker,result\n9 K,5 2,Outcome.PLAYER\n9 K,5 2,"Banker, Player pair"',
        "player,banker,winner\n[9, 13],[5, 2],P\n[9, 13],[5, 2],B",
        "player   banker  winner\n9H,KS    5D,2C   P\n9H,KS    5D,2C   B",
    ],
)
def test_columns_are_known_by_their_names_or_by_what_they_hold(check, content):
    report = check(content)
    assert (report["found"], report["clean"]) == ([(3, "wrong_winner")], 1)


@pytest.mark.parametrize("header", ["Nr,Links,Rechts,Sieger", "Table 4", ""])
def test_of_two_hands_with_no_known_name_the_first_is_players_if_the_rows_agree(check, header):
    content = f"{header}\n1,9H KS,5D 2C,P\n2,9H KS,5D 2C,B\n"
    with pytest.raises(Invalid, match="--first player or --first banker"):
        check(content)
    report = check(content + "3,8H KS,5D 2C,P")
    assert (report["found"], report["clean"]) == ([(3, "wrong_winner")], 2)


@pytest.mark.parametrize("form", ["{} ({})", "{} = {}"])
def test_a_total_written_after_a_hand_is_checked_and_not_taken_for_a_card(check, form):
    rows = [f"{form.format('9 K', total)},{form.format('5 2', 7)}" for total in (9, 8)]
    assert check("\n".join(["player,banker", *rows]))["found"] == [(3, "wrong_total")]


def test_ranks_counted_from_zero_are_not_mistaken_for_ours(check):
    with pytest.raises(Invalid, match="--values ranks or --values points"):
        check("player,banker\n" + "0 12,10 11\n" * 10)


def test_a_header_may_take_two_rows(check):
    content = "Round,Player,,,Banker,,,Winner\n,1,2,3,1,2,3,\n1,9,K,,5,2,,P\n2,9,K,,5,2,,B"
    report = check(content)
    assert (report["found"], report["rows"]) == ([(4, "wrong_winner")], 2)


def test_a_later_header_may_put_the_columns_in_another_order(check):
    report = check("player,banker,winner\n9 K,5 2,P\nbanker,player,winner\n9 K,5 2,B\n9 K,5 2,P")
    assert report["found"] == [(5, "wrong_winner")]


def test_it_says_how_it_read_the_file(check):
    assert check("Night shift\nid;note;Banker;Player\n1;x;5 2;9 0\nTotal;;;1")["reading"] == [
        "Text in UTF-8, separated by semicolons, with its header on line 2.",
        'Columns 4 ("Player") and 3 ("Banker") as Player\'s and Banker\'s cards, as point values.',
        'Column 1 ("id") as the round id.',
        'Not checked: column 2 ("note").',
        "Passed over: 2 lines of titles, repeated headers, totals or notes.",
        "The table's rules: 8 decks.",
    ]


def test_flags_name_columns_by_name_or_number_and_can_leave_one_out(check):
    content = "x,y,z,w,winner\n5,2,9 K,B,B\n5,2,9 K,P,B"
    assert check(content, player="z", banker="1,2", winner="W")["found"] == [(2, "wrong_winner")]
    assert check(content, player="z", banker="x,y", winner="none")["clean"] == 2
    with pytest.raises(Invalid, match='--player names "q", but the file has columns 1'):
        check(content, player="q", banker="1,2")


def test_zero_is_a_ten_in_a_file_that_leaves_out_cards_not_drawn(check):
    report = check(SIX + "9,0,,5,2,\n6,0,0,5,2,")
    assert report["found"] == [(3, "wrong_draw")]
    assert "0 as a ten" in report["said"]


def test_zero_is_no_card_in_a_file_that_writes_tens_another_way(check):
    report = check(SIX + "9,13,0,5,2,0\n2,10,0,5,2,0\n0,0,0,0,0,0")
    assert (report["found"], report["unchecked"]) == ([(3, "wrong_draw")], 1)
    assert "0 as no card" in report["said"]


def test_zero_that_could_be_either_stops_the_check_until_a_flag_decides(check):
    content = SIX + "9,0,0,5,2,0\n2,0,0,5,2,0\n1,0,4,0,0,3\n6,0,4,5,2,0"
    with pytest.raises(Invalid, match="--zero ten or --zero none or --zero either"):
        check(content)
    assert [line for line, _ in check(content, zero="none")["found"]] == [3, 5]
    assert [line for line, _ in check(content, zero="ten")["found"]] == [2, 3, 5]
    either = check(content, zero="either")
    assert (either["found"], either["clean"], either["unchecked"]) == ([(5, "wrong_draw")], 1, 2)


def test_a_number_outside_the_files_own_scale_is_no_card(check):
    assert check(SIX + "9,13,,5,2,\n9,0,,10,12,")["found"] == [(3, "impossible_card")]
    assert check(SIX + "9,0,,0,0,\n9,12,,0,2,")["found"] == [(3, "impossible_card")]


@pytest.mark.parametrize(
    ("arrange", "words"),
    [
        (lambda p, b: [p[0], b[0], p[1], b[1], *p[2:], *b[2:]], "in dealing order, Player first"),
        (lambda p, b: p + b, "hand by hand, Player first"),
        (lambda p, b: b + p, "hand by hand, Banker first"),
        (lambda p, b: p[:2] + b[:2] + p[2:] + b[2:], "two cards each and then the third"),
    ],
)
@pytest.mark.parametrize("header", ["cards,winner", "c1,c2,c3,c4,c5,c6,winner"])
def test_the_order_of_a_list_is_settled_from_the_whole_file(check, arrange, words, header):
    lists = [arrange(codes(hand.player), codes(hand.banker)) for hand in HANDS]
    cells = [" ".join(c) if "cards" in header else ",".join([*c, "", ""][:6]) for c in lists]
    report = check(
        "\n".join([header, *(f"{c},{h.winner}" for c, h in zip(cells, HANDS, strict=True))])
    )
    assert report["clean"] == len(HANDS)
    assert words in report["said"]


def test_an_order_is_never_chosen_because_it_makes_a_row_come_right(check):
    content = "cards,winner\n9H 5D KS 2C,P\n8H 8D KS QC,T"
    with pytest.raises(Invalid, match="--order dealing or --order hands"):
        check(content)
    assert check(content, order="dealing")["clean"] == 2


def test_totals_show_a_fifth_card_that_went_to_the_wrong_hand(check):
    content = "cards,player_total,banker_total\n2 K 5 3 4,7,7\n2 K 5 3 4,2,2"
    assert check(content, order="hands")["found"] == [(3, "wrong_draw")]


def test_a_card_in_players_place_is_not_handed_to_banker_to_make_it_lawful(check):
    content = 'cards\n"6,2,K,K,4,"\n"9,2,K,K,,"'
    with pytest.raises(Invalid, match="--slots fixed or --slots packed"):
        check(content, order="dealing")
    assert check(content + '\n"6,2,K,K,,4"', order="dealing")["found"] == [(2, "wrong_draw")]


def test_a_column_of_results_is_checked_even_if_its_word_for_one_side_is_unknown(check):
    word = {"player": "Player", "banker": "Huset", "tie": "Lika"}
    rows = [
        f"{'-'.join(codes(h.player))},{'-'.join(codes(h.banker))},{word[h.winner]}" for h in HANDS
    ]
    rows = ["player,banker,outcome", *["9H-KS,5D-2C,Huset"] * 2, *["5D-2C,9H-KS,Huset"] * 9, *rows]
    assert check("\n".join(rows))["found"] == [(2, "wrong_winner"), (3, "wrong_winner")]


def test_winners_in_code_are_worked_out_from_enough_rows_or_else_given(check):
    code = {"player": 2, "banker": 1, "tie": 3}
    rows = [
        f"{' '.join(codes(h.player))},{' '.join(codes(h.banker))},{code[h.winner]}" for h in HANDS
    ]
    rows = ["player,banker,winner", "9H KS,5D 2C,1", *rows]
    assert check("\n".join(rows))["found"] == [(2, "wrong_winner")]
    with pytest.raises(Invalid, match="--winner-codes"):
        check("\n".join(rows[:4]))
    assert check("\n".join(rows[:4]), winner_codes="2,1,3")["found"] == [(2, "wrong_winner")]


@pytest.mark.parametrize(
    ("content", "why"),
    [
        ("", "empty"),
        ("player,banker\n", "no rows of play"),
        ("player,banker,winner\n9H,KS,5D,2C,P\n6H,KS,2S,5D,2C,P", "5 cells where there are 3"),
        (
            "id,date,winner,player,banker\n1,1/2/12,P,9,7\n2,1/3/12,B,3,8",
            "Winners and totals alone",
        ),
        ("player_cards,winner\n9H KS,P", "no column holds Banker's"),
        ("p1,p2,b1,b2,winner\n,,,,P", "They are empty"),
        ("player,banker\n" + "48 17,22 35\n" * 10, "numbers up to 48"),
    ],
)
def test_a_file_with_no_cards_is_refused_with_the_reason(check, content, why):
    with pytest.raises(Invalid, match=why):
        check(content)
