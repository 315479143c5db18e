"""How a connection is made and its session set up."""

import errno
import os
import time
from functools import cached_property
from typing import Any

import psycopg
from django.conf import settings
from django.db import OperationalError
from django.db.backends.postgresql import base
from django.db.utils import DatabaseErrorWrapper
from psycopg.pq import TransactionStatus

from casino.runtime.postgresql import hosts
from casino.runtime.postgresql.watchdog import Session, watchdog
from ledger.prepared import commit

# A query, since a pooler such as PgBouncer refuses these as start-up parameters.
SET_UP = """
SELECT pg_backend_pid(), current_setting('transaction_read_only')::bool, set_config(name, CASE
    WHEN name = 'default_transaction_isolation' THEN ours
    WHEN name = 'synchronous_commit' THEN CASE setting WHEN 'off' THEN ours ELSE setting END
    WHEN source = 'client' AND setting <> '0' THEN setting  -- a time-out in the URL's `options`
    ELSE ours
END, false)
FROM pg_settings JOIN (VALUES
    ('default_transaction_isolation', 'read committed'),  -- a command reads what it waited for
    ('synchronous_commit', 'on'),  -- or a crash loses commands that were acknowledged
    ('lock_timeout', %s),
    ('idle_in_transaction_session_timeout', '2min')  -- for a process that hangs holding a lock
) AS wanted (name, ours) USING (name)
"""
# PostgreSQL has no code of its own for these, and quotes the system.
DISK_TROUBLE = tuple(map(os.strerror, (errno.EDQUOT, errno.EFBIG, errno.EROFS)))
OUTAGES = (psycopg.errors.ReadOnlySqlTransaction, psycopg.errors.IdleInTransactionSessionTimeout)


class DatabaseWrapper(base.DatabaseWrapper):
    watched = False  # a request or a job must not hang, but a command at a terminal may wait
    read_only = False  # when it connected
    session: Session | None = None

    def get_connection_params(self) -> dict[str, Any]:
        return hosts.in_order(super().get_connection_params())

    def connect(self) -> None:
        try:
            super().connect()
        except BaseException:
            self.close()  # a session that is half set up must not be used
            raise

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        if self.watched and watchdog.outage:
            raise psycopg.OperationalError(watchdog.outage)
        began = time.monotonic()
        try:
            connection = super().get_new_connection(conn_params)
        except psycopg.OperationalError:
            if self.watched:
                watchdog.could_not_connect(conn_params, time.monotonic() - began)
            raise
        hosts.remember(connection)
        if self.watched:
            self.session = watchdog.watch(connection, conn_params)
        return connection

    def init_connection_state(self) -> None:
        super().init_connection_state()
        set_up = self.connection.execute(SET_UP, [f"{settings.LOCK_WAIT_SECONDS}s"])
        backend, self.read_only, _ = set_up.fetchone()
        if self.session:
            self.session.backend = backend

    def has_hung_up(self) -> bool:
        """Reads what has come, without waiting or handing the GIL to another thread."""
        try:
            self.connection.pgconn.consume_input()  # a server that stops says goodbye
            self.connection.pgconn.consume_input()  # and then closes the connection
        except psycopg.OperationalError:
            return True
        return False

    def _set_autocommit(self, autocommit: bool) -> None:
        """Twice a command. With no transaction open, psycopg's long way round only sets this."""
        if self.connection.pgconn.transaction_status == TransactionStatus.IDLE:
            self.connection._autocommit = autocommit
        else:
            super()._set_autocommit(autocommit)  # type: ignore[misc]

    def _commit(self) -> None:
        """psycopg's own way costs a command more, but can be interrupted at a terminal."""
        if self.watched and self.connection:
            with self.wrap_database_errors:
                commit(self.connection.pgconn)
        else:
            super()._commit()  # type: ignore[misc]

    def _close(self) -> None:
        if self.session:
            watchdog.forget(self.session)
            self.session = None
        super()._close()  # type: ignore[misc]

    @cached_property
    def wrap_database_errors(self) -> DatabaseErrorWrapper:
        return _Errors(self)


class _Errors(DatabaseErrorWrapper):
    """A server that cannot write, or that ends a stalled session, is no fault of ours."""

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> None:
        if kind is None:
            return
        if isinstance(error, OUTAGES) or (
            isinstance(error, psycopg.errors.InternalError_ | psycopg.errors.InsufficientPrivilege)
            and (error.diag.message_primary or "").endswith(DISK_TROUBLE)
        ):
            raise OperationalError(*error.args) from error
        super().__exit__(kind, error, traceback)
