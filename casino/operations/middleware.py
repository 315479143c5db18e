"""The first and last thing that happens to a request. It is on the hot path, and makes no query."""

import logging
import random
import re
import time
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.handlers.exception import convert_exception_to_response
from django.http import HttpRequest
from django.http.response import HttpResponseBase

from casino.operations.counters import code_of, count_command, count_problem
from casino.runtime.connections import drop_if_stale
from casino.runtime.logs import request_id

COMMAND_METHODS = ("POST", "PUT", "PATCH", "DELETE")
HOSTS_KEPT = 100  # that have been checked once, and need not be again

log = logging.getLogger("casino.requests")
_is_id = re.compile(r"[A-Za-z0-9-]{8,64}").fullmatch


class RequestMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response
        self.answer: Any = convert_exception_to_response(self._answer)
        self.good_hosts: set[str | None] = set()

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        began = time.perf_counter()
        id = request.META.get("HTTP_X_REQUEST_ID")
        if not (id and _is_id(id)):
            id = random.randbytes(8).hex()
        request_id.set(id)
        response: HttpResponseBase = self.answer(request)
        response["X-Request-Id"] = id
        try:
            _note(request, response, time.perf_counter() - began)
        except Exception:  # a command may have been committed, and its caller must hear so
            log.exception("A request could not be counted or logged.")
        return response

    def _answer(self, request: HttpRequest) -> HttpResponseBase:
        host = request.META.get("HTTP_HOST")
        if host not in self.good_hosts and request.path not in settings.DIRECT_PATHS:
            request.get_host()
            if len(self.good_hosts) < HOSTS_KEPT:
                self.good_hosts.add(host)
        drop_if_stale()
        return self.get_response(request)


def _note(request: HttpRequest, response: HttpResponseBase, seconds: float) -> None:
    if response.status_code >= 400:
        count_problem(response)
    elif request.method in COMMAND_METHODS and request.resolver_match:
        count_command(request.method, request.resolver_match.route, seconds)
    if log.isEnabledFor(logging.INFO):
        log.info("%s %s %.0f ms", _describe(request), code_of(response), seconds * 1000)


def _describe(request: HttpRequest) -> str:
    """The route and its numbers. A path, query or body as it was sent might hold a secret."""
    match = request.resolver_match
    if match is None:
        return "-"
    ids = [f"{name}={value}" for name, value in match.kwargs.items() if type(value) is int]
    return " ".join([f"{request.method!s:.10} /{match.route}", *ids])
