"""What every route has in common: the caller, their right, strict input and idempotency.

A view's annotations are its whole contract. They check the request and write the schema.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, cast, get_type_hints

import msgspec
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from api.authentication import BearerToken, RateLimit
from api.paging import Page
from api.parsing import Input, parse_body, parse_query, read_body
from api.problems import refused, respond, response_for
from api.uploads import read_upload
from casino.idempotency.once import Reply, once
from casino.refusals import Invalid
from casino.staff.access import Actor, Right

MAX_KEY = 255

View = Callable[..., Any]
_encode = msgspec.json.Encoder().encode


@dataclass(frozen=True)
class Operation:
    view: View
    right: Right
    status: int
    body: Any
    query: type[Input] | None
    reply: Any
    example: dict[str, Any] | None
    downloads: tuple[str, ...]
    upload_limit: int

    def call(self, endpoint: "Endpoint", request: Request, body: bytes, ids: dict[str, Any]) -> Any:
        actor = cast(Actor, request.user)
        actor.require(self.right)
        inputs = {
            "query": parse_query(request._request, self.query or Input),
            "body": parse_body(body, self.body or Input),
        }
        wanted = {name: value for name, value in inputs.items() if getattr(self, name)}
        return self.view(endpoint, actor, **ids, **wanted)

    def take_upload(self, endpoint: "Endpoint", request: Request, ids: dict[str, Any]) -> Any:
        """Such a view changes nothing and always answers alike, so only its key is kept.

        To keep its reply as well would hold a transaction open for as long as it reads.
        """
        actor = cast(Actor, request.user)
        actor.require(self.right)
        query = parse_query(request._request, self.query or Input)
        upload = read_upload(request._request, self.upload_limit)
        if (key := request.META.get("HTTP_IDEMPOTENCY_KEY")) is not None:
            once(
                caller=actor.ref,
                key=_checked(key),
                request=f"{request.get_full_path()}\n".encode() + upload,
                perform=lambda: Reply(self.status, b""),
                refuse=refused,
            )
        return self.view(endpoint, actor, **ids, upload=upload, query=query)

    def reply_with(self, request: Request, result: object) -> Reply:
        if isinstance(result, Page) and result.next:
            result.next = replace_query_param(request.build_absolute_uri(), "after", result.next)
        return Reply(self.status, _encode(result))


def operation(
    right: Right,
    *,
    status: int = 200,
    example: dict[str, Any] | None = None,
    downloads: tuple[str, ...] = (),
    upload_limit: int = 0,
) -> Callable[[View], View]:
    """Make a handler of `view(self, actor, <ids in the path>, [body], [query]) -> a struct`.

    A GET may give a response of its own instead, in one of the media types in `downloads`.
    With an `upload_limit`, the view takes a file as `upload` and must give its own response.
    """

    def decorate(view: View) -> View:
        hints = get_type_hints(view, include_extras=True)
        body, query, reply = hints.get("body"), hints.get("query"), hints["return"]
        declared = Operation(
            view, right, status, body, query, reply, example, downloads, upload_limit
        )

        @wraps(view)
        def handle(endpoint: "Endpoint", request: Request, **ids: Any) -> HttpResponseBase:
            if upload_limit:
                return cast(HttpResponseBase, declared.take_upload(endpoint, request, ids))
            raw = read_body(request._request)
            key = request.META.get("HTTP_IDEMPOTENCY_KEY")
            if key is None or request.method != "POST":
                result = declared.call(endpoint, request, raw, ids)
                if isinstance(result, HttpResponseBase):
                    return result
                return respond(declared.reply_with(request, result))
            return respond(
                once(
                    caller=cast(Actor, request.user).ref,
                    key=_checked(key),
                    request=f"{request.get_full_path()}\n".encode() + raw,
                    perform=lambda: declared.reply_with(
                        request, declared.call(endpoint, request, raw, ids)
                    ),
                    refuse=refused,
                )
            )

        handle.operation = declared  # type: ignore[attr-defined]
        return handle

    return decorate


class AlwaysJson(BaseContentNegotiation):
    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class Endpoint(APIView):
    authentication_classes = [BearerToken]
    throttle_classes = [RateLimit]
    parser_classes = []
    renderer_classes = [JSONRenderer]
    content_negotiation_class = AlwaysJson
    http_method_names = ["get", "post", "put", "patch", "delete"]

    def handle_exception(self, exc: Exception) -> HttpResponse:  # type: ignore[override]
        return response_for(exc)


def _checked(key: str) -> str:
    if not (0 < len(key) <= MAX_KEY and key.isascii() and key.isprintable()):
        raise Invalid(
            "invalid_idempotency_key", f"An Idempotency-Key is 1 to {MAX_KEY} ASCII characters."
        )
    return key
