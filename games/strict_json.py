"""JSON from outside, read so that no two readers could take it differently."""

import json
import re
from typing import Any

MAX_DEPTH = 16
MAX_DIGITS = 40
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class BadJson(ValueError):
    pass


def read_json(source: bytes | str) -> Any:
    try:
        text = source.decode().removeprefix("\ufeff") if isinstance(source, bytes) else source
        value = _DECODER.decode(text)
    except UnicodeDecodeError:
        raise BadJson("it is not UTF-8") from None
    except json.JSONDecodeError as error:
        raise BadJson(f"{error.msg} at line {error.lineno}, column {error.colno}") from None
    except RecursionError:
        raise BadJson(f"it is nested more than {MAX_DEPTH} deep") from None
    _check(value, MAX_DEPTH)
    return value


def is_storable(text: str) -> bool:
    """PostgreSQL refuses NUL, and UTF-8 has no form for half of a surrogate pair."""
    return not _UNSTORABLE.search(text)


def _check(value: object, depth: int) -> None:
    if isinstance(value, str):
        if not is_storable(value):
            raise BadJson("a text holds a NUL or half of a surrogate pair")
    elif isinstance(value, dict | list):
        if not depth:
            raise BadJson(f"it is nested more than {MAX_DEPTH} deep")
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            _check(item, depth - 1)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise BadJson(f"the key {key[:40]!a} is given twice")
        found[key] = value
    return found


def _integer(digits: str) -> int:
    if len(digits) > MAX_DIGITS:
        raise BadJson(f"a number has more than {MAX_DIGITS} digits")
    return int(digits)


def _constant(name: str) -> None:
    raise BadJson(f"{name} is not a number")


_DECODER = json.JSONDecoder(object_pairs_hook=_object, parse_int=_integer, parse_constant=_constant)
