"""Tables' feeds, pushed to a web process's subscribers as server-sent events.

Commands know nothing of this. One thread looks for news in the ledger, so an event is pushed
whichever process recorded it, and the event loop writes what that finds.
"""

import asyncio
import logging
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from threading import Lock

from casino.core.refusals import TooMany
from casino.operations.news import Delivery, News, Subscriber
from casino.runtime.connections import AWAY, drop_if_stale, give_up

EVENT_STREAM = "text/event-stream"
SUBSCRIBE = "casino.subscribe"  # in a request's environ, if its server can keep a stream open
RETRY = b"retry: 1000\n\n"  # milliseconds before a client comes back

MOST_FOR_A_TOKEN = 200
MOST_SUBSCRIBERS = 10_000
SLOW_SECONDS = 10  # that a subscriber may take over one delivery
SHORTEST_PERIOD, LONGEST_PERIOD = 0.04, 0.16  # seconds from one look to the next
PERIOD_FOR_WORK = 30  # times the processor time of the last look, so that play keeps most of it

log = logging.getLogger(__name__)


@dataclass(slots=True)
class _Outlet:
    transport: asyncio.Transport
    ended: asyncio.Event
    ready_at: float = field(default_factory=time.monotonic)  # when it last had nothing unsent


class Hub:
    """A subscriber is given more only once it has taken what it had, so nothing piles up for it."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._admitted = 0
        self._by_token: Counter[str] = Counter()
        self._admitting = Lock()
        self._outlets: dict[Subscriber, _Outlet] = {}  # the longest open first
        self._news = News()
        self._thread = ThreadPoolExecutor(1, "push")
        self._running: asyncio.Task[None] | None = None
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
        self.end(subscriber)
        with self._admitting:
            self._admitted -= 1
            self._by_token[subscriber.token] -= 1
            if not self._by_token[subscriber.token]:
                del self._by_token[subscriber.token]

    async def push(self, subscriber: Subscriber, transport: asyncio.Transport) -> None:
        """Carries on a chunked reply until its stream ends.

        It writes to the connection itself, since waking a task for each delivery would cost
        more than the writing does.
        """
        if self._closed:
            return
        transport.set_write_buffer_limits(0)  # so that a write is tried at once
        outlet = self._outlets[subscriber] = _Outlet(transport, asyncio.Event())
        if self._running is None or self._running.done():
            self._running = asyncio.create_task(self._run())
        await outlet.ended.wait()

    def end(self, subscriber: Subscriber) -> None:
        if outlet := self._outlets.pop(subscriber, None):
            if outlet.transport.get_write_buffer_size():
                outlet.transport.abort()  # it may never take the reply's end
            outlet.ended.set()

    def close(self) -> None:
        self._closed = True
        for subscriber in list(self._outlets):
            self.end(subscriber)

    async def _run(self) -> None:
        loop = asyncio.get_running_loop()
        while self._outlets:
            began, spent_before = time.monotonic(), time.thread_time()
            ready = self._ready()
            spent = time.thread_time() - spent_before
            deliveries, looking = await loop.run_in_executor(
                self._thread, self._look, list(self._outlets), ready
            )
            spent_before = time.thread_time()
            for subscribers, more in deliveries:
                self._deliver(subscribers, more)
            spent += looking + time.thread_time() - spent_before
            period = min(max(spent * PERIOD_FOR_WORK, SHORTEST_PERIOD), LONGEST_PERIOD)
            await asyncio.sleep(max(began + period - time.monotonic(), spent))

    def _ready(self) -> list[Subscriber]:
        """Those who have taken all that they were given. One that is long about it is cut off."""
        ready, now = [], time.monotonic()
        for subscriber, outlet in list(self._outlets.items()):
            if not outlet.transport.get_write_buffer_size():
                outlet.ready_at = now
                ready.append(subscriber)
            elif now - outlet.ready_at > SLOW_SECONDS:
                self.end(subscriber)
        return ready

    def _deliver(self, subscribers: list[Subscriber], more: bytes) -> None:
        chunk = b"%x\r\n%s\r\n" % (len(more), more)
        for subscriber in subscribers:
            outlet = self._outlets.get(subscriber)
            if outlet and more and not outlet.transport.is_closing():
                outlet.transport.write(chunk)
            else:
                self.end(subscriber)

    def _look(
        self, everyone: list[Subscriber], ready: list[Subscriber]
    ) -> tuple[list[Delivery], float]:
        """Also gives the processor time that it took."""
        began = time.thread_time()
        deliveries: list[Delivery] = []
        try:
            drop_if_stale()
            for delivery in self._news.look(everyone, ready):
                deliveries.append(delivery)
        except AWAY as error:
            give_up(error)  # the streams stay open, and go on when the database is back
        except Exception:
            log.exception("Nothing could be pushed, so every stream is ended.")
            deliveries = [(everyone, b"")]
        return deliveries, time.thread_time() - began
