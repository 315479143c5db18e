"""What a caller gets when no view could answer: a problem under /api, and plain text elsewhere."""

import sys
from errno import EDQUOT, ENOSPC

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse

from api.problems import problem, respond, response_for
from casino.runtime.connections import AWAY, give_up
from casino.runtime.logs import request_id


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        detail = "This service does not go by that Host. Set CASINO_URL or CASINO_HOSTS."
        return _answer(request, 400, "unknown_host", detail)
    return _answer(request, 400, "bad_request", "The request is malformed, or too large.")


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    if isinstance(error, OSError) and error.errno in (ENOSPC, EDQUOT):
        return _unavailable(request, "The server has no room on its disk. Try again.")
    if not isinstance(error, AWAY):
        detail = f"This is a fault of ours. The log has it under the id {request_id.get()}."
        return _answer(request, 500, "internal_error", detail)
    if _for_a_program(request):
        return response_for(error)
    return _unavailable(request, f"The database {give_up(error)}. Try again.")


def _unavailable(request: HttpRequest, detail: str) -> HttpResponse:
    response = _answer(request, 503, "unavailable", detail)
    response["Retry-After"] = 1
    return response


def _answer(request: HttpRequest, status: int, code: str, detail: str) -> HttpResponse:
    if _for_a_program(request):
        return respond(problem(status, code, detail))
    return HttpResponse(detail, "text/plain; charset=utf-8", status)


def _for_a_program(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")
