"""Reading streams without a lock. Cursors are by stream, never by a global id."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import TypeVar

from django.db.models import Model

from ledger.bulk import fetch_among, fetch_each
from ledger.commands import HEAD
from ledger.database import fetch, fetch_leniently
from ledger.errors import Damaged, NoSuchStream, UnreadableHead
from ledger.event_types import Data
from ledger.events import GENESIS, MAX_INTEGER, Event, holds, link, parse_event, type_of
from ledger.models import Head, StoredEvent, Wallet
from ledger.recovery import recover
from ledger.streams import S, Stream, StreamKind

BATCH = 5_000
MANY_HEADS = 300  # past which it is cheaper to read them all than to look each one up
STRIDE = 250  # events read at a time, where only a few are likely to be needed

D = TypeVar("D", bound=Data)

Stored = tuple[int, str, str, str | None]  # seq, text, hash and encrypted, just as they lie
_STRETCH = (
    "SELECT seq, text, hash, encrypted FROM ledger_event "
    "WHERE stream = %s AND seq > %s AND seq <= %s"
)
_IN_ORDER = {
    False: f"{_STRETCH} ORDER BY seq ASC LIMIT %s",
    True: f"{_STRETCH} ORDER BY seq DESC LIMIT %s",
}


def read_stream(kind: StreamKind[S], number: int = 0) -> Stream[S]:
    return read_streams(kind, [number])[0]


def read_streams(kind: StreamKind[S], numbers: Sequence[int]) -> list[Stream[S]]:
    """Streams as they stand, from their heads, in one query.

    A table whose head cannot be read is recovered, so that it keeps nobody from the others.
    """
    streams, unread = _load_heads(kind, numbers)
    for stream in unread:
        if not (last := read_leniently(stream.id, 0, MAX_INTEGER, 1, newest_first=True)):
            raise NoSuchStream(stream.id)
        if not kind.numbered:
            raise UnreadableHead(stream.id)
        # A head that is past the last event shows that some are lost, and nothing can be recovered.
        head = Head.objects.filter(stream=stream.id, seq__range=(0, MAX_INTEGER))
        chain = whole_chain(stream.id, max([0, *head.values_list("seq", flat=True)]))
        recover(stream, last, ([parse_event(*each[1:]) for each in batch] for batch in chain))
    return streams


def unreadable(kind: StreamKind[S], numbers: Sequence[int]) -> list[int]:
    """Those of these streams whose heads are damaged or lost."""
    ids = {stream.id for stream in _load_heads(kind, numbers)[1]}
    return [number for number in numbers if kind.id(number) in ids]


def _load_heads(
    kind: StreamKind[S], numbers: Sequence[int]
) -> tuple[list[Stream[S]], list[Stream[S]]]:
    """Gives all the streams, and those of them that could not be loaded."""
    streams = [Stream(kind, kind.id(number)) for number in numbers]
    ids = dict.fromkeys([stream.id for stream in streams])
    found = fetch_among(f"SELECT stream, {HEAD} FROM ledger_head", "stream", ids)
    heads, unread = {id: head for id, *head in found}, []
    for stream in streams:
        try:
            stream.load(*heads[stream.id])
        except (KeyError, UnreadableHead):
            unread.append(stream)
    return streams, unread


def last_seqs(kind: StreamKind[S], numbers: Collection[int]) -> dict[int, int]:
    """How far each stream has come, without reading its state. 0 if there is no such stream."""
    ids = {kind.id(number): number for number in numbers}
    found = head_seqs(ids if len(ids) < MANY_HEADS else None)
    return {number: found.get(id, 0) for id, number in ids.items()}


def head_seqs(streams: Collection[str] | None) -> dict[str, int]:
    """The same by id, of these streams or of all."""
    return dict(fetch_among("SELECT stream, seq FROM ledger_head", "stream", streams))


def read_stored(
    stream: str, after: int, through: int, limit: int = BATCH, *, newest_first: bool = False
) -> list[Stored]:
    return fetch(_IN_ORDER[newest_first], [stream, after, through, limit])


def read_stretches(stretches: Sequence[tuple[str, int, int]]) -> list[list[Stored]]:
    """Of each stream, the first `STRIDE` events after one seq and through another."""
    return fetch_each(f"{_STRETCH} ORDER BY seq LIMIT {STRIDE}", stretches)


def read_leniently(
    stream: str, after: int, through: int, limit: int = BATCH, *, newest_first: bool = False
) -> list[Stored]:
    return fetch_leniently(_IN_ORDER[newest_first], [stream, after, through, limit])


def stored_batches(
    stream: str, after: int = 0, through: int = MAX_INTEGER
) -> Iterator[list[Stored]]:
    """Short reads, so that memory stays constant and no snapshot is held for long."""
    while batch := read_stored(stream, after, through):
        yield batch
        if len(batch) < BATCH:
            return
        after = batch[-1][0]


def whole_chain(id: str, reached: int) -> Iterator[list[Stored]]:
    last, previous = 0, GENESIS
    for batch in stored_batches(id):
        for seq, text, hash, _ in batch:
            if seq != last + 1 or hash != link(previous, text):
                raise Damaged(f"the chain of {id} is broken at event {last + 1}")
            last, previous = seq, hash
        yield batch
    if last < reached:
        raise Damaged(f"{id} had reached event {reached}, and now ends at {last}")


def read_events(stream: str, after: int = 0, through: int = MAX_INTEGER) -> Iterator[Event]:
    for batch in stored_batches(stream, after, through):
        for _, text, hash, encrypted in batch:
            yield parse_event(text, hash, encrypted)


def read_event(stream: str, seq: int) -> Event | None:
    return next(read_events(stream, seq - 1, seq), None)


def going_back(stream: str, shape: type[D], before: int = MAX_INTEGER) -> Iterator[Event[D]]:
    """The events of one type, newest first."""
    while batch := read_leniently(stream, 0, before - 1, STRIDE, newest_first=True):
        yield from of_type(batch, shape)
        before = batch[-1][0]


def of_type(stored: list[Stored], shape: type[D]) -> Iterator[Event[D]]:
    """One that cannot be read is passed over: the check of the chain reports it."""
    for seq, text, hash, encrypted in stored:
        if type_of(text) == shape.type:
            with suppress(Damaged):
                if holds(event := parse_event(text, hash, encrypted), shape):
                    event.seq = seq
                    yield event


def stream_ids(model: type[Model] = StoredEvent) -> list[str]:
    """Every stream that has events, or rows of another model, whatever the heads say.

    Each costs one look in the index.
    """
    least = f'SELECT MIN(stream) FROM "{model._meta.db_table}"'
    found = fetch(
        f"WITH RECURSIVE named (id) AS ({least} UNION ALL "
        f"SELECT ({least} WHERE stream > named.id) FROM named WHERE id IS NOT NULL) "
        "SELECT id FROM named WHERE id IS NOT NULL"
    )
    return [id for (id,) in found]


def wallet_balance(wallet: int) -> int:
    return Wallet.objects.filter(id=wallet).values_list("balance", flat=True).first() or 0
