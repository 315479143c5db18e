"""Requests that arrive together, each on its own thread and connection."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection


def at_once(calls):
    ready = Barrier(len(calls))

    def run(call):
        try:
            ready.wait()
            return call()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(run, calls))


def race(callers, path, **body):
    """The statuses, in rising order, of one POST that all of them send at once."""
    calls = [lambda caller=caller: caller.send("POST", path, body) for caller in callers]
    return sorted(reply.status for reply in at_once(calls))
