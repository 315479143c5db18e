"""Declaring a job: a query for what is due, and a task that is safe to run twice."""

from collections.abc import Callable, Iterable
from typing import Any

from casino.celery import app

Due = Callable[[], Iterable[int]]
Work = Callable[[int], None]

JOBS: dict[str, tuple[Due, Any]] = {}
STALE_AFTER = 30  # seconds; a later tick finds whatever is still due


def job(*, due: Due, every: float) -> Callable[[Work], Work]:
    """Every so many seconds, run a Celery task for each id that is due."""

    def declare(work: Work) -> Work:
        name = work.__name__
        JOBS[name] = due, app.task(name=name)(work)
        app.add_periodic_task(every, tick.s(name), name=name, expires=STALE_AFTER)
        return work

    return declare


@app.task(name="tick")  # type: ignore[untyped-decorator]
def tick(name: str) -> None:
    due, task = JOBS[name]
    for id in due():
        task.apply_async([id], expires=STALE_AFTER)
