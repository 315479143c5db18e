"""Real concurrency, against a real server."""

from collections import Counter
from functools import partial

from tests.support.floor import bet
from tests.support.racing import at_once


def test_twenty_copies_of_one_request_move_the_money_once(served):
    player = served.player(0)
    path = f"/players/{player.id}/deposits"
    deposit = partial(served.cashier.send, "POST", path, {"amount": 700}, Idempotency_Key="twenty")
    replies = at_once([deposit] * 20)
    assert {(reply.status, reply.content) for reply in replies} == {(201, b'{"balance":700}')}
    assert served.balance(player) == 700


def test_twenty_copies_of_a_refused_request_get_one_refusal(served):
    path = f"/players/{served.player(0).id}/withdrawals"
    withdraw = partial(served.cashier.send, "POST", path, {"amount": 1}, Idempotency_Key="refused")
    assert {reply.json["code"] for reply in at_once([withdraw] * 20)} == {"insufficient_funds"}


def test_tables_racing_for_one_wallet_never_overdraw_it(served):
    player = served.player(2_500)
    body = {"seat": 1, "player": player.id, "buy_in": 1_000}
    tables = [served.table(seats=0) for _ in range(6)]
    replies = at_once([partial(t.dealer.send, "POST", f"{t.path}/seats", body) for t in tables])
    assert Counter(reply.status for reply in replies) == {201: 2, 409: 4}
    assert served.balance(player) == 500
    assert sum(sum(table.stacks().values()) for table in tables) == 2_000


def test_two_dealers_racing_to_start_a_round_start_one(served):
    table = served.table()
    starts = [
        partial(who.send, "POST", f"{table.path}/rounds") for who in (table.dealer, served.manager)
    ]
    assert Counter(reply.status for reply in at_once(starts * 4)) == {201: 1, 409: 7}
    assert [event["type"] for event in table.events()].count("round.started") == 1


def test_bets_at_once_cannot_together_exceed_the_stack(served):
    table = served.table(stack=350)
    path = f"/rounds/{table.start()['id']}/actions"
    replies = at_once([partial(table.players[1].send, "POST", path, bet(100, "tie"))] * 8)
    assert Counter(reply.status for reply in replies) == {200: 3, 422: 5}
    assert table.stacks() == {1: 50}


def test_tables_that_close_on_the_same_wallets_do_not_deadlock(served):
    players = [served.player(10_000) for _ in range(4)]
    tables = [served.table(seats=0) for _ in range(4)]
    for turn, table in enumerate(tables):
        for seat, player in enumerate(players[turn:] + players[:turn], start=1):
            table.sit(seat, 1_000, player)
    replies = at_once([partial(served.manager.send, "POST", f"{t.path}/close") for t in tables])
    assert [reply.status for reply in replies] == [200] * 4
    assert [served.balance(player) for player in players] == [10_000] * 4
