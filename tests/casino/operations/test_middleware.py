import logging

import psycopg
import pytest
from django.db import connection
from django.test import Client

from casino.runtime.logs import Formatter
from ledger.database import execute
from tests.support.databases import SERVER
from tests.support.floor import in_process

on_postgresql = pytest.mark.skipif(not SERVER, reason="needs TEST_DATABASE_URL")


@pytest.fixture
def log(caplog):
    caplog.handler.setFormatter(Formatter())
    caplog.set_level(logging.INFO, "casino")
    return caplog


def test_a_request_is_logged_under_its_id_with_nothing_that_the_caller_wrote(floor, log):
    table = floor.table(cards="live")
    log.clear()
    reply = table.dealer.send("POST", f"{table.path}/rounds?token=hunter2", {"cards": "KH hunter2"})
    floor.manager.send("GET", "/hunter2")
    first, _ = log.text.splitlines()
    assert (
        f"[{reply.headers['X-Request-Id']}] POST /api/v1/tables/<id:table>/rounds table=1" in first
    )
    assert "invalid_field" in first
    assert not any(secret in log.text for secret in ("hunter2", "KH", table.dealer.token))


@pytest.mark.parametrize(("given", "kept"), [("proxy-0123456789", True), ("a b\tc d e f", False)])
def test_a_proxys_request_id_is_kept_if_it_is_plain(migrated, given, kept):
    reply = in_process("GET", "/healthz", b"", {"X-Request-Id": given})
    assert (reply.headers["X-Request-Id"] == given) is kept


def test_a_fault_of_ours_is_a_problem_that_names_its_log_entry_and_no_value(floor, log):
    table = floor.table()
    floor.tampered = True
    execute("UPDATE staff_member SET role = 'KH' WHERE id = %s", [table.dealer.id])
    headers = {"Authorization": f"Bearer {table.dealer.token}"}
    reply = Client(raise_request_exception=False).get("/api/v1/me", headers=headers)
    assert (reply.status_code, reply.json()["code"]) == (500, "internal_error")
    assert reply["X-Request-Id"] in reply.json()["detail"]
    assert all(word in log.text for word in (reply["X-Request-Id"], "ValueError", "authenticate"))
    assert "KH" not in log.text


def test_a_log_that_fails_does_not_fail_a_command(floor, log):
    player = floor.player(0)
    requests = logging.getLogger("casino.requests")
    requests.addFilter(failing := lambda record: record.exc_info or 1 / 0)
    try:
        assert floor.manager.post(f"/players/{player.id}/deposits", amount=5) == {"balance": 5}
    finally:
        requests.removeFilter(failing)
    assert "could not be counted or logged" in log.text


def test_only_probes_answer_to_a_strange_host(floor):
    reply = floor.manager.send("GET", "/me", Host="other.example")
    assert (reply.status, reply.json["code"]) == (400, "unknown_host")
    for probe in ("/healthz", "/readyz"):
        assert in_process("GET", probe, b"", {"Host": "other.example"}).status == 200


@on_postgresql
def test_a_connection_that_the_server_has_dropped_costs_the_caller_nothing(floor):
    backend = connection.connection.info.backend_pid
    with psycopg.connect(SERVER) as admin:
        admin.execute("SELECT pg_terminate_backend(%s, 60000)", [backend])
    assert floor.manager.send("GET", "/me").status == 200


@on_postgresql
def test_a_command_gives_up_on_a_lock_that_is_held_too_long(floor):
    player = floor.player(0)
    assert connection.cursor().execute("SHOW lock_timeout").fetchone() == ("20s",)
    execute("SET lock_timeout = 20")
    deposit = "POST", f"/players/{player.id}/deposits", {"amount": 5}
    with psycopg.connect(connection.connection.info.dsn) as other:
        other.execute("SELECT 1 FROM ledger_head FOR UPDATE")
        reply = floor.manager.send(*deposit, Idempotency_Key="a")
    assert (reply.status, reply.headers["Retry-After"]) == (503, "1")
    assert floor.manager.send(*deposit, Idempotency_Key="a").json == {"balance": 5}
