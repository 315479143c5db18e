"""What a load balancer asks. Neither needs a token, so neither tells anything of the floor."""

import sqlite3
from contextlib import closing
from datetime import timedelta
from pathlib import Path

from django.db import connection, transaction
from django.http import HttpRequest, JsonResponse
from django.utils import timezone

from casino.runtime.connections import require_room
from casino.runtime.jobs.models import Heartbeat
from ledger.database import execute, fetch, is_postgresql

JOBS_LATE_AFTER = timedelta(minutes=1)
ROOM_KIB = 256  # that the disk must have free: more than a command writes
BUSY_SECONDS = 0.1


def healthz(request: HttpRequest) -> JsonResponse:
    """The process answers. Starting it again would not bring a database back."""
    return JsonResponse({"status": "ok"})


def readyz(request: HttpRequest) -> JsonResponse:
    """A command could be recorded. Play goes on without Redis or a worker."""
    fetch("SELECT 1 FROM ledger_head LIMIT 1")
    _try_postgresql() if is_postgresql() else _try_sqlite()
    require_room()
    return JsonResponse({"status": "ready"})


def _try_postgresql() -> None:
    """A row might fit in a page that is there already, so the disk is tried with a new file."""
    with transaction.atomic():
        execute("DELETE FROM jobs_heartbeat WHERE false")  # refused if it is read-only
        execute("SET LOCAL work_mem = '64kB'")  # so that the rows below spill to a temporary file
        execute(f"SELECT count(*) FROM unnest(array_fill(repeat('x', 1024), ARRAY[{ROOM_KIB}]))")


def _try_sqlite() -> None:
    """With no cache, pages go to the write-ahead log before a commit, and there is none."""
    uri = f"{Path(connection.settings_dict['NAME']).as_uri()}?mode=rw"
    with (
        connection.wrap_database_errors,
        closing(sqlite3.connect(uri, BUSY_SECONDS, uri=True)) as trial,
    ):
        try:
            trial.executescript(
                "PRAGMA cache_size = 1; BEGIN IMMEDIATE; "
                f"CREATE TABLE trial AS SELECT zeroblob({ROOM_KIB} * 1024); ROLLBACK"
            )
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:  # a command is being recorded
                raise


def jobs_run() -> bool:
    now = timezone.now()  # a heartbeat in the future is from before the clock was put back
    lately = (now - JOBS_LATE_AFTER, now + JOBS_LATE_AFTER)
    return Heartbeat.objects.filter(at__range=lately).exists()
