"""Declaring a job: a query for what is due, and a task that is safe to run twice."""

import logging
import time
from collections.abc import Callable, Iterable
from threading import Lock

from kombu.exceptions import OperationalError as BrokerAway

from casino.runtime.connections import AWAY, drop_if_stale, give_up, warn_away
from casino.runtime.jobs.app import app
from casino.runtime.logs import request_id
from ledger.errors import Damaged
from ledger.locks import Held, waiting_briefly

Due = Callable[[], Iterable[int]]
Work = Callable[[int], None]

JOBS: dict[str, "Job"] = {}
REST_SECONDS = 30  # before work that has failed is tried again

log = logging.getLogger("casino.jobs.schedule")


class JobFailed(Exception):
    """What Celery's monitors are told. The error itself stays here, since it may quote a card."""


class Job:
    """It has one of a worker's threads at most, so that a slow job never holds up another."""

    def __init__(self, due: Due, work: Work) -> None:
        self.name = work.__name__
        self.due = due
        self.work = work
        self._lock = Lock()
        self._waiting: dict[int | None, None] = {}  # in order, and without twins
        self._resting_until: dict[int | None, float] = {}

    def take(self, id: int | None) -> list[str]:
        """None is a tick. If a thread is at this job already, the work is left to that one.

        Gives a line for each piece of work that failed in this thread.
        """
        failures = []
        with self._lock:
            busy = bool(self._waiting)
            self._waiting[id] = None
        while not busy:
            if error := self._attempt(id):
                failures.append(f"{type(error).__name__} in {request_id.get()}")
            with self._lock:
                del self._waiting[id]
                if not self._waiting:
                    break
                id = next(iter(self._waiting))
        return failures

    def _attempt(self, id: int | None) -> Exception | None:
        now = time.monotonic()
        self._resting_until = {each: at for each, at in self._resting_until.items() if at > now}
        if id in self._resting_until:
            return None
        request_id.set(self.name if id is None else f"{self.name}:{id}")
        try:
            drop_if_stale()
            with waiting_briefly():
                self._send_due() if id is None else self.work(id)
        except Held as error:  # the job's other ids must not wait, and a later tick finds this one
            warn_away("A job", error, "is put off")
        except AWAY as error:
            give_up(error)
            return error
        except BrokerAway as error:
            warn_away("Redis", error)
            return error
        except Exception as error:
            if isinstance(error, Damaged):
                log.error("The ledger is damaged: %s", error)
            else:
                log.exception("A job failed, and will be tried again.")
            self._resting_until[id] = time.monotonic() + REST_SECONDS
            return error
        return None

    def _send_due(self) -> None:
        for id in self.due():
            app.tasks[self.name].apply_async([id])


def job(*, due: Due, every: float) -> Callable[[Work], Work]:
    """Make a Celery task with the function's name, and run it for each id that is due.

    Every so many seconds beat sends the same task with no id, which is the tick that finds them.
    No message expires, since a sender whose clock is behind would have all of its own dropped.
    """

    def declare(work: Work) -> Work:
        name = work.__name__
        if name in JOBS:
            raise ValueError(f"There is a job named {name} already.")
        JOBS[name] = Job(due, work)

        def run(id: int | None = None) -> None:
            if failures := JOBS[name].take(id):
                raise JobFailed(", ".join(failures))

        task = app.task(run, name=name, throws=(JobFailed,))
        app.add_periodic_task(every, task.s(), name=name)
        app.conf.worker_concurrency = len(JOBS) + 1
        return work

    return declare


def load_jobs() -> dict[str, Job]:
    """Import every app's `tasks`."""
    app.loader.import_default_modules()
    app.finalize()
    return JOBS


@app.task(name="run_job")  # type: ignore[untyped-decorator]
def drop_old_message(name: str, id: int | None) -> None:
    """Release 1 sent every job under this name. A tick finds whatever is still due."""
