"""What goes wrong, and what must hold while it lasts."""

import time
from contextlib import suppress
from functools import partial
from http.client import HTTPException
from statistics import median

from tests.soak.deployments import kill
from tests.support.floor import Caller, over_http
from tests.support.processes import eventually

LONGEST = 3  # seconds that a fault lasts, or the calm before it
QUICK = 1  # seconds, for the median 503
PROBES = 10
ROUNDS_WITHOUT_REDIS = 5
COMMANDS_BETWEEN = 50


class Faults:
    def __init__(self, deployment, manager, rng):
        self.deployment, self.manager, self.book, self.rng = deployment, manager, manager.book, rng
        self.waits_for_503 = []
        self.kinds = {"a web process killed": self.kill_one(deployment.web_processes)}
        if deployment.database:
            self.kinds |= {
                "a whole web service killed": partial(self.kill_service, "web"),
                "a worker killed": partial(self.kill_service, "worker"),
                "beat killed": partial(self.kill_service, "beat"),
                "Redis flushed": deployment.broker.flush,
                "Redis stopped": self.stop_redis,
                "PostgreSQL crashed": self.crash_database,
            }
        else:
            self.kinds |= {
                "the worker and beat killed": self.kill_one(deployment.workers),
                "the whole server killed": partial(self.kill_service, "serve"),
            }

    def run(self, seconds):
        """Each kind in turn, in a new order each time round, and at least once."""
        deadline = time.monotonic() + seconds
        while True:
            for name in self.rng.sample(sorted(self.kinds), len(self.kinds)):
                self.linger()
                self.wait_for(COMMANDS_BETWEEN, "commands acknowledged")
                self.kinds[name]()
                self.book.count(f"faults: {name}")
            if self.book.problems or time.monotonic() > deadline:
                return self.wait_for(COMMANDS_BETWEEN, "commands acknowledged")

    def linger(self):
        time.sleep(self.rng.uniform(0, LONGEST))

    def wait_for(self, more, what):
        goal = self.book.counts[what] + more

        def reached():
            self.deployment.keep_up()
            return self.book.problems or self.book.counts[what] >= goal

        eventually(reached)

    def kill_one(self, find):
        """Nobody but the service starts it again."""
        return lambda: kill(self.rng.choice(eventually(find)))

    def kill_service(self, kind):
        name = self.rng.choice([name for name in self.deployment.commands if name.startswith(kind)])
        self.deployment.kill(name)
        self.linger()
        self.deployment.start(name)

    def stop_redis(self):
        self.deployment.broker.stop()
        self.wait_for(ROUNDS_WITHOUT_REDIS, "rounds")
        self.linger()
        self.deployment.broker.start()

    def crash_database(self):
        self.deployment.wait_until_serving()
        self.deployment.database.stop()
        waits = [self.time_503(port) for port in self.deployment.ports * PROBES]
        waits = [wait for wait in waits if wait is not None]
        if not waits or median(waits) > QUICK:
            self.book.problems.append(f"no quick 503 while the database was away: {waits}")
        self.waits_for_503 += waits
        self.linger()
        self.deployment.database.start()

    def time_503(self, port):
        began = time.monotonic()
        with suppress(OSError, HTTPException):
            reply = Caller(over_http(port), 0, self.manager.token).send("GET", "/tables")
            if reply.status != 503 or "Retry-After" not in reply.headers:
                self.book.problems.append(f"with no database, a request got {reply.status}")
            return time.monotonic() - began
