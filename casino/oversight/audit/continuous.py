"""The audit that runs by itself: new events within seconds, and everything again and again.

Those are two jobs, so that a long history never keeps new events waiting. Each task takes a group
of subjects, which share one reading of the log, of their heads and of their cursors.
"""

import logging
import math
import time
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta

from msgspec import Struct

from casino.floor.staff.access import Actor, Right
from casino.floor.tables.record import table_of_stream
from casino.floor.tables.state import TABLE
from casino.oversight.audit.cursors import (
    Reached,
    hash_of,
    read_cursors,
    reckoned_heads,
    write_cursors,
)
from casino.oversight.audit.findings import MALFORMED, Findings, Verdict
from casino.oversight.audit.full import known_streams
from casino.oversight.audit.models import RecordedFinding
from casino.oversight.audit.read_ahead import read_ahead
from casino.oversight.audit.recording import record_findings
from casino.oversight.audit.row_check import check_for_strays
from casino.oversight.audit.seals import check_log
from casino.oversight.audit.stream_check import Extent, StoredHead, StreamAudit, extents_of
from casino.oversight.audit.wallets import check_wallets
from casino.oversight.checkpoints.inspection import Inspection
from casino.runtime.connections import AWAY, warn_away
from ledger.bulk import fetch_among
from ledger.commands import HEAD
from ledger.database import snapshot
from ledger.locks import Held
from ledger.reading import BATCH
from ledger.streams import offices

# Subjects that are no stream.
WALLETS, LOG = "(wallets)", "(log)"

NEW_SECONDS, OLD_SECONDS = 10, 30  # between the ticks of each job
TABLES_A_GROUP = 250  # group 0 has all that is no table
READ_TOGETHER = 50  # subjects

Audited = tuple[Reached, StoredHead | None]

logger = logging.getLogger("casino.audit.watching")


class AuditStatus(Struct):
    """`verdict` is null until the first audit. Everything has been audited since `whole_since`."""

    verdict: Verdict | None
    audited_at: datetime | None
    whole_since: datetime | None
    events_waiting: int
    findings: int


def with_new_events(group: int | None = None) -> list[str]:
    """The streams that have moved, or whose head has changed, in one group or in all."""
    among = _members(group)
    cursors = read_cursors(among)
    rows = fetch_among(f"SELECT stream, {HEAD} FROM ledger_head", "stream", among)
    heads = {row[0]: row[1:] for row in rows}
    return _in_order(
        stream
        for stream in heads.keys() | cursors.keys()
        if (
            cursors[stream].seen != hash_of(heads.get(stream))
            if stream in cursors
            else _is_short(heads[stream][0])
        )
    )


def to_audit_again(now: datetime, group: int | None = None) -> list[str]:
    """The subjects that cannot wait for the next tick, the most overdue first."""
    among, tick = _members(group), timedelta(seconds=OLD_SECONDS)
    left = {subject: each.rest_left(now) for subject, each in read_cursors(among).items()}
    due = [subject for subject, rest in left.items() if rest < tick]
    seqs = _last_seqs(among)
    unseen = {*seqs, *([] if group else _not_tables())}.difference(left)
    return [
        *_in_order(each for each in unseen if not _is_short(seqs.get(each))),
        *sorted(due, key=left.__getitem__),
    ]


def groups_of(subjects: Iterable[str]) -> list[int]:
    return sorted({math.ceil((table_of_stream(each) or 0) / TABLES_A_GROUP) for each in subjects})


def audit_new(streams: Sequence[str], now: datetime) -> None:
    """Each from where its last audit stopped. Safe to run twice, or twice at once."""
    before = read_cursors(streams)  # first, so that no stream is behind its cursor
    audited = _audit(streams, now, before)
    # One that was audited from its start meanwhile keeps that audit's cursor.
    after = read_cursors(streams)
    write_cursors(each for id, each in audited.items() if after.get(id) == before.get(id))


def audit_again(subjects: Sequence[str], now: datetime) -> None:
    """Each from its start. It begins none after a tick's time, so that other groups have a turn."""
    write_cursors(_audit(subjects, now, {}, until=time.monotonic() + OLD_SECONDS).values())


