"""Prometheus metrics: what the web processes have counted, and how the floor stands."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from django.db.models import Max, Min
from django.utils import timezone
from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from casino.floor.staff.access import SYSTEM, Actor, Right
from casino.floor.tables.models import Table
from casino.floor.tables.table_view import damaged_tables
from casino.operations.counters import Counters
from casino.oversight.audit.continuous import audit_status
from casino.oversight.checkpoints.models import SignedCheckpoint
from casino.runtime.jobs.models import Heartbeat


def read_metrics(*, actor: Actor) -> bytes:
    actor.require(Right.SEE_METRICS)
    return generate_latest(Counters()) + generate_latest(FloorGauges())


class FloorGauges(Collector):
    """Read from the database, so that every web process gives the same."""

    def collect(self) -> Iterator[GaugeMetricFamily]:
        heartbeat = Heartbeat.objects.aggregate(at=Max("at"))["at"]
        signed = SignedCheckpoint.objects.order_by("log", "size").last()
        audit = audit_status(actor=SYSTEM)
        gauges = {
            "job_lag_seconds": ("Since a worker last ran beat's heartbeat.", _age(heartbeat)),
            "time_out_lag_seconds": ("How long the oldest time-out is overdue.", _time_out_lag()),
            "checkpoint_age_seconds": (
                "Since the last checkpoint was signed. An idle floor signs none.",
                _age(signed.signed_at if signed else None),
            ),
            "unaudited_events": ("Events that the audit has yet to read.", audit.events_waiting),
            "findings": ("Findings that audits have put on record.", audit.findings),
            "damaged_tables": ("Tables whose heads cannot be read.", len(damaged_tables())),
            "open_tables": ("Tables that are open.", Table.objects.filter(status="open").count()),
        }
        for name, (meaning, value) in gauges.items():
            yield GaugeMetricFamily(f"casino_{name}", meaning, value)


def _time_out_lag() -> float:
    """One that was set before the clock was put back will be late by as much."""
    timed = Table.objects.exclude(deadline=None).aggregate(due=Min("deadline"), at=Max("timed_at"))
    if timed["due"] is None:
        return 0
    now = timezone.now()
    return float(max(now - timed["due"], timed["at"] - now, timedelta()).total_seconds())


def _age(at: datetime | None) -> float:
    """An alert on an age must go off for what has never happened, or is dated in the future."""
    return abs((timezone.now() - at).total_seconds()) if at else float("inf")
