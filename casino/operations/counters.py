"""What each web process counts. With PROMETHEUS_MULTIPROC_DIR set, they are added together."""

from functools import cache

import msgspec
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from prometheus_client import CollectorRegistry, Counter, Histogram

REGISTRY = CollectorRegistry()

COMMANDS = Counter(
    "casino_commands", "Commands that were carried out.", ["method", "route"], registry=REGISTRY
)
COMMAND_SECONDS = Histogram(
    "casino_command_seconds",
    "How long they took.",
    buckets=(0.005, 0.01, 0.025, 0.1, 0.25, 1, 5),
    registry=REGISTRY,
)
REFUSALS = Counter("casino_refusals", "Replies with a 4xx.", ["code"], registry=REGISTRY)
FAILURES = Counter("casino_failures", "Replies with a 5xx.", ["code"], registry=REGISTRY)

_commands = cache(COMMANDS.labels)


def count_command(method: str, route: str, seconds: float) -> None:
    _commands(method, route).inc()
    COMMAND_SECONDS.observe(seconds)


def count_problem(response: HttpResponseBase) -> None:
    (REFUSALS if response.status_code < 500 else FAILURES).labels(code_of(response)).inc()


def code_of(response: HttpResponseBase) -> str:
    """A problem's `code`, or else the status."""
    if isinstance(response, HttpResponse) and "problem+json" in response.get("Content-Type", ""):
        return str(msgspec.json.decode(response.content)["code"])
    return str(response.status_code)
