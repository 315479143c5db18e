"""The log as the audit sees it. Nothing here writes, or holds more than a batch in memory.

    log = Inspection(supplied)        # before the audit's snapshot of the heads, and outside it
    log.problems()                    # is the log itself what was signed?
    log.streams()                     # how far had each stream gone?
    log.sealed(stream, after, through)  # what hashes did it have on the way?

It sees only what was sealed when it was made, so heads that are read later are never behind it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TypeVar

from casino.oversight.checkpoints.comparing import Held, Problem, compare
from casino.oversight.checkpoints.copies import copied_origins, copied_size, copied_tip, copies
from casino.oversight.checkpoints.keys import public_key
from casino.oversight.checkpoints.logs import read_tip, start_of, stored_size
from casino.oversight.checkpoints.models import Log, SigningKey
from casino.oversight.checkpoints.signed_records import Heads, Loss
from ledger.database import fetch, snapshot
from ledger.errors import Damaged
from ledger.events import MAX_INTEGER
from ledger.notes import BadNote, Checkpoint
from ledger.reading import BATCH

T = TypeVar("T")
U = TypeVar("U")


class Inspection:
    def __init__(self, supplied: Iterable[str] = ()) -> None:
        """`supplied` holds checkpoints that someone else kept, each the text of a signed note."""
        self._damage: list[Problem] = []
        self._supplied: dict[str, list[Held]] = defaultdict(list)
        for note in supplied:
            self._take(note)
        # The disk first: whatever is there was committed before it was written.
        self._copied = {origin: copied_size(origin) for origin in copied_origins()}
        copied_tips = self._read(copied_tip, self._copied)
        with snapshot():
            self._keys = self._read(public_key, SigningKey.objects.all())
            self._logs = self._read(start_of, Log.objects.order_by("id"))
            tips = self._read(read_tip, self._logs)
            self._sizes = {log.number: stored_size(log) for log in self._logs}
        self._tip_sizes = {tip.origin: tip.size for tip in tips}
        self._losses = {loss.origin: loss for log in self._logs for loss in log.lost}
        # How much of each log that a restore ended came through it.
        self._ended = dict.fromkeys(self._losses, 0) | {
            log.follows: log.follows_size for log in self._logs if log.follows
        }
        self._heads: list[Heads] = [
            tip.heads for tip in (*tips, *(t for t in copied_tips if t.origin not in self._ended))
        ]
        self._furthest: dict[str, int] = {}
        for heads in self._heads:
            for stream, (seq, _) in heads.items():
                self._furthest[stream] = max(self._furthest.get(stream, 0), seq)

    def problems(self) -> Iterator[Problem]:
        """Compare every entry with every checkpoint: in the database, on disk and supplied."""
        yield from self._damage
        for log in self._logs:
            size, held = self._sizes[log.number], self._held(log.origin)
            signed = self._tip_sizes.get(log.origin, 0)
            yield from compare(log, size, signed, held, self._keys)
        own = {log.origin for log in self._logs}
        for origin in sorted({*self._copied, *self._supplied, *self._losses}):
            reached = self._reached(origin)
            if origin in self._ended:
                if reached > self._ended[origin]:
                    yield _loss(origin, self._ended[origin], reached, self._losses.get(origin))
            elif reached and origin not in own:
                yield Problem(
                    f"There are checkpoints of log {origin}, which the floor has no record of.",
                    f"a log of {reached} entries",
                    "no such log",
                )

    def streams(self) -> Mapping[str, int]:
        """Each stream that was ever sealed, with the last seq sealed in it."""
        return self._furthest

    def signed_heads(self, stream: str) -> list[tuple[int, str]]:
        """The last event of a stream that each tip has, in the database and on disk."""
        return [each[stream] for each in self._heads if stream in each]

    def sealed(
        self, stream: str, after: int = 0, through: int = MAX_INTEGER
    ) -> Iterator[tuple[int, str]]:
        """The seq and hash of each sealed event in a range, in order.

        A seq comes twice only if two records of it differ. The last is known even if the
        database's log is gone.
        """
        heads = self.signed_heads(stream)
        while after < through:
            rows = fetch(
                'SELECT seq, hash, log, "index" FROM checkpoints_entry '
                "WHERE stream = %s AND seq > %s AND seq <= %s ORDER BY seq LIMIT %s",
                [stream, after, through, BATCH],
            )
            batch = [(seq, hash) for seq, hash, log, index in rows if self._saw(log, index)]
            last = rows[-1][0] if len(rows) == BATCH else through
            yield from sorted({*batch, *(head for head in heads if after < head[0] <= last)})
            after = last

    def _saw(self, log: int, index: object) -> bool:
        return isinstance(index, int) and index < self._sizes.get(log, 0)

    def _take(self, note: str) -> None:
        try:
            claim = Checkpoint.parse(note)
        except BadNote as error:
            self._damage.append(
                Problem("A supplied checkpoint cannot be read.", "a signed note", str(error))
            )
        else:
            self._supplied[claim.origin].append(Held(claim.size, "that was supplied", note))

    def _read(self, read: Callable[[T], U], sources: Iterable[T]) -> list[U]:
        sound = []
        for source in sources:
            try:
                sound.append(read(source))
            except Damaged as error:
                self._damage.append(
                    Problem("A record of the log is damaged.", "what the floor wrote", str(error))
                )
        return sound

    def _held(self, origin: str) -> list[Iterable[Held]]:
        """Checkpoints from outside the database, each source in order of size."""
        most = self._ended.get(origin, MAX_INTEGER)
        on_disk = (
            Held(size, "on disk", note)
            for size, note in copies(origin)
            if size <= min(most, self._copied.get(origin, 0))
        )
        return [
            on_disk,
            sorted(held for held in self._supplied.get(origin, ()) if held.size <= most),
        ]

    def _reached(self, origin: str) -> int:
        sizes = [held.size for held in self._supplied.get(origin, ())]
        loss = self._losses.get(origin)
        return max(self._copied.get(origin, 0), loss.size if loss else 0, *sizes)


def _loss(origin: str, kept: int, reached: int, loss: Loss | None) -> Problem:
    events = sorted(loss.events.items()) if loss else []
    which = "; ".join(f"{stream} events {first} to {last}" for stream, (first, last) in events)
    return Problem(
        f"The floor was restored from a backup, and what log {origin} sealed after it was lost"
        + (f": {which}." if which else "."),
        f"{reached} entries",
        f"{kept} entries",
        note=True,
    )
