"""A served floor, whose database is pooled, fills up, turns read-only, hangs or fails over."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import mkdtemp

import psycopg
import pytest

from casino.runtime.postgresql.watchdog import NO_STANDBY
from tests.support.databases import new_database
from tests.support.disks import Disk
from tests.support.floor import over_http
from tests.support.processes import MANAGE, Home, eventually, frozen, stopped
from tests.support.services import PgBouncer, Postgres
from tests.support.streams import Stream

pytestmark = pytest.mark.processes


@pytest.fixture
def database():
    if not Postgres.installed():
        pytest.skip("needs PostgreSQL")
    with Postgres(fsync="off") as database:
        yield database


@pytest.fixture
def disk():
    folder = Path(mkdtemp(prefix="casino-disk-"))  # PostgreSQL's user cannot reach `tmp_path`
    try:
        with Disk(folder) as disk:
            if not disk.mounted:
                pytest.skip("needs the right to mount a tmpfs")
            yield disk
    finally:
        folder.rmdir()


def probe(floor, path):
    return over_http(floor.port)("GET", path, b"", {})


def deposit(floor, key):
    return floor.manager.send("POST", "/players/1/deposits", {"amount": 1}, Idempotency_Key=key)


def assert_unavailable(floor, reply, cause):
    assert (reply.status, reply.json["code"]) == (503, "unavailable")
    assert reply.headers["Retry-After"] == "1"
    assert f"The database {cause}." in reply.json["detail"]
    ready = probe(floor, "/readyz")
    assert (ready.status, cause in ready.content.decode()) == (503, True)
    assert probe(floor, "/healthz").status == 200


def assert_recovers(floor, keys):
    """Each key counts once, whatever became of it before."""
    eventually(lambda: probe(floor, "/readyz").status == 200)
    for key in keys:
        eventually(lambda key=key: deposit(floor, key).status == 201)
    assert floor.manager.get("/players/1")["balance"] == len(keys)
    table = floor.table(seats=2, time_limit=1, game="quinze")
    round = table.start()
    eventually(lambda: floor.manager.get(f"/rounds/{round['id']}")["seq"] > round["seq"])
    assert "Traceback" not in floor.home.log.read_text()


@pytest.mark.skipif(not PgBouncer.installed(), reason="needs PgBouncer")
def test_a_pooler_in_transaction_mode_is_refused(tmp_path, database):
    with PgBouncer(database, pool_mode="transaction") as pooler:
        result = Home(tmp_path / "home", pooler.url).run("migrate")
    [line] = result.stderr.splitlines()
    assert (result.returncode, "pool_mode to session" in line) == (2, True)


@pytest.mark.skipif(not PgBouncer.installed(), reason="needs PgBouncer")
def test_requests_jobs_and_streams_come_through_a_hang_behind_a_pooler(tmp_path, database):
    with PgBouncer(database) as pooler, Home(tmp_path / "home", pooler.url) as home:
        floor = home.serve()
        floor.player(0)
        table = floor.table()
        keys = list("abcdefghijklmnopqrst")
        with Stream(table, table.dealer) as stream, ThreadPoolExecutor(len(keys)) as pool:
            with frozen(database.process.pid):
                for reply in pool.map(lambda key: deposit(floor, key), keys):
                    assert_unavailable(floor, reply, "is away or busy")
            assert_recovers(floor, keys)
            seq = table.start()["seq"]
            assert stream.through(seq) == table.events(table.dealer)[:seq]


@pytest.mark.skipif(not PgBouncer.installed(), reason="needs PgBouncer")
def test_no_request_is_left_waiting_in_a_pooler_whose_server_has_crashed(tmp_path, database):
    with PgBouncer(database) as pooler, Home(tmp_path / "home", pooler.url) as home:
        floor = home.serve("--threads", 1, "--no-worker")
        floor.player(0)
        database.stop()
        assert [deposit(floor, "a").status for _ in range(3)] == [503] * 3


def test_a_hang_that_a_new_connection_meets_first_frees_the_old_ones_too(tmp_path, database):
    with Home(tmp_path / "home", f"{database.url}?connect_timeout=2") as home:
        floor = home.serve("--threads", 3, "--no-worker")
        floor.player(0)  # by one thread, and so the others have yet to connect
        with frozen(database.process.pid):
            assert [deposit(floor, "a").status for _ in range(9)] == [503] * 9


def test_a_wait_for_a_lock_is_no_hang_but_one_stopped_backend_is(tmp_path, database):
    with Home(tmp_path / "home", f"{database.url}?connect_timeout=2") as home:
        floor = home.serve("--threads", 1, "--no-worker")
        floor.player(0)
        with ThreadPoolExecutor(1) as pool, psycopg.connect(database.url) as holder:
            holder.execute("LOCK TABLE ledger_head")
            waiting = pool.submit(deposit, floor, "a")
            long = "wait_event_type = 'Lock' AND query_start < now() - interval '6s'"
            asked = f"SELECT pid FROM pg_stat_activity WHERE {long}"
            [(backend,)] = eventually(lambda: waiting.done() or database.sql(asked))
        assert waiting.result().status == 201
        with stopped(backend):
            assert deposit(floor, "b").status == 503
            assert deposit(floor, "b").json == {"balance": 2}


def test_a_commit_that_waits_for_a_standby_gets_a_503_and_counts_once(tmp_path, database):
    def require_standby(name):
        change = f"ALTER SYSTEM SET synchronous_standby_names = '{name}'"
        database.sql(change, "SELECT pg_reload_conf()")

    with Home(tmp_path / "home", database.url) as home:
        floor = home.serve()
        floor.player(0)
        require_standby("absent")
        keys = []
        eventually(lambda: keys.append(f"k{len(keys)}") or deposit(floor, keys[-1]).status == 503)
        assert probe(floor, "/readyz").status == 503
        assert NO_STANDBY in home.log.read_text()
        require_standby("")
        assert_recovers(floor, keys)


def test_several_hosts_lead_to_whichever_can_be_written_to(tmp_path, database):
    database.sql("CREATE DATABASE floor")
    with Postgres(database, fsync="off") as standby:
        synchronous = "ALTER SYSTEM SET synchronous_standby_names = '*'"
        database.sql(synchronous, "SELECT pg_reload_conf()")
        url = f"postgresql://postgres@127.0.0.1:{standby.port},127.0.0.1:{database.port}/floor"
        with Home(tmp_path / "home", url) as home:
            floor = home.serve()
            floor.player(0)
            assert deposit(floor, "a").status == 201
            with frozen(database.process.pid):
                assert deposit(floor, "b").status == 503
                standby.sql("SELECT pg_promote()")
                assert_recovers(floor, ["a", "b"])


def test_a_read_only_database_is_named_and_its_connections_are_dropped(tmp_path, database):
    with new_database(database.url) as url, Home(tmp_path / "home", url) as home:
        floor = home.serve()
        floor.player(0)
        name = url.rpartition("/")[2]
        database.sql(f"ALTER DATABASE {name} SET default_transaction_read_only = on")
        its_sessions = f"pg_stat_activity WHERE datname = '{name}'"
        database.sql(f"SELECT pg_terminate_backend(pid, 60000) FROM {its_sessions}")
        assert_unavailable(floor, deposit(floor, "a"), "is read-only")
        assert floor.manager.get("/players/1")["balance"] == 0
        database.sql(f"ALTER DATABASE {name} RESET ALL")  # which reaches only new connections
        assert_recovers(floor, ["a"])


def test_sqlite_files_that_were_read_only_are_written_to_again(tmp_path):
    with Home(tmp_path / "home") as home:
        if os.geteuid() == 0:  # who could write to them all the same
            home.manage = tmp_path / "manage.py"
            bound = ["setpriv", "--bounding-set=-dac_override", sys.executable, MANAGE]
            home.manage.write_text(f"import os, sys; os.execvp('setpriv', {bound} + sys.argv[1:])")
        floor = home.serve()
        floor.player(0)
        for file in home.path.glob("casino.sqlite3*"):
            file.chmod(0o400)
        assert probe(floor, "/readyz").status == 503
        assert_unavailable(floor, deposit(floor, "a"), "is read-only")
        for file in home.path.glob("casino.sqlite3*"):
            file.chmod(0o600)
        assert_recovers(floor, ["a"])


@pytest.mark.parametrize("engine", ["sqlite", "postgresql"])
def test_a_full_disk_is_named_before_and_after_a_command_meets_it(request, tmp_path, disk, engine):
    home = Home(disk.folder / "home")
    if engine == "postgresql":
        database = request.getfixturevalue("database")
        (space := disk.folder / "space").mkdir()
        os.chown(space, database.folder.stat().st_uid, -1)
        small = f"CREATE TABLESPACE small LOCATION '{space}'"
        database.sql(small, "CREATE DATABASE floor TABLESPACE small")
        home = Home(tmp_path / "home", database.url.removesuffix("postgres") + "floor")
    home.log = tmp_path / "log"
    with home:
        floor = home.serve()
        floor.player(0)
        with disk.full():
            if engine == "postgresql":  # SQLite may have room in its log, and is then ready
                assert probe(floor, "/readyz").status == 503
            keys = ["k0"]
            while (reply := deposit(floor, keys[-1])).status == 201:
                keys.append(f"k{len(keys)}")
            assert_unavailable(floor, reply, "has no room on its disk")
        assert_recovers(floor, keys)
