import re

import msgspec
import pytest
from drf_spectacular.validation import validate_schema

from api.urls import urlpatterns
from tests.api.test_access import WHO_MAY
from tests.support.floor import in_process

OPERATIONS = [
    handler.operation
    for pattern in urlpatterns
    for handler in vars(getattr(pattern.callback, "view_class", object)).values()
    if hasattr(handler, "operation")
]


@pytest.fixture(scope="module")
def schema(migrated):
    return in_process("GET", "/api/v1/schema", b"", {}).json


def test_the_schema_is_valid_and_describes_every_route(schema):
    validate_schema(schema)
    described = {
        f"{method.upper()} {re.sub('{[^}]*}', '{}', path).removeprefix('/api/v1')}": operation
        for path, operations in schema["paths"].items()
        for method, operation in operations.items()
    }
    assert described.keys() == WHO_MAY.keys()
    assert all(operation["summary"] for operation in described.values())
    assert len({operation["operationId"] for operation in described.values()}) == len(described)


def test_every_body_has_an_example_that_its_route_accepts():
    with_bodies = [operation for operation in OPERATIONS if operation.body]
    assert with_bodies
    for operation in with_bodies:
        msgspec.convert(operation.example or {}, operation.body)


def test_the_page_needs_no_other_host(migrated):
    page = in_process("GET", "/api/docs", b"", {}).content.decode()
    links = re.findall('(?:src|href)="([^"]*)"', page)
    assert len(links) >= 4
    for link in links:
        assert re.match("/[^/]", link)
        assert in_process("GET", link, b"", {}).status == 200
