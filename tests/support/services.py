"""Servers of one's own, on loopback, which may be stopped and started again.

`python -m tests.support.services COMMAND...` runs a command with TEST_DATABASE_URL and
TEST_REDIS_URL naming a new PostgreSQL and a new Redis.
"""

import os
import pwd
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psycopg
import redis

PATIENCE = 300  # seconds; only a hang ever reaches it


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def tidy_up_on_signals():
    """For a script: being told to stop unwinds it, so that it stops what it has started."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)


def find_program(name):
    """Debian keeps PostgreSQL's server programs off PATH, and PgBouncer off all but root's."""
    in_debian = Path("/usr/lib/postgresql").glob(f"*/bin/{name}")
    newest = max(in_debian, key=lambda path: float(path.parts[4]), default=None)
    return shutil.which(name) or shutil.which(name, path="/usr/sbin") or newest


class Service:
    """As a context it runs, and afterwards leaves nothing behind. `url` is where to find it."""

    programs = ()
    run_as = {}

    def __init__(self):
        self.port = free_port()
        self.process = None

    @classmethod
    def installed(cls):
        return all(map(find_program, cls.programs))

    def __enter__(self):
        if not self.installed():
            raise FileNotFoundError(f"Install {' and '.join(self.programs)}.")
        self.folder = Path(tempfile.mkdtemp(prefix=f"casino-{self.programs[0]}-"))
        self.log = self.folder / "log"
        try:
            if os.geteuid() == 0:  # which PostgreSQL and PgBouncer refuse to be
                nobody = pwd.getpwnam("nobody")
                os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
                self.run_as = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            self.prepare()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)

    def prepare(self):
        pass

    def start(self):
        self.process = self.spawn(*self.command())
        deadline = time.monotonic() + PATIENCE
        while True:
            with suppress(psycopg.OperationalError, redis.ConnectionError):
                return self.ping()
            assert self.process.poll() is None, self.log.read_text()
            assert time.monotonic() < deadline, self.log.read_text()
            time.sleep(0.05)

    def stop(self):
        """As in a crash: nothing is saved that was not safe already."""
        if self.process:
            self.process.send_signal(self.crash_signal)
            self.process.wait(PATIENCE)
            self.process = None

    def run(self, program, *arguments):
        assert self.spawn(program, *arguments).wait(PATIENCE) == 0, self.log.read_text()

    def spawn(self, program, *arguments):
        command = [find_program(program), *map(str, arguments)]
        with self.log.open("a") as log:
            return subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log, **self.run_as)


class Postgres(Service):
    """It is durable, as a real floor's must be, unless settings such as `fsync="off"` say not.

    Given a `primary`, it starts as that one's standby.
    """

    programs = ("postgres", "initdb")
    crash_signal = signal.SIGQUIT

    def __init__(self, primary=None, **settings):
        super().__init__()
        self.primary = primary
        self.url = f"postgresql://postgres@127.0.0.1:{self.port}/postgres"
        self.settings = {"listen_addresses": "127.0.0.1", "unix_socket_directories": ""} | settings

    def prepare(self):
        if self.primary:
            program = ["pg_basebackup", "--dbname", self.primary.url, "--checkpoint=fast"]
            options = ["--write-recovery-conf", "--no-manifest"]
        else:
            program = ["initdb", "--username=postgres", "--auth=trust"]
            options = ["--encoding=UTF8", "--locale=C.UTF-8"]
        self.run(*program, *options, "--no-sync", "--pgdata", "data")

    def command(self):
        settings = [f"--{name}={value}" for name, value in self.settings.items()]
        return ["postgres", "-D", "data", "-p", self.port, *settings]

    def ping(self):
        psycopg.connect(self.url).close()

    def sql(self, *statements):
        """The rows of the last one. None waits for a standby."""
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute("SET synchronous_commit = local")
            cursor = [connection.execute(statement) for statement in statements][-1]
            return cursor.fetchall() if cursor.description else []


class PgBouncer(Service):
    """It stands before `server`, which may be changed while it is stopped."""

    programs = ("pgbouncer",)
    crash_signal = signal.SIGKILL

    def __init__(self, server, **settings):
        super().__init__()
        self.server = server
        self.url = f"postgresql://postgres@127.0.0.1:{self.port}/postgres"
        self.settings = {
            "listen_addr": "127.0.0.1",
            "listen_port": self.port,
            "unix_socket_dir": "",
            "auth_type": "any",
            "pool_mode": "session",
            "default_pool_size": 90,
        } | settings

    def command(self):
        lines = [
            "[databases]",
            f"* = host=127.0.0.1 port={self.server.port} user=postgres",
            "[pgbouncer]",
            *(f"{name} = {value}" for name, value in self.settings.items()),
        ]
        path = self.folder / "pgbouncer.ini"
        path.write_text("\n".join(lines) + "\n")
        path.chmod(0o644)
        return ["pgbouncer", path]

    def ping(self):
        psycopg.connect(self.url).close()


class Redis(Service):
    programs = ("redis-server",)
    crash_signal = signal.SIGKILL

    def __init__(self):
        super().__init__()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        return ["redis-server", "--bind", "127.0.0.1", "--port", self.port, "--save", ""]

    def ping(self):
        with redis.Redis.from_url(self.url, retry=None) as client:
            client.ping()

    def flush(self):
        with redis.Redis.from_url(self.url) as client:
            client.flushall()


if __name__ == "__main__":
    tidy_up_on_signals()
    with Postgres(max_connections=200) as database, Redis() as broker:
        urls = {"TEST_DATABASE_URL": database.url, "TEST_REDIS_URL": broker.url}
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | urls))
