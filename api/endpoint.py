"""What every route has in common: the caller, their right, strict input and idempotency.

A view's annotations are its whole contract. They check the request and write the schema.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, wraps
from typing import Any, ClassVar, get_type_hints

import msgspec
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from rest_framework.exceptions import MethodNotAllowed
from rest_framework.renderers import JSONRenderer
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from api.authentication import caller, token_holder
from api.paging import Page
from api.parsing import Input, parse_body, parse_query, read_body
from api.problems import refused, respond, response_for
from api.uploads import read_upload
from casino.core.refusals import Invalid
from casino.core.terms import Terms
from casino.documents.reading.options import Advised
from casino.floor.staff.access import PLAYER, Actor, Right
from casino.floor.staff.countersign import countersigned
from casino.runtime.idempotency.once import Reply, is_claimed, once
from casino.runtime.turns import begin_heavy_work

KEY = "HTTP_IDEMPOTENCY_KEY"
COUNTERSIGN = "HTTP_COUNTERSIGN"
MAX_KEY = 255

View = Callable[..., Any]
_QUOTED = re.compile(r'"((?:[^"\\]|\\["\\])+)"').fullmatch  # a string of RFC 9651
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
    heavy: bool
    first: View | None

    def answer(
        self, view: View, request: HttpRequest, actor: Actor, ids: dict[str, Any]
    ) -> HttpResponseBase:
        """`view` has been given its endpoint, the actor and the ids in the path."""
        if self.heavy:
            actor.require(self.right)
            begin_heavy_work(actor.ref, player=actor.role is PLAYER)
        if self.upload_limit:
            return self._response(request, self._take_upload(view, request, actor))
        body = read_body(request)

        def call() -> Any:
            actor.require(self.right)
            query = parse_query(request, self.query or Input)
            given = parse_body(body, self.body or Input)
            if self.first:
                return self.first(actor=actor, **ids)
            inputs = {"query": query} if self.query else {}
            return view(**inputs, body=given) if self.body else view(**inputs)

        if request.method == "POST" and KEY in request.META:
            rest = (lambda: self._reply(request, view())) if self.first else None
            return respond(_once(request, actor, body, lambda: self._reply(request, call()), rest))
        result = call()
        return self._response(request, view() if self.first else result)

    def _response(self, request: HttpRequest, result: Any) -> HttpResponseBase:
        is_file = isinstance(result, HttpResponseBase)
        return result if is_file else respond(self._reply(request, result))

    def _take_upload(self, view: View, request: HttpRequest, actor: Actor) -> Any:
        """Such a view is safe to repeat, so only its key is kept.

        To keep its reply as well would hold a transaction open for as long as it reads.
        """
        query = parse_query(request, self.query or Input)
        upload = read_upload(request, self.upload_limit)
        if KEY in request.META:
            _once(request, actor, upload, lambda: Reply(self.status, b""))
        try:
            return view(upload=upload, query=query)
        except Advised as refusal:
            raise Invalid(refusal.code, refusal.told(_Query()), field=refusal.field) from None

    def _reply(self, request: HttpRequest, result: object) -> Reply:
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
    heavy: bool = False,
    first: View | None = None,
) -> Callable[[View], View]:
    """Make a handler of `view(self, actor, <ids in the path>, [body], [query]) -> a struct`.

    A GET may give a response of its own instead, in one of the media types in `downloads`.
    With an `upload_limit`, the view takes a file as `upload`, and may do that too.
    An upload is `heavy` work, as is whatever else may take long, and so has threads of its own.

    A command too long for one transaction names the service that comes `first`, which takes the
    actor and the ids. That is done once, and the view does the rest, which is safe to repeat.
    """

    def decorate(view: View) -> View:
        hints = get_type_hints(view, include_extras=True)
        body, query, reply = hints.get("body"), hints.get("query"), hints["return"]
        declared = Operation(
            view, right, status, body, query, reply, example, downloads, upload_limit,
            heavy or bool(upload_limit), first,
        )  # fmt: skip

        @wraps(view)
        def handle(endpoint: "Endpoint", request: HttpRequest, **ids: Any) -> HttpResponseBase:
            actor = endpoint.actor
            if (token := request.META.get(COUNTERSIGN)) is not None and request.method != "GET":
                actor.require(right)
                actor = countersigned(actor, token_holder(token), right)
            given = partial(view, endpoint, actor, **ids)
            return declared.answer(given, request, actor, ids)

        handle.operation = declared  # type: ignore[attr-defined]
        return handle

    return decorate


class Endpoint(APIView):
    parser_classes = []
    renderer_classes = [JSONRenderer]
    http_method_names = ["get", "post", "put", "patch", "delete"]
    handlers: ClassVar[dict[str, View]]  # by method
    actor: Actor
    token: str

    def __init_subclass__(cls) -> None:
        names = [name for name in cls.http_method_names if hasattr(cls, name)]
        cls.handlers = {name.upper(): getattr(cls, name) for name in names}

    def dispatch(self, request: HttpRequest, **ids: Any) -> HttpResponseBase:
        """There is no format or version to negotiate, and each operation reads its own input.

        So the request is not wrapped, which would leave it and its reply to the garbage collector.
        """
        try:
            self.actor, self.token = caller(request)
            if (handler := self.handlers.get(str(request.method))) is None:
                raise MethodNotAllowed(str(request.method))
            response: HttpResponseBase = handler(self, request, **ids)
        except Exception as error:
            response = response_for(error)
        response["Allow"] = ", ".join(self.handlers)
        return response


class _Query(Terms):
    def setting(self, option: str, value: str = "") -> str:
        return f"`{option}={value}`" if value else f"`{option}`"


def _once(
    request: HttpRequest,
    actor: Actor,
    body: bytes,
    perform: Callable[[], Reply],
    finish: Callable[[], Reply] | None = None,
) -> Reply:
    key = request.META[KEY]
    # The first release kept a key with its quotes, and a retry may span the upgrade.
    if (quoted := _QUOTED(key)) and not is_claimed(caller=actor.ref, key=key):
        key = re.sub(r"\\(.)", r"\1", quoted[1])
    if not (0 < len(key) <= MAX_KEY and key.isascii() and key.isprintable()):
        raise Invalid(
            "invalid_idempotency_key", f"An Idempotency-Key is 1 to {MAX_KEY} ASCII characters."
        )
    asked = f"{request.path}?{request.META.get('QUERY_STRING', '')}\n".encode() + body
    return once(
        caller=actor.ref, key=key, request=asked, perform=perform, refuse=refused, finish=finish
    )
