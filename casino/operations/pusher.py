"""The process that writes tables' feeds to a web process's subscribers.

Commands know nothing of it. It looks for news in the ledger, so an event is pushed whichever
process recorded it. A subscriber is given more only once it has taken what it had.
"""

import gc
import logging
import selectors
import socket
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from multiprocessing.reduction import recv_handle

from casino.operations.news import SLOW_SECONDS, News, Subscriber
from casino.runtime.connections import AWAY, drop_if_stale, give_up

SHORTEST_PERIOD, LONGEST_PERIOD = 0.04, 0.16  # seconds from one look to the next
PERIOD_FOR_WORK = 30  # times the processor time of the last look, so that play keeps most of it
LAST_CHUNK = b"0\r\n\r\n"

log = logging.getLogger("casino.operations.push")


def main() -> None:
    gc.freeze()
    Pusher(Connection(sys.stdin.fileno())).run()


@dataclass(slots=True)
class _Outlet:
    socket: socket.socket
    unsent: bytes = b""
    ready_at: float = field(default_factory=time.monotonic)  # when it last had nothing unsent


class Pusher:
    def __init__(self, channel: Connection) -> None:
        """The channel brings each subscriber and then its socket, and None at the end."""
        self._channel = channel
        self._outlets: dict[Subscriber, _Outlet] = {}  # the longest open first
        self._news = News()
        self._selector = selectors.DefaultSelector()
        self._selector.register(channel, selectors.EVENT_READ)

    def run(self) -> None:
        due = 0.0
        with suppress(EOFError, ConnectionError):  # the web process has gone
            while self._listen(due - time.monotonic() if self._outlets else None):
                if self._outlets and time.monotonic() >= due:
                    due = self._push()
        for subscriber in list(self._outlets):
            self._end(subscriber)

    def _listen(self, seconds: float | None) -> bool:
        """Takes on those who come and lets go of those who leave. False when told to stop."""
        for key, _ in self._selector.select(seconds):
            if key.data:
                if _has_left(self._outlets[key.data].socket):
                    self._end(key.data)
            elif subscriber := self._channel.recv():
                connection = socket.socket(fileno=recv_handle(self._channel))
                connection.setblocking(False)
                self._outlets[subscriber] = _Outlet(connection)
                self._selector.register(connection, selectors.EVENT_READ, subscriber)
            else:
                return False
        return True

    def _push(self) -> float:
        """Gives the time at which to look again."""
        began, spent_before = time.monotonic(), time.process_time()
        ready = self._ready()
        try:
            drop_if_stale()
            for subscribers, more in self._news.look(list(self._outlets), ready):
                self._deliver(subscribers, more)
        except AWAY as error:
            give_up(error)  # the streams stay open, and go on when the database is back
        except Exception:
            log.exception("Nothing could be pushed, so every stream is ended.")
            self._deliver(list(self._outlets), b"")
        spent = time.process_time() - spent_before
        return began + min(max(spent * PERIOD_FOR_WORK, SHORTEST_PERIOD), LONGEST_PERIOD)

    def _ready(self) -> list[Subscriber]:
        """Those who have taken all that they were given. One that is long about it is cut off."""
        ready, now = [], time.monotonic()
        for subscriber, outlet in list(self._outlets.items()):
            if outlet.unsent:
                _send(outlet, outlet.unsent)
            if not outlet.unsent:
                outlet.ready_at = now
                ready.append(subscriber)
            elif now - outlet.ready_at > SLOW_SECONDS:
                self._end(subscriber)
        return ready

    def _deliver(self, subscribers: list[Subscriber], more: bytes) -> None:
        chunk = b"%x\r\n%s\r\n" % (len(more), more)
        for subscriber in subscribers:
            if outlet := self._outlets.get(subscriber):
                _send(outlet, outlet.unsent + chunk) if more else self._end(subscriber)

    def _end(self, subscriber: Subscriber) -> None:
        outlet = self._outlets.pop(subscriber)
        self._selector.unregister(outlet.socket)
        _send(outlet, outlet.unsent + LAST_CHUNK)
        with outlet.socket, suppress(OSError):
            outlet.socket.shutdown(socket.SHUT_RDWR)  # which the web process sees too


def _send(outlet: _Outlet, data: bytes) -> None:
    """The selector tells of a connection that has failed."""
    try:
        outlet.unsent = data[outlet.socket.send(data) :]
    except OSError:
        outlet.unsent = data


def _has_left(connection: socket.socket) -> bool:
    try:
        return not connection.recv(4096)
    except BlockingIOError:
        return False  # the web process read it first
    except OSError:
        return True
