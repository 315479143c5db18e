"""How far the audit's jobs have come with each subject."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import lru_cache

import msgspec

from casino.oversight.audit.stream_check import StoredHead
from casino.oversight.checkpoints.signed_records import SignedRecord, sign, verify
from ledger.bulk import fetch_among, insert_many
from ledger.errors import Damaged
from ledger.events import canonical, link

# Before a subject is audited from its start again. The longer it is, the more that costs.
REST_AN_EVENT = timedelta(milliseconds=20)
LEAST_REST, MOST_REST = timedelta(minutes=5), timedelta(days=1)
USUAL_STREAMS = 100  # a floor with more rests longer in proportion, so that it costs no more

KEPT_VERIFIED = 4_096  # cursors, so that one which has not moved is not verified at every tick


class Reached(SignedRecord, frozen=True):
    """Every tick reads all of these. So the head that it ended with lies beside it, not in it."""

    use = "audit cursor, apart from its head"

    subject: str
    began_at: datetime  # when it was last audited from the start
    at: datetime
    clean: bool  # since then
    size: int = 0  # in events
    seen: str = ""  # a hash of the stored head
    reckoned: str = ""  # a hash of the head as the audit reckoned it, if it could
    replayed: tuple[str, datetime] | None = None  # its fingerprint when last found clean, and when
    streams: int = 0  # that the floor had sealed

    @property
    def at_rest(self) -> bool:
        """Whether it has had no new events since it was last audited from the start."""
        return self.at == self.began_at

    def stands_for(self, fingerprint: str, now: datetime) -> bool:
        """Whether that replay will do for a stream with this fingerprint, until the next audit."""
        if self.replayed is None or self.replayed[0] != fingerprint:
            return False
        return abs(now - self.replayed[1]) + self._rest < MOST_REST

    def rest_left(self, now: datetime) -> timedelta:
        """A clock that was far ahead when it began must not put off the next audit."""
        return self._rest - abs(now - self.began_at)

    @property
    def _rest(self) -> timedelta:
        rest = REST_AN_EVENT * self.size * max(self.streams / USUAL_STREAMS, 1)
        return min(max(LEAST_REST, rest), MOST_REST)


def read_cursors(subjects: Collection[str] | None = None) -> dict[str, Reached]:
    """Only those signed with the floor's key: a forged one could steer the audit past a fault."""
    rows = fetch_among("SELECT signed FROM audit_cursor", "subject", subjects)
    return {each.subject: each for (signed,) in rows if (each := _verified(signed))}


def reckoned_heads(cursors: Collection[Reached]) -> dict[str, StoredHead]:
    """Where each audit may go on from."""
    hashes = {each.subject: each.reckoned for each in cursors}
    heads = {}
    for subject, text in fetch_among("SELECT subject, head FROM audit_cursor", "subject", hashes):
        with suppress(msgspec.DecodeError, TypeError):
            head = msgspec.json.decode(text, type=StoredHead)
            if hash_of(head) == hashes[subject]:
                heads[subject] = head
    return heads


def write_cursors(cursors: Iterable[tuple[Reached, StoredHead | None]]) -> None:
    """In order, so that two writers cannot deadlock."""
    insert_many(
        "audit_cursor (subject, signed, head)",
        sorted((each.subject, canonical(sign(each)), canonical(head)) for each, head in cursors),
        "ON CONFLICT (subject) DO UPDATE SET signed = excluded.signed, head = excluded.head",
    )


def hash_of(head: Iterable[object] | None) -> str:
    """A head that was tampered with may hold anything. No sound one holds a NUL."""
    return link("", "\0".join(map(str, head))) if head else ""


@lru_cache(KEPT_VERIFIED)
def _verified(signed: str) -> Reached | None:
    with suppress(Damaged):
        return verify(Reached, signed, "a cursor")
    return None
