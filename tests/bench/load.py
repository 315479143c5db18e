"""A light HTTP client, so that the time measured is the server's.

A client is a generator that yields requests and is sent their replies. Each has a connection.
"""

import asyncio
import json
import os
import time
from itertools import count

BETS = {1: "banker", 2: "player", 3: "tie"}


def request(method, path, token, body=None):
    content = b"" if body is None else json.dumps(body).encode()
    key = f"Idempotency-Key: {os.urandom(16).hex()}\r\n" if method == "POST" else ""
    return (
        f"{method} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {token}\r\n{key}"
        f"Content-Type: application/json\r\nContent-Length: {len(content)}\r\n\r\n"
    ).encode() + content


def playing(table, rounds):
    """A start, three bets and a deal."""
    for _ in range(rounds):
        started = yield request("POST", f"/api/v1{table.path}/rounds", table.dealer.token, {})
        actions = f"/api/v1/rounds/{json.loads(started)['id']}/actions"
        for seat, spot in BETS.items():
            bet = {"seat": seat, "action": "bet", "on": spot, "amount": 1_000}
            yield request("POST", actions, table.players[seat].token, bet)
        dealt = yield request("POST", actions, table.dealer.token, {"action": "deal"})
        assert b'"status":"settled"' in dealt


def repeating(times, *arguments):
    for _ in range(times):
        yield request(*arguments)


def run(port, clients, pace=0):
    """Gives the seconds that it all took, and those that each request did.

    With a `pace`, each client sends a request every so many seconds, and one that is sent late is
    timed from when it was due.
    """
    latencies = []

    async def drive(client, offset):
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        reply = None
        for turn in count():
            try:
                sending = client.send(reply)
            except StopIteration:
                break
            due = began + (offset + turn) * pace if pace else time.perf_counter()
            if pace:
                await asyncio.sleep(due - time.perf_counter())
            writer.write(sending)
            reply = await _read(reader)
            latencies.append(time.perf_counter() - due)
        writer.close()

    async def drive_all():
        await asyncio.gather(*[drive(each, n / len(clients)) for n, each in enumerate(clients)])

    began = time.perf_counter()
    asyncio.run(drive_all())
    return time.perf_counter() - began, latencies


def rate(port, clients):
    """Requests a second."""
    seconds, latencies = run(port, clients)
    return len(latencies) / seconds


async def _read(reader):
    head = (await reader.readuntil(b"\r\n\r\n")).lower()
    if b"content-length:" in head:
        body = await reader.readexactly(int(head.split(b"content-length:")[1].split()[0]))
    else:
        body = await reader.readuntil(b"0\r\n\r\n")
    assert head.startswith(b"http/1.1 20"), head + body
    return body
