"""A report as a document, and as a file."""

import dataclasses
from collections.abc import Sequence
from hashlib import sha256
from typing import Literal, get_args

import msgspec
from django.utils import timezone
from msgspec import Struct

from casino.core.money import find_currency
from casino.documents.cells import time_text
from casino.documents.downloads import Download
from casino.documents.formats import FORMATS
from casino.documents.model import Document, Section, Signature, Subtotal
from casino.floor.cage.players import player_labels
from casino.floor.shifts.calendar import casino_time_zone
from casino.floor.shifts.models import Shift
from casino.reports.cash import CashReport
from casino.reports.counting import awaited_in_words, damaged_in_words
from casino.reports.exceptions import ExceptionsReport
from casino.reports.kinds import R, ReportKind
from casino.reports.period import Period
from casino.reports.players import PlayersReport, Statement

FileFormat = Literal["json", "csv", "xlsx", "pdf"]
FILE_FORMATS: tuple[FileFormat, ...] = get_args(FileFormat)

UNSIGNED = (Signature("Supervisor"), Signature("Auditor"))


def document_of(
    kind: ReportKind[R], report: R, signatures: Sequence[Signature] = UNSIGNED
) -> Document:
    period, zone, currency = report.period, casino_time_zone(), find_currency(report.currency)
    title, notes = kind.title, list(kind.notes)
    facts = {
        "Opened": time_text(period.opened_at, zone),
        "Ended": time_text(period.ended_at, zone) if period.ended_at else "Not yet",
        "Time zone": str(zone),
        "Currency": currency.code,
    }
    if report.waiting_for:
        notes.insert(0, awaited_in_words(report.waiting_for))
    if report.damaged_tables:
        notes.insert(0, damaged_in_words(report.damaged_tables))
    if isinstance(report, ExceptionsReport):
        notes.append(f"Cash is listed above {currency.format(report.large_cash)} in a gaming day.")
    if isinstance(report, CashReport):
        logged, large = map(currency.format, (report.cash_log_from, report.large_cash))
        notes.append(f"A person is listed from {logged} in a day, and marked above {large}.")
    if isinstance(report, PlayersReport):
        others = currency.format(report.other_wallets)
        notes.append(f"Players who did nothing are left out. Their wallets hold {others}.")
    if isinstance(report, Statement):
        title, signatures = f"{title} of {player_labels([report.player])[report.player]}", ()
    elif getattr(report, "withheld", False):
        notes.append(
            "You had a hand in some of these rounds, so this copy does not say how they stand to "
            "chance. That is so whatever the answer would be."
        )
    elif not report.provisional:
        # It ties the paper to the figures whose hash is in the ledger.
        notes.append(f"SHA-256 of this report as JSON: {sha256(as_json(report)).hexdigest()}")
    return Document(
        title=title,
        subtitle=_covers(period),
        facts=facts,
        sections=[_as_stored(section) for section in kind.sections(report)],
        currency=currency,
        zone=zone,
        created_at=timezone.now(),
        provisional=report.provisional,
        notes=notes,
        signatures=signatures,
    )


def as_json(report: Struct) -> bytes:
    return msgspec.json.encode(report)


def render(kind: ReportKind[R], report: R, format: FileFormat) -> bytes:
    return (
        as_json(report) if format == "json" else FORMATS[format].render(document_of(kind, report))
    )


def download(
    name: str, period: Period, format: FileFormat, content: bytes, *, provisional: bool
) -> Download:
    first, last = period.first_day, period.last_day
    parts = [name, str(first) if first == last else f"{first}-to-{last}"]
    if period.first_shift == period.last_shift:
        parts.append(f"shift-{period.first_shift}")
    if provisional:
        parts.append("provisional")
    return Download(f"{'-'.join(parts)}.{format}", content)


def _as_stored(section: Section) -> Section:
    """Without the columns that were added after the report was stored."""
    lines = [row for row in section.rows if not isinstance(row, Subtotal)]
    columns = [each for each in section.columns if all(each.key in row for row in lines)]
    return dataclasses.replace(section, columns=columns)


def _covers(period: Period) -> str:
    (first, last), since, until = period.shifts, period.first_day, period.last_day
    shifts = f"Shift {first}" if first == last else f"Shifts {first} to {last}"
    if first == last and (name := Shift.objects.get(id=first).name) != shifts:
        shifts += f" ({name})"
    return f"{shifts}, " + (f"gaming day {since}" if since == until else f"{since} to {until}")
