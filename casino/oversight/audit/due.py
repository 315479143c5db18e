"""What the audit's two jobs have to do. A tick is two queries, however large the floor."""

import math
from collections.abc import Iterable
from datetime import datetime, timedelta

from casino.floor.tables.record import table_of_stream
from casino.floor.tables.state import TABLE
from casino.oversight.audit.cursors import hash_of, read_cursors
from ledger.bulk import fetch_among
from ledger.commands import HEAD
from ledger.reading import BATCH, head_seqs
from ledger.streams import offices

# Subjects that are no stream.
WALLETS, LOG = "(wallets)", "(log)"

NEW_SECONDS, OLD_SECONDS = 10, 30  # between the ticks of each job
TABLES_A_GROUP = 250  # group 0 has all that is no table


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
    seqs = head_seqs(among)
    unseen = {*seqs, *([] if group else _not_tables())}.difference(left)
    return [
        *_in_order(each for each in unseen if not _is_short(seqs.get(each))),
        *sorted(due, key=left.__getitem__),
    ]


def groups_of(subjects: Iterable[str]) -> list[int]:
    return sorted({math.ceil((table_of_stream(each) or 0) / TABLES_A_GROUP) for each in subjects})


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


def _is_short(seq: object) -> bool:
    """A stream that was never audited is all new, unless it would keep the others waiting."""
    return isinstance(seq, int) and seq <= BATCH
