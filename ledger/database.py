"""The little SQL that is written by hand, and all that differs between the two databases.

Commands skip the ORM because building a query costs more than running it.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any

from django.db import DEFAULT_DB_ALIAS, OperationalError, connection, connections, transaction

if TYPE_CHECKING:
    from ledger.prepared import Statements

MAX_PARAMETERS = 30_000  # SQLite takes 32,766 in one statement, and PostgreSQL 65,535
MOST_TO_PREPARE = 1_000  # parameters; a statement with more is bulk work, and seldom recurs

Statement = tuple[str, Sequence[Any]]
Answer = Callable[[str, Sequence[Any]], list[tuple[Any, ...]] | None]


class _Thread(threading.local):
    def __init__(self) -> None:
        self.database: Any = connections[DEFAULT_DB_ALIAS]
        self.prepared: Statements | None = None
        self.held: list[Statement] | None = None
        self.answer: Answer | None = None


def execute(sql: str, parameters: Sequence[Any] = ()) -> int:
    """Gives the number of rows written."""
    return _run(sql, parameters)[0]


def fetch(sql: str, parameters: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
    answer = _this_thread().answer
    if answer and (rows := answer(sql, parameters)) is not None:
        return rows
    return _run(sql, parameters)[1]


@contextmanager
def answering(answer: Answer) -> Iterator[None]:
    """Within the block `fetch` asks this first, and goes to the database if it gives None."""
    thread = _this_thread()
    outer, thread.answer = thread.answer, answer
    try:
        yield
    finally:
        thread.answer = outer


def fetch_leniently(sql: str, parameters: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
    """SQLite will store bytes that are no text, and then refuse to read them."""
    try:
        return fetch(sql, parameters)
    except OperationalError as error:
        if "Could not decode to UTF-8" not in str(error):
            raise
    connection.connection.text_factory = lambda raw: raw.decode(errors="replace")
    try:
        return fetch(sql, parameters)
    finally:
        connection.connection.text_factory = str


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


def execute_together(statements: Sequence[Statement], *, commit: bool = False) -> int:
    """Writes that do not depend on each other. PostgreSQL takes them all in one round trip.

    Gives the number of rows that the last one wrote. `commit` says that the transaction is about
    to end, so that its COMMIT may go in that round trip too.
    """
    parameters = [value for _, values in statements for value in values]
    if len(statements) > 1 and len(parameters) <= MAX_PARAMETERS and is_postgresql():
        *first, last = [sql for sql, _ in statements]
        parts = ", ".join([f"w{number} AS ({sql})" for number, sql in enumerate(first)])
        statements = [(f"WITH {parts} {last}", parameters)]
    written = 0
    for statement in statements:
        written, _ = _run(*statement, commit=commit and len(statements) == 1)
    return written


def execute_last(statements: Sequence[Statement]) -> None:
    """The writes with which an atomic block ends."""
    thread = _this_thread()
    if thread.held is None:
        execute_together(statements, commit=len(thread.database.atomic_blocks) == 1)
    else:
        thread.held += statements


@contextmanager
def holding_writes() -> Iterator[list[Statement]]:
    """Gives a command's writes to the caller, to send in one round trip with a write of its own.

    Any query within the block sends them first, so that nothing can tell that they were held.
    """
    thread = _this_thread()
    held: list[Statement] = []

    def send_first(proceed: Callable[..., Any], *query: Any) -> Any:
        _send_held(held)
        return proceed(*query)

    thread.held = held
    thread.database.execute_wrappers.append(send_first)
    try:
        yield held
    finally:
        thread.database.execute_wrappers.pop()
        thread.held = None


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


@cache
def is_postgresql() -> bool:
    return connection.vendor == "postgresql"


def _run(
    sql: str, parameters: Sequence[Any], *, commit: bool = False
) -> tuple[int, list[tuple[Any, ...]]]:
    thread = _this_thread()
    database = thread.database
    if thread.held:
        _send_held(thread.held)
    if not (is_postgresql() and 0 < len(parameters) <= MOST_TO_PREPARE) or database.queries_logged:
        with database.cursor() as cursor:
            cursor.execute(sql, parameters)
            rows = cursor.fetchall() if cursor.description else []
            return cursor.rowcount, rows
    if thread.prepared is None or thread.prepared.connection is not database.connection:
        from ledger.prepared import Statements  # psycopg is slow to load, and SQLite needs none

        database.ensure_connection()
        thread.prepared = Statements(database.connection)
    database.validate_no_broken_transaction()
    with database.wrap_database_errors:
        return thread.prepared.run(sql, parameters, commit=commit)


def _send_held(held: list[Statement]) -> None:
    statements = held.copy()
    held.clear()
    execute_together(statements)


_this_thread = cache(_Thread)
