"""Where postponed requests wait: in the event loop, so that they take no thread from play."""

import asyncio
import sys
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import TypeVar

from django.conf import settings

from casino.runtime.turns import ForHeavyWork, ForLock, Postponed, Turn

MOST_AT_A_LOCK = 500
SHORTEST_PAUSE, LONGEST_PAUSE = 0.02, 0.25  # seconds between tries at a lock

HEAVY_FOR_STAFF, HEAVY_FOR_PLAYERS = 3, 1  # at once
MOST_OF_A_CALLER = 8  # heavy requests, of which one is worked on at a time
MOST_CALLERS = 16  # among the staff, and again among the players
REST_FOR_WORK, LONGEST_REST = 2, 1  # after a player's: times as long as it took, up to a second
REFUSAL_SECONDS = 0.3  # a caller that asks again at once would otherwise keep a core busy
SWITCH_SECONDS = 0.0002  # that heavy work keeps the GIL from a command. Python's own is 0.005

T = TypeVar("T")
Attempt = Callable[[Turn], Awaitable[T]]


class Full(Exception):
    pass


class Lines:
    """One for each name. The first few in a line have their turn, and it holds only so many."""

    def __init__(self, *, at_once: int, most: int) -> None:
        self._at_once, self._most = at_once, most
        self._turns: dict[str, asyncio.Semaphore] = {}
        self._lengths: Counter[str] = Counter()

    @asynccontextmanager
    async def turn(self, name: str = "") -> AsyncIterator[None]:
        if self._lengths[name] >= self._most:
            raise Full
        self._lengths[name] += 1
        try:
            async with self._turns.setdefault(name, asyncio.Semaphore(self._at_once)):
                yield
        finally:
            self._lengths[name] -= 1
            if not self._lengths[name]:
                del self._lengths[name], self._turns[name]


class WaitingRoom:
    def __init__(self) -> None:
        self._locks = Lines(at_once=1, most=MOST_AT_A_LOCK)
        self._callers = Lines(at_once=1, most=MOST_OF_A_CALLER)
        self._staff = Lines(at_once=HEAVY_FOR_STAFF, most=MOST_CALLERS)
        self._players = Lines(at_once=HEAVY_FOR_PLAYERS, most=MOST_CALLERS)
        self._players_rest_until = 0.0
        self._heavy_at_work = 0
        self._usual_switch = sys.getswitchinterval()

    async def see_through(self, postponed: Postponed, attempt: Attempt[T]) -> T:
        """Makes the request again when its turn comes or, to be refused, if it never will."""
        deadline = time.monotonic() + settings.LOCK_WAIT_SECONDS
        with suppress(Full, TimeoutError):
            while isinstance(postponed, ForLock):
                try:
                    return await self._at_lock(postponed.name, attempt, deadline)
                except Postponed as again:
                    postponed = again
            if isinstance(postponed, ForHeavyWork):
                return await self._at_heavy_work(postponed, attempt)
        await asyncio.sleep(REFUSAL_SECONDS)
        return await attempt(Turn.LAST)

    async def _at_lock(self, name: str, attempt: Attempt[T], deadline: float) -> T:
        """Only the first in the line keeps trying. It leaves if it comes to wait for another."""
        async with self._locks.turn(name):
            pause = SHORTEST_PAUSE
            while time.monotonic() < deadline:
                try:
                    return await attempt(Turn.ORDINARY)
                except ForLock as again:
                    if again.name != name:
                        raise
                await asyncio.sleep(pause)
                pause = min(2 * pause, LONGEST_PAUSE)
        raise TimeoutError

    async def _at_heavy_work(self, work: ForHeavyWork, attempt: Attempt[T]) -> T:
        """A caller has one place among the others, however much it asks for."""
        async with self._callers.turn(work.caller):
            if not work.player:
                async with self._staff.turn():
                    return await self._giving_way(attempt)
            async with self._players.turn():
                await asyncio.sleep(self._players_rest_until - time.monotonic())
                began = time.monotonic()
                reply = await self._giving_way(attempt)
                now = time.monotonic()
                self._players_rest_until = now + min(REST_FOR_WORK * (now - began), LONGEST_REST)
                return reply

    async def _giving_way(self, attempt: Attempt[T]) -> T:
        self._heavy_at_work += 1
        sys.setswitchinterval(SWITCH_SECONDS)
        try:
            return await attempt(Turn.HEAVY)
        finally:
            self._heavy_at_work -= 1
            if not self._heavy_at_work:
                sys.setswitchinterval(self._usual_switch)
