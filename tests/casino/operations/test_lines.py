"""What waits at a real server must not keep anything else waiting."""

import json
import select
from collections import Counter
from contextlib import ExitStack

from casino.operations.gateway import READ_AHEAD
from casino.operations.lines import MOST_AT_A_LOCK, MOST_OF_A_CALLER
from tests.casino.operations.test_gateway import reply_to, sent
from tests.support.holding import head_of, holding, on_postgresql
from tests.support.processes import answers, eventually
from tests.support.racing import at_once
from tests.support.reports import PLAYER_WINS, coup

MANY = 12  # more than there are threads


def posted(floor, path, *headers, **body):
    raw = json.dumps(body).encode()
    return sent(
        floor, f"POST /api/v1{path} HTTP/1.1", f"Content-Length: {len(raw)}", *headers, body=raw
    )


def answered(callers):
    ready = select.poll()
    for caller in callers:
        ready.register(caller, select.POLLIN)
    files = dict(ready.poll(0))
    return [caller for caller in callers if caller.fileno() in files]


def codes(callers):
    return Counter((status, json.loads(body)["code"]) for status, body in map(reply_to, callers))


def url(floor):
    return floor.home.env["DATABASE_URL"]


@on_postgresql
def test_requests_at_a_held_table_or_wallet_wait_there_alone_and_are_then_done_once(served):
    held, other = served.table(cards="live"), served.table(cards="live")
    stuck, free, relief = served.player(1), served.player(0), served.staff("dealer")
    wallet = f"SELECT 1 FROM ledger_wallet WHERE id = {stuck.id} FOR UPDATE"
    with ExitStack() as stack:
        with holding(url(served), head_of(f"table-{held.id}"), wallet):
            asked = [
                *(posted(served, f"{held.path}/seats/1/buy-ins", amount=1) for _ in range(MANY)),
                posted(served, f"{held.path}/tap-on", dealer=relief.id),  # it locks the floor first
                *(  # and these the cage
                    posted(
                        served, f"/players/{stuck.id}/deposits", f"Idempotency-Key: {n}", amount=1
                    )
                    for n in [*range(MANY), 0]
                ),
            ]
            waiting = [stack.enter_context(each) for each in asked]
            coup(other, PLAYER_WINS, 1_000)
            served.manager.post(f"/players/{free.id}/deposits", amount=5)
            served.table(seats=0)
            assert answered(waiting) == []
        assert {reply_to(each)[0] for each in waiting} <= {200, 201}
    assert held.stacks() == {1: 100_000 + MANY}
    assert held.see()["dealer"] == relief.id
    assert served.balance(stuck) == 1 + MANY


@on_postgresql
def test_only_so_many_wait_at_one_table_and_those_who_leave_are_not_served(served):
    table = served.table(cards="live")
    path = f"{table.path}/seats/1/buy-ins"
    with holding(url(served), head_of(f"table-{table.id}")), ExitStack() as stack:
        asked = [posted(served, path, amount=1) for _ in range(MOST_AT_A_LOCK + 3)]
        waiting = [stack.enter_context(each) for each in asked]
        eventually(lambda: len(answered(waiting)) >= 3)
        assert codes(answered(waiting)) == {(503, "unavailable"): 3}
        stack.close()
        assert table.stacks() == {1: 100_000}
    served.manager.post(path, amount=7)
    assert table.stacks() == {1: 100_007}


def test_a_burst_at_the_cage_all_goes_through(served):
    player = served.player(0)
    at_once([lambda: served.manager.post(f"/players/{player.id}/deposits", amount=1)] * 50)
    assert served.balance(player) == 50


@on_postgresql
def test_the_process_is_seen_to_live_while_every_thread_waits(served):
    with ExitStack() as stack, holding(url(served), "LOCK TABLE staff_token") as blocked:
        asked = [sent(served, "GET /api/v1/me HTTP/1.1") for _ in range(MANY)]
        waiting = [stack.enter_context(each) for each in asked]
        eventually(lambda: blocked() >= 8)
        assert answers(served.port)
        assert answered(waiting) == []


def test_uploads_beyond_a_callers_share_are_refused_and_hold_up_nobody_else(served):
    table = served.table(cards="live")
    line, length = "POST /api/v1/log-checks HTTP/1.1", f"Content-Length: {2 * READ_AHEAD}"
    with ExitStack() as stack:  # their bodies never come
        waiting = [stack.enter_context(sent(served, line, length)) for _ in range(MANY)]
        eventually(lambda: len(answered(waiting)) >= MANY - MOST_OF_A_CALLER)
        coup(table, PLAYER_WINS, 1_000)
        served.auditor.get("/reports/journal")
        refusal = served.manager.send("GET", "/reports/journal")
        assert (refusal.status, refusal.headers["Retry-After"]) == (429, "1")
        assert codes(answered(waiting)) == {(429, "too_much_work"): MANY - MOST_OF_A_CALLER}
    eventually(lambda: served.manager.send("GET", "/reports/journal").status == 200)


@on_postgresql
def test_players_together_have_one_thread_for_heavy_work_and_staff_have_others(served):
    table = served.table(cards="live", seats=5)
    with ExitStack() as stack:
        with holding(url(served), "LOCK TABLE ledger_walletentry") as blocked:
            asked = [
                sent(served, f"GET /api/v1/players/{each.id}/statement HTTP/1.1", token=each.token)
                for each in [*table.players.values()] * 3
            ]
            waiting = [stack.enter_context(each) for each in asked]
            eventually(blocked)
            round = coup(table, PLAYER_WINS, 1_000)
            served.manager.get(f"/rounds/{round['id']}/audit")
            assert answered(waiting) == []
        assert {reply_to(each)[0] for each in waiting} == {200}


def test_readers_who_are_slow_over_a_file_keep_no_thread(served):
    line = "GET /static/drf_spectacular_sidecar/swagger-ui-dist/swagger-ui-bundle.js HTTP/1.1"
    with ExitStack() as stack:
        readers = [stack.enter_context(sent(served, line)) for _ in range(MANY)]
        eventually(lambda: len(answered(readers)) == MANY)
        served.manager.get("/me")
