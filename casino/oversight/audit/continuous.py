"""The audit that runs by itself: new events within seconds, and everything again and again."""

import logging
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta

from msgspec import Struct

from casino.floor.staff.access import Actor, Right
from casino.floor.tables.record import table_of_stream
from casino.floor.tables.state import TABLE
from casino.oversight.audit.findings import MALFORMED, Findings, Verdict
from casino.oversight.audit.full import known_streams
from casino.oversight.audit.models import Cursor, RecordedFinding
from casino.oversight.audit.recording import record_findings
from casino.oversight.audit.row_check import check_for_strays
from casino.oversight.audit.seals import check_log
from casino.oversight.audit.stream_check import StoredHead, StreamAudit, extent_of
from casino.oversight.audit.wallets import check_wallets
from casino.oversight.checkpoints.inspection import Inspection
from casino.oversight.checkpoints.signed_records import SignedRecord, sign, verify
from ledger.commands import HEAD
from ledger.database import fetch, snapshot
from ledger.errors import Damaged
from ledger.events import canonical, link
from ledger.models import Head
from ledger.streams import KINDS

# Subjects that are no stream.
WALLETS, LOG = "(wallets)", "(log)"

# Before a subject is audited from its start again. The longer it is, the more that costs.
REST_AN_EVENT = timedelta(milliseconds=20)
LEAST_REST, MOST_REST = timedelta(minutes=5), timedelta(days=1)

logger = logging.getLogger("casino.audit.watching")


class Reached(SignedRecord, frozen=True):
    use = "audit cursor"

    subject: str
    began_at: datetime  # when it was last audited from the start
    at: datetime
    clean: bool  # since then
    size: int = 0  # in events
    seen: str = ""  # a hash of the stored head
    head: StoredHead | None = None  # as the audit reckoned it


class AuditStatus(Struct):
    """`verdict` is null until the first audit. Everything has been audited since `whole_since`."""

    verdict: Verdict | None
    audited_at: datetime | None
    whole_since: datetime | None
    events_waiting: int
    findings: int


def subjects_due(now: datetime) -> list[str]:
    cursors = _cursors()
    heads = {id: _seen(head) for id, *head in fetch(f"SELECT stream, {HEAD} FROM ledger_head")}
    tables = sorted({id for id in (*heads, *cursors) if table_of_stream(id)})
    return [
        subject
        for subject in (*_other_subjects(), *tables)
        if (reached := cursors.get(subject)) is None
        or _is_stale(reached, now)
        or reached.seen != heads.get(subject, "")
    ]


def audit_subject(subject: str, now: datetime) -> None:
    """Safe to run twice, or twice at once."""
    findings, log = Findings(), Inspection()
    if subject == WALLETS:
        check_wallets(findings)
        streams = known_streams(log, findings)
        check_for_strays(streams, findings)
        # A table that has lost its head, and was never audited, would never be due.
        for lost in set(streams).difference(Head.objects.values_list("stream", flat=True)):
            audit_subject(lost, now)
        reached = Reached(subject, now, now, findings.verdict == "clean")
    elif subject == LOG:
        check_log(log, findings)
        size = sum(log.streams().values())
        reached = Reached(subject, now, now, findings.verdict == "clean", size)
    else:
        reached = _audit_stream(subject, now, findings, log)
    for each in findings:
        logger.error("The audit found: %s", each.detail)
    record_findings(findings)
    cursor = Cursor(subject, canonical(sign(reached)))
    Cursor.objects.bulk_create(
        [cursor], update_conflicts=True, unique_fields=["subject"], update_fields=["signed"]
    )


def audit_status(*, actor: Actor) -> AuditStatus:
    actor.require(Right.SEE_FINDINGS)
    cursors = _cursors()
    heads = dict(Head.objects.values_list("stream", "seq"))
    audited = {id: each.head[0] for id, each in cursors.items() if each.head}
    clean = all(each.clean for each in cursors.values())
    whole = cursors.keys() >= {*heads, WALLETS, LOG}
    return AuditStatus(
        verdict=None if not cursors else "clean" if clean else "discrepancy",
        audited_at=max((each.at for each in cursors.values()), default=None),
        whole_since=min(each.began_at for each in cursors.values()) if whole else None,
        events_waiting=sum(max(seq - audited.get(id, 0), 0) for id, seq in heads.items()),
        findings=RecordedFinding.objects.count(),
    )


def number_of(subject: str) -> int:
    """A task takes a number. A table has its own, and the other subjects count down from 0."""
    return table_of_stream(subject) or -_other_subjects().index(subject)


def subject_of(number: int) -> str:
    return TABLE.id(number) if number > 0 else _other_subjects()[-number]


def _audit_stream(stream: str, now: datetime, findings: Findings, log: Inspection) -> Reached:
    before = _cursors(stream).get(stream)  # first, so that the stream is never behind it
    with snapshot():
        extent = extent_of(stream)
    if before and (_is_stale(before, now) or not before.head or before.head[0] > extent.last):
        before = None
    audit = StreamAudit(extent, findings, log, resume=before.head if before else None)
    for _ in audit.run():
        pass
    try:
        head = audit.stream.head()
        audit.stream.load(*head)
    except MALFORMED:
        head = None  # damage has left nothing to go on from
    clean = findings.verdict == "clean" and (before is None or before.clean)
    seen = _seen(extent.head) if extent.head else ""
    return Reached(stream, before.began_at if before else now, now, clean, extent.last, seen, head)


def _other_subjects() -> list[str]:
    return [WALLETS, LOG, *sorted(name for name, kind in KINDS.items() if not kind.numbered)]


def _is_stale(reached: Reached, now: datetime) -> bool:
    rest = min(max(LEAST_REST, REST_AN_EVENT * reached.size), MOST_REST)
    return abs(now - reached.began_at) >= rest  # it is in the future if the clock was put back


def _cursors(subject: str | None = None) -> dict[str, Reached]:
    """Only those signed with the floor's key: a forged one could steer the audit past a fault."""
    rows = Cursor.objects.filter(subject=subject) if subject else Cursor.objects.all()
    sound = {}
    for row in rows:
        with suppress(Damaged):
            reached = verify(Reached, row.signed, "a cursor")
            sound[reached.subject] = reached
    return sound


def _seen(head: Iterable[object]) -> str:
    return link("", repr(tuple(head)))
