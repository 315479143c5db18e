import logging

from django.utils import timezone

from casino.floor.shifts.ending import end_if_due, shifts_due
from casino.floor.shifts.events import MachineClockStepped
from casino.floor.shifts.projections import FLOOR
from casino.floor.shifts.redating import leapt_shifts, undo_any_leap
from casino.floor.staff.access import SYSTEM
from casino.runtime.clock import ClockWatch
from casino.runtime.jobs.schedule import job
from ledger.commands import command

CLOCK = ClockWatch()

log = logging.getLogger("casino.jobs.clock")


def _shifts_due() -> list[int]:
    """Ending a shift cannot be undone, so it waits to see whether a clock that leapt comes back."""
    due = shifts_due(timezone.now())
    return [] if CLOCK.has_just_leapt() else due


@job(due=_shifts_due, every=1)
def end_scheduled_shift(shift: int) -> None:
    end_if_due(shift, timezone.now())


@job(due=lambda: leapt_shifts(timezone.now()), every=5)
def redate_leapt_shifts(first: int) -> None:
    undo_any_leap()


@job(due=CLOCK.new_steps, every=1)
def record_clock_step(seconds: int) -> None:
    log.warning("A worker's clock was set by %+d seconds.", seconds)
    with command(SYSTEM) as doing:
        doing.lock(FLOOR).append(MachineClockStepped(seconds))
