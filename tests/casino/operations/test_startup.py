import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from casino.core.refusals import Refusal
from casino.operations.startup import migrate
from tests.support.processes import MANAGE
from tests.support.services import PATIENCE, free_port


def assert_one_line(result, *words):
    assert result.returncode == 2, result.stderr
    [line] = result.stderr.splitlines()
    assert all(word in line for word in words), line


def python(*arguments, **env):
    """With this process's own floor, unless `env` says otherwise."""
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        env=os.environ | env,
        cwd=Path(MANAGE).parent,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )


@pytest.mark.parametrize(
    "launch", [[MANAGE, "rebuild"], ["-m", "celery", "-A", "casino", "worker"]]
)
def test_a_bad_setting_stops_start_up_with_one_line(launch):
    assert_one_line(python(*launch, CASINO_TIME_ZONE="Vegas"), "CASINO_TIME_ZONE")


def test_an_unreachable_database_is_named_without_its_password():
    result = python(
        MANAGE, "worker", DATABASE_URL=f"postgres://a:hunter2@127.0.0.1:{free_port()}/b"
    )
    assert_one_line(result, "DATABASE_URL", "refused")
    assert "hunter2" not in result.stderr


def test_a_sqlite_that_is_too_old_is_refused_before_anything_is_made(tmp_path):
    older = "import sqlite3; sqlite3.sqlite_version_info = (3, 34, 1); import casino.wsgi"
    result = python("-c", older, CASINO_HOME=str(tmp_path), DATABASE_URL="")
    assert_one_line(result, "SQLite", "3.35 or later")
    assert not list(tmp_path.iterdir())


def test_a_floors_currency_cannot_be_changed_by_a_setting(floor):
    launch = "-c", "import casino.wsgi"
    assert_one_line(python(*launch, CASINO_CURRENCY="EUR"), "CASINO_CURRENCY", "USD")
    assert python(*launch, CASINO_CURRENCY="usd").returncode == 0


def test_migrate_makes_every_key_that_another_machine_will_need(home):
    assert home.run("migrate").stdout == "The database is up to date.\n"
    keys = sorted(path.name for path in (home.path / "keys").iterdir())
    assert [name.partition("-")[0] for name in keys] == ["ledger.key", "signing"]


def test_a_command_that_has_ended_leaves_all_of_sqlite_in_one_file(home):
    for command in ("migrate", "rebuild"):
        assert home.run(command, DATABASE_URL="").returncode == 0
        assert [path.name for path in home.path.glob("*.sqlite3*")] == ["casino.sqlite3"]


def test_a_home_that_cannot_be_made_is_named():
    assert_one_line(python(MANAGE, "worker", CASINO_HOME=f"{MANAGE}/home"), "CASINO_HOME")


def test_a_port_is_not_shared_even_with_a_server_that_would_share_it():
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as taken:
        assert_one_line(python(MANAGE, "serve", "--port", taken.getsockname()[1]), "in use")


@pytest.mark.parametrize(
    ("launch", "key", "said"),
    [
        (["-c", "import casino.wsgi"], None, "is missing"),
        (["-m", "celery", "-A", "casino", "worker"], "ab" * 32, "not this floor's key"),
    ],
)
def test_however_a_process_is_launched_it_needs_the_floors_key(floor, tmp_path, launch, key, said):
    if connection.vendor == "sqlite":
        connection.cursor().execute("VACUUM INTO %s", [str(tmp_path / "casino.sqlite3")])
    path = tmp_path / "keys/ledger.key"
    if key:
        path.parent.mkdir()
        path.write_text(key)
    assert_one_line(python(*launch, CASINO_HOME=str(tmp_path)), str(path), said)
    assert path.exists() == bool(key)


def test_a_database_that_a_later_version_has_migrated_is_left_alone(migrated):
    recorder = MigrationRecorder(connection)
    recorder.record_applied("ledger", "9999_later")
    try:
        with pytest.raises(Refusal, match="later version"):
            migrate()
    finally:
        recorder.record_unapplied("ledger", "9999_later")


def test_one_setting_makes_the_deployment_check_clean(migrated):
    check = [MANAGE, "check", "--deploy", "--fail-level", "WARNING"]
    result = python(*check, CASINO_URL="https://casino.example.com")
    assert result.returncode == 0, result.stderr
