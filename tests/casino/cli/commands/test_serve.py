import json
import os
import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.floor import over_http
from tests.support.processes import Home, answers, children, descendants, eventually, living
from tests.support.services import PATIENCE, Postgres, Redis
from tests.support.streams import Stream

pytestmark = pytest.mark.processes


def a_job_runs(floor):
    table = floor.table(seats=2, time_limit=1, game="quinze")
    round = table.start()
    seq = round["seq"]
    eventually(lambda: floor.manager.get(f"/rounds/{round['id']}")["seq"] > seq)


def metric(floor, name):
    lines = floor.manager.send("GET", "/metrics").content.decode().splitlines()
    return sum(float(line.split()[-1]) for line in lines if line.startswith(name))


def test_a_server_outlives_its_parts_and_a_stop_signal_lets_a_request_finish(home):
    floor = home.serve("--processes", 2)
    [server] = home.processes
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: floor.player(0), range(20)))
    assert metric(floor, "casino_commands_total") == 20

    first = descendants(server.pid)
    for part in children(server.pid):
        os.kill(part, signal.SIGKILL)
    eventually(lambda: not first & living().keys() and answers(floor.port))
    floor.player(0)
    assert metric(floor, "casino_commands_total") == 21
    a_job_runs(floor)

    family = descendants(server.pid)
    body = b'{"amount": 700}'
    with socket.create_connection(("127.0.0.1", floor.port)) as caller:
        caller.sendall(
            b"POST /api/v1/players/1/deposits HTTP/1.1\r\nHost: localhost\r\n"
            b"Expect: 100-continue\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n"
            % (floor.manager.token.encode(), len(body))
        )
        assert b"100 Continue" in caller.recv(1000)
        server.terminate()
        eventually(lambda: len(family & living().keys()) < len(family))
        caller.sendall(body)
        assert json.loads(caller.makefile().read().splitlines()[-1]) == {"balance": 700}
    assert server.wait(PATIENCE) == 0
    assert "shutdown" not in home.log.read_text()
    assert not family & living().keys()


@pytest.mark.skipif(not (Postgres.installed() and Redis.installed()), reason="needs both servers")
def test_the_service_comes_through_outages_and_leaves_no_orphan_when_killed(tmp_path):
    with Postgres(fsync="off") as database, Redis() as broker:
        home = Home(tmp_path / "home", database.url)
        home.env |= {"REDIS_URL": broker.url, "TMPDIR": str(tmp_path)}
        with home:
            floor = home.serve()
            [server] = home.processes
            family = descendants(server.pid)
            table = floor.table()
            stream = Stream(table, table.dealer)

            database.stop()
            reply = floor.manager.send("GET", "/me")
            assert (reply.status, reply.headers["Retry-After"]) == (503, "1")
            probes = [
                over_http(floor.port)("GET", path, b"", {}) for path in ("/healthz", "/readyz")
            ]
            assert [probe.status for probe in probes] == [200, 503]
            database.start()

            broker.stop()
            round = table.start()
            assert round["status"] == "playing"
            with stream:
                assert stream.through(round["seq"]) == table.events(table.dealer)[: round["seq"]]
            eventually(lambda: "Redis is away" in home.log.read_text())
            broker.start()
            a_job_runs(floor)
            assert family <= descendants(server.pid)

            family = descendants(server.pid)
            server.kill()
            eventually(lambda: not family & living().keys())
