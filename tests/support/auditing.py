from datetime import timedelta

from django.utils import timezone

from casino.oversight.audit.continuous import audit_again, audit_new
from casino.oversight.audit.due import groups_of, to_audit_again, with_new_events


def run_audit_jobs(**later):
    """One tick of each, so much later than now. Gives the subjects that they audited."""
    now, audited = timezone.now() + timedelta(**later), []
    for group in groups_of(with_new_events()):
        audit_new(streams := with_new_events(group), now)
        audited += streams
    for group in groups_of(to_audit_again(now)):
        audit_again(subjects := to_audit_again(now, group), now)
        audited += subjects
    return audited
