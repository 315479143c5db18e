from io import BytesIO

from python_calamine import CalamineWorkbook

from tests.support.floor import bet
from tests.support.reports import (
    BANKER_WINS,
    EVER,
    PLAYER_WINS,
    assert_all_links_add_up,
    close_shift,
    pick,
    report,
)

FIGURES = "player brought_forward put_up coups won commission taken_out carried_forward"
TIE = "9C 9D KC KD"


def bank(amount, seat=1):
    return {"seat": seat, "action": "bank", "amount": amount}


def go_on(seat=1):
    return {"seat": seat, "action": "continue"}


def banks(floor, query=""):
    bankers = report(floor, "bankers", query)
    assert_all_links_add_up(floor.auditor, bankers, limit=2)
    return [pick(row, FIGURES) for row in bankers["rows"]]


def chemin_de_fer(floor):
    table = floor.table("chemin_de_fer", cards="live", seats=2, rules={"commission_bp": 500})
    return table, table.players[1].id, table.players[2].id


def test_each_bank_is_a_line_from_what_was_put_up_to_what_was_taken_out(floor):
    table, one, two = chemin_de_fer(floor)
    table.enter(f"{TIE} {BANKER_WINS}", bank(5_000), bet(2_000, seat=2))
    table.enter(PLAYER_WINS, go_on(), bet(500, seat=2))
    table.enter(PLAYER_WINS, bank(3_000, seat=2), bet(3_000, seat=1))
    table.enter(BANKER_WINS, bank(1_000), bet(1_000, seat=2))

    assert banks(floor) == [
        [one, 0, 5_000, 3, 1_500, 100, 6_400, 0],
        [two, 0, 3_000, 1, -3_000, 0, 0, 0],
        [one, 0, 1_000, 1, 1_000, 50, 0, 1_950],
    ]
    assert pick(report(floor, "bank")["totals"], "ledger_win count_win") == [150, 150]
    assert report(floor, "bank")["owed"]["pots"] == 1_950


def test_a_bank_is_carried_from_shift_to_shift_and_given_back_at_the_close(floor):
    table, one, _ = chemin_de_fer(floor)
    table.enter(BANKER_WINS, bank(5_000), bet(2_000, seat=2))
    close_shift(floor)
    close_shift(floor)
    table.enter(BANKER_WINS, go_on(), bet(1_000, seat=2))
    floor.supervisor.post(f"{table.path}/close")

    assert banks(floor, "shift=1") == [[one, 0, 5_000, 1, 2_000, 100, 0, 6_900]]
    assert banks(floor, "shift=2") == [[one, 6_900, 0, 0, 0, 0, 0, 6_900]]
    assert banks(floor, "shift=3") == [[one, 6_900, 0, 1, 1_000, 50, 7_850, 0]]
    assert banks(floor, EVER) == [[one, 0, 5_000, 2, 3_000, 150, 7_850, 0]]


def test_a_bank_counts_only_as_its_round_finally_stands(floor):
    table, one, _ = chemin_de_fer(floor)
    voided = table.enter(BANKER_WINS, bank(9_000), bet(2_000, seat=2))
    floor.supervisor.post(f"/rounds/{voided['id']}/void", reason="Misdeal")
    assert banks(floor) == []
    misread = table.enter(BANKER_WINS, bank(5_000), bet(2_000, seat=2))
    floor.supervisor.post(f"/rounds/{misread['id']}/correct", reason="Misread", cards=PLAYER_WINS)
    assert banks(floor) == [[one, 0, 5_000, 1, -2_000, 0, 3_000, 0]]


def test_a_banker_who_plays_from_his_stack_has_one_line_for_all_his_turns(floor):
    table = floor.table("macao", cards="live", seats=2)
    # A natural 9 is paid three to one.
    for seat, cards, stake in [(2, "9H 2D", 100), (1, "9S 3D", 200), (2, "9C 4D", 400)]:
        table.enter(cards, bet(stake, seat=seat))

    one, two = (table.players[seat].id for seat in (1, 2))
    assert banks(floor) == [[one, 0, 0, 2, -1_500, 0, 0, 0], [two, 0, 0, 1, -600, 0, 0, 0]]
    assert not any(row["in_pot"] for row in report(floor, "bankers")["rows"])

    chemin_de_fer(floor)[0].enter(BANKER_WINS, bank(5_000), bet(2_000, seat=2))
    book = floor.auditor.send("GET", "/reports/bankers?format=xlsx").content
    rows = CalamineWorkbook.from_filelike(BytesIO(book)).get_sheet_by_index(0).to_python()
    sums = {row[0]: row[4:] for row in rows}
    assert sums["Banks in the pot"] == [0, 50, 1, 20, 1, 0, 69]
    assert sums["Banked from a stack"] == ["", "", 3, -21, 0, "", ""]
