"""What wraps every view of the console, and none of the API's: sessions, CSRF and the policy."""

import json
import logging
from collections.abc import Callable
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode

from django.contrib import auth
from django.contrib.sessions.middleware import SessionMiddleware
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.decorators import decorator_from_middleware
from django.views.decorators.csrf import csrf_protect

from casino.checklog import MAX_UPLOAD
from casino.console.context import ViewContext
from casino.console.terms import PageTerms
from casino.core.refusals import REFUSED, Refusal, TooMany, refusal_for
from casino.floor.shifts.calendar import casino_time_zone
from casino.floor.staff.access import COUNTER, Actor, Right
from casino.floor.staff.logins import actor_for
from casino.runtime.turns import begin_heavy_work, wait_for
from ledger.errors import Damaged
from ledger.locks import Held

View = Callable[..., HttpResponseBase]

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

log = logging.getLogger("casino.console.door")
_with_session = decorator_from_middleware(SessionMiddleware)


def for_anyone(view: View, *, uploads: bool = False) -> View:
    checked: View = csrf_protect(view)
    guarded: View = _with_session(_heavy_if_posted(checked) if uploads else checked)

    def answer(request: HttpRequest, **ids: Any) -> HttpResponseBase:
        length = request.META.get("CONTENT_LENGTH") or ""
        if length.isdecimal() and int(length) > MAX_UPLOAD:  # the CSRF check would read it all
            response: HttpResponseBase = turn_away(request, 413, "That is too much to send.")
        else:
            response = guarded(request, **ids)
        response["Content-Security-Policy"] = POLICY
        response["Cache-Control"] = "no-store"
        if response.status_code in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE):
            response["Retry-After"] = "1"
        return response

    return answer


def for_staff(view: View, right: Right, *, uploads: bool = False) -> View:
    """`view` takes a ViewContext in place of the request."""

    def answer(request: HttpRequest, **ids: Any) -> HttpResponseBase:
        if (actor := logged_in(request)) is None:
            return _to_login(request)
        context = ViewContext(request, actor)
        zone = None
        try:
            actor.require(right)
            with timezone.override(zone := casino_time_zone()):
                return view(context, **ids)
        except REFUSED as error:
            refusal: Refusal = refusal_for(error)
        except Held as error:
            wait_for(error)
            return turn_away(request, 503, f"Nothing was done: {error}. Try again.", context)
        except Damaged as error:
            log.error("The ledger is damaged: %s", error)
            refusal = refusal_for(error)
        with timezone.override(zone):
            return turn_away(request, refusal.status, refusal.told(PageTerms(context)), context)

    return for_anyone(answer, uploads=uploads)


def _heavy_if_posted(view: View) -> View:
    """It comes before the CSRF check, which reads the whole upload."""

    def answer(request: HttpRequest, **ids: Any) -> HttpResponseBase:
        if request.method == "POST":
            if (actor := logged_in(request)) is None:
                return _to_login(request)
            try:
                begin_heavy_work(actor.ref, player=False)
            except TooMany as refusal:
                return turn_away(request, refusal.status, refusal.detail)
        return view(request, **ids)

    return answer


def logged_in(request: HttpRequest) -> Actor | None:
    login = auth.get_user(request)
    return actor_for(login.pk) if login.pk else None


def home_of(actor: Actor | None) -> str:
    """A counter may not see the floor, which would tell them what to expect."""
    return reverse("count_room" if actor and actor.role is COUNTER else "floor")


def announce(event: str, said: str, **more: str) -> HttpResponse:
    """Nothing to draw: the script shows the words, and brings the page up to date."""
    trigger = json.dumps({event: {"said": said, **more}})
    return HttpResponse(status=204, headers={"HX-Trigger": trigger})


def turn_away(
    request: HttpRequest, status: int, detail: str, context: ViewContext | None = None
) -> HttpResponse:
    if "HX-Request" in request.headers:
        return announce("refused", detail)
    data = {"title": HTTPStatus(status).phrase.capitalize(), "detail": detail}
    if context:
        return context.render("refused", data, status)
    return render(request, "console/refused.html", data, status=status)


def forged(request: HttpRequest, reason: str = "") -> HttpResponse:
    return turn_away(request, 403, "This form is out of date. Load the page again.")


def no_such_page(request: HttpRequest, exception: Exception) -> HttpResponseBase:
    return for_anyone(lambda request: turn_away(request, 404, "There is no such page."))(request)


def _to_login(request: HttpRequest) -> HttpResponse:
    if "HX-Request" in request.headers:
        return announce("ended", "Your session has ended.")
    return redirect(f"{reverse('login')}?{urlencode({'next': request.get_full_path()})}")
