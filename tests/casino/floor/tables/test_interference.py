"""Nothing that a player may send forces a void, slows a round or stops its correction."""

from functools import partial

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from casino.core.accounts import DROP, FLOAT, stack, wallet
from casino.floor.cage.exclusions import record_self_exclusion
from casino.floor.staff.access import PLAYER, SYSTEM, Actor
from casino.floor.tables.events import SeatBoughtIn
from casino.floor.tables.parts import at_table
from ledger.commands import move
from tests.support.floor import DEAL, bet

PLAYER_WINS, BANKER_WINS = "9H 2S KD 2C", "2S 9H 2C KD"


def buy_ones(table, times):
    """In one command, since ten thousand requests would take a minute."""
    actor = Actor(PLAYER, table.players[1].id)
    with at_table(actor, table.id) as locked:
        for _ in range(times):
            bought = SeatBoughtIn(1, actor.id, 1, "wallet")
            locked.append(bought, move(wallet(actor.id), DROP, 1) + move(FLOAT, stack(1), 1))


def events_read(request):
    """How many rows of the ledger's events a request asks for."""
    asked = []

    def note(proceed, sql, parameters, *more):
        if sql.startswith("SELECT seq, text, hash, encrypted"):
            asked.append(parameters[2] - parameters[1])
        return proceed(sql, parameters, *more)

    with CaptureQueriesContext(connection), connection.execute_wrapper(note):
        request()
    return sum(asked)


def test_ten_thousand_buy_ins_neither_end_a_round_nor_are_read_with_it(floor):
    table = floor.table(cards="live", stack=10_000)
    round = table.say(table.start(), 1, "bet", amount=1_000, on="banker")
    path = f"/rounds/{round['id']}"
    buy_ones(table, 10_001)
    assert 0 < events_read(lambda: table.say(round, None, "deal")) < 20
    assert table.cards(round, PLAYER_WINS)["net"] == {"1": -1_000, "house": 1_000}
    buy_ones(table, 100)
    correct = partial(floor.supervisor.post, f"{path}/correct", reason="x", cards=BANKER_WINS)
    assert 0 < events_read(correct) < 20
    assert 0 < events_read(lambda: floor.auditor.get(path)) < 40
    assert table.stacks() == {1: 10_000 + 10_101 + 950}


def test_betting_and_withdrawing_to_the_limit_leaves_the_dealer_a_way_on(floor):
    table = floor.table("yablon")
    round = table.start()
    for _ in range(50):
        round = table.say(table.say(round, 1, "bet", amount=100), 1, "withdraw")
    assert [each["seat"] for each in round["waiting_for"]] == [None]
    assert table.say(round, None, "no_bets")["status"] == "settled"


def test_asking_to_leave_again_adds_nothing(floor):
    table = floor.table()
    table.start()
    first, again = (table.players[1].delete(f"{table.path}/seats/1") for _ in range(2))
    assert first == again


def sit_out_and_in(table):
    for sitting_out in (True, False, True):
        table.players[1].patch(f"{table.path}/seats/1", sitting_out=sitting_out)


def come_and_go(table):
    table.sit(3, 500)
    table.players[3].delete(f"{table.path}/seats/3")


def change_places(table):
    table.players[2].delete(f"{table.path}/seats/2")
    table.sit(2, 10_000)


def fill(table):
    slip = table.dealer.post("/slips", table=table.id, kind="fill", amount=5_000)["id"]
    table.floor.cashier.post(f"/slips/{slip}/issue")
    table.floor.supervisor.post(f"/slips/{slip}/receive")


MEANWHILE = {
    "a buy-in": (lambda table: table.players[1].post(f"{table.path}/seats/1/buy-ins", amount=1), 1),
    "a tip": (lambda table: table.players[1].post(f"{table.path}/seats/1/tips", amount=1), -1),
    "sitting out and in": (sit_out_and_in, 0),
    "a newcomer who leaves": (come_and_go, 0),
    "another in the seat of one who had no bet": (change_places, 0),
    "a fill": (fill, 0),
}


@pytest.mark.parametrize(("meanwhile", "gained"), MEANWHILE.values(), ids=MEANWHILE)
def test_a_round_can_be_corrected_and_voided_after(floor, meanwhile, gained):
    table = floor.table(cards="live", seats=2, stack=10_000)
    path = f"/rounds/{table.enter(PLAYER_WINS, bet(1_000, 'player'), DEAL)['id']}"
    meanwhile(table)
    floor.supervisor.post(f"{path}/correct", reason="Misread.", cards=BANKER_WINS)
    assert table.stacks() == {1: 9_000 + gained, 2: 10_000}
    assert floor.auditor.get("/reports/bank?shift=1")["totals"]["ledger_win"] == 1_000
    floor.supervisor.post(f"{path}/void", reason="Not dealt at all.")
    assert table.stacks() == {1: 10_000 + gained, 2: 10_000}
    assert floor.auditor.get(f"{path}/audit")["findings"] == []
    assert table.enter("9D 3S QD 2D", DEAL)["status"] == "settled"


def test_chips_that_have_gone_cannot_be_taken_back_and_nothing_is_half_done(floor):
    table = floor.table(cards="live", stack=1_000)
    path = f"/rounds/{table.enter(PLAYER_WINS, bet(1_000, 'player'), DEAL)['id']}"
    table.players[1].post(f"{table.path}/seats/1/tips", amount=1)
    refusal = floor.supervisor.refused(f"{path}/correct", reason="x", cards=BANKER_WINS)
    assert (refusal, table.stacks()) == ((409, "too_late"), {1: 1_999})
    floor.supervisor.post(f"{path}/void", reason="It needs only the 1,000 that was won.")
    assert table.stacks() == {1: 999}


def test_a_newcomer_never_pays_for_whoever_had_the_seat(floor):
    table = floor.table(cards="live", seats=2, stack=10_000)
    path = f"/rounds/{table.enter(PLAYER_WINS, bet(1_000, 'player', seat=2), DEAL)['id']}"
    change_places(table)
    assert floor.supervisor.refused(f"{path}/void", reason="x") == (409, "too_late")
    assert floor.supervisor.refused(f"{path}/correct", reason="x", cards=BANKER_WINS)[0] == 409


def test_a_void_does_not_leave_the_bank_with_a_seat_that_has_gone(floor):
    table = floor.table("macao", cards="live", seats=3, stack=10_000)
    for punters in ((2, 3), (3, 1)):
        round = table.enter("", *({"seat": seat, "action": "pass"} for seat in punters))
    change_places(table)
    floor.supervisor.post(f"/rounds/{round['id']}/void", reason="Misheard.")
    assert table.see()["banker"] == 3


def test_a_player_who_was_excluded_before_an_upgrade_sits_out_as_a_round_starts(floor):
    table = floor.table(seats=2)
    record_self_exclusion(actor=SYSTEM, player=table.players[1].id, days=1)  # it sees to no table
    assert [each["seat"] for each in table.start()["waiting_for"]] == [2, None]
