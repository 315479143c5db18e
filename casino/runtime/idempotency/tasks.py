"""Deleting old claims, whatever the clock does: one that goes early lets a retry count twice."""

import time

from django.db import transaction
from django.db.models import Min

from casino.runtime.idempotency.models import Claim, Sweep
from casino.runtime.idempotency.once import KEPT_FOR
from casino.runtime.jobs.schedule import job

SWEEP_SECONDS = 60


def _next_sweep() -> list[int]:
    """It follows the clock at twice the speed of time at most, however far that has leapt."""
    now = int(time.time())
    if sweep := Sweep.objects.first():
        return [min(now, sweep.until + 2 * SWEEP_SECONDS)]
    oldest = Claim.objects.aggregate(expires=Min("expires", default=now + KEPT_FOR))["expires"]
    return [min(now, oldest - KEPT_FOR)]


@job(due=_next_sweep, every=SWEEP_SECONDS)
def expire_claims(until: int) -> None:
    with transaction.atomic():
        sweeps = Sweep.objects.select_for_update()
        sweep, first = sweeps.get_or_create(id=1, defaults={"until": until})
        if not first:
            # These were made by a clock that was far behind or ahead, and start their time again.
            afresh = max(sweep.until, int(time.time())) + KEPT_FOR
            Claim.objects.filter(expires__lt=sweep.until).update(expires=afresh)
            Claim.objects.filter(expires__gt=afresh + KEPT_FOR).update(expires=afresh)
        Claim.objects.filter(expires__lt=until).delete()
        sweeps.filter(until__lt=until).update(until=until)
