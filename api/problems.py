"""Refusals, as RFC 9457 has them."""

import logging
from http import HTTPStatus

import msgspec
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from msgspec import Struct
from rest_framework import exceptions

from casino.core.refusals import REFUSED, refusal_for
from casino.runtime.connections import give_up
from casino.runtime.idempotency.once import Reply
from casino.runtime.turns import wait_for
from ledger.errors import Damaged, KeyTrouble
from ledger.locks import Held

JSON = "application/json"
PROBLEM_JSON = "application/problem+json"

log = logging.getLogger(__name__)


class Problem(Struct):
    """`code` is stable, `detail` says what would be right, and `field` is the input at fault."""

    type: str
    title: str
    status: int
    code: str
    detail: str
    field: str | None


def problem(status: int, code: str, detail: str, field: str | None = None) -> Reply:
    body = Problem("about:blank", HTTPStatus(status).phrase, status, code, detail, field)
    return Reply(status, msgspec.json.encode(body))


def refused(error: Exception) -> Reply:
    refusal = refusal_for(error)
    return problem(refusal.status, refusal.code, refusal.detail, refusal.field)


def respond(reply: Reply, headers: dict[str, str] | None = None) -> HttpResponse:
    response = HttpResponse(
        reply.body, JSON if reply.status < 400 else PROBLEM_JSON, reply.status, headers=headers
    )
    response["Content-Length"] = len(reply.body)
    response["Cache-Control"] = "no-store"
    if reply.status == HTTPStatus.TOO_MANY_REQUESTS:
        response.headers.setdefault("Retry-After", "1")
    return response


def response_for(error: Exception) -> HttpResponse:
    """Raises again whatever is a fault of ours."""
    if isinstance(error, REFUSED):
        return respond(refused(error))
    match error:
        case exceptions.AuthenticationFailed():
            reply = problem(401, "unauthenticated", str(error.detail))
            return respond(reply, {"WWW-Authenticate": "Bearer"})
        case exceptions.Throttled():
            reply = problem(429, "too_many_requests", "This token is sending too fast. Slow down.")
            return respond(reply)
        case exceptions.MethodNotAllowed():
            return respond(
                problem(405, "method_not_allowed", "`Allow` lists this route's methods.")
            )
        case Held():
            wait_for(error)
            detail = f"Nothing was done: {error}. Send this again, with the same Idempotency-Key."
            return respond(problem(503, "unavailable", detail), {"Retry-After": "1"})
        case OperationalError() | InterfaceError():
            trouble = give_up(error)
            detail = f"The database {trouble}. Send this again, with the same Idempotency-Key."
            return respond(problem(503, "unavailable", detail), {"Retry-After": "1"})
        case KeyTrouble():
            log.error("%s", error)  # it names a path on the server, which is not for the caller
            return respond(problem(503, "key_missing", "A key is missing. See the server's log."))
        case Damaged():
            log.error("The ledger is damaged: %s", error)
            return respond(refused(error))
    raise error


def no_such_route(request: HttpRequest) -> HttpResponse:
    detail = "There is no such route. /api/v1/schema lists them; none ends in a slash."
    return respond(problem(404, "not_found", detail))


no_such_route.csrf_exempt = True  # type: ignore[attr-defined]
