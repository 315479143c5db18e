"""Prometheus metrics: what the web processes have counted, and how the floor stands."""

import os
from collections.abc import Iterator
from datetime import datetime

from django.db.models import Max, Min
from django.utils import timezone
from prometheus_client import CollectorRegistry, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from casino.jobs.models import Heartbeat
from casino.operations import counters
from casino.staff.access import Actor, Right
from casino.tables.models import Table


def read_metrics(*, actor: Actor) -> bytes:
    actor.require(Right.SEE_METRICS)
    counted = counters.REGISTRY
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        counted = CollectorRegistry()
        MultiProcessCollector(counted)  # type: ignore[no-untyped-call]
    return generate_latest(counted) + generate_latest(FloorGauges())


class FloorGauges(Collector):
    """Read from the database, so that every web process gives the same."""

    def collect(self) -> Iterator[GaugeMetricFamily]:
        heartbeat = Heartbeat.objects.aggregate(at=Max("at"))["at"]
        deadline = Table.objects.aggregate(at=Min("deadline"))["at"]
        gauges = {
            "job_lag_seconds": ("Since a worker last ran beat's heartbeat.", _age(heartbeat)),
            "time_out_lag_seconds": (
                "How long the oldest time-out is overdue.",
                _age(deadline) if deadline else 0,
            ),
            "open_tables": ("Tables that are open.", Table.objects.filter(status="open").count()),
        }
        for name, (meaning, value) in gauges.items():
            yield GaugeMetricFamily(f"casino_{name}", meaning, value)


def _age(at: datetime | None) -> float:
    """What has never happened is infinitely old, so that an alert on its age goes off."""
    return max((timezone.now() - at).total_seconds(), 0) if at else float("inf")
