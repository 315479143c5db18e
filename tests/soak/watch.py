"""What must hold while a fault lasts, as a load balancer and the bots would see it."""

import time
from contextlib import suppress
from http.client import HTTPException
from statistics import median

from tests.support.floor import over_http

QUICK = 1  # seconds, for the median 503
PROBES = 10


class Watch:
    def __init__(self, deployment, manager):
        self.deployment, self.book, self.token = deployment, manager.book, manager.token
        self.waits_for_503 = []

    def until(self, what, look):
        def seen():
            self.deployment.keep_up()
            return self.book.problems or look()

        self.book.wait_for(what, seen)

    def more(self, count, what):
        self.until(f"{count} more {what}", self.will_have(count, what))

    def will_have(self, count, what):
        """Gives a function that tells whether the book has counted so many more."""
        goal = self.book.counts[what] + count
        return lambda: self.book.counts[what] >= goal

    def ready(self, ports):
        for port in ports:
            self.until("a 200 from /readyz", lambda port=port: self._status(port) == 200)

    def not_ready(self, ports):
        """The processes are sound, and must not be restarted for it."""
        for port in ports:
            self.until("a 503 from /readyz", lambda port=port: self._status(port) == 503)
            self.book.expect("/healthz", self._status(port, "/healthz"), 200)

    def refusing(self, ports):
        """Once the service has noticed, no request waits for the database."""
        self.not_ready(ports)
        waits = [self._time_503(port) for port in ports * PROBES if not self.book.problems]
        if waits and median(waits) > QUICK:
            self.book.problems.append(f"no quick 503 while the database was away: {waits}")
        self.waits_for_503 += waits

    def _time_503(self, port):
        began = time.monotonic()
        reply = self._get(port, "/api/v1/tables")
        if not (reply and reply.status == 503 and "Retry-After" in reply.headers):
            self.book.problems.append(f"with no database, a request got {reply}"[:300])
        return time.monotonic() - began

    def _status(self, port, path="/readyz"):
        reply = self._get(port, path)
        return reply and reply.status

    def _get(self, port, path):
        with suppress(OSError, HTTPException):
            return over_http(port)("GET", path, b"", {"Authorization": f"Bearer {self.token}"})
