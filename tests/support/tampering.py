"""What an administrator with every right on the database, but not the keys, can do to it."""

from contextlib import suppress

from ledger.database import execute, insert
from ledger.events import GENESIS, canonical, link, parse_event
from ledger.models import Head, StoredEvent
from ledger.reading import read_events
from ledger.rebuild import rebuild
from ledger.streams import Stream, kind_of
from tests.support.soundness import guards_lifted


def events_of(stream, type=None):
    return [event for event in read_events(stream) if type in (None, event.type)]


def overwrite(stream, seq, **columns):
    with guards_lifted():
        assert StoredEvent.objects.filter(stream=stream, seq=seq).update(**columns) == 1


def remove(stream, first, last=None):
    with guards_lifted():
        sql = "DELETE FROM ledger_event WHERE stream = %s AND seq BETWEEN %s AND %s"
        assert execute(sql, [stream, first, last or first])


def text_of(event):
    bare = parse_event(event.text)
    for name in ("seq", "type", "shift", "data", "postings", "secret", "opens"):
        setattr(bare, name, getattr(event, name))
    bare.text = ""
    return canonical(bare)


def rewrite(stream, events, *, digests=True):
    """Store these as a well-formed chain, with the head and every projection to match."""
    fold, rows = Stream(kind_of(stream), stream), []
    hash = GENESIS
    for seq, event in enumerate(events, start=1):
        event.seq = seq
        if digests and "digest" in event.data:
            event.data["digest"] = fold.state.round.digest
        event.text = text_of(event)
        event.hash = hash = link(hash, event.text)
        rows.append((stream, seq, event.text, hash, event.encrypted))
        with suppress(Exception):
            fold.apply(event)
    with guards_lifted():
        execute("DELETE FROM ledger_event WHERE stream = %s", [stream])
        insert("ledger_event (stream, seq, text, hash, encrypted)", rows)
        Head.objects.filter(stream=stream).delete()
    rebuild()
