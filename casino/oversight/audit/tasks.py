from django.utils import timezone

from casino.oversight.audit.continuous import audit_again, audit_new
from casino.oversight.audit.due import (
    NEW_SECONDS,
    OLD_SECONDS,
    groups_of,
    to_audit_again,
    with_new_events,
)
from casino.runtime.jobs.schedule import job


@job(due=lambda: groups_of(with_new_events()), every=NEW_SECONDS)
def audit_new_events(group: int) -> None:
    audit_new(with_new_events(group), timezone.now())


@job(due=lambda: groups_of(to_audit_again(timezone.now())), every=OLD_SECONDS)
def audit_old_events(group: int) -> None:
    now = timezone.now()
    audit_again(to_audit_again(now, group), now)
