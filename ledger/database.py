"""The little SQL that is written by hand, and all that differs between the two databases.

Commands skip the ORM because building a query costs more than running it.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from django.db import connection, transaction

from ledger.cursors import is_postgresql, run

MAX_PARAMETERS = 30_000  # SQLite takes 32,766 in one statement, and PostgreSQL 65,535

Statement = tuple[str, Sequence[Any]]

_held: ContextVar[list[Statement] | None] = ContextVar("held", default=None)


def execute(sql: str, parameters: Sequence[Any] = ()) -> int:
    """Gives the number of rows written."""
    return int(run(sql, parameters).rowcount)


def fetch(sql: str, parameters: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
    return list(run(sql, parameters).fetchall())


def insert(into: str, rows: Sequence[Sequence[Any]], then: str = "") -> None:
    execute_together(inserts(into, rows, then))


def inserts(into: str, rows: Sequence[Sequence[Any]], then: str = "") -> list[Statement]:
    """One multi-row INSERT, or as few as the database allows."""
    if not rows:
        return []
    marks = f"({', '.join(['%s'] * len(rows[0]))})"
    size = MAX_PARAMETERS // len(rows[0])
    return [
        (
            f"INSERT INTO {into} VALUES {', '.join([marks] * len(batch))} {then}",
            [value for row in batch for value in row],
        )
        for batch in (rows[first : first + size] for first in range(0, len(rows), size))
    ]


def execute_together(statements: Sequence[Statement]) -> int:
    """Writes that do not depend on each other. PostgreSQL takes them all in one round trip.

    Gives the number of rows that the last one wrote.
    """
    parameters = [value for _, values in statements for value in values]
    if len(statements) > 1 and len(parameters) <= MAX_PARAMETERS and is_postgresql():
        *first, last = [sql for sql, _ in statements]
        parts = ", ".join([f"w{number} AS ({sql})" for number, sql in enumerate(first)])
        statements = [(f"WITH {parts} {last}", parameters)]
    written = 0
    for statement in statements:
        written = execute(*statement)
    return written


def execute_or_hold(statements: Sequence[Statement]) -> None:
    if (held := _held.get()) is None:
        execute_together(statements)
    else:
        held += statements


@contextmanager
def holding_writes() -> Iterator[list[Statement]]:
    """Gives a command's writes to the caller, to send in one round trip with a write of its own.

    Any query within the block sends them first, so that nothing can tell that they were held.
    """
    held: list[Statement] = []

    def send_first(proceed: Callable[..., Any], *query: Any) -> Any:
        if statements := held.copy():
            held.clear()
            execute_together(statements)
        return proceed(*query)

    before = _held.set(held)
    try:
        with connection.execute_wrapper(send_first):
            yield held
    finally:
        _held.reset(before)


def for_update() -> str:
    """SQLite needs no row lock: its transactions begin by taking the only write lock."""
    return " FOR UPDATE" if is_postgresql() else ""


@contextmanager
def commands_held() -> Iterator[None]:
    """A transaction during which every command waits."""
    with transaction.atomic():
        if is_postgresql():
            execute("LOCK TABLE ledger_head IN EXCLUSIVE MODE")
        yield


@contextmanager
def snapshot() -> Iterator[None]:
    """Read the database as it stood at one moment, without holding up any command.

    Inside a command's transaction it can only join that.
    """
    if connection.in_atomic_block:
        yield
    elif is_postgresql():
        with transaction.atomic():
            execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
    else:
        sqlite: Any = connection
        sqlite.ensure_connection()
        mode, sqlite.transaction_mode = sqlite.transaction_mode, "DEFERRED"
        try:
            with transaction.atomic():
                yield
        finally:
            sqlite.transaction_mode = mode