def audit_status(*, actor: Actor) -> AuditStatus:
    actor.require(Right.SEE_FINDINGS)
    cursors, heads = read_cursors(), _last_seqs(None)
    audited = {id: each.size for id, each in cursors.items() if each.reckoned}
    clean = all(each.clean for each in cursors.values())
    whole = cursors.keys() >= {*heads, WALLETS, LOG}
    return AuditStatus(
        verdict=None if not cursors else "clean" if clean else "discrepancy",
        audited_at=max((each.at for each in cursors.values()), default=None),
        whole_since=min(each.began_at for each in cursors.values()) if whole else None,
        events_waiting=sum(max(seq - audited.get(id, 0), 0) for id, seq in heads.items()),
        findings=RecordedFinding.objects.count(),
    )


def _audit(
    subjects: Sequence[str], now: datetime, cursors: dict[str, Reached], until: float = math.inf
) -> dict[str, Audited]:
    if not subjects:
        return {}
    heads, log = reckoned_heads(cursors.values()), Inspection()
    with snapshot():
        extents = {each.stream: each for each in extents_of(subjects)}
    audited: dict[str, Audited] = {}
    for first in range(0, len(subjects), READ_TOGETHER):
        some = subjects[first : first + READ_TOGETHER]
        with read_ahead([extents[each] for each in some], heads, log):
            for subject in some:
                resume = (cursors[subject], heads[subject]) if subject in heads else None
                if reached := _attempt(extents[subject], resume, now, log):
                    audited[subject] = reached
                if time.monotonic() > until:
                    return audited
    return audited


def _attempt(
    extent: Extent, resume: tuple[Reached, StoredHead] | None, now: datetime, log: Inspection
) -> Audited | None:
    """A failure at one subject must not stop the audit of the others."""
    subject, findings = extent.stream, Findings()
    audited: Audited
    try:
        if subject in (WALLETS, LOG):
            audited = _audit_across_streams(subject, now, findings, log), None
        else:
            audited = _audit_stream(extent, resume, now, findings, log)
        _record(findings)
    except Held as error:  # its findings cannot go on record yet
        warn_away(error.name, error)
        return None
    except AWAY:
        raise
    except Exception:
        logger.exception("%s could not be audited, and will be tried again.", subject)
        return None
    return audited


def _audit_across_streams(
    subject: str, now: datetime, findings: Findings, log: Inspection
) -> Reached:
    if subject == LOG:
        check_log(log, findings)
        return Reached(subject, now, now, findings.verdict == "clean", sum(log.streams().values()))
    check_wallets(findings)
    streams = set(known_streams(log, findings))
    check_for_strays(streams, findings)
    # A table that has lost its head, and was never audited, would never be due.
    audit_again(sorted(streams.difference(_last_seqs(None))), now)
    return Reached(subject, now, now, findings.verdict == "clean")


def _audit_stream(
    extent: Extent,
    resume: tuple[Reached, StoredHead] | None,
    now: datetime,
    findings: Findings,
    log: Inspection,
) -> Audited:
    before, head = resume if resume and resume[1][0] <= extent.last else (None, None)
    audit = StreamAudit(extent, findings, log, resume=head)
    for _ in audit.run():
        pass
    try:
        head = audit.stream.head()
        audit.stream.load(*head)
    except MALFORMED:
        head = None  # damage has left nothing to go on from
    clean = findings.verdict == "clean" and (before is None or before.clean)
    began_at, hashes = before.began_at if before else now, (hash_of(extent.head), hash_of(head))
    return Reached(extent.stream, began_at, now, clean, extent.last, *hashes), head


def _record(findings: Findings) -> None:
    if findings.verdict != "clean":
        for each in findings:
            logger.error("The audit found: %s", each.detail)
        record_findings(findings)


def _members(group: int | None) -> list[str] | None:
    if not group:
        return None if group is None else _not_tables()
    last = group * TABLES_A_GROUP
    return [TABLE.id(number) for number in range(last - TABLES_A_GROUP + 1, last + 1)]


def _not_tables() -> list[str]:
    return [WALLETS, LOG, *offices()]


def _in_order(subjects: Iterable[str]) -> list[str]:
    """It leaves out a stream that the floor does not have, which `known_streams` reports."""
    found = set(subjects)
    tables = sorted(filter(None, map(table_of_stream, found)))
    return [*(each for each in _not_tables() if each in found), *map(TABLE.id, tables)]


def _last_seqs(streams: Collection[str] | None) -> dict[str, int]:
    return dict(fetch_among("SELECT stream, seq FROM ledger_head", "stream", streams))


def _is_short(seq: object) -> bool:
    """A stream that was never audited is all new, unless it would keep the others waiting."""
    return isinstance(seq, int) and seq <= BATCH
