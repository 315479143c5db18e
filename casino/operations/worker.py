"""The worker and its beat, as processes."""

import os
import signal
import socket
import time
from collections.abc import Sequence
from typing import Any

from celery.apps.worker import Worker
from celery.beat import EmbeddedService, Scheduler, SchedulingError, Service
from celery.worker import state
from django.conf import settings
from kombu.exceptions import ChannelError

from casino.core.refusals import Invalid
from casino.operations.startup import start_service
from casino.operations.supervisor import on_stop_signal
from casino.runtime.connections import warn_away
from casino.runtime.jobs.app import app
from casino.runtime.jobs.schedule import load_jobs

MAX_WAITING = 1_000  # messages in a queue, past which beat adds no more


def run_worker(*, beat: bool = True, queues: Sequence[str] = (), events: bool = False) -> None:
    """With no `queues` it takes from all of them."""
    if not beat or queues or events:
        _require_redis()
    if unknown := [queue for queue in queues if queue not in app.amqp.queues]:
        known = ", ".join(sorted(app.amqp.queues))
        detail = f"There is no queue {unknown[0]!r}, only {known}. CASINO_JOB_QUEUES makes others."
        raise Invalid("usage", detail)
    start_service()
    load_jobs()
    if beat:
        # A thread, since the memory transport does not reach another process.
        EmbeddedService(app, thread=True, scheduler_cls=Ticker).start()
    QuietWorker(
        app=app,
        hostname=f"casino{os.getpid()}@{socket.gethostname()}",  # monitors know it by this
        queues=queues,
        task_events=events,
        without_heartbeat=not events,
        without_mingle=True,
        without_gossip=True,
        quiet=True,
    ).start()


def run_beat() -> None:
    _require_redis()
    start_service()
    load_jobs()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    Service(app, scheduler_cls=Ticker).start()


class QuietWorker(Worker):  # type: ignore[misc]
    def install_platform_tweaks(self, worker: Worker) -> None:
        """Every stop signal lets jobs finish. Celery's own handlers print, and one restarts it."""
        on_stop_signal(lambda: setattr(state, "should_stop", 0))


class Ticker(Scheduler):  # type: ignore[misc]
    """Keeps nothing on disk, and drops a tick that cannot be used: another soon follows."""

    producer = None  # Celery's own would wait for the broker, saying so again and again

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._sent_at: dict[str, float] = {}

    def tick(self) -> float:
        """Gives how long to sleep. Celery's own would wait out a clock that has been put back."""
        waits = [self.max_interval]
        for name, entry in self.schedule.items():
            now, every = time.monotonic(), entry.schedule.seconds
            if name not in self._sent_at or not 0 <= now - self._sent_at[name] < every:
                self._sent_at[name] = now
                self.apply_entry(entry)
            waits.append(self._sent_at[name] + every - now)
        return float(min(waits))

    def apply_entry(self, entry: Any, producer: None = None) -> None:
        try:
            if self._waiting(entry.task) < MAX_WAITING:
                self.apply_async(entry, producer=app.amqp.Producer(self.connection), advance=False)
        except (SchedulingError, *self.connection.connection_errors) as error:
            warn_away("Redis", error)
            self.__dict__.pop("connection").collect()

    def _waiting(self, task: str) -> int:
        queue = app.amqp.router.route({}, task)["queue"].name
        self.connection.ensure_connection(max_retries=0, reraise_as_library_errors=False)
        try:
            channel = self.connection.default_channel
            return int(channel.queue_declare(queue, passive=True)[1])
        except ChannelError:
            return 0  # Redis keeps no empty list


def _require_redis() -> None:
    if not settings.REDIS_URL:
        detail = "A beat, a worker or a monitor reaches another only through Redis. Set REDIS_URL."
        raise Invalid("usage", detail)
