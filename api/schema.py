"""The OpenAPI schema, written from the same annotations that check each request."""

import inspect
import re
from functools import cache
from http import HTTPStatus
from types import UnionType
from typing import get_args

import msgspec
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ComponentRegistry

from api.components import Components, Schema
from api.endpoint import MAX_KEY, Operation
from api.problems import JSON, PROBLEM_JSON, Problem
from api.uploads import FORM
from casino.runtime.paths import MAX_ID

ANY_FILE = "application/octet-stream"
FILE = {"type": "string", "format": "binary"}
REFUSALS = (400, 401, 403, 404, 409, 413, 422, 429, 503)
HEAVY = "This is heavy work, which waits its turn. Beyond its share it gets 429 `too_much_work`."
RETRY_AFTER = {
    "Retry-After": {
        "description": "The seconds after which to send it again.",
        "schema": {"type": "integer", "format": "int64"},
    }
}
IDEMPOTENCY_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "The same key and request get the first reply again, for 48 hours.",
    "schema": {"type": "string", "minLength": 1, "maxLength": MAX_KEY},
}
COUNTERSIGN = {
    "name": "Countersign",
    "in": "header",
    "description": "The token of a second member of staff, who is named in the events too.",
    "schema": {"type": "string"},
}


class OperationSchema(AutoSchema):
    def get_operation(
        self, path: str, path_regex: str, path_prefix: str, method: str, registry: ComponentRegistry
    ) -> Schema | None:
        if self.is_excluded():
            return None
        self.components = Components(registry)
        operation: Operation = getattr(self.view, method.lower()).operation
        summary, _, more = (inspect.getdoc(operation.view) or "").partition("\n\n")
        roles = ", ".join(operation.right.roles)
        more += f"\n\n{HEAVY}" if operation.heavy else ""
        described: Schema = {
            "operationId": method.lower() + type(self.view).__name__,
            "tags": [operation.view.__module__.rpartition(".")[2]],
            "summary": summary,
            "description": f"{more}\n\nRoles: {roles}.".strip(),
            "security": [{"token": []}],
            "parameters": self._parameters(path, method, operation),
            "responses": self._responses(operation),
        }
        if operation.body:
            content = {
                "schema": self.components.schema(operation.body),
                "example": operation.example or {},
            }
            required = any(field.required for field in msgspec.structs.fields(operation.body))
            described["requestBody"] = {"required": required, "content": {JSON: content}}
        if operation.upload_limit:
            described["requestBody"] = _upload(operation.upload_limit)
        return described

    def _parameters(self, path: str, method: str, operation: Operation) -> list[Schema]:
        id = {"type": "integer", "format": "int64", "minimum": 1, "maximum": MAX_ID}
        hints = operation.view.__annotations__
        parameters: list[Schema] = [
            {
                "name": name,
                "in": "path",
                "required": True,
                "schema": id if hints[name] is int else self.components.schema(hints[name]),
            }
            for name in re.findall(r"{(\w+)}", path)
        ]
        for field in msgspec.structs.fields(operation.query) if operation.query else ():
            schema = self.components.schema(field.type)
            if kinds := [each for each in schema.pop("anyOf", ()) if each != {"type": "null"}]:
                schema |= kinds[0] if len(kinds) == 1 else {"anyOf": kinds}
            if field.default not in (None, msgspec.NODEFAULT):
                schema["default"] = field.default
            parameters.append(
                {
                    "name": field.encode_name,
                    "in": "query",
                    "required": field.required,
                    "description": schema.pop("description", ""),
                    "schema": schema,
                }
            )
        parameters += [IDEMPOTENCY_KEY] if method == "POST" else []
        return parameters if method == "GET" else [*parameters, COUNTERSIGN]

    def _responses(self, operation: Operation) -> Schema:
        replies = operation.reply
        content: Schema = _files(operation.downloads)
        for reply in get_args(replies) if isinstance(replies, UnionType) else [replies]:
            if not (inspect.isclass(reply) and issubclass(reply, HttpResponseBase)):
                content = {JSON: {"schema": self.components.schema(reply)}} | content
        refusal = {PROBLEM_JSON: {"schema": self.components.schema(Problem)}}
        return {
            str(status): {
                "description": HTTPStatus(status).phrase,
                "content": content if status == operation.status else refusal,
            }
            | ({"headers": RETRY_AFTER} if status == 429 and operation.heavy else {})
            for status in (operation.status, *REFUSALS)
        }


def _files(media_types: tuple[str, ...]) -> Schema:
    if all(each.startswith("text/") for each in media_types):
        return {each: {"schema": {"type": "string"}} for each in media_types}
    # The Python generator knows a file by this media type alone, and only if it comes first.
    return {each: {"schema": FILE} for each in (ANY_FILE, *media_types)}


def _upload(limit: int) -> Schema:
    form = {"type": "object", "properties": {"file": FILE}, "required": ["file"]}
    return {
        "required": True,
        "description": f"The file, in a form or as the whole body: at most {limit >> 20} MB.",
        "content": {FORM: {"schema": form}, ANY_FILE: {"schema": FILE}},
    }


@require_safe
def serve_schema(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_document(), JSON)


@cache
def _document() -> bytes:
    return msgspec.json.encode(SchemaGenerator().get_schema(public=True))
