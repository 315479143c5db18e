"""Each thread keeps a cursor for each statement that it runs by hand.

A new cursor would parse the statement and choose how to send each parameter all over again, which
costs more than the database takes to answer.
"""

import threading
from collections.abc import Sequence
from functools import cache
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.backends.utils import CursorWrapper

MOST_KEPT = 256
LONGEST_KEPT = 8_000  # characters; a longer statement is bulk work, and its cursor holds the bulk

_kept = threading.local()


def run(sql: str, parameters: Sequence[Any]) -> CursorWrapper:
    database = connections[DEFAULT_DB_ALIAS]
    if getattr(_kept, "made_for", None) != (database.connection, database.queries_logged):
        database.ensure_connection()
        _kept.made_for, _kept.cursors = (database.connection, database.queries_logged), {}
    cursors: dict[str, tuple[str, CursorWrapper]] = _kept.cursors
    if (found := cursors.get(sql)) is None:
        found = _make(database, sql)
        if len(cursors) >= MOST_KEPT:
            cursors.clear()
        if len(sql) <= LONGEST_KEPT:
            cursors[sql] = found
    statement, cursor = found
    cursor.execute(statement, parameters)
    return cursor


@cache
def is_postgresql() -> bool:
    return connection.vendor == "postgresql"


def _make(database: Any, sql: str) -> tuple[str, CursorWrapper]:
    if not is_postgresql() or database.queries_logged:
        return sql, database.cursor()
    from psycopg import RawCursor, adapters

    # With PostgreSQL's own placeholders, the driver has nothing to parse.
    first, *rest = sql.split("%s")
    numbered = "".join([first, *(f"${number}{part}" for number, part in enumerate(rest, 1))])
    with database.wrap_database_errors:
        cursor = RawCursor(database.connection)
    # Django reads moments in Python, and the driver in C.
    in_c: Any = adapters.get_loader(adapters.types["timestamptz"].oid, cursor.format)
    cursor.adapters.register_loader("timestamptz", in_c)
    return numbered, database.make_cursor(cursor)
