"""The event, its canonical text and its hashes: see docs/ledger.md. Nothing here needs Django."""

from collections.abc import Callable
from datetime import date, datetime
from functools import cache
from hashlib import sha256
from typing import Any, Generic, TypeGuard

import msgspec
from msgspec import Struct, field
from msgspec.structs import astuple
from typing_extensions import TypeVar

from ledger.errors import Damaged, OutOfRange
from ledger.event_types import DECLARED, Data, read_data

FORMAT = 1
MAX_INTEGER = 2**53 - 1
GENESIS = "0" * 64  # what the first event of a stream is chained to

D = TypeVar("D", covariant=True, default=Data)


class Posting(Struct, frozen=True, gc=False, omit_defaults=True, forbid_unknown_fields=True):
    """A positive amount out of one account and into another: double entry by construction."""

    source: str = field(name="from")
    to: str
    amount: int
    entry: int | None = None  # its gapless number in the wallet that it touches


class Opening(Struct, frozen=True, gc=False, forbid_unknown_fields=True):
    """The secret of an earlier event of the same stream, made public."""

    seq: int
    value: Any
    salt: str

    def commitment(self) -> str:
        return sha256(self.salt.encode() + canonical(self.value).encode()).hexdigest()


class Event(Struct, Generic[D], gc=False, omit_defaults=True, forbid_unknown_fields=True):
    format: int
    stream: str
    seq: int
    type: str
    at: datetime
    shift: int
    actor: str
    data: D
    countersigned_by: str | None = None
    postings: tuple[Posting, ...] = ()
    secret: str | None = None  # the commitment to it
    opens: tuple[Opening, ...] = ()

    # Stored beside the text, and no part of it.
    text: str = ""
    hash: str = ""
    encrypted: str | None = None


class _Typed(Struct, gc=False):
    type: str


_encode = msgspec.json.Encoder(order="sorted").encode
_decode = msgspec.json.Decoder(Event[msgspec.Raw]).decode
_decode_type = msgspec.json.Decoder(_Typed).decode
_ALWAYS_PLAIN = frozenset([type(None), bool, str])
_UNREADABLE = (msgspec.DecodeError, RecursionError, TypeError, UnicodeError)


def canonical(value: object) -> str:
    """For plain values, the same text as RFC 8785 gives."""
    return _encode(value).decode()


def link(previous: str, text: str) -> str:
    """The hash that chains a text to everything before it."""
    return sha256((previous + text).encode()).hexdigest()


def parse_event(text: str, hash: str = "", encrypted: str | None = None) -> Event:
    try:
        # Its keys are sorted, so a sound text ends with its type, and can be read in one pass.
        kind, decode = _declared_as(text.rpartition(",")[2])
        event = decode(text)
        if event.stream.partition("-")[0] != kind:
            event = _parse_in_steps(text)
    except (LookupError, *_UNREADABLE):
        event = _parse_in_steps(text)
    event.text, event.hash, event.encrypted = text, hash, encrypted
    return event


@cache
def _declared_as(ending: str) -> tuple[str, Callable[[str], Event]]:
    """A kind of stream that has events which end so, and what reads them."""
    for (kind, type), decoder in DECLARED.items():
        if ending == f'"type":"{type}"}}':
            return kind, msgspec.json.Decoder(Event[decoder.type]).decode  # type: ignore[name-defined]
    raise LookupError(ending)


def _parse_in_steps(text: str) -> Event:
    event = parse_envelope(text)
    try:
        event.data = read_data(event.stream, event.type, event.data)
    except _UNREADABLE as error:
        raise Damaged(f"its text is not an event ({error})") from None
    return event


def parse_envelope(text: str) -> Event[Any]:
    """All but its data, which is left as it was written, and so needs no declared type."""
    try:
        return _decode(text)
    except _UNREADABLE as error:
        raise Damaged(f"its text is not an event ({error})") from None


def type_of(text: str) -> str | None:
    """For passing over many events: it reads nothing else, and gives None for what is no event."""
    try:
        return _decode_type(text).type
    except _UNREADABLE:
        return None


def holds(event: Event, shape: type[D]) -> TypeGuard[Event[D]]:
    return isinstance(event.data, shape)


def require_plain(value: object, *, declared: bool = False) -> None:
    """Refuse what would not come back from its text as the very same value.

    Within a struct, the `declared` types bring dates and tuples back too.
    """
    if isinstance(value, int):
        if not -MAX_INTEGER <= value <= MAX_INTEGER:
            raise OutOfRange(f"{value} is beyond 2^53")
    elif isinstance(value, Struct):
        for item in astuple(value):
            if type(item) is int and -MAX_INTEGER <= item <= MAX_INTEGER:
                continue  # most fields, which a call each would make slow
            if type(item) not in _ALWAYS_PLAIN and not isinstance(item, str):
                require_plain(item, declared=True)
    elif isinstance(value, dict):
        for key, item in value.items():
            if not (isinstance(key, str) and key.isascii()):
                raise TypeError(f"An event's keys are ASCII text, not {key!r}.")
            if type(item) is not str:
                require_plain(item, declared=declared)
    elif isinstance(value, list) or (declared and isinstance(value, tuple)):
        for item in value:
            require_plain(item, declared=declared)
    elif not (value is None or isinstance(value, str) or (declared and isinstance(value, date))):
        raise TypeError(f"An event cannot hold a {type(value).__name__}.")
