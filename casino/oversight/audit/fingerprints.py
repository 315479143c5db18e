"""A hash of all that is stored about a stream: its events, head, rows and seals.

While not a byte of those differs, a stream that was found clean would be found clean again.
"""

from collections.abc import Sequence
from functools import cache, partial
from hashlib import sha256

from django.db.models import Model

from casino.oversight.audit.stream_check import Extent
from casino.oversight.checkpoints.inspection import Inspection
from casino.oversight.checkpoints.models import Entry
from ledger.bulk import prefetching
from ledger.database import fetch, is_postgresql
from ledger.models import StoredEvent
from ledger.reading import BATCH
from ledger.rows import projections

LEAST, MOST = -(2**63), 2**63 - 1  # that a column can hold, so that no stray row is left out


def fingerprints(extents: Sequence[Extent], log: Inspection) -> dict[str, str]:
    """None on SQLite, which cannot spell a whole row exactly."""
    if not is_postgresql():
        return {}
    with prefetching() as prefetch:
        prefetch(partial(_fingerprint, each, log) for each in extents)
        return {each.stream: _fingerprint(each, log) for each in extents}


def _fingerprint(extent: Extent, log: Inspection) -> str:
    """It is hashed here, since the database's own functions are its administrator's to replace."""
    whole = sha256(repr((extent.head, extent.last, log.signed_heads(extent.stream))).encode())
    ends = [*range(BATCH, extent.last, BATCH), MOST]
    for first, last in zip([LEAST, *(end + 1 for end in ends)], ends, strict=False):
        [texts] = fetch(_select_rows(), [extent.stream, first, last])
        whole.update("\0".join([text or "" for text in texts] + [""]).encode())
    return whole.hexdigest()


@cache
def _select_rows() -> str:
    """Each table's rows as one text. Should their order change, that only costs a replay."""
    models: list[type[Model]] = [StoredEvent, Entry, *projections()]
    texts = [
        f"""(SELECT string_agg(ROW(r.*)::text, '') FROM "{model._meta.db_table}" r """
        "WHERE r.stream = s.id AND r.seq BETWEEN s.low AND s.high)"
        for model in models
    ]
    given = "SELECT %s::text AS id, %s::bigint AS low, %s::bigint AS high"
    return f"SELECT {', '.join(texts)} FROM ({given}) s"
