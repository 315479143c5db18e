"""The schema's shapes: the code's own types, spelt so that generators can use them."""

import json
from collections.abc import Iterator
from typing import Any

import msgspec
from drf_spectacular.plumbing import ComponentRegistry, ResolvedComponent
from msgspec import inspect as types

from casino.floor.tables.feed import ON_VIEW, EventView
from casino.floor.tables.state import TABLE
from games.facts import CardNamed
from games.registry import GAMES
from games.unrecorded import UnrecordedRules
from ledger.event_types import DECLARED, EVERY_OFFICE

Schema = dict[str, Any]

REFERENCE = "#/components/schemas/{name}"
NULL = {"type": "null"}
TAKE_RULES = ("NewTable", "TableChange")


class Components:
    """Those of one document."""

    def __init__(self, registry: ComponentRegistry) -> None:
        self.registry = registry

    def schema(self, shape: object) -> Schema:
        """How to refer to a type. The structs within it become components."""
        [schema], found = _spell(shape)
        for name, body in found.items():
            self._add(name, self._feed(body) if name == EventView.__name__ else body)
        return schema

    def _add(self, name: str, body: Schema) -> Schema:
        if "rules" in body.get("properties", ()):
            rules = self._each_games_rules() if name in TAKE_RULES else self._any_games_rules()
            body["properties"]["rules"] = rules
        body["title"] = name
        component = ResolvedComponent(name, ResolvedComponent.SCHEMA, body, name)
        if component in self.registry and self.registry[component].schema != body:
            raise TypeError(f"Two different structs are named {name}.")
        self.registry.register_on_missing(component)
        return {"$ref": REFERENCE.format(name=name)}

    def _body(self, struct: Any) -> Schema:
        """A struct's schema, for a component of another name."""
        _, found = _spell(struct)
        body = found.pop(struct.__name__)
        for name, within in found.items():
            self._add(name, within)
        return body

    def _rules(self) -> Iterator[tuple[str, Schema]]:
        for id, game in GAMES.items():
            yield id, self._body(game.rules) | {"description": f"The options of `{id}`."}
        yield "unrecorded", self._body(UnrecordedRules)

    def _each_games_rules(self) -> Schema:
        each = [self._add(_camel(id, "rules"), body) for id, body in self._rules()]
        return self._add("GameRules", {"description": "Those of the table's game.", "anyOf": each})

    def _any_games_rules(self) -> Schema:
        """For a reply. From a union, a client would take the first game's, and lose the rest."""
        options: dict[str, Schema] = {}
        for _, body in self._rules():
            for name, option in body["properties"].items():
                kinds = options.setdefault(name, {"anyOf": []})["anyOf"]
                for each in option.get("anyOf", [option]):
                    plain = {key: each[key] for key in ("type", "format", "$ref") if key in each}
                    kinds += [] if plain in kinds else [plain]
        return self._add(
            "TableRules",
            {
                "description": "A table has the options of its own game, such as BlackjackRules.",
                "type": "object",
                "properties": options,
            },
        )

    def _feed(self, view: Schema) -> Schema:
        """One shape for each type of a table's events. The other streams' data is listed too."""
        withheld = self._add("Withheld", _withheld())
        events = {}
        for (stream, type), decoder in sorted(DECLARED.items(), key=lambda each: each[0]):
            data = self._data(stream, type, decoder.type)
            if stream == TABLE.name:
                shown = data if decoder.type in ON_VIEW else {"anyOf": [data, withheld]}
                own = {"type": {"type": "string", "const": type}, "data": shown}
                body = view | {"description": f"`{type}`", "properties": view["properties"] | own}
                events[type] = self._add(_camel(type, "event"), body)
        later = {
            "description": "An event of a type that a later release has added.",
            "type": "object",
            "not": {"properties": {"type": {"enum": list(events)}}},
        }
        variants = [*events.values(), self._add("LaterEvent", later)]
        return {"description": view["description"], "anyOf": variants}

    def _data(self, stream: str, type: str, struct: object) -> Schema:
        body = self._body(struct)
        body.pop("additionalProperties", None)  # a later release may add keys
        if struct is CardNamed:  # the feed adds it, for the card's own player
            body["properties"]["card"] = {"anyOf": [{"type": "string"}, NULL]}
        owner = {TABLE.name: "", EVERY_OFFICE: "office"}.get(stream, stream)
        return self._add(_camel(owner, type, "data"), body)


def _withheld() -> Schema:
    """Spelt key by key, since the Go generator's code for a map of nulls does not compile."""
    shapes = [each.type for (stream, _), each in DECLARED.items() if stream == TABLE.name]
    keys = {key for each in shapes if each not in ON_VIEW for key in each.__struct_encode_fields__}
    return {
        "description": "What the caller may not see: the same keys, each null.",
        "type": "object",
        "properties": {key: {"enum": [None]} for key in sorted(keys)},
        "additionalProperties": {"enum": [None]},
    }


def _spell(shape: object) -> tuple[tuple[Schema, ...], dict[str, Schema]]:
    schemas, found = msgspec.json.schema_components([shape], ref_template=REFERENCE)
    for each in (*schemas, *found.values()):
        _tighten(each)
    # msgspec gives a time its format only where a zone is demanded, and ours all have one.
    parts = _within(types.type_info(shape), set())
    for struct in (each for each in parts if isinstance(each, types.StructType)):
        for field in struct.fields:
            if any(isinstance(each, types.DateTimeType) for each in _alternatives(field.type)):
                time = found[struct.cls.__name__]["properties"][field.encode_name]
                time.get("anyOf", [time])[0]["format"] = "date-time"
    return schemas, found


def _tighten(schema: Schema) -> None:
    if choices := schema.get("enum"):
        schema.setdefault("type", "integer" if isinstance(choices[0], int) else "string")
    if schema.get("type") == "integer":
        schema["format"] = "int64"  # or a round's id would overflow from table 3 on
    if schema.get("type") == "object" and "properties" not in schema:
        schema.setdefault("additionalProperties", True)
    if schema.get("items") is False:  # a tuple's: `maxItems` says as much, and generators choke
        del schema["items"]
    properties = schema.get("properties", {}).values()
    for field in properties:
        # openapi-typescript would demand any field that has a default.
        if (default := field.pop("default", None)) not in (None, [], {}):
            told = f"By default {json.dumps(default)}."
            field["description"] = f"{field.get('description', '')} {told}".strip()
    inner = [schema.get(key) for key in ("items", "additionalProperties")]
    for each in (*properties, *inner, *schema.get("anyOf", ()), *schema.get("prefixItems", ())):
        if isinstance(each, dict):
            _tighten(each)


def _within(kind: object, seen: set[int]) -> Iterator[object]:
    """Every part of a type, however deep."""
    if isinstance(kind, types.Type | types.Field | tuple) and id(kind) not in seen:
        seen.add(id(kind))
        yield kind
        for part in kind if isinstance(kind, tuple) else msgspec.structs.astuple(kind):
            yield from _within(part, seen)


def _alternatives(kind: types.Type) -> tuple[types.Type, ...]:
    if isinstance(kind, types.Metadata):
        return _alternatives(kind.type)
    return kind.types if isinstance(kind, types.UnionType) else (kind,)


def _camel(*names: str) -> str:
    return "_".join(names).replace(".", "_").title().replace("_", "")
