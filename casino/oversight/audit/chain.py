"""Stored events, held to their hashes and their own columns."""

from collections.abc import Iterator, Sequence

from casino.oversight.audit.findings import FindingKind, Findings, finding, round_of
from ledger.errors import Damaged
from ledger.events import FORMAT, GENESIS, Event, link, parse_event
from ledger.reading import Stored, read_leniently

UNCHAINED = "its hash does not follow from its text and the hash before"


class Chain:
    """One stream, followed from just after `seq`. It picks up again after each break."""

    def __init__(
        self, stream: str, findings: Findings, seq: int = 0, hash: str | None = GENESIS
    ) -> None:
        """`hash` is None where the event before is lost."""
        self.stream = stream
        self.findings = findings
        self.seq = seq
        self.hash = hash

    def follow(self, stored: Sequence[Stored]) -> Iterator[Event]:
        """Each event that can be read."""
        whole = self._is_whole(stored)
        for seq, text, hash, encrypted in stored:
            if seq != self.seq + 1:
                self.reach(seq - 1)
            previous, self.seq, self.hash = self.hash, seq, hash
            try:
                due = hash if whole or previous is None else link(previous, text)
                event = parse_event(text, hash, encrypted)
            except (Damaged, TypeError) as error:
                self._find(FindingKind.DAMAGED_EVENT, "it cannot be read", "an event", str(error))
                if isinstance(error, Damaged) and hash != due:
                    self._find(FindingKind.BROKEN_CHAIN, UNCHAINED, due, hash)
                continue
            if event.seq != seq or event.stream != self.stream or event.format != FORMAT:
                self._misplaced(event)
            if hash != due:
                self._find(FindingKind.BROKEN_CHAIN, UNCHAINED, due, hash, round_of(event))
            yield event

    def reach(self, seq: int) -> None:
        """The stream is known to have had events up to `seq`."""
        if seq > self.seq:
            lost = f"event {seq}" if seq == self.seq + 1 else f"events {self.seq + 1} to {seq}"
            self.seq += 1
            self._find(FindingKind.MISSING_EVENTS, "events are missing", lost, "nothing")
            self.seq, self.hash = seq, None

    def _is_whole(self, stored: Sequence[Stored]) -> bool:
        """Hashes take a third less time in a row, than one at a time between other work."""
        texts, hashes = [each[1] for each in stored], [each[2] for each in stored]
        try:
            return self.hash is not None and [*map(link, [self.hash, *hashes], texts)] == hashes
        except TypeError:
            return False

    def _misplaced(self, event: Event) -> None:
        expected = f"{self.stream}/{self.seq} in format {FORMAT}"
        found = f"{event.stream}/{event.seq} in format {event.format}"
        what = "its text belongs elsewhere"
        self._find(FindingKind.BROKEN_CHAIN, what, expected, found, round_of(event))
        event.stream, event.seq = self.stream, self.seq

    def _find(
        self, kind: FindingKind, what: str, expected: str, found: str, round: int | None = None
    ) -> None:
        self.findings.add(
            finding(kind, what, expected, found, stream=self.stream, seq=self.seq, round=round)
        )


def lenient_batches(stream: str, after: int, through: int) -> Iterator[list[Stored]]:
    """Short reads, so that memory stays constant and no snapshot is held for long."""
    while after < through and (batch := read_leniently(stream, after, through)):
        yield batch
        after = batch[-1][0]
