"""Every projection, held to the rows that its stream's events make.

Each row names the event that last wrote it. So the rows that a batch of events makes are compared
with those stored for that range of events. One that is not there must name a later event, and is
compared when that one comes.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from datetime import UTC
from functools import cache, partial
from operator import itemgetter
from typing import Any, cast

import msgspec
from django.db import DataError, connection

from casino.floor.tables.models import Round
from casino.oversight.audit.findings import (
    MALFORMED,
    Finding,
    FindingKind,
    Findings,
    as_id,
    differences,
    finding,
)
from ledger.database import fetch
from ledger.events import MAX_INTEGER
from ledger.models import Head, Projection
from ledger.reading import stream_ids
from ledger.rows import P, Rows, columns, projections, values_getter

MOST_HELD = 10_000  # rows that are wrong in the database, kept in case an event changes them again
MOST_STRAYS = 100
WITHIN = "stream = %s AND seq > %s AND seq <= %s"

Values = tuple[Any, ...]


class Layout:
    """A model's rows as plain tuples, since the ORM would cost more than the rest of the audit."""

    def __init__(self, model: type[Projection]) -> None:
        self.model = model
        fields = columns(model)
        self.names = [field.attname for field in fields]
        self.values_of = values_getter(model)
        self.key_of = itemgetter(*[fields.index(field) for field in model._meta.pk_fields])
        self.seq_of = itemgetter(self.names.index("seq"))
        self._select = "SELECT {} FROM {} WHERE ".format(
            ", ".join(f'"{field.column}"' for field in fields), f'"{model._meta.db_table}"'
        )
        self._by_key = " AND ".join(f'"{field.column}" = %s' for field in model._meta.pk_fields)
        readers: dict[str, Callable[[Any], Any]] = {"JSONField": msgspec.json.decode}
        if connection.vendor == "sqlite":
            readers["DateTimeField"] = lambda moment: moment.replace(tzinfo=UTC)
        kinds = enumerate(field.get_internal_type() for field in fields)
        self._readers = [(index, readers[kind]) for index, kind in kinds if kind in readers]

    def read(self, where: str, *parameters: Any) -> list[Values]:
        rows = fetch(self._select + where, parameters)
        if not (rows and self._readers):
            return rows
        by_column: list[Any] = list(zip(*rows, strict=True))
        for index, read in self._readers:
            by_column[index] = [None if each is None else read(each) for each in by_column[index]]
        return list(zip(*by_column, strict=True))

    def stored_for(self, row: Projection) -> dict[str, Any] | None:
        key = self.key_of(self.values_of(row))
        found = self.read(self._by_key, *(key if isinstance(key, tuple) else [key]))
        return self.named(found[0]) if found else None

    def named(self, values: Values) -> dict[str, Any]:
        return dict(zip(self.names, values, strict=True))


@cache
def layouts() -> tuple[Layout, ...]:
    return tuple(Layout(model) for model in projections())


