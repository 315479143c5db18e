"""How a page gets its address, its right and its template."""

from collections.abc import Callable
from typing import Any

from django.db.models import Sum
from django.http import HttpResponse, HttpResponseNotAllowed
from django.http.response import HttpResponseBase
from django.urls import URLPattern

from casino.console.context import PageData, ViewContext
from casino.console.middleware import View, for_staff
from casino.floor.staff.access import Right
from casino.runtime.paths import path
from ledger.models import Head

Page = Callable[..., PageData | HttpResponseBase]

ROUTES: list[URLPattern] = []
RIGHTS: dict[str, Right] = {}  # by the route's name


def route(
    name: str,
    pattern: str,
    right: Right,
    view: View,
    methods: tuple[str, ...],
    *,
    uploads: bool = False,
) -> None:
    def answer(context: ViewContext, **ids: Any) -> HttpResponseBase:
        allowed = context.request.method in methods
        return view(context, **ids) if allowed else HttpResponseNotAllowed(methods)

    RIGHTS[name] = right
    ROUTES.append(path(pattern, for_staff(answer, right, uploads=uploads), name=name))


def page(
    pattern: str,
    right: Right,
    *,
    follows: Callable[..., object] | None = None,
    heavy: bool = False,
    uploads: bool = False,
) -> Callable[[Page], Page]:
    """`floor_page(context, <ids in the path>)` gives the data of floor.html, or a file.

    A page that `follows` something keeps itself up to date. It is drawn again only when
    `follows(<ids in the path>)` has changed.

    A `heavy` page may take long, and is drawn on a thread for such work. So is the POST of a page
    that takes `uploads`.
    """

    def decorate(view: Page) -> Page:
        name = view.__name__.removesuffix("_page")

        def answer(context: ViewContext, **ids: Any) -> HttpResponseBase:
            version = str(follows(**ids)) if follows else ""  # first, so it is never ahead
            if version and context.request.headers.get("X-Seen") == version:
                return HttpResponse(status=204)
            if heavy:
                context.begin_heavy_work()
            found = view(context, **ids)
            if isinstance(found, HttpResponseBase):
                return found
            return context.render(name, {"version": version, **found})

        methods = ("GET", "POST") if uploads else ("GET", "HEAD")
        route(name, pattern, right, answer, methods, uploads=uploads)
        return view

    return decorate


def events_in(*streams: str) -> int:
    """How many these streams have or, with none named, the whole floor."""
    heads = Head.objects.filter(stream__in=streams) if streams else Head.objects.all()
    return int(heads.aggregate(events=Sum("seq", default=0))["events"])
