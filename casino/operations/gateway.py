"""Between the event loop, which holds the connections, and the threads that run Django.

Django's own ASGI handler starts a thread for each request, and with it a connection to the
database. Here a few threads take requests in turn, and a stream outlives its request without one.
Nor does a request keep one while it waits for a lock or for a slow reader, or does heavy work.
"""

import asyncio
import sys
from collections.abc import Awaitable, Callable, Coroutine, Generator, Iterable
from contextlib import closing
from functools import lru_cache, partial
from io import BufferedReader, BytesIO, RawIOBase
from typing import Any, TypeVar
from urllib.parse import unquote

from django.core.exceptions import BadRequest
from django.db import connection

from casino.operations.lines import HEAVY_FOR_PLAYERS, HEAVY_FOR_STAFF, WaitingRoom
from casino.operations.news import SLOW_SECONDS, Subscriber
from casino.operations.push import SUBSCRIBE, Hub
from casino.operations.threads import Threads
from casino.runtime.turns import Postponed, Turn, turn
from ledger.locks import waits_briefly

READ_AHEAD = 256 * 1024  # a body up to this size is received before it is given a thread
PIECE = 64 * 1024  # of a long reply

T = TypeVar("T")
Message = dict[str, Any]
Receive = Callable[[], Coroutine[Any, Any, Message]]
Send = Callable[[Message], Awaitable[None]]


class Gateway:
    """An ASGI application. Each scope must have the connection's `transport`."""

    def __init__(self, application: Callable[..., Any], threads: Threads, hub: Hub) -> None:
        self.application, self.threads, self.hub = application, threads, hub
        self.heavy_threads = Threads(HEAVY_FOR_STAFF + HEAVY_FOR_PLAYERS)
        self.probe_thread = Threads(1)  # it never meets the database, so nothing can hold it
        self.waiting_room = WaitingRoom()

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        exchange = _Exchange(self.hub, scope, receive, send)
        threads = self.probe_thread if scope["raw_path"] == b"/healthz" else self.threads
        try:
            if await exchange.read_ahead():
                try:
                    reply = await threads.run(lambda: exchange.run(self.application, Turn.ORDINARY))
                except Postponed as postponed:
                    again = partial(self._again, exchange)
                    reply = await self.waiting_room.see_through(postponed, again)
                await exchange.finish(reply, threads)
        finally:
            if exchange.subscriber:
                self.hub.release(exchange.subscriber)

    async def _again(self, exchange: "_Exchange", its_turn: Turn) -> bytes:
        if exchange.transport.is_closing():  # the caller has given up waiting
            return b""
        if its_turn is Turn.HEAVY:
            return await self.heavy_threads.run(lambda: self._heavy(exchange))
        return await self.threads.run(lambda: exchange.run(self.application, its_turn))

    def _heavy(self, exchange: "_Exchange") -> bytes:
        try:
            return exchange.run(self.application, Turn.HEAVY)
        finally:
            connection.close()  # these threads are mostly idle, and connections are scarce


