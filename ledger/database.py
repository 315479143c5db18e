"""The little SQL that is written by hand, and all that differs between the two databases.

Commands skip the ORM because building a query costs more than running it.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import connection, transaction

MAX_PARAMETERS = 30_000  # SQLite takes 32,766 in one statement, and PostgreSQL 65,535


def execute(sql: str, parameters: Sequence[Any] = ()) -> int:
    """Gives the number of rows written."""
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return int(cursor.rowcount)


def fetch(sql: str, parameters: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return list(cursor.fetchall())


def insert(into: str, rows: Sequence[Sequence[Any]], then: str = "") -> None:
    """One multi-row INSERT, or as few as the database allows."""
    if not rows:
        return
    marks = f"({', '.join(['%s'] * len(rows[0]))})"
    size = MAX_PARAMETERS // len(rows[0])
    for first in range(0, len(rows), size):
        batch = rows[first : first + size]
        values = [value for row in batch for value in row]
        execute(f"INSERT INTO {into} VALUES {', '.join([marks] * len(batch))} {then}", values)


def for_update() -> str:
    """SQLite needs no row lock: its transactions begin by taking the only write lock."""
    return " FOR UPDATE" if connection.vendor == "postgresql" else ""


@contextmanager
def commands_held() -> Iterator[None]:
    """A transaction during which every command waits."""
    with transaction.atomic():
        if connection.vendor == "postgresql":
            execute("LOCK TABLE ledger_head IN EXCLUSIVE MODE")
        yield


@contextmanager
def snapshot() -> Iterator[None]:
    """Read the database as it stood at one moment, without holding up any command.

    Inside a command's transaction it can only join that.
    """
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "postgresql":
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
