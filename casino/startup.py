"""Bring the floor up for a command, or stop with one line that says what to do."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command, execute_from_command_line, get_commands
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from casino.refusals import Invalid, Refusal

MIGRATION_LOCK = 0x636173696E6F


def start(*, set_up: bool = False) -> None:
    """Load Django, bring the database up to date and check the key.

    Only with `set_up` is a new floor made, so that a mistyped CASINO_HOME is not audited as clean.
    """
    os.umask(0o077)
    django.setup()
    from casino.shifts.founding import open_floor

    if not (set_up or _has_floor()):
        raise Refusal(
            "no_floor",
            f"There is no floor in {connection.settings_dict['NAME']}. Check CASINO_HOME and "
            "DATABASE_URL, or start one with `casino serve` or `casino adduser`.",
        )
    settings.CASINO_HOME.mkdir(parents=True, exist_ok=True)
    with _alone():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0)
        open_floor()


def run_django_command(name: str, arguments: list[str]) -> int:
    django.setup()
    if name not in get_commands():
        raise Invalid("usage", f"There is no command {name!r} (see `casino --help`).")
    execute_from_command_line(["casino", name, *arguments])
    return 0


def _has_floor() -> bool:
    if connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).exists():
        return False
    _connect()
    return "ledger_event" in connection.introspection.table_names()


def _connect() -> None:
    try:
        connection.ensure_connection()
    except OperationalError as error:
        cause = str(error).partition("\n")[0]
        raise Refusal(
            "database_away", f"The database cannot be reached: {cause}. Check DATABASE_URL."
        ) from None


@contextmanager
def _alone() -> Iterator[None]:
    """Processes that start together take turns, so that only one of them migrates."""
    if connection.vendor == "sqlite":
        with (settings.CASINO_HOME / "start.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            _connect()
            yield
        return
    _connect()
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])
