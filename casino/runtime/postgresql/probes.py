"""Questions that are put to the server on a connection of their own, with a time limit."""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Timer
from typing import Any

import psycopg
from psycopg.conninfo import timeout_from_conninfo


def shares_sessions(database: Any) -> bool:
    """Whether a pooler hands a session to another client between transactions.

    It cannot be asked. But it gives the session that one client has just left to the next.
    """

    def session(connection: psycopg.Connection[Any]) -> int:
        return int(connection.execute("SELECT pg_backend_pid()").fetchall()[0][0])

    database.ensure_connection()
    ours = session(database.connection)
    if ours == database.connection.info.backend_pid:
        return False  # a pooler would have made up an id of its own
    # A pool in session mode that is full keeps the second client waiting.
    with (
        suppress(psycopg.errors.ConnectionTimeout),
        briefly(database.get_connection_params()) as other,
        other.transaction(),
    ):
        return session(other) == ours or session(database.connection) != ours
    return False


@contextmanager
def briefly(params: dict[str, Any]) -> Iterator[psycopg.Connection[Any]]:
    """Raises ConnectionTimeout if the server is slow to connect, or slow to answer."""
    late = []
    with psycopg.connect(**params, autocommit=True) as connection, socket_of(connection) as line:

        def give_up() -> None:
            late.append(True)
            cut(line)

        timer = Timer(patience(params), give_up)
        timer.daemon = True
        timer.start()
        try:
            yield connection
        except psycopg.OperationalError as error:
            raise psycopg.errors.ConnectionTimeout() if late else error from None
        finally:
            timer.cancel()
            timer.join()


def patience(params: dict[str, Any]) -> int:
    """The seconds within which a healthy server answers, which are its `connect_timeout`."""
    return timeout_from_conninfo(params)


def socket_of(connection: psycopg.Connection[Any]) -> socket.socket:
    """A duplicate, since libpq may close its own at any time and the number be used again."""
    return socket.socket(fileno=os.dup(connection.pgconn.socket))


def cut(line: socket.socket) -> None:
    """The thread that waits on it gets an error at once."""
    with suppress(OSError):
        line.shutdown(socket.SHUT_RDWR)
