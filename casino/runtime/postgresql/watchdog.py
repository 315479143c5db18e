"""Noticing a server that hangs, at no cost to a command.

Its kernel still acknowledges what is sent, so no time-out of TCP's fires, and the server's own
time-outs hang with it. Nor is silence proof: a query may be long, or wait for a lock. So one thread
looks at the process's connections, and when one has waited a while it asks the server why.
"""

import logging
import os
import time
from threading import Lock, Thread
from typing import Any
from weakref import WeakSet

import psycopg
from psycopg.pq import TransactionStatus

from casino.runtime.connections import warn_away
from casino.runtime.postgresql import hosts
from casino.runtime.postgresql.probes import briefly, cut, patience, socket_of

LOOK_SECONDS = 0.25
SLOW_SECONDS = 0.5  # a wait that is asked about, or a failure that is too slow to repeat
ASK_SECONDS = 2  # between questions, while the server answers them

NO_ANSWER = "it does not answer"
NO_STANDBY = "its commits wait for a synchronous standby"

# The backends that are at work or lately were, and whether any is stuck in a commit.
ACTIVITY = """
SELECT array_agg(pid) FILTER (WHERE (state LIKE 'idle%%' AND long) IS NOT TRUE),
       bool_or(wait_event = 'SyncRep' AND long)
FROM pg_stat_activity, LATERAL (SELECT state_change < now() - %s * interval '1s') AS _ (long)
WHERE datname = current_database()
"""

log = logging.getLogger("casino.connections")


class Session:
    """A connection, as the watchdog knows it."""

    def __init__(self, connection: psycopg.Connection[Any], params: dict[str, Any]) -> None:
        self.libpq = connection.pgconn
        self.params = params
        self.address = hosts.address_of(connection)
        self.line = socket_of(connection)
        self.backend: int | None = None  # its process on the server
        self.waiting_since: float | None = None  # its thread clears this for each piece of work

    def __del__(self) -> None:
        self.line.close()  # its thread may have ended without closing the connection

    def waited(self) -> float:
        """For how long every look has found it waiting for the server."""
        now, since = time.monotonic(), self.waiting_since
        if self.libpq.transaction_status != TransactionStatus.ACTIVE:
            self.waiting_since = None
        elif since is None:
            self.waiting_since = now
        else:
            return now - since
        return 0


class Watchdog:
    """During an `outage` nothing else tries to connect, and so every request fails at once."""

    def __init__(self) -> None:
        self.reset()
        os.register_at_fork(after_in_child=self.reset)

    def reset(self) -> None:
        self.outage = ""  # its cause
        self._params: dict[str, Any] = {}
        self._sessions: WeakSet[Session] = WeakSet()
        self._lock = Lock()
        self._thread: Thread | None = None
        self._ask_at = 0.0

    def watch(self, connection: psycopg.Connection[Any], params: dict[str, Any]) -> Session:
        session = Session(connection, params)
        with self._lock:
            self._sessions.add(session)
        self._start()
        return session

    def forget(self, session: Session) -> None:
        with self._lock:
            self._sessions.discard(session)
            session.line.close()

    def could_not_connect(self, params: dict[str, Any], seconds: float) -> None:
        if seconds > SLOW_SECONDS:
            self._params, self.outage = params, NO_ANSWER
            self._start()

    def _start(self) -> None:
        with self._lock:
            if self._thread is None:
                self._thread = Thread(target=self._run, name="watchdog", daemon=True)
                self._thread.start()

    def _run(self) -> None:
        while True:
            time.sleep(LOOK_SECONDS)
            try:
                self._look()
                if self.outage:
                    self._try_again()
            except Exception:
                log.exception("The database could not be watched.")

    def _look(self) -> None:
        with self._lock:
            slowest = max(self._sessions, key=Session.waited, default=None)
        if slowest is None:
            return
        # In an outage even an idle connection is suspect, since the next request would wait on it.
        if self.outage or (slowest.waited() >= SLOW_SECONDS and time.monotonic() >= self._ask_at):
            try:
                self._ask_about(slowest)
            except psycopg.Error:  # a server that refuses is not hanging
                self._free_the_queued()
            self._ask_at = time.monotonic() + ASK_SECONDS

    def _ask_about(self, slow: Session) -> None:
        try:
            with briefly(slow.params | slow.address) as connection:
                working, cause = _activity(connection, slow.params)
        except psycopg.errors.ConnectionTimeout:
            working, cause = [], NO_ANSWER
        with self._lock:
            neighbours = [each for each in self._sessions if each.address == slow.address]
            # A server that answers may still have lost a backend, or be another at that address.
            stuck = [
                each
                for each in neighbours
                if each.waited() >= patience(each.params)
                and (cause or (each.backend and each.backend not in working))
            ]
            if cause and (stuck or self.outage):
                self._params, self.outage, stuck = slow.params, cause, neighbours
            if stuck:
                warn_away("The database", cause or NO_ANSWER)
            for session in stuck:
                cut(session.line)
                self._sessions.discard(session)

    def _free_the_queued(self) -> None:
        """A pooler that has lost its server refuses new clients, but keeps earlier ones waiting."""
        with self._lock:
            for session in list(self._sessions):
                if session.backend is None and session.waited() >= patience(session.params):
                    cut(session.line)
                    self._sessions.discard(session)

    def _try_again(self) -> None:
        began = time.monotonic()
        try:
            with briefly(hosts.in_order(self._params)) as connection:
                hosts.remember(connection)
                self.outage = _activity(connection, self._params)[1]
        except psycopg.Error:
            self.outage = NO_ANSWER if time.monotonic() - began > SLOW_SECONDS else ""


def _activity(connection: psycopg.Connection[Any], params: dict[str, Any]) -> tuple[list[int], str]:
    """The backends that are working, and the cause of an outage if there is one."""
    [(working, no_standby)] = connection.execute(ACTIVITY, [patience(params)]).fetchall()
    return working, NO_STANDBY if no_standby else ""


watchdog = Watchdog()
