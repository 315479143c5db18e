"""The audit of everything, in constant memory and while play goes on."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date

from django.db.models import Max, Min
from msgspec import Struct

from casino.core.refusals import Invalid, NotFound
from casino.floor.shifts.models import Shift
from casino.floor.tables.record import table_of_stream
from casino.floor.tables.state import TABLE
from casino.oversight.audit.findings import Finding, FindingKind, Findings, Verdict, finding
from casino.oversight.audit.row_check import check_for_strays
from casino.oversight.audit.seals import check_log
from casino.oversight.audit.stream_check import StreamAudit, extents_of
from casino.oversight.audit.wallets import check_wallets
from casino.oversight.checkpoints.inspection import Inspection
from ledger.database import snapshot
from ledger.events import MAX_INTEGER
from ledger.models import Head, SkippedIds, StoredEvent
from ledger.reading import stream_ids
from ledger.streams import offices


class FloorAudit(Struct):
    """`left_out` counts findings past the bounds. A note tells of a loss that is on record."""

    verdict: Verdict
    events: int
    rounds: int
    findings: list[Finding]
    left_out: int
    notes: list[str]

    def lines(self) -> Iterator[str]:
        yield from (f"{each.kind}: {each.detail}" for each in self.findings)
        if self.left_out:
            yield f"{self.left_out:,} more of the same kinds are left out."
        yield from (f"Note: {note}" for note in self.notes)
        counts = f"Events: {self.events:,}; rounds: {self.rounds:,}"
        found = len(self.findings) + self.left_out
        yield f"{self.verdict.capitalize()}. {counts}; findings: {found:,}."


def audit_floor(
    *,
    table: int | None = None,
    shift: int | None = None,
    first_day: date | None = None,
    last_day: date | None = None,
    checkpoints: Iterable[str] = (),
    extra_checks: Iterable[Finding] = (),
    progress: Callable[[float], None] | None = None,
) -> FloorAudit:
    """Shifts and gaming days choose which rounds are replayed, and which events are counted.

    Those rounds rest on all that came before, so each stream is still followed from its start.
    `checkpoints` are signed notes that were kept elsewhere. `extra_checks` lets higher apps check
    their stored files.
    """
    shifts = _shifts(shift, first_day, last_day)
    findings = Findings()
    log = Inspection(checkpoints)  # first, so that no head is behind it
    with snapshot():
        streams = known_streams(log, findings if table is None else Findings())
        if table is not None and TABLE.id(table) not in streams:
            raise NotFound("table", table)
        extents = extents_of(streams if table is None else [TABLE.id(table)])
    total, done, events, rounds = sum(extent.last for extent in extents), 0, 0, 0
    for extent in extents:
        audit = StreamAudit(extent, findings, log, wanted=shifts.__contains__)
        for size in audit.run():
            done += size
            if progress:
                progress(done / total)
        events, rounds = events + audit.events, rounds + audit.rounds
    if table is None:
        check_wallets(findings)
        check_for_strays(streams, findings)
        findings.extend(extra_checks)
    notes = check_log(log, findings)
    return FloorAudit(findings.verdict, events, rounds, list(findings), findings.left_out, notes)


def known_streams(log: Inspection, findings: Findings) -> list[str]:
    """Every stream that has events, a head or a seal, or that a floor must have."""
    ids = {*stream_ids(), *Head.objects.values_list("stream", flat=True), *log.streams()}
    numbers = {id: table_of_stream(id) for id in ids.difference(offices())}
    for id in sorted((id for id, number in numbers.items() if number is None), key=str):
        what = "the floor has no such stream"
        findings.add(finding(FindingKind.UNKNOWN_STREAM, what, "none", "one", stream=str(id)))
    for id, seq in StoredEvent.objects.filter(stream__in=ids, seq__lt=1).values_list(
        "stream", "seq"
    )[:100]:
        what = "an event comes before the first"
        findings.add(finding(FindingKind.BROKEN_CHAIN, what, "none", f"event {seq}", stream=id))
    tables = {number for number in numbers.values() if number}
    tables |= _tables_before(tables)
    return [*offices(), *map(TABLE.id, sorted(tables))]


def _tables_before(tables: set[int]) -> set[int]:
    """The one before each must be there too: only a restore leaves a gap in their numbers."""
    before = {number - 1 for number in tables}
    gaps = SkippedIds.objects.filter(kind="table").order_by("-last").values_list("first", "last")
    for first, last in gaps:
        if last in before and isinstance(first, int):
            before = before - {last} | {first - 1}
    return {number for number in before if number > 0}


def _shifts(shift: int | None, first_day: date | None, last_day: date | None) -> range:
    if shift is not None:
        if first_day or last_day:
            raise Invalid("usage", "Give either a shift or days, not both.")
        if not Shift.objects.filter(id__gte=shift).exists():
            raise NotFound("shift", shift)
        return range(shift, shift + 1)
    if not (first_day or last_day):
        return range(-MAX_INTEGER, MAX_INTEGER)
    days = Shift.objects.filter(day__range=(first_day or date.min, last_day or date.max))
    found = days.aggregate(first=Min("id"), last=Max("id"))
    if found["first"] is None:
        raise NotFound("shift", "in those days")
    return range(found["first"], found["last"] + 1)
