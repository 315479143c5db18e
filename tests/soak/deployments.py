"""The two ways to run a floor, each on servers of its own, with the faults that it can suffer."""

import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import ExitStack, closing

import psycopg

from tests.soak.cluster import Cluster
from tests.support.clocks import FakeClock
from tests.support.compose import SERVICES, as_arguments
from tests.support.disks import Disk
from tests.support.processes import Home, answers, children, descendants, eventually, kill, living
from tests.support.services import PATIENCE, Redis, free_port

COULD_NOT_START = 2


class Deployment(ExitStack):
    """`commands` has the arguments of each `casino` that stays up, by name."""

    cluster = broker = clock = None

    def __init__(self, folder, ports, commands):
        super().__init__()
        self.folder, self.ports, self.commands = folder, ports, commands
        self.running = {}

    def open(self):
        """Gives a manager's token."""
        database, broker = (each.url if each else "" for each in (self.cluster, self.broker))
        self.disk = self.enter_context(Disk(self.folder / "disk"))
        self.callback(self._keep_home)
        self.home = self.enter_context(Home(self.disk.folder / "home", database))
        self.home.log = self.folder / "log"  # which must outlast the disk
        self.home.env |= {"REDIS_URL": broker, "TMPDIR": str(self.disk.folder)}
        if shutil.which("faketime"):
            self.clock = FakeClock(self.folder / "clock")
            self.home.env |= self.clock.env
        self.casino(*as_arguments("migrate"))
        for name in self.commands:
            self.start(name)
        token = self.casino("adduser", "Manager", "--role", "manager").splitlines()[-1]
        self.wait_until_serving()
        return token

    def _keep_home(self):
        """A run that fails leaves it to be looked into."""
        if self.home.path.exists():
            shutil.move(self.home.path, self.folder)

    def casino(self, *arguments):
        result = self.home.run(*arguments)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def note(self, fault):
        """Among the service's own lines, to show what led to each."""
        with self.home.log.open("a") as log:
            print(time.strftime("%F %T"), "FAULT", fault, file=log)

    def start(self, name, **env):
        self.running[name] = self.home.start(*self.commands[name], **env)

    def kill(self, name):
        """As when its machine fails: all its processes at once."""
        process = self.running.pop(name)
        kill(process.pid, *descendants(process.pid))
        if self.clock:
            self.clock.tidy_after(process.pid)
        process.wait(PATIENCE)

    def keep_up(self):
        """A process that starts with no database says so and stops. Compose would try again."""
        for name, process in list(self.running.items()):
            if process.poll() is not None:
                assert process.returncode == COULD_NOT_START, f"{name} ended by itself"
                self.start(name)
        return True

    def wait_until_serving(self):
        eventually(lambda: self.keep_up() and all(map(answers, self.ports)))

    def checkpoints(self):
        return self.sql("SELECT count(*) FROM checkpoints_signedcheckpoint")[0][0]

    def sql(self, *statements):
        """The rows of the last one."""
        with closing(self.connect()) as connection:
            for statement in statements:
                cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []


class OneMachine(Deployment):
    name = "SQLite"
    list_tables = "SELECT name FROM sqlite_master WHERE type = 'table'"

    def __init__(self, folder):
        port = free_port()
        super().__init__(folder, [port], {"serve": ["serve", "--port", port, "--processes", 2]})

    def connect(self):
        path = self.home.path / "casino.sqlite3"
        return sqlite3.connect(path, timeout=PATIENCE, isolation_level=None)

    def web_processes(self):
        return grandchildren(self.running["serve"].pid)

    def workers(self):
        return [part for part in children(self.running["serve"].pid) if not children(part)]

    def unhealthy(self):
        return []


class Compose(Deployment):
    """The commands of docker-compose.yml, with two of the web service and two of the worker.

    The second of each goes through PgBouncer. The rest name both servers in their URL.
    """

    name = "PostgreSQL"
    list_tables = "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"

    def __init__(self, folder):
        ports = [free_port(), free_port()]
        commands = {"beat": as_arguments("beat")}
        for number, port in enumerate(ports, 1):
            commands[f"web {number}"] = [*as_arguments("web"), "--port", port]
            commands[f"worker {number}"] = as_arguments("worker")
        super().__init__(folder, ports, commands)

    def open(self):
        self.cluster = self.enter_context(Cluster(self.folder))
        self.broker = self.enter_context(Redis())
        return super().open()

    def start(self, name):
        source = self.cluster.pooler if name.endswith("2") else self.cluster
        super().start(name, DATABASE_URL=source.url)

    def connect(self):
        return psycopg.connect(self.cluster.primary.url, autocommit=True)

    def web_processes(self):
        return grandchildren(self.running["web 1"].pid, self.running["web 2"].pid)

    def unhealthy(self):
        """The services that fail the compose file's own health checks."""
        return [name for name in ("web", "worker") if self._health_check(name).returncode]

    def _health_check(self, service):
        _, program, *arguments = SERVICES[service]["healthcheck"]["test"]
        if program == "casino":
            return self.home.run(*arguments)
        here = [each.replace(":8000", f":{self.ports[0]}") for each in arguments]
        return subprocess.run([sys.executable, *here], timeout=PATIENCE)


def grandchildren(*pids):
    parents = living()
    return [pid for pid, parent in parents.items() if parents.get(parent) in pids]
