"""A web process's streams: it counts them, and hands each connection over to its pusher.

The pusher is a process of its own, since writing to 1,000 sockets would keep the GIL from commands.
Both hold the connection. Only the pusher writes to it, and both see it end.
"""

import asyncio
import logging
import os
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.reduction import send_handle
from threading import Lock

from casino.core.refusals import TooMany
from casino.operations.news import Subscriber

EVENT_STREAM = "text/event-stream"
SUBSCRIBE = "casino.subscribe"  # in a request's environ, if its server can keep a stream open
RETRY = b"retry: 1000\n\n"  # milliseconds before a client comes back

MOST_FOR_A_TOKEN = 200
MOST_SUBSCRIBERS = 10_000
PUSHER = "import django; django.setup(); from casino.operations.pusher import main; main()"

log = logging.getLogger(__name__)


class Hub:
    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._admitted = 0
        self._by_token: Counter[str] = Counter()
        self._admitting = Lock()
        self._handing = asyncio.Lock()
        self._pusher: _Pusher | None = None  # a floor that nobody follows needs none
        self._closed = False

    def admit(self, subscriber: Subscriber) -> None:
        """Unlike the other methods, this is called from requests' threads."""
        with self._admitting:
            if self._by_token[subscriber.token] >= MOST_FOR_A_TOKEN:
                detail = f"A token may have {MOST_FOR_A_TOKEN} streams open. Close one first."
                raise TooMany("too_many_streams", detail)
            if self._admitted >= self._capacity:
                detail = "The server has all the streams that it can hold. Poll, or try later."
                raise TooMany("too_many_streams", detail)
            self._admitted += 1
            self._by_token[subscriber.token] += 1

    def release(self, subscriber: Subscriber) -> None:
        if self._pusher:
            self._pusher.transports.pop(subscriber, None)
        with self._admitting:
            self._admitted -= 1
            self._by_token[subscriber.token] -= 1
            if not self._by_token[subscriber.token]:
                del self._by_token[subscriber.token]

    async def hand_over(self, subscriber: Subscriber, transport: asyncio.Transport) -> bool:
        """The pusher carries on the chunked reply, which has nothing unsent. False if too late."""
        async with self._handing:
            if self._closed or transport.is_closing():
                return False
            if self._pusher is None or self._pusher.ended:
                self._pusher = _Pusher()
            await self._pusher.take(subscriber, transport)
            return True

    def close(self) -> None:
        self._closed = True
        if self._pusher and not self._pusher.ended:
            self._pusher.stop()


class _Pusher:
    """The web process's end of it. If it dies, its streams are cut and their clients come back."""

    def __init__(self) -> None:
        self.transports: dict[Subscriber, asyncio.Transport] = {}
        self.ended = False
        self._loop = asyncio.get_running_loop()
        self._thread = ThreadPoolExecutor(1, "push")  # the channel may be full
        self._channel, its_end = Pipe()
        with its_end:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", PUSHER],
                stdin=its_end.fileno(),
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            )
        self._loop.add_reader(self._channel.fileno(), self._on_end)  # it never says anything
        os.set_blocking(self._channel.fileno(), True)  # as it was, for the thread's sake

    async def take(self, subscriber: Subscriber, transport: asyncio.Transport) -> None:
        self.transports[subscriber] = transport
        copy = os.dup(transport.get_extra_info("socket").fileno())  # its own may close meanwhile
        await self._loop.run_in_executor(self._thread, self._send, subscriber, copy)

    def stop(self) -> None:
        self._thread.submit(self._channel.send, None)

    def _send(self, subscriber: Subscriber, descriptor: int) -> None:
        try:
            with suppress(ConnectionError):  # `_on_end` sees to it
                self._channel.send(subscriber)
                send_handle(self._channel, descriptor, self._process.pid)
        finally:
            os.close(descriptor)

    def _on_end(self) -> None:
        self.ended = True
        self._loop.remove_reader(self._channel.fileno())
        for transport in self.transports.values():
            transport.close()
        self._thread.submit(self._bury)

    def _bury(self) -> None:
        self._channel.close()
        if status := self._process.wait():
            log.warning("The pusher ended with status %s. The next stream starts another.", status)
