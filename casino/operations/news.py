"""What there is to push to each subscriber: two queries a look, however many follow."""

import logging
import time
from collections.abc import Iterable
from dataclasses import dataclass

import msgspec

from casino.floor.staff.access import Actor
from casino.floor.staff.tokens import authenticate_all
from casino.floor.tables.feed import EventView, Excerpt
from casino.floor.tables.state import TABLE
from casino.runtime.connections import AWAY
from ledger.events import parse_event
from ledger.reading import STRIDE, Stored, last_seqs, read_stretches

HEARTBEAT = b":\n\n"
MOST_EVENTS = STRIDE  # sent to a subscriber at a time
CATCH_UP_EVENTS = 500  # read at each look, for all the subscribers who are behind
TOKEN_SECONDS = 2
HEARTBEAT_SECONDS = 15
SLOW_SECONDS = 10  # that a subscriber may take over one delivery

log = logging.getLogger("casino.operations.push")


def messages(events: Iterable[EventView]) -> bytes:
    return b"".join([b"id: %d\ndata: %s\n\n" % (e.seq, msgspec.json.encode(e)) for e in events])


@dataclass(eq=False, slots=True)
class Subscriber:
    token: str
    actor: Actor
    table: int
    after: int  # the last event that it was given


Delivery = tuple[list[Subscriber], bytes]  # a delivery of nothing ends their streams
Place = tuple[int, int]  # a table, and the last event that some of its subscribers were given


class News:
    def __init__(self) -> None:
        self._heads: dict[int, int] = {}
        self._tokens_due = self._heartbeat_due = 0.0

    def look(self, everyone: list[Subscriber], ready: list[Subscriber]) -> Iterable[Delivery]:
        now = time.monotonic()
        if now >= self._tokens_due:
            # One whose role has changed may come back, and is then judged as what they now are.
            holders = authenticate_all({each.token for each in everyone})
            yield [each for each in everyone if holders.get(each.token) != each.actor], b""
            self._tokens_due = now + TOKEN_SECONDS
        before, self._heads = self._heads, last_seqs(TABLE, {each.table for each in ready})
        if now >= self._heartbeat_due:
            self._heartbeat_due = now + HEARTBEAT_SECONDS
            yield [each for each in ready if each.after >= self._heads[each.table]], HEARTBEAT
        places = self._places(ready, before)
        stretches = [(TABLE.id(table), after, self._heads[table]) for table, after in places]
        for (table, after), stored in zip(places, read_stretches(stretches), strict=True):
            try:
                yield from _deliveries(stored, places[table, after])
            except AWAY:
                raise
            except Exception:
                log.exception("Table %s cannot be pushed after event %s.", table, after)
                yield places[table, after], b""

    def _places(
        self, ready: list[Subscriber], before: dict[int, int]
    ) -> dict[Place, list[Subscriber]]:
        """Those who are behind share an allowance, so that they do not delay the rest."""
        places: dict[Place, list[Subscriber]] = {}
        for subscriber in ready:
            if subscriber.after < self._heads[subscriber.table]:
                places.setdefault((subscriber.table, subscriber.after), []).append(subscriber)
        allowance = CATCH_UP_EVENTS
        for table, after in list(places):
            if table not in before or after < before[table]:
                if allowance <= 0:
                    del places[table, after]
                allowance -= min(self._heads[table] - after, MOST_EVENTS)
        return places


def _deliveries(stored: list[Stored], subscribers: list[Subscriber]) -> Iterable[Delivery]:
    excerpt = Excerpt([parse_event(text, hash, encrypted) for _, text, hash, encrypted in stored])
    alike: dict[object, list[Subscriber]] = {}
    for subscriber in subscribers:
        alike.setdefault(excerpt.viewpoint(subscriber.actor), []).append(subscriber)
    for group in alike.values():
        more = messages(excerpt.seen_by(group[0].actor))
        for subscriber in group if more else ():
            subscriber.after = excerpt.events[-1].seq
        yield group, more
