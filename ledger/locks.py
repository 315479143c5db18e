"""Waiting for a row that another transaction holds.

A command that waits keeps its thread, and every lock that it has taken. One table that is held
would so come to hold the cage and the rest. Whoever can try again later therefore waits briefly.
"""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from django.db import OperationalError

from ledger.database import fetch, fetch_leniently, is_postgresql

BRIEF_WAIT = "200ms"
LOCK_NOT_AVAILABLE = "55P03"
HEAD_ROW = "ledger_head WHERE stream = %s"
WALLET_ROW = "ledger_wallet WHERE id = %s"

waits_briefly = ContextVar("waits_briefly", default=False)
_outwaited: deque[str] = deque(maxlen=1_000)  # transactions, which nobody here waits for again


class Held(OperationalError):
    """Another transaction is slow to let go of a stream or a wallet. Nothing has been done."""

    def __init__(self, name: str) -> None:
        super().__init__(f"{name} is held by another command")
        self.name = name


@contextmanager
def waiting_briefly() -> Iterator[None]:
    before = waits_briefly.set(True)
    try:
        yield
    finally:
        waits_briefly.reset(before)


def lock_row(
    name: str, columns: str, row: str, key: object, *, upsert: str = ""
) -> list[tuple[Any, ...]]:
    """A row that is free costs one query. `upsert` makes one that is missing, and locks it."""
    select = f"SELECT {columns} FROM {row}"
    if not is_postgresql():  # SQLite's transactions begin by taking the only write lock
        return fetch_leniently(upsert or select, [key])
    if found := fetch(f"{select} FOR UPDATE SKIP LOCKED", [key]):
        return found
    lock = upsert or f"{select} FOR UPDATE"
    return _wait_briefly(name, lock, row, key) if waits_briefly.get() else fetch(lock, [key])


def _wait_briefly(name: str, lock: str, row: str, key: object) -> list[tuple[Any, ...]]:
    # A row's xmax is the transaction that has locked it.
    [(holder, usual_wait, _)] = fetch(
        f"SELECT (SELECT NULLIF(xmax::text, '0') FROM {row}), current_setting('lock_timeout'), "
        f"set_config('lock_timeout', '{BRIEF_WAIT}', true)",
        [key],
    )
    if holder in _outwaited:
        raise Held(name)
    try:
        found = fetch(
            f"WITH locked AS ({lock}) SELECT *, set_config('lock_timeout', %s, true) FROM locked",
            [key, usual_wait],
        )
    except OperationalError as error:
        if getattr(error.__cause__, "sqlstate", None) != LOCK_NOT_AVAILABLE:
            raise
        if holder:
            _outwaited.append(holder)
        raise Held(name) from None
    return [each[:-1] for each in found]
