"""The audit of everything, in constant memory and while play goes on."""

from collections.abc import Callable, Collection, Iterable, Iterator
from datetime import date
from functools import partial

from django.db.models import Max, Min
from msgspec import Struct

from casino.core.refusals import Invalid, NotFound
from casino.floor.shifts.models import Shift
from casino.floor.tables.record import table_of_stream
from casino.floor.tables.state import TABLE
from casino.oversight.audit.findings import Finding, FindingKind, Findings, Verdict, finding
from casino.oversight.audit.parallel import Part, Step, run_parts, usable_cores
from casino.oversight.audit.row_check import check_for_strays
from casino.oversight.audit.seals import check_log
from casino.oversight.audit.stream_check import Extent, StreamAudit, extents_of
from casino.oversight.audit.wallets import check_wallets
from casino.oversight.checkpoints.inspection import Inspection
from ledger.database import snapshot
from ledger.events import MAX_INTEGER
from ledger.models import Head, SkippedIds, StoredEvent
from ledger.reading import stream_ids
from ledger.streams import offices

EVENTS_A_PROCESS = 5_000  # fewer are audited in less time than another process would save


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


class _Audited(Struct):
    """What one part of an audit came to."""

    findings: Findings
    events: int = 0
    rounds: int = 0
    notes: list[str] = []


def audit_floor(
    *,
    table: int | None = None,
    shift: int | None = None,
    first_day: date | None = None,
    last_day: date | None = None,
    checkpoints: Iterable[str] = (),
    extra_checks: Iterable[Finding] = (),
    progress: Callable[[float], None] | None = None,
    processes: int | None = 1,
) -> FloorAudit:
    """Shifts and gaming days choose which rounds are replayed, and which events are counted.

    Those rounds rest on all that came before, so each stream is still followed from its start.
    `checkpoints` are signed notes that were kept elsewhere. `extra_checks` lets higher apps check
    their stored files. The result is the same with any number of `processes`; None takes as many
    as are worth it.
    """
    shifts = _shifts(shift, first_day, last_day)
    findings = Findings()
    log = Inspection(checkpoints)  # first, so that no head is behind it
    with snapshot():
        streams = known_streams(log, findings if table is None else Findings())
        if table is not None and TABLE.id(table) not in streams:
            raise NotFound("table", table)
        extents = extents_of(streams if table is None else [TABLE.id(table)])
    sizes: dict[Part[_Audited], int] = {
        partial(_audit_stream, extent, log, shifts): extent.last for extent in extents
    }
    if processes is None:
        processes = _processes_worth_it(sizes.values())
    others: list[Part[_Audited]] = [partial(_audit_log, log)]
    if table is None:
        others.insert(0, partial(_audit_rest, streams, extra_checks))
    # The longest first, so that none is left running alone. How long the others take is not known.
    longest_first = [*others, *sorted(sizes, key=sizes.__getitem__, reverse=True)]
    done = run_parts(longest_first, processes, _stepping(progress, sum(sizes.values())))
    parts = [done[part] for part in (*sizes, *others)]
    for part in parts:
        findings.merge(part.findings)
    return FloorAudit(
        verdict=findings.verdict,
        events=sum(part.events for part in parts),
        rounds=sum(part.rounds for part in parts),
        findings=list(findings),
        left_out=findings.left_out,
        notes=[note for part in parts for note in part.notes],
    )


def _audit_stream(extent: Extent, log: Inspection, shifts: range, step: Step) -> _Audited:
    audit = StreamAudit(extent, Findings(), log, wanted=shifts.__contains__)
    for size in audit.run():
        step(size)
    audit.findings.sort()
    return _Audited(audit.findings, audit.events, audit.rounds)


def _audit_rest(streams: list[str], extra_checks: Iterable[Finding], step: Step) -> _Audited:
    findings = Findings()
    check_wallets(findings)
    check_for_strays(streams, findings)
    findings.extend(extra_checks)
    return _Audited(findings)


def _audit_log(log: Inspection, step: Step) -> _Audited:
    findings = Findings()
    return _Audited(findings, notes=check_log(log, findings))


def _processes_worth_it(sizes: Collection[int]) -> int:
    """A stream is audited by one process, so the longest leaves only the rest to be shared."""
    return min(usable_cores(), 1 + (sum(sizes) - max(sizes)) // EVENTS_A_PROCESS)


def _stepping(progress: Callable[[float], None] | None, total: int) -> Step:
    done = 0

    def step(events: int) -> None:
        nonlocal done
        done += events
        if progress:
            progress(done / max(total, done))

    return step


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