class _Exchange:
    """One request and its reply. `run` and what it calls are on a thread, and the rest is not."""

    def __init__(self, hub: Hub, scope: Message, receive: Receive, send: Send) -> None:
        self.hub, self.scope, self.receive, self.send = hub, scope, receive, send
        self.loop = asyncio.get_running_loop()
        self.transport: asyncio.Transport = scope["transport"]
        self.environ = _environ(scope)
        self.head: Message = {}
        self.head_sent = False
        self.body: bytearray | None = None  # if all of it was read ahead
        self.pieces: Generator[bytes, None, None] | None = None  # of a reply that is a file
        self.subscriber: Subscriber | None = None

    async def read_ahead(self) -> bool:
        """False if the caller left before it had sent the body."""
        length = int(self.environ.get("CONTENT_LENGTH", 0))
        body, more = bytearray(), length > 0 or "HTTP_TRANSFER_ENCODING" in self.environ
        while more and max(length, len(body)) <= READ_AHEAD:
            message = await self.receive()
            if message["type"] == "http.disconnect":
                return False
            body += message["body"]
            more = message["more_body"]
        if more:
            rest = _Body(body, lambda: self._wait(self.receive()))
            self.environ["wsgi.input"] = BufferedReader(rest)
        else:
            self.body = body
        return True

    def run(self, application: Callable[..., Any], its_turn: Turn) -> bytes:
        """Gives the reply, or the first piece of a file, to be sent without a thread."""
        turn.set(its_turn)
        waits_briefly.set(its_turn is not Turn.HEAVY)  # an import cannot start again half way
        environ = self.environ | {SUBSCRIBE: self._subscribe}
        if self.body is not None:
            environ["wsgi.input"] = BytesIO(self.body)
        reply = application(environ, self._start_response)
        if reply.streaming:
            self.pieces = _pieces(reply)
            return next(self.pieces, b"")
        with closing(reply):
            return b"".join(reply)

    async def finish(self, reply: bytes, threads: Threads) -> None:
        if self.subscriber and self.head["status"] == 200:
            await self._push(self.subscriber, reply)
        elif pieces := self.pieces:
            while len(reply) >= PIECE and await self._write(reply):
                reply = await threads.run(lambda: next(pieces, b""))
            await self._write(reply, last=True)
            await threads.run(pieces.close)
        else:
            await self._write(reply, last=True)
        if self.transport.is_closing():
            await self._disconnection()  # or the server may take the reply for an unfinished one

    async def _push(self, subscriber: Subscriber, start: bytes) -> None:
        self.scope["endless"] = True
        self.head["headers"].append((b"connection", b"close"))
        self.transport.set_write_buffer_limits(0)  # so that a write waits for the one before
        cut_off = self.loop.call_later(SLOW_SECONDS, self.transport.abort)
        await self._write(start)
        await self._write(b"")
        cut_off.cancel()
        if await self.hub.hand_over(subscriber, self.transport):
            await self._disconnection()
        else:
            await self._write(b"", last=True)

    async def _write(self, body: bytes, *, last: bool = False) -> bool:
        """False if the caller has gone."""
        if self.transport.is_closing():
            return False
        if not self.head_sent:
            self.head_sent = True
            await self.send(self.head)
        await self.send({"type": "http.response.body", "body": body, "more_body": not last})
        return True

    async def _disconnection(self) -> None:
        while (await self.receive())["type"] != "http.disconnect":
            pass

    def _start_response(self, status: str, headers: Iterable[tuple[str, str]]) -> None:
        self.head = {
            "type": "http.response.start",
            "status": int(status[:3]),
            # Django starts a cookie with a space.
            "headers": [(n.encode(), value.strip().encode("latin-1")) for n, value in headers],
        }

    def _subscribe(self, subscriber: Subscriber) -> None:
        self.hub.admit(subscriber)
        self.subscriber = subscriber

    def _wait(self, work: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self.loop).result()


def _pieces(reply: Any) -> Generator[bytes, None, None]:
    """Only the last is shorter than `PIECE`."""
    with closing(reply):
        unsent = bytearray()
        for more in reply:
            unsent += more
            if len(unsent) >= PIECE:
                yield bytes(unsent)
                unsent.clear()
        yield bytes(unsent)


class _Body(RawIOBase):
    """A long body, received only as fast as it is read."""

    def __init__(self, start: bytearray, receive: Callable[[], Message]) -> None:
        self.receive = receive
        self.unread = memoryview(start)
        self.more = True

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if turn.get() is Turn.ORDINARY:
            turn.set(Turn.LAST)  # what is read here could not be read again
        while self.more and not self.unread:
            message = self.receive()
            if message["type"] == "http.disconnect":
                raise BadRequest("The body was cut short.")
            self.unread, self.more = memoryview(message["body"]), message["more_body"]
        size = min(len(buffer), len(self.unread))
        buffer[:size], self.unread = self.unread[:size], self.unread[size:]
        return size


def _environ(scope: Message) -> dict[str, Any]:
    environ = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": unquote(scope["raw_path"].decode("latin-1"), "latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "REMOTE_ADDR": scope["client"][0] if scope["client"] else "",
        "wsgi.url_scheme": "http",
        "wsgi.errors": sys.stderr,
    }
    for name, raw in scope["headers"]:
        if key := _key(name):
            value = raw.decode("latin-1")
            joint = "; " if key == "HTTP_COOKIE" else ","
            environ[key] = environ[key] + joint + value if key in environ else value
    return environ


@lru_cache(maxsize=200)
def _key(header: bytes) -> str | None:
    """A name with an underscore is left out, since it could pass for one that a proxy sets."""
    if b"_" in header:
        return None
    key = header.decode("latin-1").upper().replace("-", "_")
    return key if key in ("CONTENT_LENGTH", "CONTENT_TYPE") else f"HTTP_{key}"
