"""How a request gives up its thread, to wait its turn without one and then start again.

Only `casino serve` can do that. Under any other server a request goes on where it is.
"""

from contextvars import ContextVar
from enum import Enum, auto

from casino.core.refusals import TooMany
from casino.runtime.connections import warn_away
from ledger.locks import Held


class Turn(Enum):
    ORDINARY = auto()  # it may be postponed
    HEAVY = auto()  # it is on a thread for heavy work
    LAST = auto()  # it may wait no more


turn: ContextVar[Turn | None] = ContextVar("turn", default=None)


class Postponed(BaseException):
    """It is no `Exception`, so that it passes every handler on its way out to the gateway."""


class ForLock(Postponed):
    def __init__(self, name: str) -> None:
        self.name = name


class ForHeavyWork(Postponed):
    def __init__(self, caller: str, *, player: bool) -> None:
        self.caller, self.player = caller, player


def wait_for(held: Held) -> None:
    """It returns only if the request is to be refused.

    A service is one transaction, so a request that finds a row held has changed nothing.
    """
    if turn.get() is Turn.ORDINARY:
        raise ForLock(held.name)
    warn_away("A request", held, "gave up waiting")


def begin_heavy_work(caller: str, *, player: bool) -> None:
    """Call it before the request has changed anything, or read a long body."""
    if turn.get() is Turn.ORDINARY:
        raise ForHeavyWork(caller, player=player)
    if turn.get() is Turn.LAST:
        detail = "Too many reports, files or uploads are waiting already. Try again in a moment."
        raise TooMany("too_much_work", detail)
