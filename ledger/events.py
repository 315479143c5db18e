"""The event, its canonical text and its hashes: see docs/ledger.md. Nothing here needs Django."""

from datetime import datetime
from hashlib import sha256
from typing import Any

import msgspec
from msgspec import Struct, field

from ledger.errors import Damaged, OutOfRange

FORMAT = 1
MAX_INTEGER = 2**53 - 1
GENESIS = "0" * 64  # what the first event of a stream is chained to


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


class Event(Struct, gc=False, omit_defaults=True, forbid_unknown_fields=True):
    format: int
    stream: str
    seq: int
    type: str
    at: datetime
    shift: int
    actor: str
    data: dict[str, Any]
    postings: tuple[Posting, ...] = ()
    secret: str | None = None  # the commitment to it
    opens: tuple[Opening, ...] = ()

    # Stored beside the text, and no part of it.
    text: str = ""
    hash: str = ""
    encrypted: str | None = None

    def pick(self, *keys: str) -> dict[str, Any]:
        return {key: self.data[key] for key in keys}


_encode = msgspec.json.Encoder(order="sorted").encode
_decode = msgspec.json.Decoder(Event).decode


def canonical(value: object) -> str:
    """For plain values, the same text as RFC 8785 gives."""
    return _encode(value).decode()


def text_end(type: str) -> str:
    """How the text of every event of a type ends, and no other can: `type` is its last key."""
    return f'"type":"{type}"}}'


def link(previous: str, text: str) -> str:
    """The hash that chains a text to everything before it."""
    return sha256((previous + text).encode()).hexdigest()


def parse_event(text: str, hash: str = "", encrypted: str | None = None) -> Event:
    try:
        event = _decode(text)
    except (msgspec.DecodeError, RecursionError, TypeError, UnicodeError) as error:
        raise Damaged(f"its text is not an event ({error})") from None
    event.text, event.hash, event.encrypted = text, hash, encrypted
    return event


def require_plain(value: object) -> None:
    """Refuse what would not come back from its text as the very same value."""
    if isinstance(value, int):
        if not -MAX_INTEGER <= value <= MAX_INTEGER:
            raise OutOfRange(f"{value} is beyond 2^53")
    elif isinstance(value, dict):
        for key, item in value.items():
            if not (isinstance(key, str) and key.isascii()):
                raise TypeError(f"An event's keys are ASCII text, not {key!r}.")
            if type(item) is not str:
                require_plain(item)
    elif isinstance(value, list):
        for item in value:
            require_plain(item)
    elif not (value is None or isinstance(value, str)):
        raise TypeError(f"An event cannot hold a {type(value).__name__}.")
