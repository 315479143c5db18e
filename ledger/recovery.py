"""Where a stream stands when its head cannot be read, found again from its events.

That takes as long as the stream is, so each process keeps what it has found. No command builds on
it: the head stays as it is, for the audit to report and for someone to put right.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from threading import Lock
from typing import Any

from django.core.exceptions import ObjectDoesNotExist

from ledger.errors import Damaged, Overdrawn
from ledger.events import Event
from ledger.rows import Rows
from ledger.streams import Stream, StreamKind

PATIENCE = 1  # seconds that a reader waits for another's replay, since it keeps its thread
ROWS_KEPT = 1_000  # of each projection. A handler that wants an older one reads it as it stands

Head = tuple[int, str, int, str, str]

_replaying: defaultdict[str, Lock] = defaultdict(Lock)
_found: dict[str, tuple[object, Head | str]] = {}  # the last event, and the head or why not


def recover(stream: Stream[Any], last: object, chain: Iterable[list[Event]]) -> None:
    """`chain` runs to the `last` event, and is read only if this process has yet to replay it."""
    if not (replaying := _replaying[stream.id]).acquire(timeout=PATIENCE):
        raise Damaged(f"the head of {stream.id} cannot be read, and its events are being replayed")
    try:
        if stream.id not in _found or _found[stream.id][0] != last:
            _found[stream.id] = last, _replay(stream.kind, stream.id, chain)
    finally:
        replaying.release()
    if isinstance(head := _found[stream.id][1], str):
        raise Damaged(f"the head of {stream.id} cannot be read, and {head}")
    stream.load(*head)
    stream.damaged = True


def _replay(kind: StreamKind[Any], id: str, chain: Iterable[list[Event]]) -> Head | str:
    stream = Stream(kind, id)
    try:
        for batch in chain:
            for event in batch:
                stream.apply(event)
            _forget_old(stream.rows)
    except Damaged as error:
        return str(error)
    except (Overdrawn, ObjectDoesNotExist, AttributeError, LookupError, TypeError, ValueError):
        return f"event {stream.seq} does not fit those before it"
    return stream.head()


def _forget_old(rows: Rows) -> None:
    seen: Counter[type] = Counter()
    for model, pk in reversed(list(rows.changed)):
        seen[model] += 1
        if seen[model] > ROWS_KEPT:
            del rows.changed[model, pk]
