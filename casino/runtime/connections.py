"""Each thread keeps its connection to the database. These mend it, and name what went wrong."""

import errno
import logging
import os
import time
from typing import Any

from django.db import DEFAULT_DB_ALIAS, InterfaceError, OperationalError, connections

AWAY = (OperationalError, InterfaceError)
QUIET_SECONDS = 10
FULL_SECONDS = 3  # for which a disk that has refused a write is taken to be full

# Each follows "The database".
AWAY_OR_BUSY = "is away or busy"
FULL = "has no room on its disk"
READ_ONLY = "is read-only"
FAILING = "cannot use its disk, which may be full"

# PostgreSQL's SQLSTATE, or SQLite's primary result code. Without one, the words must do.
BY_CODE = {"53100": FULL, "25006": READ_ONLY, "58030": FAILING, 13: FULL, 8: READ_ONLY, 10: FAILING}
BY_WORDS = {
    **{os.strerror(code): FULL for code in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)},
    os.strerror(errno.EROFS): READ_ONLY,
    READ_ONLY: READ_ONLY,  # as libpq says of a host that it has passed over
}

log = logging.getLogger("casino.connections")
_warned_at: dict[tuple[str, str], float] = {}
_generation = 0  # of connections. Those of an earlier one may be read-only
_full_until = 0.0


class LatelyFull(OperationalError):
    """No news of the disk, and so no reason to go on taking it for full."""


def drop_if_stale() -> None:
    """Called before each request, job or look. It costs no query, unless the last one failed."""
    database: Any = connections[DEFAULT_DB_ALIAS]
    if getattr(database, "generation", _generation) != _generation or database.read_only:
        database.close()
    database.generation, database.watched = _generation, True
    if database.vendor == "postgresql" and database.connection is not None:
        if database.session:
            database.session.waiting_since = None
        if database.has_hung_up():
            database.close()
    if database.errors_occurred:
        database.close_if_unusable_or_obsolete()


def give_up(error: Exception) -> str:
    """The thread's next query connects afresh. Gives the trouble, as a caller may hear it."""
    global _generation, _full_until
    trouble = trouble_of(error)
    warn_away("The database", error, trouble)
    if trouble == READ_ONLY:
        _generation += 1  # a failover may have left every thread with the old primary
    elif trouble == FULL and not isinstance(error, LatelyFull):
        _full_until = time.monotonic() + FULL_SECONDS
    connections[DEFAULT_DB_ALIAS].close()
    return trouble


def require_room() -> None:
    """A trial may find room where a command found none, as when a table has a disk of its own."""
    if time.monotonic() < _full_until:
        raise LatelyFull(os.strerror(errno.ENOSPC))


def trouble_of(error: Exception) -> str:
    driver = error.__cause__
    code = getattr(driver, "sqlstate", None) or getattr(driver, "sqlite_errorcode", 0) & 0xFF
    said = (trouble for words, trouble in BY_WORDS.items() if words in str(error))
    return BY_CODE.get(code) or next(said, AWAY_OR_BUSY)


def warn_away(what: str, error: Exception | str, trouble: str = AWAY_OR_BUSY) -> None:
    """Now and then, so that an outage does not flood the log."""
    now = time.monotonic()
    if now >= _warned_at.get((what, trouble), -QUIET_SECONDS) + QUIET_SECONDS:
        _warned_at[what, trouble] = now
        log.warning("%s %s: %s", what, trouble, str(error).partition("\n")[0])
