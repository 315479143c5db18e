"""The little SQL that is written by hand, and all that differs between the two databases.

Commands skip the ORM because building a query costs more than running it.
"""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.backends.utils import CursorWrapper

MAX_PARAMETERS = 30_000  # SQLite takes 32,766 in one statement, and PostgreSQL 65,535

Statement = tuple[str, Sequence[Any]]

_kept = threading.local()


def execute(sql: str, parameters: Sequence[Any] = ()) -> int:
    """Gives the number of rows written."""
    cursor = _cursor()
    cursor.execute(sql, parameters)
    return int(cursor.rowcount)


def fetch(sql: str, parameters: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
    cursor = _cursor()
    cursor.execute(sql, parameters)
    return list(cursor.fetchall())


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


def execute_together(statements: Sequence[Statement]) -> None:
    """Writes that do not depend on each other. PostgreSQL takes them all in one round trip."""
    parameters = [value for _, values in statements for value in values]
    if len(statements) > 1 and len(parameters) <= MAX_PARAMETERS and _is_postgresql():
        *first, last = [sql for sql, _ in statements]
        parts = ", ".join([f"w{number} AS ({sql})" for number, sql in enumerate(first)])
        statements = [(f"WITH {parts} {last}", parameters)]
    for statement in statements:
        execute(*statement)


def for_update() -> str:
    """SQLite needs no row lock: its transactions begin by taking the only write lock."""
    return " FOR UPDATE" if _is_postgresql() else ""


@contextmanager
def commands_held() -> Iterator[None]:
    """A transaction during which every command waits."""
    with transaction.atomic():
        if _is_postgresql():
            execute("LOCK TABLE ledger_head IN EXCLUSIVE MODE")
        yield


@contextmanager
def snapshot() -> Iterator[None]:
    """Read the database as it stood at one moment, without holding up any command.

    Inside a command's transaction it can only join that.
    """
    if connection.in_atomic_block:
        yield
    elif _is_postgresql():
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


def _is_postgresql() -> bool:
    return connection.vendor == "postgresql"


def _cursor() -> CursorWrapper:
    """Each thread keeps one, since making a cursor costs a third as much as a query."""
    database = connections[DEFAULT_DB_ALIAS]
    if getattr(_kept, "made_for", None) != (database.connection, database.queries_logged):
        _kept.cursor = database.cursor()
        _kept.made_for = database.connection, database.queries_logged
    cursor: CursorWrapper = _kept.cursor
    return cursor
