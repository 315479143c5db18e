"""PostgreSQL as the manual advises it: a primary, a synchronous standby, and a pooler."""

import shutil
from contextlib import ExitStack, suppress

import psycopg

from tests.support.disks import Disk
from tests.support.processes import eventually, kill, stopped
from tests.support.services import PgBouncer, Postgres

SETTINGS = {
    "max_connections": 200,
    "max_wal_size": "128MB",  # since the disks are in memory
    "wal_keep_size": "64MB",  # for the standby to catch up from
    "wal_retrieve_retry_interval": "100ms",
}


class Server(Postgres):
    """On a disk of its own."""

    def prepare(self):
        self.disk = Disk(self.folder / "data").__enter__()
        self.disk.folder.chmod(0o700)  # as PostgreSQL insists
        super().prepare()

    def __exit__(self, *error):
        self.stop()
        self.disk.__exit__()
        super().__exit__(*error)

    def follow(self, primary):
        """Start again as its standby. What only this server had is gone for good."""
        for path in self.disk.folder.iterdir():
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        self.primary = primary
        super().prepare()
        self.start()


class Cluster(ExitStack):
    """`url` names both servers. The pooler knows only the primary, and is told of a new one."""

    def __init__(self, folder):
        super().__init__()
        self.folder = folder  # for the servers' logs, which would go when they do

    def __enter__(self):
        with ExitStack() as starting:
            self.primary = starting.enter_context(Server(**SETTINGS))
            self.set("synchronous_standby_names", "*")  # a standby's copy has it too
            self.standby = starting.enter_context(Server(self.primary, **SETTINGS))
            self.pooler = starting.enter_context(PgBouncer(self.primary, server_login_retry=1))
            for server in (self.primary, self.standby, self.pooler):
                kept = self.folder / f"{server.programs[0]}-{server.port}.log"
                starting.callback(shutil.copy, server.log, kept)
            self.push(starting.pop_all())
        hosts = ",".join(f"127.0.0.1:{each.port}" for each in (self.primary, self.standby))
        self.url = f"postgresql://postgres@{hosts}/postgres"
        return self

    def set(self, name, value):
        self.primary.sql(f"ALTER SYSTEM SET {name} = '{value}'", "SELECT pg_reload_conf()")

    def revive(self):
        """A primary whose disk is full may give up for good."""

        def answers():
            if self.primary.process.poll() is not None:
                self.primary.start()
            with suppress(psycopg.OperationalError):
                return self._sender()

        return eventually(answers)

    def fail_over(self, meanwhile):
        """The primary loses its standby first, so that it dies with commits that only it has."""
        sender = self.revive()
        with stopped(sender):
            meanwhile()
            self.primary.process.send_signal(self.primary.crash_signal)
            kill(sender)
        self.primary.stop()
        self.pooler.stop()
        self.primary, self.standby = self.standby, self.primary
        eventually(lambda: self.primary.sql("SELECT pg_promote()") == [(True,)])
        self.pooler.server = self.primary
        self.pooler.start()
        self.standby.follow(self.primary)

    def _sender(self):
        """The primary's process that feeds the standby."""
        rows = self.primary.sql("SELECT pid FROM pg_stat_replication WHERE state = 'streaming'")
        return rows[0][0] if rows else None
