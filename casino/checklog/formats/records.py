"""JSON and JSON Lines: find the records that are hands, and lay them out flat as rows."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from casino.checklog.findings import quote
from casino.checklog.formats.source import MAX_COLUMNS, MAX_JSON, Broken, Row, Source, too_large
from casino.checklog.formats.text import Text
from casino.checklog.headers import names_cards, role_of
from casino.checklog.notation import count_coup
from casino.refusals import Invalid

DEEPEST = 20
_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"?|[{}\[\]\n]')
REMARK = re.compile(r"^[ \t]*(#|//|```).*", re.M)  # no line of JSON starts so
_RANK_KEYS = ("code", "rank", "face", "r", "number", "value", "card")

Flat = dict[str, str]
Record = tuple[int, Flat | Broken]


class _Object(dict[str, Any]):
    line = 0


def read_records(text: Text) -> Source:
    if _is_json_lines(REMARK.sub("", text.head)):
        return _as_source(f"JSON Lines in {text.encoding.upper()}", lambda: _json_lines(text))
    words = f"JSON in {text.encoding.upper()}"
    content = text.read(MAX_JSON + 1)
    if len(content) > MAX_JSON:
        raise too_large("The JSON document is", MAX_JSON, "Save it as JSON Lines or CSV.")
    values, list_lines = _parse(REMARK.sub("", content))
    if list_lines and all(isinstance(row, list) for row in values[0]) and len(values) == 1:
        rows = [
            (line, [_cell(value) for value in row[:MAX_COLUMNS]])
            for line, row in zip(list_lines, values[0], strict=True)
        ]
        if not any(isinstance(value, dict) for row in values[0] for value in row):
            return Source(words, lambda: iter(rows), shares_lines=len(set(list_lines)) < len(rows))
    records = list(_hands(values, {}, ""))
    return _as_source(words, lambda: iter(records))


def _is_json_lines(head: str) -> bool:
    """Do its lines begin and end with their records, apart from any that are spoilt?"""
    lines = list(islice(filter(None, map(str.strip, head.split("\n"))), 20))
    whole = sum(line[0] == "{" and line[-1] == "}" for line in lines)
    return len(lines) > 1 and lines[0][0] == "{" and lines[0] != "{" and whole >= len(lines) / 2


def _json_lines(text: Text) -> Iterator[Record]:
    for number, line in enumerate(text.lines(), start=1):
        if not line.strip() or REMARK.match(line):
            continue
        try:
            hands = list(_hands(json.loads(line.rstrip().rstrip(",")), {}, ""))
        except (ValueError, RecursionError):
            hands = []
        if not hands:
            yield number, Broken("This line is not a JSON object.")
        for _, hand in hands:
            yield number, hand


def _parse(content: str) -> tuple[list[Any], list[int]]:
    """The values in a document, and the lines of the lists just inside an outermost one."""
    opened: list[tuple[str, int]] = []
    line, object_lines, list_lines = 1, [], []
    for token in _TOKEN.finditer(content):
        mark = content[token.start()]
        if mark == "\n":
            line += 1
        elif mark in "{[":
            if mark == "[" and len(opened) == 1 and opened[0][0] == "[":
                list_lines.append(line)
            opened.append((mark, line))
            if len(opened) > DEEPEST:
                raise Invalid("bad_json", f"The JSON is nested too deeply, on line {line}.")
        elif mark in "}]" and opened and (closed := opened.pop())[0] == "{":
            object_lines.append(closed[1])
    lines = iter(object_lines)  # in the order in which objects end, which is how they are built

    def build(pairs: list[tuple[str, Any]]) -> _Object:
        built = _Object(pairs)
        built.line = next(lines, line)
        if len(built) < len(pairs):
            key = quote(Counter(key for key, _ in pairs).most_common(1)[0][0])
            raise Invalid("bad_json", f"The object on line {built.line} has the key {key} twice.")
        return built

    decoder = json.JSONDecoder(object_pairs_hook=build)
    values, place = [], 0
    try:
        while start := re.compile(r"\S").search(content, place):
            value, place = decoder.raw_decode(content, start.start())
            values.append(value)
    except ValueError as error:
        raise Invalid("bad_json", f"The file is not valid JSON: {error}.") from None
    return values, list_lines if isinstance(values[0], list) else []


def _hands(node: Any, inherited: Flat, within: str) -> Iterator[tuple[int, Flat]]:
    """The outermost objects that have cards. Those inside a shoe or table are told which."""
    if isinstance(node, list):
        for each in node:
            yield from _hands(each, inherited, within)
    elif isinstance(node, dict):
        nested = {key: value for key, value in node.items() if _holds_objects(value)}
        flat = _flatten(node, "")
        by_id = len(nested) == len(node) and all(map(_is_id, nested))
        if nested and (by_id or not _names_its_cards(flat)):
            marks = inherited | _marks(flat, within)
            inner = [hand for key, value in nested.items() for hand in _hands(value, marks, key)]
            # Those without cards are hands too, if they are shaped like the ones with.
            keys = {key for _, hand in inner if _has_cards(hand) for key in hand} - marks.keys()
            if keys:
                yield from (hand for hand in inner if not keys.isdisjoint(hand[1]))
                return
        yield getattr(node, "line", 0), inherited | flat


def _is_id(key: str) -> bool:
    return any(map(str.isdigit, key)) and not names_cards(key)


def _names_its_cards(flat: Flat) -> bool:
    return any(names_cards(key) and count_coup(text) for key, text in flat.items())


def _has_cards(flat: Flat) -> bool:
    return _names_its_cards(flat) or any(count_coup(text) >= 4 for text in flat.values())


def _marks(flat: Flat, within: str) -> Flat:
    marks = {}
    for key, value in flat.items():
        for role in (role_of(key), role_of(f"{within.removesuffix('s')} {key}")):
            if role in ("shoe", "table"):
                marks[role] = value
    return marks


def _holds_objects(value: Any) -> bool:
    return isinstance(value, dict) or (isinstance(value, list) and any(map(_holds_objects, value)))


def _flatten(record: dict[str, Any], prefix: str) -> Flat:
    flat: Flat = {}
    for key, value in islice(record.items(), MAX_COLUMNS):
        if isinstance(value, dict) and not _is_card(value):
            flat |= _flatten(value, f"{prefix}{key}.")
        else:
            flat[prefix + key] = _cell(value)
    return flat


def _is_card(value: dict[str, Any]) -> bool:
    keys = {key.lower() for key in value}
    return "cards" not in keys and not keys.isdisjoint(("suit", "rank"))


def _cell(value: Any) -> str:
    if isinstance(value, list):
        hands = len(value) == 2 and all(isinstance(each, list) for each in value)
        return ("|" if hands else ",").join(map(_cell, value))
    if isinstance(value, dict):
        fields = {key.lower(): each for key, each in value.items()}
        key = next((key for key in _RANK_KEYS if key in fields), None)
        if key is None:
            return "{...}"
        suit = fields.get("suit", fields.get("s"))
        named = key != "code" and isinstance(suit, str) and not suit.isdigit()
        return f"{_cell(fields[key])} {suit}" if named else _cell(fields[key])
    # JSON can spell half a character, which nothing could print or store.
    return "" if value is None else str(value).encode(errors="replace").decode()


def _as_source(words: str, records: Callable[[], Iterator[Record]]) -> Source:
    keys: dict[str, None] = {}
    shares_lines, before = False, 0
    for line, record in records():
        shares_lines, before = shares_lines or line == before, line
        if len(keys) < MAX_COLUMNS:
            keys |= dict.fromkeys(record)
    header = list(keys)[:MAX_COLUMNS]

    def rows() -> Iterator[Row]:
        yield 0, [_cell(key) for key in header]
        for line, record in records():
            if isinstance(record, Broken):
                yield line, record
            else:
                yield line, [record.get(key, "") for key in header]

    return Source(words, rows, keyed=True, shares_lines=shares_lines)
