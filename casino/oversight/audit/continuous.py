"""The audit that runs by itself: new events within seconds, and everything again and again.

Those are two jobs, so that a long history never keeps new events waiting. Each task takes a group
of subjects, which share one reading of the log, of their heads and of their cursors.
"""

import logging
import time
from collections.abc import Iterator, Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from casino.floor.staff.access import Actor, Right
from casino.oversight.audit.cursors import (
    Reached,
    hash_of,
    read_cursors,
    reckoned_heads,
    write_cursors,
)
from casino.oversight.audit.due import LOG, OLD_SECONDS, WALLETS
from casino.oversight.audit.findings import MALFORMED, Findings, Verdict
from casino.oversight.audit.fingerprints import fingerprints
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
from ledger.database import snapshot
from ledger.locks import Held
from ledger.reading import BATCH, head_seqs

READ_TOGETHER = 50  # streams, unless they have more than a batch of events

Audited = tuple[Reached, StoredHead | None]

logger = logging.getLogger("casino.audit.watching")


class Unsure(Exception):
    """A resumed audit has found something, but it lacked a row as that had once been."""


class AuditStatus(Struct):
    """`verdict` is null until the first audit. Everything has been audited since `whole_since`."""

    verdict: Verdict | None
    audited_at: datetime | None
    whole_since: datetime | None
    events_waiting: int
    findings: int


def audit_new(streams: Sequence[str], now: datetime) -> None:
    """Each from where its last audit stopped. Safe to run twice, or twice at once."""
    before = read_cursors(streams)  # first, so that no stream is behind its cursor
    heads, log = reckoned_heads(before.values()), Inspection()
    audited = {}
    for some in _in_batches(streams, heads):
        with read_ahead(some, heads, log):
            for extent in some:
                id = extent.stream
                resume = (before[id], heads[id]) if id in heads else None
                audited[id] = _attempt(extent, resume, now, log)
    # One that was audited from its start meanwhile keeps that audit's cursor.
    after = read_cursors(streams)
    write_cursors(each for id, each in audited.items() if each and after.get(id) == before.get(id))


def audit_again(subjects: Sequence[str], now: datetime) -> None:
    """Each from its start. It begins none after a tick's time, so that other groups have a turn."""
    until = time.monotonic() + OLD_SECONDS
    audited: list[Audited] = []
    before, log = read_cursors(subjects), Inspection()
    for some in _in_batches(subjects, {}):
        audited += _from_start(some, before, now, log)
        if time.monotonic() > until:
            break
    write_cursors(audited)


def audit_status(*, actor: Actor) -> AuditStatus:
    actor.require(Right.SEE_FINDINGS)
    cursors, heads = read_cursors(), head_seqs(None)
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


def _in_batches(subjects: Sequence[str], heads: dict[str, StoredHead]) -> Iterator[list[Extent]]:
    """So few that all their events after these heads may be read together, or else one alone."""
    with snapshot():
        extents = extents_of(subjects)
    batch: list[Extent] = []
    events = 0
    for extent in extents:
        unread = max(extent.last - heads.get(extent.stream, [0])[0], 0)
        if batch and (len(batch) == READ_TOGETHER or events + unread > BATCH):
            yield batch
            batch, events = [], 0
        batch.append(extent)
        events += unread
    yield batch


def _from_start(
    extents: list[Extent], before: dict[str, Reached], now: datetime, log: Inspection
) -> Iterator[Audited]:
    """A stream that is stored just as when it was last found clean is replayed only once a day."""
    in_play = {id for id, reached in before.items() if not reached.at_rest}
    found = fingerprints([e for e in extents if e.last and e.stream not in in_play], log)
    same = [before[id] for id in found if id in before and before[id].stands_for(found[id], now)]
    heads = reckoned_heads(same)
    for id, head in heads.items():
        yield replace(before[id], began_at=now, at=now), head
    others = [each for each in extents if each.stream not in heads]
    with read_ahead(others, {}, log):
        audited = [_attempt(extent, None, now, log) for extent in others]
    for reached, head_reached in filter(None, audited):
        if reached.clean and reached.subject in found:
            reached = replace(reached, replayed=(found[reached.subject], now))
        yield reached, head_reached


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
    except Unsure:
        return _attempt(extent, None, now, log)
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
    if lost := streams.difference(head_seqs(None)):
        audit_again(sorted(lost), now)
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
    if before and audit.rows.was_unsure and findings.verdict != "clean":
        raise Unsure
    try:
        head = audit.stream.head()
        audit.stream.load(*head)
    except MALFORMED:
        head = None  # damage has left nothing to go on from
    clean = findings.verdict == "clean" and (before is None or before.clean)
    began_at, hashes = before.began_at if before else now, (hash_of(extent.head), hash_of(head))
    reached = Reached(extent.stream, began_at, now, clean, extent.last, *hashes)
    return replace(reached, streams=len(log.streams())), head


def _record(findings: Findings) -> None:
    if findings.verdict != "clean":
        for each in findings:
            logger.error("The audit found: %s", each.detail)
        record_findings(findings)
