import re
from random import Random

import msgspec
import pytest
from drf_spectacular.validation import validate_schema
from jsonschema import Draft202012Validator

from api.urls import urlpatterns
from games.registry import GAMES
from ledger.event_types import DECLARED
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


def everything_in(part):
    if isinstance(part, dict):
        yield part
    if isinstance(part, dict | list):
        for each in part.values() if isinstance(part, dict) else part:
            yield from everything_in(each)


def fits(schema, name, value):
    return Draft202012Validator(schema | {"$ref": f"#/components/schemas/{name}"}).is_valid(value)


def test_nothing_is_spelt_so_that_a_generator_would_misread_it(schema):
    for each in everything_in(schema):
        if each.get("type") == "integer":
            assert each["format"] == "int64"
        for name, field in each.get("properties", {}).items():
            assert "default" not in field, name
            if name == "at" or name.endswith(("_at", "deadline")):
                kinds = field.get("anyOf", [field])
                time = kinds[0].get("format") == "date-time" or name.endswith("starts_at")
                assert time, (each["title"], name)
        for media_type, content in each.get("content", {}).items():
            assert content["schema"], media_type


def test_each_games_rules_are_described_and_a_reply_loses_none(schema):
    shapes = schema["components"]["schemas"]
    assert shapes["NewTable"]["properties"]["rules"]["$ref"].endswith("/GameRules")
    offered = [each["$ref"].rpartition("/")[2] for each in shapes["GameRules"]["anyOf"]]
    for game, name in zip(GAMES.values(), offered, strict=False):
        defaults = msgspec.to_builtins(game.rules())
        assert shapes[name]["properties"].keys() == defaults.keys()
        assert defaults.keys() <= shapes["TableRules"]["properties"].keys()
        assert fits(schema, name, defaults)
        assert fits(schema, "TableRules", defaults)
    assert offered[len(GAMES) :] == ["UnrecordedRules"]
    assert not fits(schema, "BlackjackRules", {"decks": 9})


def test_a_feed_fits_the_shapes_of_its_events_whoever_reads_it(schema, floor):
    assert sum(name.endswith("Data") for name in schema["components"]["schemas"]) == len(DECLARED)
    table = floor.table("let_it_ride", time_limit=600)
    round = table.play(Random(1))
    assert fits(schema, "RoundView", round)
    assert fits(schema, "RoundView", table.start())
    for caller in (floor.auditor, table.players[1]):
        for event in {event["type"]: event for event in table.events(caller)}.values():
            assert fits(schema, "EventView", event), event
    assert not fits(schema, "EventView", event | {"type": "card.dealt", "data": {"hand": 1}})
    assert fits(schema, "EventView", event | {"type": "card.invented"})


def test_a_report_and_a_statement_come_as_files_by_their_own_routes(floor):
    for path in ("/reports/bank", f"/players/{floor.player().id}/statement"):
        file = floor.auditor.send("GET", f"{path}/file?format=csv")
        assert file.headers["Content-Type"].startswith("text/csv")
        assert file.content == floor.auditor.send("GET", f"{path}?format=csv").content
    assert floor.auditor.refused("/reports/other/file", "GET") == (404, "not_found")


def test_the_page_needs_no_other_host(migrated):
    page = in_process("GET", "/api/docs", b"", {}).content.decode()
    links = re.findall('(?:src|href)="([^"]*)"', page)
    assert len(links) >= 4
    for link in links:
        assert re.match("/[^/]", link)
        assert in_process("GET", link, b"", {}).status == 200
