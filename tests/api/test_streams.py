"""The feed as server-sent events, from a real server."""

import os
import random
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress
from datetime import UTC, datetime, timedelta
from http.client import IncompleteRead

import pytest

from casino.operations.news import MOST_EVENTS
from casino.operations.push import MOST_FOR_A_TOKEN
from tests.support.floor import Caller, Floor, over_http
from tests.support.processes import answers, descendants, eventually, living
from tests.support.services import PATIENCE, free_port
from tests.support.streams import Stream, parse


def last_seq(table):
    return table.see()["seq"]


def sit_out_and_in(table):
    for out in (True, False):
        table.players[1].patch(f"{table.path}/seats/1", sitting_out=out)


@pytest.mark.parametrize("game", ["pai_gow_poker", "high_card_pool", "quinze", "blackjack"])
def test_each_caller_is_pushed_just_what_the_feed_gives_them(served, game):
    table = served.table(game, seats=2)
    callers = [*table.players.values(), served.player(0), served.player(0), table.dealer]
    callers += [
        served.auditor,
        *(served.staff(role, table=table.id) for role in ("device", "display")),
    ]
    with ExitStack() as opened:
        streams = [opened.enter_context(Stream(table, caller)) for caller in callers]
        for seed in range(2):
            table.play(random.Random(seed))
        seq = last_seq(table)
        pushed = [stream.through(seq) for stream in streams]
    assert pushed == [table.events(caller)[:seq] for caller in callers]
    assert game == "blackjack" or pushed[0] != pushed[1] != pushed[2] == pushed[3]


def test_a_stream_starts_after_any_event_however_far_behind(served):
    table = served.table(seats=3)
    rng = random.Random(1)
    while (seq := last_seq(table)) < 2 * MOST_EVENTS + 10:
        table.play(rng)
    feed = table.events()[:seq]
    with (
        Stream(table, served.manager) as whole,
        Stream(table, served.manager, "?after=7") as later,
        Stream(table, served.manager, "?after=7", Last_Event_ID=str(seq - 2)) as resumed,
    ):
        assert whole.reply.headers["Content-Type"] == "text/event-stream"
        assert [each.through(seq) for each in (whole, later, resumed)] == [
            feed,
            feed[7:],
            feed[-2:],
        ]


def test_a_bad_start_is_refused(floor):
    path = f"{floor.table().path}/stream"
    assert floor.manager.refused("/tables/9/stream", "GET") == (404, "not_found")
    assert floor.manager.refused(f"{path}?after=-1", "GET") == (400, "invalid_field")
    reply = floor.manager.send("GET", path, Last_Event_ID="seven")
    assert (reply.status, reply.json["field"]) == (400, "Last-Event-ID")


def test_a_stream_ends_when_its_token_or_its_holder_loses_the_right(served):
    table = served.table()
    revoked, deactivated, demoted, kept = (served.staff("auditor") for _ in range(4))
    with ExitStack() as opened:
        *ended, going_on = (
            opened.enter_context(Stream(table, caller))
            for caller in (revoked, deactivated, demoted, kept)
        )
        [token] = served.manager.every(f"/tokens?member={revoked.id}")
        served.manager.delete(f"/tokens/{token['id']}")
        served.manager.patch(f"/staff/{deactivated.id}", active=False)
        served.manager.patch(f"/staff/{demoted.id}", role="device", table=table.id)
        for stream in ended:
            list(stream.events)
        sit_out_and_in(table)
        assert going_on.through(seq := last_seq(table))[-1]["seq"] == seq


def test_a_stream_ends_when_its_token_expires(served):
    table = served.table()

    def opened():
        """On a slow machine the token may expire before it is used."""
        expiry = datetime.now(UTC) + timedelta(seconds=2)
        reply = served.manager.send(
            "POST", f"/staff/{table.dealer.id}/tokens", {"expires_at": expiry.isoformat()}
        )
        with Stream(table, Caller(served.transport, 0, reply.json.get("token"))) as stream:
            return stream.reply.status == 200 and list(stream.events) and expiry

    assert eventually(opened) <= datetime.now(UTC)


def test_a_display_is_pushed_its_own_table_and_no_other(floor):
    own, other = floor.table(seats=0), floor.table(seats=0)
    display = floor.staff("display", table=own.id)
    assert display.send("GET", f"{own.path}/stream").status == 200
    assert display.refused(f"{other.path}/stream", "GET") == (403, "forbidden")


def test_a_token_has_so_many_streams_and_they_hold_no_thread(served):
    table, watcher = served.table(), served.player(0)
    start = f"?after={last_seq(table)}"

    def status():
        with Stream(table, watcher, start) as stream:
            return stream.reply.status

    with ExitStack() as opened:
        streams = [
            opened.enter_context(Stream(table, watcher, start)) for _ in range(MOST_FOR_A_TOKEN)
        ]
        reply = watcher.send("GET", f"{table.path}/stream")
        assert (reply.json["code"], reply.headers["Retry-After"]) == ("too_many_streams", "1")
        sit_out_and_in(table)
        seq = last_seq(table)
        assert {stream.through(seq)[-1]["seq"] for stream in streams} == {seq}
        streams[0].close()
        eventually(lambda: status() == 200)


