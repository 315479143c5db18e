"""A table's feed, as server-sent events."""

import re

from django.http import HttpResponse

from api.endpoint import Endpoint, operation
from api.paging import Cursor
from api.parsing import Input
from api.routes import route
from casino.core.refusals import Invalid
from casino.floor.staff.access import Actor, Right
from casino.floor.tables.feed import table_events
from casino.operations.news import MOST_EVENTS, Subscriber, messages
from casino.operations.push import EVENT_STREAM, RETRY, SUBSCRIBE

HEADERS = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}  # nginx would hold events back


class StreamStart(Input, frozen=True):
    after: Cursor = 0


class Stream(Endpoint):
    @operation(Right.WATCH, downloads=(EVENT_STREAM,))
    def get(self, actor: Actor, table: int, query: StreamStart) -> HttpResponse:
        """Follow a table's events as they happen, as server-sent events.

        Each `id` is a `seq`, and each `data` is the event as the feed gives it to this caller.
        The header `Last-Event-ID` resumes, and overrules `after`.
        """
        given = self.request.META
        after = _last_event(given.get("HTTP_LAST_EVENT_ID") or str(query.after))
        events = table_events(actor=actor, table=table, after=after, limit=MOST_EVENTS)
        # Another server could go on only by holding this thread. There the client comes back.
        if subscribe := given.get(SUBSCRIBE):
            subscribe(Subscriber(self.token, actor, table, events[-1].seq if events else after))
        return HttpResponse(RETRY + messages(events), EVENT_STREAM, headers=HEADERS)


def _last_event(id: str) -> int:
    if not re.fullmatch("[0-9]{1,16}", id):
        detail = "Last-Event-ID must be the `id` of an event, which is a whole number."
        raise Invalid("invalid_field", detail, field="Last-Event-ID")
    return int(id)


routes = [route("tables/<id:table>/stream", Stream)]
