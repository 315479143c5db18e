"""Bring the floor up for a command, or stop with one line that says what to do."""

import atexit
import fcntl
import gc
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from casino.core.refusals import Refusal
from casino.oversight.audit.findings import Finding
from casino.runtime.environment import Environment
from ledger.database import fetch
from ledger.errors import Damaged

MIGRATION_LOCK = 0x636173696E6F
OLDEST_SQLITE = (3, 35)  # the first with RETURNING


def start(*, set_up: bool = False, despite_damage: bool = False) -> list[Finding]:
    """Load Django, bring the database up to date and check the key.

    Only with `set_up` is a new floor made, so that a mistyped CASINO_HOME is not audited as clean.
    Gives what an upgrade has found, if there was one. An audit must start `despite_damage`.
    """
    # At Python's own 700, a tenth of an audit goes on searching its batch of events for cycles.
    gc.set_threshold(20_000)
    django.setup()
    if not set_up:
        atexit.register(_leave)
    from casino.floor.shifts.founding import open_floor
    from casino.operations.upgrading import upgrade

    if not (set_up or has_floor()):
        raise Refusal(
            "no_floor",
            f"There is no floor in {connection.settings_dict['NAME']}. Check CASINO_HOME and "
            "DATABASE_URL, or start one with `casino serve` or `casino adduser`.",
        )
    make_home()
    with alone():
        migrate()
        open_floor()
        try:
            return upgrade()
        except Damaged as error:
            if despite_damage:
                return []
            raise _not_upgraded(error, "Run `casino audit`, and restore a backup.") from None


def _leave() -> None:
    """A third of a short command would go on searching for garbage as it exits."""
    connection.close()  # which the search would have done: SQLite then folds its log into its file
    gc.freeze()


@cache
def start_service() -> None:
    """Start a web process, a worker or a beat, however it was launched."""
    start(set_up=True)
    from casino.oversight.checkpoints.keys import require_signing_key

    require_signing_key()
    _check_currency()
    _check_job_queues()
    if not os.access(settings.CASINO_HOME, os.W_OK):
        raise Refusal("no_home", f"CASINO_HOME ({settings.CASINO_HOME}) cannot be written to.")
    connection.close()  # a forked process must not share it


def _check_database() -> None:
    if connection.vendor == "sqlite":
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            raise Refusal(
                "old_sqlite",
                f"This Python has SQLite {sqlite3.sqlite_version}, and a floor needs "
                f"{'.'.join(map(str, OLDEST_SQLITE))} or later. Install one, or set DATABASE_URL.",
            )
        return
    from casino.runtime.postgresql.probes import shares_sessions

    with connection.wrap_database_errors:
        if shares_sessions(connection):
            raise Refusal(
                "shared_sessions",
                "DATABASE_URL leads to a pooler in transaction mode, which loses a connection's "
                "prepared statements, locks and time-outs. Set its pool_mode to session.",
            )


def _check_currency() -> None:
    from casino.floor.shifts.founding import floor_currency

    given = Environment().text("CASINO_CURRENCY")
    if given and given.upper() != (code := floor_currency().code):
        detail = f"This floor keeps its books in {code}, for good. Unset CASINO_CURRENCY."
        raise Refusal("other_currency", detail)


def _check_job_queues() -> None:
    if not settings.CASINO_JOB_QUEUES:
        return  # and a web process need not load Celery
    from casino.runtime.jobs.schedule import load_jobs

    jobs = load_jobs()
    if unknown := sorted(settings.CASINO_JOB_QUEUES.keys() - jobs):
        known = ", ".join(sorted(jobs))
        detail = f"CASINO_JOB_QUEUES names {unknown[0]}, which is no job. The jobs are {known}."
        raise Refusal("no_such_job", detail)


def make_home() -> None:
    os.umask(0o077)  # all that the floor writes is for its owner alone
    try:
        settings.CASINO_HOME.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        detail = f"CASINO_HOME ({settings.CASINO_HOME}) cannot be made a folder: {error.strerror}."
        raise Refusal("no_home", detail) from None


def migrate() -> None:
    executor = MigrationExecutor(connection)
    require_known_migrations(executor.loader)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        if has_floor():
            _require_whole_chains()
        call_command("migrate", verbosity=0)


def _require_whole_chains() -> None:
    """Before migrating, after which the release that can audit this floor would refuse it."""
    from ledger.rebuild import require_whole_chains

    try:
        require_whole_chains()
    except Damaged as error:
        advice = (
            "Nothing was changed. Audit it with the release that you had, and restore a backup."
        )
        raise _not_upgraded(error, advice) from None


def _not_upgraded(error: Damaged, advice: str) -> Refusal:
    return Refusal("damaged", f"The floor cannot be upgraded: {error}. {advice}")


def require_known_migrations(loader: MigrationLoader) -> None:
    for app, name in loader.applied_migrations:
        if app in loader.migrated_apps and (app, name) not in loader.disk_migrations:
            detail = f"A later version has migrated the database ({app}.{name}). Install that one."
            raise Refusal("too_old", detail)


def has_floor() -> bool:
    if connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).exists():
        return False
    if "ledger_event" not in connection.introspection.table_names():
        return False
    return bool(fetch("SELECT 1 FROM ledger_event UNION ALL SELECT 1 FROM ledger_head LIMIT 1"))


@contextmanager
def alone() -> Iterator[None]:
    """Processes that start together take turns, so that only one of them migrates."""
    _check_database()
    if connection.vendor == "sqlite":
        with (settings.CASINO_HOME / "start.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
        return
    with connection.cursor() as cursor:
        [(usual,)] = fetch("SHOW lock_timeout")
        cursor.execute("SET lock_timeout = 0")  # a migration takes as long as it takes
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])
            cursor.execute("SELECT set_config('lock_timeout', %s, false)", [usual])
