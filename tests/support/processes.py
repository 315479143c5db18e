"""The `casino` command, run as its user would run it."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from http.client import HTTPException
from pathlib import Path

from tests.support.floor import Floor, over_http
from tests.support.services import PATIENCE, free_port

MANAGE = str(Path(__file__).parents[2] / "manage.py")


def copy_of_the_code(folder):
    """Gives the copy's `manage.py`."""
    for package in ("api", "casino", "games", "ledger"):
        shutil.copytree(Path(MANAGE).with_name(package), folder / package)
    return shutil.copy(MANAGE, folder)


def eventually(look):
    """What `look` gives, once it gives anything."""
    deadline = time.monotonic() + PATIENCE
    while not (found := look()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return found


def answers(port):
    try:
        return over_http(port)("GET", "/healthz", b"", {}).status == 200
    except (OSError, HTTPException):
        return False


def living():
    """Each process's parent."""
    listed = subprocess.check_output(["ps", "-Ao", "pid=,ppid=,stat="], text=True)
    rows = map(str.split, listed.splitlines())
    return {int(pid): int(parent) for pid, parent, state in rows if not state.startswith("Z")}


def children(parent):
    return [pid for pid, its_parent in living().items() if its_parent == parent]


def descendants(parent):
    parents, found, last = living(), set(), {parent}
    while last := {pid for pid, its_parent in parents.items() if its_parent in last}:
        found |= last
    return found


def kill(*pids, number=signal.SIGKILL):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)


@contextmanager
def stopped(*pids):
    kill(*pids, number=signal.SIGSTOP)
    try:
        yield
    finally:
        kill(*pids, number=signal.SIGCONT)


@contextmanager
def frozen(parent):
    """With all its descendants. It stops first, so that it starts no more."""
    with stopped(parent), stopped(*descendants(parent)):
        yield


class Home:
    """A floor's folder and database. Whatever it starts, it stops."""

    manage = MANAGE  # a test may give it another copy of the code

    def __init__(self, path, database_url=""):
        self.path = path
        self.log = path.parent / f"{path.name}.log"
        self.env = os.environ | {
            "CASINO_HOME": str(path),
            "DATABASE_URL": database_url,
            "REDIS_URL": os.environ.get("TEST_REDIS_URL", ""),
            "PYTHONDONTWRITEBYTECODE": "",  # or each of many processes would compile the source
        }
        self.processes = []

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.stop()

    def run(self, *arguments, **env):
        command = [sys.executable, self.manage, *map(str, arguments)]
        return subprocess.run(
            command, env=self.env | env, capture_output=True, text=True, timeout=PATIENCE
        )

    def start(self, *arguments, **env):
        with self.log.open("a") as log:
            command = [sys.executable, self.manage, *map(str, arguments)]
            process = subprocess.Popen(command, env=self.env | env, stdout=log, stderr=log)
        self.processes.append(process)
        return process

    def serve(self, *arguments):
        """The floor of a running server. It has the `home` and the `port`."""
        token = self.run("adduser", "Manager", "--role", "manager").stdout.splitlines()[-1]
        port = free_port()
        server = self.start("serve", "--port", port, *arguments)
        eventually(lambda: server.poll() is not None or answers(port))
        assert server.poll() is None, self.log.read_text()
        floor = Floor(over_http(port), token)
        floor.home, floor.port = self, port
        return floor

    def stop(self):
        for process in self.processes:
            process.terminate()
        while self.processes:
            self.processes.pop().wait(PATIENCE)
