"""Many small reads or writes in one round trip, for work that goes over all the tables.

SQLite has no round trips to save, and takes most of them as they come.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from django.db import DataError

from ledger.database import (
    MAX_PARAMETERS,
    answering,
    execute,
    fetch,
    fetch_leniently,
    insert,
    is_postgresql,
)

Rows = list[tuple[Any, ...]]
Values = Sequence[str | int | None]
Reads = Iterable[Callable[[], object]]


def fetch_among(sql: str, column: str, values: Collection[str] | None) -> Rows:
    """The rows with one of these values in a column, in no order. None stands for any value."""
    if values is None:
        return fetch_leniently(sql)
    if is_postgresql():
        each = fetch_each(f"{sql} WHERE {column} = %s", [(value,) for value in values])
    else:
        wanted = list(values)
        lots = (wanted[at : at + MAX_PARAMETERS] for at in range(0, len(wanted), MAX_PARAMETERS))
        each = [
            fetch_leniently(f"{sql} WHERE {column} IN ({', '.join(['%s'] * len(lot))})", lot)
            for lot in lots
        ]
    return [row for rows in each for row in rows]


def fetch_each(sql: str, cases: Sequence[Values]) -> list[Rows]:
    """One query's rows for each set of parameters."""
    if len(cases) < 2 or not is_postgresql():
        return [fetch_leniently(sql, parameters) for parameters in cases]
    names, (table, arrays) = [f"p{number}" for number in range(len(cases[0]))], _unnest(cases)
    found: list[Rows] = [[] for _ in cases]
    # The OFFSET keeps the planner from making one join of it, which might read a whole table.
    for row in fetch(
        f"SELECT n, answer.* FROM {table} WITH ORDINALITY AS given({', '.join(names)}, n), "
        f"LATERAL ({sql % tuple(names)} OFFSET 0) AS answer",
        arrays,
    ):
        found[row[0] - 1].append(row[1:])
    return found


def insert_many(into: str, rows: Sequence[Values], then: str = "") -> None:
    """As `insert`, with a statement that is the same for any number of rows."""
    if rows and is_postgresql():
        table, arrays = _unnest(rows)
        execute(f"INSERT INTO {into} SELECT * FROM {table} {then}", arrays)
    else:
        insert(into, rows, then)


@contextmanager
def prefetching() -> Iterator[Callable[[Reads], None]]:
    """Gives `prefetch`, which takes functions that read, and sends their queries together.

    Each is run only as far as its first `fetch`. Until the block ends, the same `fetch` is
    answered from memory.
    """
    known: dict[tuple[Any, ...], Rows] = {}

    def answer(sql: str, parameters: Sequence[Any]) -> Rows | None:
        rows = known.get((sql, *parameters))
        return None if rows is None else rows.copy()

    def prefetch(reads: Reads) -> None:
        for sql, cases in _queries_of(reads if is_postgresql() else ()).items():
            with suppress(DataError):  # whoever wants the bad row will meet it alone
                for parameters, rows in zip(cases, fetch_each(sql, cases), strict=True):
                    known[sql, *parameters] = rows

    with answering(answer):
        yield prefetch


class _Asked(BaseException):
    """It stops a function at its first query, and so no handler of errors may catch it."""


def _queries_of(reads: Reads) -> dict[str, list[Values]]:
    def stop(sql: str, parameters: Sequence[Any]) -> None:
        raise _Asked(sql, parameters)

    asked, functions = defaultdict(list), list(reads)
    with answering(stop):
        for read in functions:
            try:
                read()
            except _Asked as query:
                asked[query.args[0]].append(query.args[1])
    return asked


def _unnest(rows: Sequence[Values]) -> tuple[str, list[str]]:
    """Rows as a table in SQL, and its parameters. A column is of text, or else of whole numbers."""
    marks, arrays = [], []
    for column in zip(*rows, strict=True):
        marks.append("%s::text[]" if str in map(type, column) else "%s::bigint[]")
        arrays.append("{" + ",".join(map(_element, column)) + "}")
    return f"unnest({', '.join(marks)})", arrays


def _element(value: str | int | None) -> str:
    """psycopg would spell an array too, but takes longer over it than the database does."""
    if isinstance(value, str):
        return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'
    return "NULL" if value is None else str(value)
