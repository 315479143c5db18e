from collections import defaultdict
from threading import Lock

from casino.jobs.schedule import job
from casino.reports.archive import shifts_to_store, store_reports

AT_ONCE = 2  # so that a backlog leaves the worker threads for time-outs

_storing: defaultdict[int, Lock] = defaultdict(Lock)


@job(due=lambda: shifts_to_store().values_list("id", flat=True)[:AT_ONCE], every=1)
def store_shift_reports(shift: int) -> None:
    # Ticks go on finding a large shift due while it is being stored. That is safe, but wasteful.
    if _storing[shift].acquire(blocking=False):
        try:
            store_reports(shift)
        finally:
            del _storing[shift]
