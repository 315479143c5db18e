"""What the audit has found, and whether the floor's own watch is being kept."""

from casino.console.context import PageData, ViewContext
from casino.console.fields import Pick, shifts, tables
from casino.console.forms import PAGE, Search, page_of
from casino.console.pages import page
from casino.floor.staff.access import Actor, Right
from casino.operations.health import jobs_run
from casino.oversight.audit.continuous import audit_status
from casino.oversight.audit.models import RecordedFinding
from casino.oversight.audit.recording import list_findings
from casino.oversight.checkpoints.cosigning import list_witnesses
from casino.oversight.checkpoints.proofs import latest_checkpoint
from casino.runtime.jobs.models import Heartbeat


class FindingSearch(Search):
    table = Pick(tables)
    shift = Pick(shifts)


@page("findings", Right.SEE_FINDINGS)
def findings_page(context: ViewContext) -> PageData:
    actor, search = context.actor, FindingSearch(context)
    after = search.cleaned_data.get("after") or 0
    found = list_findings(actor=actor, after=after, limit=PAGE + 1, **search.filters)
    return {"search": search, "findings": page_of(found), **_audit(actor)}


@page("status", Right.SEE_METRICS)
def status_page(context: ViewContext) -> PageData:
    return {
        **_audit(context.actor),
        "checkpoint": latest_checkpoint(),
        "witnesses": list_witnesses(actor=context.actor),
        "jobs": "running" if jobs_run() else "stopped",
        "heartbeat": Heartbeat.objects.first(),
    }


def _audit(actor: Actor) -> PageData:
    """A dispute or an upgrade may find what the job has yet to come back to."""
    status = audit_status(actor=actor)
    latest = RecordedFinding.objects.order_by("id").last()
    stands = latest and not (status.whole_since and latest.at < status.whole_since)
    return {"audit": status, "verdict": "discrepancy" if stands else status.verdict or "waiting"}
