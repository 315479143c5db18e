"""What the web processes of one service count, added together."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate
from math import inf

import msgspec
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from prometheus_client.core import CounterMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from casino.operations.codes import FAILURE_CODES, REFUSAL_CODES
from casino.operations.shared_totals import SharedTotals

BUCKETS = (0.005, 0.01, 0.025, 0.1, 0.25, 1, 5, inf)  # seconds
WITHIN = [f"within {bound}" for bound in BUCKETS]

# Each counter's meaning, its labels, and the series that are there from the start. Prometheus
# sees no rise in a series that first appears at 1.
COUNTERS = {
    "commands": ("Commands that were carried out.", ["method", "route"], []),
    "refusals": ("Replies with a 4xx.", ["code"], REFUSAL_CODES),
    "failures": ("Replies with a 5xx.", ["code"], FAILURE_CODES),
}

_counted = SharedTotals()  # a name in it is a counter's, and then its labels


def count_command(method: str, route: str, seconds: float) -> None:
    bucket = WITHIN[bisect_left(BUCKETS, seconds)]
    _counted.add((f"commands {method} {route}", 1), (bucket, 1), ("seconds", seconds))


def count_problem(response: HttpResponseBase) -> None:
    counter = "refusals" if response.status_code < 500 else "failures"
    _counted.add((f"{counter} {code_of(response)}", 1))


def code_of(response: HttpResponseBase) -> str:
    """A problem's `code`, or else the status."""
    if isinstance(response, HttpResponse) and "problem+json" in response.get("Content-Type", ""):
        return str(msgspec.json.decode(response.content)["code"])
    return str(response.status_code)


class Counters(Collector):
    def collect(self) -> Iterator[Metric]:
        totals = _counted.totals()
        for counter, (meaning, labels, known) in COUNTERS.items():
            family = CounterMetricFamily(f"casino_{counter}", meaning, labels=labels)
            counted = {name for name in totals if name.startswith(f"{counter} ")}
            for name in sorted(counted | {f"{counter} {code}" for code in known}):
                family.add_metric(name.split(" ", len(labels))[1:], totals.get(name, 0))
            yield family
        within = accumulate(totals.get(name, 0) for name in WITHIN)
        yield HistogramMetricFamily(
            "casino_command_seconds",
            "How long the commands took.",
            buckets=list(zip(map(floatToGoString, BUCKETS), within, strict=True)),
            sum_value=totals.get("seconds", 0),
        )
