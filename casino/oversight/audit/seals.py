"""A stream, held to the signed checkpoints. Only they can show that a chain was made again."""

from bisect import bisect_left
from collections.abc import Sequence
from operator import itemgetter

from casino.oversight.audit.findings import FindingKind, Findings, finding, round_of
from casino.oversight.checkpoints.inspection import Inspection
from ledger.errors import Damaged
from ledger.events import parse_event
from ledger.reading import Stored


class Seals:
    def __init__(self, stream: str, log: Inspection, findings: Findings, after: int) -> None:
        self.stream = stream
        self.log = log
        self.findings = findings
        self.last = log.streams().get(stream, 0)
        self._agreed = self._after = after
        self._parted = False

    def check(self, batch: Sequence[Stored]) -> None:
        """Only where the chain parts from the log is told, since every later hash differs too."""
        after, self._after = self._after, batch[-1][0]
        for seq, sealed in self.log.sealed(self.stream, after, self._after):
            stored = batch[bisect_left(batch, seq, key=itemgetter(0))]
            if stored[0] != seq:
                continue
            if stored[2] == sealed:
                self._agreed, self._parted = seq, False
            elif not self._parted:
                self._parted = True
                self._find(stored, sealed)

    def _find(self, event: Stored, sealed: str) -> None:
        seq, text, hash, _ = event
        try:
            round = round_of(parse_event(text))
        except Damaged:
            round = None
        what = f"what a checkpoint sealed has been rewritten, in events {self._agreed + 1} to {seq}"
        self.findings.add(
            finding(
                FindingKind.REWRITTEN, what, sealed, hash, stream=self.stream, seq=seq, round=round
            )
        )


def check_log(log: Inspection, findings: Findings) -> list[str]:
    """Gives the notes: losses that a restore has put on record, which are no discrepancy."""
    notes = []
    for problem in log.problems():
        if problem.note:
            notes.append(problem.detail)
        else:
            what, sides = problem.detail.removesuffix("."), (problem.expected, problem.found)
            findings.add(finding(FindingKind.BAD_CHECKPOINT, what, *sides, stream=None))
    return notes