def test_a_client_resumes_exactly_across_a_killed_server_and_a_stopped_one(home):
    floor = home.serve("--processes", 2, "--threads", 1, "--no-worker")
    table, rng, seen = floor.table("quinze", seats=2), random.Random(1), []
    for ending in (signal.SIGKILL, signal.SIGTERM):
        server = home.processes[-1]
        family = {server.pid, *descendants(server.pid)}
        with Stream(table, table.players[1], Last_Event_ID=str(len(seen))) as stream:
            table.play(rng)
            seen += stream.through(len(seen) + 1)
            table.play(rng)
            for pid in family if ending == signal.SIGKILL else [server.pid]:
                with suppress(ProcessLookupError):
                    os.kill(pid, ending)
            with suppress(*[IncompleteRead, ConnectionError] if ending == signal.SIGKILL else []):
                for event in stream.events:
                    seen.append(event)
        server.wait(PATIENCE)
        eventually(lambda family=family: not family & living().keys())
        home.start("serve", "--port", floor.port, "--no-worker")
        eventually(lambda: answers(floor.port))
    table.play(rng)
    with Stream(table, table.players[1], Last_Event_ID=str(len(seen))) as stream:
        seen += stream.through(last_seq(table))
    assert seen == table.events(table.players[1])
    assert "ERROR" not in home.log.read_text()


def test_a_pusher_that_dies_or_hangs_takes_nothing_from_play(home):
    floor = home.serve("--no-worker")
    table, server = floor.table(), home.processes[0].pid
    without_pusher = descendants(server)
    with Stream(table, floor.manager) as stream:
        sit_out_and_in(table)
        seen = stream.through(last_seq(table))
        [pusher] = descendants(server) - without_pusher
        os.kill(pusher, signal.SIGSTOP)
        try:
            sit_out_and_in(table)
        finally:
            os.kill(pusher, signal.SIGKILL)
        with suppress(IncompleteRead):
            seen += stream.events
    with Stream(table, floor.manager, Last_Event_ID=str(len(seen))) as stream:
        sit_out_and_in(table)
        assert seen + stream.through(last_seq(table)) == table.events()


def test_a_request_sent_behind_a_stream_does_not_keep_its_place_taken(served):
    table, watcher = served.table(), served.player(0)
    with ExitStack() as opened:
        streams = [opened.enter_context(Stream(table, watcher)) for _ in range(MOST_FOR_A_TOKEN)]
        sit_out_and_in(table)
        for stream in streams:
            stream.reply.fp.raw._sock.sendall(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert streams[-1].through(seq := last_seq(table))[-1]["seq"] == seq

    def all_open_again():
        with ExitStack() as opened:
            streams = [
                opened.enter_context(Stream(table, watcher)) for _ in range(MOST_FOR_A_TOKEN)
            ]
            return {stream.reply.status for stream in streams} == {200}

    eventually(all_open_again)


def test_a_subscriber_that_stops_reading_is_dropped_and_holds_nobody_up(served):
    table = served.table()
    with socket.socket() as slow, Stream(table, served.manager) as quick:
        slow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
        slow.connect(("127.0.0.1", served.port))
        slow.sendall(
            f"GET /api/v1{table.path}/stream HTTP/1.1\r\nHost: localhost\r\n"
            f"Authorization: Bearer {served.manager.token}\r\n\r\n".encode()
        )
        rng = random.Random(1)

        def dropped():
            sit_out_and_in(table)
            assert quick.through(seq := last_seq(table))[-1]["seq"] >= seq
            try:
                slow.send(b"\r\n")  # which a server passes over, if it is still there
            except ConnectionError:
                return True

        while last_seq(table) < 3 * MOST_EVENTS:
            table.play(rng)
        eventually(dropped)


def test_under_another_server_a_stream_gives_what_there_is_and_asks_to_be_resumed(home):
    token = home.run("adduser", "Manager", "--role", "manager").stdout.splitlines()[-1]
    port = free_port()
    command = ["-m", "granian", "--interface=wsgi", f"--port={port}", "casino.wsgi:application"]
    with home.log.open("a") as log:
        server = subprocess.Popen([sys.executable, *command], env=home.env, stdout=log, stderr=log)
    home.processes.append(server)
    eventually(lambda: answers(port))
    table = Floor(over_http(port), token).table()
    content = table.dealer.send("GET", f"{table.path}/stream?after=1").content
    assert content.startswith(b"retry: 1000\n\n")
    assert list(parse(content.splitlines(keepends=True))) == table.events(table.dealer)[1:]
