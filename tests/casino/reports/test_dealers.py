from tests.support.reports import (
    BANKER_WINS,
    PLAYER_WINS,
    assert_all_links_add_up,
    close_shift,
    coup,
    dispute,
    pick,
    report,
    rule,
)


def test_each_dealer_has_their_own_time_rounds_errors_and_tips(floor, wait):
    table = floor.table(cards="live")
    first, second = table.dealer, floor.staff("dealer")
    lost = coup(table, BANKER_WINS, 10_000)
    won = coup(table, BANKER_WINS, 2_000, on="banker")
    floor.supervisor.post(f"/rounds/{lost['id']}/errors", kind="exposed_card")
    table.players[1].post(f"{table.path}/seats/1/tips", amount=150)
    wait(minutes=20)
    table.dealer = second
    second.post(f"{table.path}/tap-on")
    floor.supervisor.post(f"/rounds/{won['id']}/errors", kind="mispay", seat=1, amount=100)
    dispute(table, lost)
    coup(table, PLAYER_WINS, 4_000, on="tie")
    floor.supervisor.post(f"/rounds/{table.start()['id']}/void", reason="Spilt")
    wait(minutes=30)
    second.post(f"{table.path}/tap-off")
    wait(minutes=5)

    dealers = report(floor, "dealers", f"shift={close_shift(floor)}")
    assert {key: [row[key] for row in dealers["rows"]] for key in dealers["totals"]} == {
        "seconds_on_table": [1_200, 1_800],
        "rounds": [2, 1],
        "rounds_an_hour": [6, 2],
        "wagered": [12_000, 4_000],
        "ledger_win": [10_000 - 1_900 - 100, 4_000],
        "theoretical_win": [145, 574],  # 123.51 + 21.16, and 14.36% of 4,000
        "voids": [0, 1],
        "errors": [2, 0],
        "error_cost": [100, 0],
        "disputes": [1, 0],
        "tips": [150, 0],
    }
    assert [row["dealer"] for row in dealers["rows"]] == [first.id, second.id]
    assert pick(dealers["totals"], "seconds_on_table rounds rounds_an_hour") == [3_000, 3, 4]
    assert_all_links_add_up(floor.auditor, dealers, limit=1)


def test_time_is_cut_at_the_change_of_shift_and_added_up_over_tables(floor, wait):
    table, other = floor.table(), floor.table()
    wait(hours=1)
    close_shift(floor)
    wait(minutes=10)
    floor.supervisor.post(f"{table.path}/close")
    table.dealer.post(f"{other.path}/tap-on")
    wait(minutes=15)
    other.players[1].post(f"{other.path}/seats/1/tips", amount=1)

    times = [[row["seconds_on_table"] for row in rows(floor, shift)] for shift in (1, 2)]
    assert times == [[3_600, 3_600], [1_500, 600]]


def test_what_is_put_right_later_goes_to_the_rounds_dealer_in_the_later_shift(floor):
    table = floor.table(cards="live")
    round, dealt_it = coup(table, PLAYER_WINS, 1_000), table.dealer.id
    error = floor.supervisor.post(f"/rounds/{round['id']}/errors", kind="mispay", seat=1, amount=70)
    floor.staff("dealer").post(f"{table.path}/tap-on")
    close_shift(floor)
    floor.supervisor.post(f"/errors/{error['id']}/recover")
    rule(floor, dispute(table, round), 500)

    figures = "dealer rounds ledger_win errors error_cost disputes"
    assert pick(rows(floor, 1)[0], figures) == [dealt_it, 1, -1_070, 1, 70, 0]
    assert pick(rows(floor, 2)[0], figures) == [dealt_it, 0, 70 - 500, 0, -70, 1]


def test_a_ruling_that_makes_a_mispay_good_takes_it_off_the_cost_of_errors(floor):
    table = floor.table(cards="live")
    round = coup(table, PLAYER_WINS, 1_000)
    floor.supervisor.post(f"/rounds/{round['id']}/errors", kind="mispay", seat=1, amount=300)
    rule(floor, dispute(table, round), -1_000)
    assert pick(rows(floor, 1)[0], "ledger_win error_cost") == [-300, 0]


def rows(floor, shift):
    return report(floor, "dealers", f"shift={shift}")["rows"]
