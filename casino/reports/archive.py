"""Storing a closed shift's reports, once, and checking them against their hashes ever after."""

from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from typing import Any

from django.db.models import Max, Min, QuerySet

from casino.core.refusals import Conflict, TooLarge
from casino.floor.accounting.count_room import waiting_boxes
from casino.floor.shifts.models import Shift
from casino.floor.staff.access import SYSTEM
from casino.floor.tables.parts import tables_behind
from casino.oversight.audit.findings import MALFORMED, Finding, FindingKind, finding_at
from casino.reports.copies import keep_copies
from casino.reports.events import ReportsStored
from casino.reports.files import FILE_FORMATS, render
from casino.reports.kinds import KINDS, ReportKind
from casino.reports.models import ReportFile, ReportSet
from casino.reports.period import Asked, find_period
from casino.reports.projections import REPORTS
from casino.reports.ranges import ranges_of
from casino.reports.report import Report
from ledger.commands import command
from ledger.database import snapshot
from ledger.errors import Damaged
from ledger.events import canonical, holds, parse_event
from ledger.reading import read_event, stored_batches


def shifts_to_store() -> QuerySet[Shift]:
    """Shifts that have ended, wait for no table or box, and have no stored reports yet."""
    with snapshot():
        latest = Shift.objects.latest("id").id
        earliest_open = tables_behind().aggregate(shift=Min("shift", default=latest))["shift"]
        stored = ReportSet.objects.aggregate(last=Max("id", default=0))["last"]
        box = waiting_boxes().filter(shift__gt=stored).first()
    closed = Shift.objects.filter(id__lt=min(earliest_open, box.shift if box else latest))
    return closed.exclude(id__in=ReportSet.objects.values("id")).order_by("id")


def store_reports(shift: int) -> None:
    """The files and the event with their hashes are one transaction: there is one set or none."""
    if not shifts_to_store().filter(id=shift).exists():
        return
    with snapshot():
        reckoned, ranges = _reckon(shift), ranges_of(shift)
    files = _render(reckoned)  # slow, and so before the lock
    hashes = {name: sha256(content).hexdigest() for name, content in files.items()}
    with command(SYSTEM) as doing:
        reports = doing.lock(REPORTS)
        if ReportSet.objects.filter(id=shift).exists():
            return
        for name, content in files.items():
            ReportFile.objects.create(shift=shift, name=name, content=content)
        hash = sha256(canonical(hashes).encode()).hexdigest()
        reports.append(ReportsStored(shift, hash, hashes, ranges))
        keep_copies(shift, files)  # before the commit, after which nothing would try again


def _reckon(shift: int) -> list[tuple[ReportKind[Any], Report]]:
    period = find_period(Asked(shift=shift))
    return [(kind, kind.report(period, provisional=False)) for kind in KINDS.values()]


def _render(reports: list[tuple[ReportKind[Any], Report]]) -> dict[str, bytes]:
    files = {}
    for kind, report in reports:
        for format in FILE_FORMATS:
            with suppress(TooLarge):  # JSON and CSV hold any number of rows
                files[f"{kind.name}.{format}"] = render(kind, report, format)
    return files


def recorded_hashes(stored: ReportSet) -> dict[str, str]:
    """By file name, from the event itself."""
    return storing_event(stored).files


def storing_event(stored: ReportSet) -> ReportsStored:
    event = read_event(REPORTS.id(), stored.stored_seq)
    if event is None or not holds(event, ReportsStored) or event.data.shift != stored.id:
        raise Damaged(f"the event that stored the reports of shift {stored.id} is lost")
    return event.data


def stored_file(stored: ReportSet, name: str) -> bytes | None:
    """None if the report was too large for that format."""
    hash = recorded_hashes(stored).get(name)
    return None if hash is None else checked_file(stored.id, name, hash)


def checked_file(shift: int, name: str, hash: str) -> bytes:
    file = ReportFile.objects.filter(shift=shift, name=name).first()
    content = file.content if file else b""
    content = content.encode() if isinstance(content, str) else bytes(content)
    if sha256(content).hexdigest() != hash:
        raise Conflict(
            "report_altered",
            f"The stored {name} of shift {shift} is "
            f"{'not the file whose hash was recorded' if file else 'missing'}. "
            "Restore it from a backup.",
        )
    return content


def altered_reports() -> Iterator[Finding]:
    """Each stored file that is not as its event has it. It trusts no projection."""
    for batch in stored_batches(REPORTS.id()):
        for _, text, *_ in batch:
            with suppress(Damaged, *MALFORMED):  # which the check of the chain reports
                if not holds(event := parse_event(text), ReportsStored):
                    continue
                for name, hash in event.data.files.items():
                    try:
                        checked_file(event.data.shift, name, hash)
                    except Conflict:
                        what = f"the stored {name} of shift {event.data.shift} is wrong"
                        due, found = f"the file with SHA-256 {hash}", "another, or none"
                        yield finding_at(event, FindingKind.ALTERED_REPORT, what, due, found)
