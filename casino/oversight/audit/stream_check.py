"""One stream, folded again from its events and held to everything that is stored about it."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from casino.floor.tables.round_events import ROUND_EVENTS
from casino.floor.tables.state import TABLE
from casino.oversight.audit.chain import Chain, lenient_batches
from casino.oversight.audit.findings import (
    MALFORMED,
    FindingKind,
    Findings,
    differences,
    finding,
    finding_at,
    unfit,
)
from casino.oversight.audit.openings import KEPT, Secrets
from casino.oversight.audit.postings import check_postings
from casino.oversight.audit.row_check import AuditedRows
from casino.oversight.audit.seals import Seals
from casino.oversight.audit.tables import TableCheck
from casino.oversight.audit.waiting_rounds import UNFIT
from casino.oversight.checkpoints.inspection import Inspection
from ledger.bulk import fetch_each
from ledger.commands import HEAD
from ledger.errors import Overdrawn
from ledger.events import MAX_INTEGER, Event
from ledger.streams import Stream, kind_of

AT_A_TIME = KEPT // 2  # events; the secrets of so many are still at hand when they are replayed

StoredHead = tuple[int, str, int, str, str]  # as `Stream.head` gives it


class Extent(Struct, frozen=True):
    """How far a stream went at one moment, by its head and by its events."""

    stream: str
    head: StoredHead | None
    last: int


def extents_of(streams: Sequence[str]) -> list[Extent]:
    """Call it within a snapshot."""
    heads = fetch_each(f"SELECT {HEAD} FROM ledger_head WHERE stream = %s", [[s] for s in streams])
    lasts = fetch_each(
        "SELECT MAX(seq) FROM ledger_event WHERE stream = %s AND seq <= %s",
        [(stream, MAX_INTEGER) for stream in streams],
    )
    return [
        Extent(stream, head[0] if head else None, int(last or 0))
        for stream, head, [(last,)] in zip(streams, heads, lasts, strict=True)
    ]


class StreamAudit:
    def __init__(
        self,
        extent: Extent,
        findings: Findings,
        log: Inspection,
        *,
        wanted: Callable[[int], bool] = lambda shift: True,
        resume: StoredHead | None = None,
    ) -> None:
        """`resume` is the `stream.head()` that an earlier audit ended with."""
        id = extent.stream
        self.extent = extent
        self.findings = findings
        self.wanted = wanted
        self.events = 0
        self.rows = AuditedRows(id, findings, resume[0] if resume else 0)
        self.stream = stream = Stream(kind_of(id), id, self.rows)
        if resume:
            stream.load(*resume)
        self.rows.now = lambda: stream.seq
        self.chain = Chain(id, findings, stream.seq, stream.hash)
        self.seals = Seals(id, log, findings, stream.seq)
        self.secrets = Secrets(id, findings)
        self.table = (
            TableCheck(stream, findings, self.secrets, wanted) if stream.kind is TABLE else None
        )

    @property
    def rounds(self) -> int:
        return self.table.rounds if self.table else 0

    def run(self) -> Iterator[int]:
        """Gives the number of events in each batch, as it is done."""
        extent = self.extent
        for batch in lenient_batches(extent.stream, self.stream.seq, extent.last):
            for first in range(0, len(batch), AT_A_TIME):
                self._fold(list(self.chain.follow(batch[first : first + AT_A_TIME])))
                if self.table:
                    self.table.replay()
            self.rows.compare(self.chain.seq)
            self.seals.check(batch)
            yield len(batch)
        if self.table:
            self.table.finish()
        self._check_head()
        self.rows.look_past(extent.last)

    def _fold(self, events: list[Event]) -> None:
        stream, table, findings = self.stream, self.table, self.findings
        shift, counts = stream.shift, self.wanted(stream.shift)
        for event in events:
            if event.shift != shift:
                self._change_shift(event)
                shift, counts = event.shift, self.wanted(event.shift)
            self.events += counts
            if event.countersigned_by == event.actor:
                what = "its actor has countersigned it"
                findings.add(
                    finding_at(event, FindingKind.DAMAGED_EVENT, what, "another", event.actor)
                )
            try:
                if event.secret is not None or event.encrypted is not None or event.opens:
                    self.secrets.check(event)
                if table and type(event.data) in ROUND_EVENTS:
                    table.round_event(event)
                else:
                    check_postings(stream, event, findings)
                    if table:
                        table.other_event(event)
            except UNFIT as error:
                findings.add(unfit(event, error))
            try:
                stream.apply(event)
            except Overdrawn as error:
                what = f"it overdraws {error.account}"
                short = f"{error.short_by} short"
                findings.add(finding_at(event, FindingKind.WRONG_POSTINGS, what, "enough", short))
            except UNFIT as error:
                findings.add(unfit(event, error))

    def _change_shift(self, event: Event) -> None:
        if event.shift < self.stream.shift:
            what, due = "its shift is an earlier one", f"shift {self.stream.shift} or later"
            self.findings.add(finding_at(event, FindingKind.DAMAGED_EVENT, what, due, event.shift))

    def _check_head(self) -> None:
        stream, stored = self.stream, self.extent.head
        stream.seq, stream.hash = self.chain.seq, self.chain.hash or ""
        claimed = stored[0] if stored and isinstance(stored[0], int) else 0
        # Every stream begins with an event, so one with none has been lost whole.
        self.chain.reach(min(max(claimed, self.seals.last, 1), MAX_INTEGER))
        if self.chain.seq != stream.seq:
            return  # events are missing, and the head cannot be reckoned without them
        try:
            due = stream.head()
            if due == stored:
                return
            sides: Any = (
                differences(spelt_head(due), spelt_head(stored)) if stored else ("a head", "none")
            )
        except MALFORMED as error:
            sides = "a head that can be read", error
        if sides != ({}, {}):
            what = "its head is not where its events lead"
            self.findings.add(
                finding(FindingKind.WRONG_HEAD, what, *sides, stream=stream.id, seq=stream.seq)
            )


def spelt_head(head: StoredHead) -> dict[str, Any]:
    seq, hash, shift, balances, state = head
    return {
        **{"seq": seq, "hash": hash, "shift": shift},
        **{f"balance of {name}": n for name, n in msgspec.json.decode(balances).items()},
        **{f"state.{name}": value for name, value in msgspec.json.decode(state).items()},
    }
