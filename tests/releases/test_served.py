"""A program written against a release's API keeps working: nothing is taken away or demanded."""

import json
from pathlib import Path

import pytest

from tests.support.floor import in_process

SCHEMAS = sorted(Path(__file__).parent.glob("*/openapi.json"))


def promises(document):
    """Every route, field, type and choice; and apart from them, what a caller must send."""
    offered, demanded = set(), set()

    def walk(schema, place, sent):
        if "$ref" in schema:
            schema = document["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
        offered.add(place)
        offered.update(f"{place} is {kind}" for kind in schema.get("enum", [schema.get("type")]))
        for name, field in schema.get("properties", {}).items():
            walk(field, f"{place}.{name}", sent)
        demanded.update((place, name) for name in schema.get("required", []) if sent)
        for inner in (schema.get("items"), schema.get("additionalProperties")):
            if isinstance(inner, dict):
                walk(inner, f"{place}[]", sent)
        for each in schema.get("anyOf", []):
            walk(each, place, sent)

    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            route = f"{method.upper()} {path}"
            offered.add(route)
            for parameter in operation.get("parameters", []):
                walk(parameter["schema"], f"{route} ?{parameter['name']}", True)
                demanded.update([(route, parameter["name"])] * parameter.get("required", False))
            bodies = {"body": operation.get("requestBody", {})} | operation["responses"]
            for name, body in bodies.items():
                for media_type, content in body.get("content", {}).items():
                    walk(content.get("schema", {}), f"{route} {name} {media_type}", name == "body")
    return {each for each in offered if not each.endswith(" is None")}, demanded


def breaks(old, new):
    (offered, demanded), (offers, demands) = promises(old), promises(new)
    newly = [f"{place} needs {name}" for place, name in demands - demanded if place in offered]
    return sorted([*(offered - offers), *newly])


@pytest.fixture
def schema(migrated):
    return in_process("GET", "/api/v1/schema", b"", {}).json


@pytest.mark.parametrize("kept", SCHEMAS, ids=lambda path: path.parent.name)
def test_nothing_is_taken_away(kept, schema):
    assert breaks(json.loads(kept.read_text()), schema) == []


def test_a_lost_route_a_lost_field_and_a_new_demand_would_each_show(schema):
    changed = json.loads(json.dumps(schema))
    del changed["paths"]["/api/v1/me"]
    del changed["components"]["schemas"]["SeatView"]["properties"]["stack"]
    changed["components"]["schemas"]["NewSeat"]["required"].append("source")
    assert {
        "GET /api/v1/me",
        "GET /api/v1/tables/{table} 200 application/json.seats[].stack",
        "POST /api/v1/tables/{table}/seats body application/json needs source",
    } <= set(breaks(schema, changed))
