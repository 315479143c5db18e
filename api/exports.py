"""What a warehouse takes: every event, and whole lists as CSV."""

from functools import partial
from typing import Annotated

from django.http import FileResponse
from msgspec import Meta

from api.audit import RoundFilters
from api.endpoint import Endpoint, operation
from api.parsing import Input, fields
from api.routes import route
from casino.documents.csv import write_records
from casino.documents.downloads import MEDIA_TYPES, send_written
from casino.floor.staff.access import Actor, Right
from casino.oversight.audit.search import RoundSummary, every_round
from casino.oversight.checkpoints.exporting import Cursor, write_events
from casino.reports.entries import EntryFilters, EntryView, every_entry


class ExportQuery(Input, frozen=True):
    after: Cursor | None = None
    limit: Annotated[int, Meta(ge=1, le=100_000, description="The most events to give.")] = 10_000


class EveryEvent(Endpoint):
    @operation(Right.EXPORT_EVENTS, downloads=(MEDIA_TYPES["jsonl"],), heavy=True)
    def get(self, actor: Actor, query: ExportQuery) -> FileResponse:
        """Export every stream's events as JSON Lines, with no secret that is still unopened.

        Each line has a `cursor`. Ask again `after` the last, until the reply is empty.
        """
        return send_written("events.jsonl", partial(write_events, actor=actor, **fields(query)))


class RoundsAsCsv(Endpoint):
    @operation(Right.AUDIT_ROUNDS, downloads=(MEDIA_TYPES["csv"],), heavy=True)
    def get(self, actor: Actor, query: RoundFilters) -> FileResponse:
        """Download all that `/rounds` would find, without their seats."""
        columns = [name for name in RoundSummary.__struct_fields__ if name != "seats"]
        rounds = every_round(actor=actor, **fields(query))
        return send_written("rounds.csv", partial(write_records, columns, rounds))


class EntriesAsCsv(Endpoint):
    @operation(Right.SEE_WALLET, downloads=(MEDIA_TYPES["csv"],), heavy=True)
    def get(self, actor: Actor, query: EntryFilters) -> FileResponse:
        """Download all that `/entries` would list."""
        columns, entries = EntryView.__struct_fields__, every_entry(actor=actor, filters=query)
        return send_written("entries.csv", partial(write_records, columns, entries))


routes = [
    route("events", EveryEvent),
    route("rounds.csv", RoundsAsCsv),
    route("entries.csv", EntriesAsCsv),
]
