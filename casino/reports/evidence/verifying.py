"""Checking a shift's evidence in one pass, with no database or network."""

from collections import Counter
from collections.abc import Callable, Collection
from datetime import datetime
from typing import IO

from msgspec import Struct

from casino.floor.shifts.events import ShiftEnded, ShiftOpened
from casino.floor.tables.events import PartClosed, PartOpened
from casino.floor.tables.record import table_of_stream
from casino.oversight.audit.findings import (
    MALFORMED,
    FindingKind,
    Findings,
    Verdict,
    finding,
    words,
)
from casino.oversight.evidence.file import Unproved
from casino.oversight.evidence.replay import Shuffle
from casino.oversight.evidence.signatures import Witnessed
from casino.oversight.evidence.verifying import Verification
from casino.reports.evidence.authenticity import SealedShift
from casino.reports.evidence.file import Lines, Section
from casino.reports.evidence.reckoning import Reckoning
from casino.reports.evidence.rounds import TableRounds, Withheld
from ledger.notes import PublicKey

LINES_A_STEP = 2_000  # of the progress bar
# The event with which a stream enters a shift, and that with which it leaves.
ENTERING = (PartOpened.type, ShiftOpened.type)
LEAVING = (PartClosed.type, ShiftEnded.type)


class SignedBy(Struct):
    role: str
    member: int
    at: datetime


class ProvedShift(Struct):
    """`ranges_recorded` is false if the first release stored it. `shoes` counts them by shuffle."""

    id: int
    events: int
    tables: int
    shoes: dict[Shuffle, int]
    ledger_win: int
    stored_at: datetime
    signatures: list[SignedBy]
    ranges_recorded: bool
    origin: str
    size: int
    key: str
    fingerprint: str
    own_key: bool
    witnesses: list[Witnessed]


class ShiftVerification(Verification):
    """There is a `shift` only if the file is as it was sealed. `rounds` were replayed."""

    rounds: int
    shift: ProvedShift | None


def verify_shift(
    file: IO[bytes],
    trusted: Collection[str] = (),
    demanded: Collection[PublicKey] = (),
    progress: Callable[[float], None] | None = None,
) -> ShiftVerification:
    lines = Lines(file)
    try:
        check = _Check(SealedShift(lines, trusted, demanded), progress)
        faults = check.run()
    except Unproved as error:
        fault = words(str(error))
    except Withheld as error:
        fault = str(lines.wrong(str(error)))
    except MALFORMED as error:
        fault = str(lines.wrong(f"it cannot be made out ({words(error)})"))
    else:
        verdict: Verdict = "discrepancy" if faults else "clean"
        return ShiftVerification(verdict, faults, None, check.rounds, check.proved(not trusted))
    return ShiftVerification("discrepancy", [f"{fault}."], None, 0, None)


class _Check:
    def __init__(self, sealed: SealedShift, progress: Callable[[float], None] | None) -> None:
        self.sealed, self.progress = sealed, progress
        self.shift, self.sections = sealed.header.shift, sealed.header.sections
        self.lines = 2 + sum(max(each.last - each.first + 1, 0) for each in self.sections)
        self.tables = {table for each in self.sections if (table := table_of_stream(each.stream))}
        self.findings = Findings()
        self.reckoning = Reckoning(self.shift)
        self.events = self.rounds = 0
        self.shoes: Counter[Shuffle] = Counter()

    def run(self) -> list[str]:
        """What the floor did wrong. An altered file is `Unproved`, whatever else it shows."""
        for section in self.sections:
            self._read(section)
        misstated = self.reckoning.compare(self.sealed.report(), self.tables)
        more = [f"And {self.findings.left_out} more."] if self.findings.left_out else []
        return [each.detail for each in self.findings] + more + misstated

    def proved(self, own_key: bool) -> ProvedShift:
        sealed = self.sealed
        return ProvedShift(
            id=self.shift,
            events=self.events,
            tables=len(self.tables),
            shoes=dict(self.shoes),
            ledger_win=self.reckoning.ledger_win,
            stored_at=sealed.stored.at,
            signatures=[SignedBy(e.data.role, e.data.member, e.at) for e in sealed.signatures],
            ranges_recorded=bool(sealed.stored.data.streams),
            origin=sealed.checkpoint.origin,
            size=sealed.checkpoint.size,
            key=str(sealed.key),
            fingerprint=sealed.key.fingerprint,
            own_key=own_key,
            witnesses=sealed.witnesses,
        )

    def _read(self, section: Section) -> None:
        table, lines = table_of_stream(section.stream), self.sealed.lines
        rounds = TableRounds(self.shift, self.findings)
        parts = ""  # "(" for each that opens, and ")" for each that closes
        for event, seed in self.sealed.events(section):
            if event.shift == self.shift:
                self.events += 1
                parts += "(" * (event.type in ENTERING) + ")" * (event.type in LEAVING)
            self.reckoning.add(event)
            if table and (ending := rounds.add(event, seed)):
                self.reckoning.add_round(table, ending)
            if self.progress and not lines.number % LINES_A_STEP:
                self.progress(lines.number / self.lines)
        if table and (ending := rounds.finish()):
            self.reckoning.add_round(table, ending)
        self.rounds += rounds.replayed
        self.shoes += rounds.shoes
        if parts.replace("()", "") or not (parts or (table and not rounds.replayed)):
            what, due = "it does not run through the shift", "each part opened and then closed"
            kind = FindingKind.MISSING_EVENTS
            self.findings.add(finding(kind, what, due, "otherwise", stream=section.stream))
