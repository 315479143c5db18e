"""What an audit finds. Nothing here needs Django, so a verifier can use it too."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from enum import StrEnum
from typing import Any, Literal

import msgspec
from msgspec import Struct

from casino.floor.tables.record import table_of_stream
from ledger.events import MAX_INTEGER, Event, Posting

MAX_WORDS = 300  # characters of a value, which may be anything at all once it is damaged
MOST_OF_A_KIND = 20  # in one stream
MOST_IN_ALL = 1_000

Verdict = Literal["clean", "discrepancy"]

# What code that trusts an event's data raises when that data has been tampered with.
MALFORMED = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


class FindingKind(StrEnum):
    """These names are stable. docs/audit.md says what each means."""

    BROKEN_CHAIN = "broken_chain"
    MISSING_EVENTS = "missing_events"
    DAMAGED_EVENT = "damaged_event"
    UNKNOWN_STREAM = "unknown_stream"
    WRONG_SECRET = "wrong_secret"
    WRONG_START = "wrong_start"
    WRONG_CARD = "wrong_card"
    WRONG_PLAY = "wrong_play"
    WRONG_PAYOUT = "wrong_payout"
    WRONG_OUTCOME = "wrong_outcome"
    WRONG_POSTINGS = "wrong_postings"
    WRONG_HEAD = "wrong_head"
    WRONG_WALLET = "wrong_wallet"
    WRONG_PROJECTION = "wrong_projection"
    REWRITTEN = "rewritten"
    BAD_CHECKPOINT = "bad_checkpoint"
    ALTERED_REPORT = "altered_report"


class Finding(Struct, frozen=True):
    """`detail` says it all in a sentence. No field ever holds a card that is still hidden."""

    kind: FindingKind
    stream: str | None
    table: int | None
    round: int | None
    seq: int | None
    expected: str
    found: str
    detail: str


def finding(
    kind: FindingKind,
    what: str,
    expected: object,
    found: object,
    *,
    stream: str | None,
    seq: int | None = None,
    round: int | None = None,
) -> Finding:
    """`what` is a clause, such as "the stacks are wrong"."""
    table = table_of_stream(stream)
    stream = stream and words(stream)
    places = (
        f"table {table}" if table else stream and f"the {stream} stream",
        f"round {round}" if round else None,
        f"event {seq}" if seq else None,
    )
    place = ", ".join(filter(None, places)) or "the floor"
    expected, found = words(expected), words(found)
    detail = f"{place[0].upper()}{place[1:]}: {words(what)}. Expected {expected}; found {found}."
    return Finding(kind, stream, table, round, seq, expected, found, detail)


def finding_at(
    event: Event, kind: FindingKind, what: str, expected: object, found: object
) -> Finding:
    return finding(
        kind, what, expected, found, stream=event.stream, seq=event.seq, round=round_of(event)
    )


def unfit(event: Event, error: Exception) -> Finding:
    what, due = "it does not fit the events before it", f"a sound {event.type}"
    return finding_at(event, FindingKind.DAMAGED_EVENT, what, due, error)


def round_of(event: Event) -> int | None:
    return as_id(getattr(event.data, "round", None))


def as_id(value: object) -> int | None:
    return value if type(value) is int and 0 < value <= MAX_INTEGER else None


def words(value: object) -> str:
    """Any value as short, printable text."""
    if isinstance(value, datetime):
        text = value.isoformat()
    elif isinstance(value, str):
        text = value
    elif isinstance(value, Exception):
        text = f"{type(value).__name__}: {value}".removesuffix(".")
    else:
        text = msgspec.json.encode(value, enc_hook=str).decode()
    if not text.isprintable():
        text = ascii(text)
    return text if len(text) <= MAX_WORDS else f"{text[:MAX_WORDS]}…"


def in_words(postings: Sequence[Posting]) -> str:
    moves = [f"{each.amount} from {each.source} to {each.to}" for each in postings]
    return ", ".join(moves) or "no postings"


def differences(expected: object, found: object) -> tuple[dict[str, Any], dict[str, Any]]:
    """Two mappings or structs, each cut down to the keys on which they disagree."""
    due, stated = (
        each if isinstance(each, Mapping) else msgspec.to_builtins(each)
        for each in (expected, found)
    )
    keys = [key for key in {**due, **stated} if due.get(key) != stated.get(key)]
    return {key: due.get(key) for key in keys}, {key: stated.get(key) for key in keys}


class Findings:
    """Bounded, so that one fault cannot bury the rest under its consequences."""

    def __init__(self) -> None:
        self._kept: dict[Finding, None] = {}
        self._counts: Counter[tuple[str | None, FindingKind]] = Counter()
        self.left_out = 0

    def add(self, found: Finding) -> None:
        if found in self._kept:
            return
        sort = found.stream, found.kind
        if len(self._kept) < MOST_IN_ALL and self._counts[sort] < MOST_OF_A_KIND:
            self._kept[found] = None
            self._counts[sort] += 1
        else:
            self.left_out += 1

    def extend(self, findings: Iterable[Finding]) -> None:
        for each in findings:
            self.add(each)

    def merge(self, other: "Findings") -> None:
        self.extend(other)
        self.left_out += other.left_out

    def sort(self) -> None:
        """By event, since a fault comes before its consequences. For those of one stream."""
        self._kept = dict.fromkeys(sorted(self._kept, key=lambda each: each.seq or MAX_INTEGER))

    def __iter__(self) -> Iterator[Finding]:
        return iter(self._kept)

    @property
    def verdict(self) -> Verdict:
        return "discrepancy" if self._kept else "clean"
