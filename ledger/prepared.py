"""Prepared statements on Django's own connection to PostgreSQL, run through libpq.

A command's statements are few, short and always the same. Taking each through Django's cursor and
then psycopg's makes a command dearer: docs/performance.md says by how much.
"""

from collections.abc import Sequence
from hashlib import sha256
from typing import Any

from psycopg import Connection, OperationalError, adapters, errors
from psycopg.adapt import PyFormat, Transformer
from psycopg.generators import fetch_many, send
from psycopg.pq import ConnStatus, Escaping, ExecStatus, Format, TransactionStatus
from psycopg.pq.abc import PGconn, PGresult

MOST_PREPARED = 500


class Statements:
    """Those of one connection. They join whatever transaction Django has begun on it."""

    def __init__(self, connection: Connection[Any]) -> None:
        self.connection = connection
        self._libpq = connection.pgconn
        self._names: dict[str, bytes] = {}
        context = connection.cursor()
        # Django reads moments in Python, and psycopg in C.
        in_c: Any = adapters.get_loader(adapters.types["timestamptz"].oid, Format.TEXT)
        context.adapters.register_loader("timestamptz", in_c)
        self._values = Transformer(context)

    def run(
        self, sql: str, parameters: Sequence[Any], *, commit: bool = False
    ) -> tuple[int, list[tuple[Any, ...]]]:
        """Gives the number of rows written, and the rows that were asked for."""
        libpq, name = self._libpq, self._names.get(sql) or self._prepare(sql)
        values: Any = self._values.dump_sequence(parameters, [PyFormat.TEXT] * len(parameters))
        if commit and libpq.transaction_status == TransactionStatus.INTRANS:
            result = self._with_commit(name, values)
        elif self.connection.autocommit or libpq.transaction_status != TransactionStatus.IDLE:
            result = _checked(libpq, libpq.exec_prepared(name, values))
        else:  # the transaction's first statement, which shares a round trip with its BEGIN
            quote = Escaping(libpq).escape_literal
            given = b", ".join([b"NULL" if each is None else quote(each) for each in values])
            result = _checked(libpq, libpq.exec_(b"BEGIN; EXECUTE %s(%s)" % (name, given)))
        if not result.ntuples:
            return result.command_tuples or 0, []
        self._values.set_pgresult(result)
        return result.ntuples, self._values.load_rows(0, result.ntuples, tuple)

    def _with_commit(self, name: bytes, values: Any) -> PGresult:
        """A pipeline, since PostgreSQL would log the values of a failed EXECUTE, cards and all."""
        libpq, wait = self._libpq, self.connection.wait
        try:
            libpq.enter_pipeline_mode()
            libpq.send_query_prepared(name, values)
            libpq.send_query_params(b"COMMIT", None)
            libpq.pipeline_sync()
            wait(send(libpq))
            written, committed, synced = [wait(fetch_many(libpq)) for _ in range(3)]
            if not (written and committed and synced):
                raise OperationalError("the connection was lost during a commit")
            libpq.exit_pipeline_mode()
        except BaseException:
            self.connection.close()  # half a pipeline cannot be rolled back
            raise
        result = _checked(libpq, written[0])
        _checked(libpq, committed[0])
        return result

    def _prepare(self, sql: str) -> bytes:
        if len(self._names) >= MOST_PREPARED:
            _checked(self._libpq, self._libpq.exec_(b"DEALLOCATE ALL"))
            self._names.clear()
        first, *rest = sql.split("%s")
        numbered = "".join([first, *(f"${number}{part}" for number, part in enumerate(rest, 1))])
        # Named for its text, so that a pooler which swapped sessions could not run another for it.
        name = b"ledger_" + sha256(sql.encode()).hexdigest()[:16].encode()
        _checked(self._libpq, self._libpq.prepare(name, numbered.encode()))
        self._names[sql] = name
        return name


def commit(libpq: PGconn) -> None:
    if libpq.transaction_status != TransactionStatus.IDLE:
        _checked(libpq, libpq.exec_(b"COMMIT"))


def _checked(libpq: PGconn, result: PGresult) -> PGresult:
    if result.status != ExecStatus.FATAL_ERROR:
        return result
    if libpq.status == ConnStatus.BAD:
        raise OperationalError(result.get_error_message())
    raise errors.error_from_result(result)
