"""Records signed with the floor's key, so that the database alone cannot forge them.

Anyone can extend a hash chain. Without this, its administrator could add a signing key of their
own, pass a cut off as a restore, or make the sealer forget what it had sealed.
"""

import hmac
from functools import lru_cache
from typing import Any, ClassVar, TypeVar

import msgspec
from msgspec import Struct

from ledger.errors import Damaged
from ledger.events import canonical
from ledger.keys import floor_key

Heads = dict[str, tuple[int, str]]  # the seq and hash of an event of each stream


class SignedRecord(Struct, frozen=True):
    use: ClassVar[str]  # so that a record of one kind cannot pass for another


class KeyRecord(SignedRecord, frozen=True, omit_defaults=True):
    use = "signing key"

    number: int
    key: str
    file: str  # the name of its private half
    handover: str | None = None  # the note in which the key before named this one


class Loss(Struct, frozen=True):
    """How far a log was known to have gone, beyond the backup that was restored."""

    origin: str
    size: int
    events: dict[str, tuple[int, int]]  # the first and last lost of each stream, where known


class LogStart(SignedRecord, frozen=True):
    use = "log"

    number: int
    origin: str
    follows: str | None = None  # the origin of the log before
    follows_size: int = 0  # as the backup had it
    lost: list[Loss] = []


class Tip(SignedRecord, frozen=True):
    """All that sealing needs to know of a log."""

    use = "tip"

    origin: str
    size: int = 0
    note: str = ""
    peaks: list[bytes] = []
    heads: Heads = {}


R = TypeVar("R", bound=SignedRecord)


def sign(record: SignedRecord) -> dict[str, Any]:
    data: dict[str, Any] = msgspec.json.decode(canonical(record))
    return data | {"mac": _mac(type(record), data)}


def verify(shape: type[R], text: str | bytes, what: str) -> R:
    try:
        data = msgspec.json.decode(text, type=dict[str, Any])
        if hmac.compare_digest(data.pop("mac", ""), _mac(shape, data)):
            return msgspec.convert(data, shape)
    except (msgspec.DecodeError, RecursionError, TypeError, UnicodeError):
        pass
    raise Damaged(f"{what} was not written by a holder of the floor's key")


@lru_cache(4)
def verify_tip(text: str | bytes, what: str) -> Tip:
    """A tip holds every stream's head, and several jobs read it before it next changes."""
    return verify(Tip, text, what)


def _mac(shape: type[SignedRecord], data: dict[str, Any]) -> str:
    return floor_key().mac(shape.use, canonical(data).encode())