class AuditedRows(Rows):
    """Rows that are compared with the stored ones, and never written."""

    def __init__(self, stream: str, findings: Findings, after: int = 0) -> None:
        super().__init__()
        self.stream = stream
        self.findings = findings
        self.now: Callable[[], int] = lambda: 0  # the seq of the event that is being applied
        self._after = after or -MAX_INTEGER
        self._lasts = last_rows(stream)
        self._held: dict[tuple[type[Projection], Any], Projection] = {}
        self._unsure: set[int] = set()
        self.was_unsure = False  # then the stream's state may have come out wrong too

    def get(self, model: type[P], pk: Any) -> P:
        """An audit that resumes may need a row as it was before it last changed, which is gone.

        What such an event makes is left to the next audit from the start.
        """
        key = model, pk
        row = self.changed.get(key) or self._held.get(key)
        if row is None:
            row = model._default_manager.get(pk=pk)
            if row.seq >= self.now():
                self._unsure.add(self.now())
                self.was_unsure = True
        if row.seq in self._unsure:
            self._unsure.add(self.now())
        return cast(P, row)

    def compare(self, through: int) -> None:
        """Call it once the events up to `through` have been applied."""
        made: dict[type[Projection], dict[Any, Projection]] = defaultdict(dict)
        for (model, pk), row in self.changed.items():
            made[model][pk] = row
        self._held = {key: row for key, row in self._held.items() if key not in self.changed}
        for layout, last in self._lasts.items():
            if not made[layout.model] and _none_after(last, self._after):
                continue
            try:
                self._compare(layout, made[layout.model], through)
            except (DataError, *MALFORMED) as error:  # such as a key too large for its column
                what = f"its {layout.model.__name__} rows up to event {through} cannot be read"
                self._find(what, "sound rows", error, seq=through)
        self.changed.clear()
        self._unsure.clear()
        self._after = through

    def look_past(self, head: int) -> None:
        """Play may have made rows since, but none that is ahead of its stream."""
        for layout, last in self._lasts.items():
            if _none_after(last, head):
                continue
            # Read after the rows, so that it is never behind them.
            now = Head.objects.filter(stream=self.stream).values_list("seq", flat=True).first()
            if not (isinstance(last, int) and isinstance(now, int) and last <= now):
                ahead = layout.model._default_manager.filter(stream=self.stream, seq__gt=head)
                for row in ahead.order_by("seq").values(*layout.names)[:MOST_STRAYS]:
                    self.findings.add(_stray(layout, row))

    def _compare(self, layout: Layout, made: dict[Any, Projection], through: int) -> None:
        values_of, key_of = layout.values_of, layout.key_of
        for stored in layout.read(WITHIN, self.stream, self._after, through):
            row = made.pop(key_of(stored), None)
            if row is not None and values_of(row) == stored:
                continue
            if layout.seq_of(stored) in self._unsure or (row and row.seq in self._unsure):
                continue
            if row is None:
                self.findings.add(_stray(layout, layout.named(stored)))
            else:
                self._differs(layout, row, layout.named(stored))
        for pk, row in made.items():
            if row.seq in self._unsure:
                continue
            if self._is_hopeless():
                self.findings.left_out += 1
                continue
            later = layout.stored_for(row)
            if later and later["stream"] == self.stream and later["seq"] > through:
                self._held[layout.model, pk] = row
            else:
                self._differs(layout, row, later)

    def _is_hopeless(self) -> bool:
        """Past this, looking for each lost row would only slow down a report that is full."""
        return len(self._held) >= MOST_HELD and self.findings.left_out > 0

    def _differs(self, layout: Layout, row: Projection, stored: dict[str, Any] | None) -> None:
        self._held[layout.model, row.pk] = row
        due = layout.named(layout.values_of(row))
        what = f"{layout.model.__name__} row {row.pk} is not as its events have it"
        sides = differences(due, stored) if stored else (due, "no row")
        self._find(what, *sides, seq=row.seq, round=_round_of(layout, due))

    def _find(self, what: str, expected: object, found: object, **place: Any) -> None:
        kind = FindingKind.WRONG_PROJECTION
        self.findings.add(finding(kind, what, expected, found, stream=self.stream, **place))


def check_for_strays(streams: Collection[str], findings: Findings) -> None:
    """Rows that name a stream which the floor does not have."""
    for layout in layouts():
        for stream in stream_ids(layout.model):
            if stream not in streams and not Head.objects.filter(stream=stream).exists():
                rows = layout.model._default_manager.filter(stream=stream).order_by("seq")
                findings.extend(_stray(layout, row) for row in rows.values()[:MOST_STRAYS])


def row_reads(stream: str, after: int, through: int) -> Iterator[Callable[[], object]]:
    """What an audit of these events, in one batch, will read."""
    after = after or -MAX_INTEGER
    for layout, last in last_rows(stream).items():
        if not _none_after(last, after):
            yield partial(layout.read, WITHIN, stream, after, through)


def last_rows(stream: str) -> dict[Layout, object]:
    """The highest seq that each projection names. Most have no row of a given stream."""
    [found] = fetch(_select_last_rows(), [stream])
    return dict(zip(layouts(), found, strict=True))


@cache
def _select_last_rows() -> str:
    tables = [layout.model._meta.db_table for layout in layouts()]
    lasts = ", ".join([f'(SELECT MAX(seq) FROM "{each}" WHERE stream = s.id)' for each in tables])
    return f"SELECT {lasts} FROM (SELECT CAST(%s AS TEXT) AS id) AS s"


def _none_after(last: object, seq: int) -> bool:
    """SQLite lets an administrator put anything at all in a column."""
    return last is None or (isinstance(last, int) and last <= seq)


def _stray(layout: Layout, row: Mapping[str, Any]) -> Finding:
    return finding(
        FindingKind.WRONG_PROJECTION,
        f"there is a {layout.model.__name__} row that no event made",
        "no row",
        row,
        stream=str(row["stream"]),
        seq=as_id(row["seq"]),
        round=_round_of(layout, row),
    )


def _round_of(layout: Layout, row: Mapping[str, Any]) -> int | None:
    return as_id(row.get("id" if layout.model is Round else "round"))
