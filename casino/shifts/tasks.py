from django.utils import timezone

from casino.jobs.schedule import job
from casino.shifts.ending import end_if_due, shifts_due


@job(due=lambda: shifts_due(timezone.now()), every=1)
def end_scheduled_shift(shift: int) -> None:
    end_if_due(shift, timezone.now())
