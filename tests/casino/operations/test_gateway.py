"""HTTP as its many clients speak it, to a real server."""

import json
import socket
from contextlib import contextmanager
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path

import drf_spectacular_sidecar
import pytest

from casino.operations.gateway import PIECE, READ_AHEAD
from casino.operations.protocol import MAX_HEAD
from tests.support.services import PATIENCE


@contextmanager
def sent(floor, line, *headers, body=b"", token=None):
    bearer = f"Authorization: Bearer {token or floor.manager.token}"
    head = [line, "Host: localhost", bearer, *headers]
    with socket.create_connection(("127.0.0.1", floor.port), PATIENCE) as caller:
        caller.sendall("\r\n".join([*head, "", ""]).encode() + body)
        yield caller


def reply_to(caller):
    reply = HTTPResponse(caller)
    reply.begin()
    return reply.status, reply.read()


def test_an_offer_of_http_2_is_passed_over_and_the_body_is_kept(served):
    offer = "Connection: Upgrade, HTTP2-Settings", "Upgrade: h2c", "Content-Length: 15"
    with sent(served, "POST /api/v1/players HTTP/1.1", *offer, body=b'{"name": "Ada"}') as caller:
        status, body = reply_to(caller)
        assert status == 201
        assert served.manager.get(f"/players/{json.loads(body)['id']}")["name"] == "Ada"
        caller.sendall(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert reply_to(caller)[0] == 200


def test_a_body_may_come_in_chunks(served):
    body = b'5\r\n{"nam\r\nA\r\ne": "Ada"}\r\n0\r\n\r\n'
    line = "POST /api/v1/players HTTP/1.1"
    with sent(served, line, "Transfer-Encoding: chunked", body=body) as caller:
        assert reply_to(caller)[0] == 201


@pytest.mark.parametrize(
    ("header", "body"),
    [
        ("Content-Length: 99", b'{"amount": 7}'),
        ("Transfer-Encoding: chunked", b'D\r\n{"amount": 7}'),
    ],
)
def test_a_request_that_is_cut_short_is_not_carried_out(served, header, body):
    player = served.player(0)
    line = f"POST /api/v1/players/{player.id}/deposits HTTP/1.1"
    with sent(served, line, header, body=body) as caller:
        caller.shutdown(socket.SHUT_WR)
        assert caller.recv(1) == b""
    assert served.manager.post(f"/players/{player.id}/deposits", amount=1) == {"balance": 1}


def test_a_long_body_is_read_to_its_end_before_it_is_refused(served):
    reply = served.manager.send("POST", "/players", b" " * 8 * READ_AHEAD)
    assert (reply.status, reply.json["code"]) == (413, "body_too_large")


def test_a_long_reply_comes_whole_and_its_head_can_come_alone(served):
    name = "drf_spectacular_sidecar/swagger-ui-dist/swagger-ui-bundle.js"
    file = (Path(drf_spectacular_sidecar.__file__).parent / "static" / name).read_bytes()
    assert len(file) > 4 * PIECE
    connection = HTTPConnection("127.0.0.1", served.port, timeout=PATIENCE)
    for method, content in (("HEAD", b""), ("GET", file)):
        connection.request(method, f"/static/{name}")
        assert connection.getresponse().read() == content
    connection.close()


def test_headers_cannot_go_on_for_ever(served):
    with socket.create_connection(("127.0.0.1", served.port), PATIENCE) as caller:
        caller.sendall(b"GET / HTTP/1.1\r\nLong: ".ljust(MAX_HEAD + 1, b"x"))
        assert reply_to(caller) == (400, b"The headers are too long.")


def test_a_header_with_underscores_does_not_pass_for_one_with_hyphens(served):
    for name, kept in (("X-Request-Id", True), ("X_Request_Id", False)):
        reply = served.transport("GET", "/healthz", b"", {name: "abcdefgh"})
        assert (reply.headers["X-Request-Id"] == "abcdefgh") == kept
