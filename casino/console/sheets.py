"""A report's document as tables for a page, with a link under each figure that has one."""

import dataclasses
from collections.abc import Iterable

from django.urls import reverse
from msgspec import Struct

from casino.console.context import ViewContext
from casino.console.pages import RIGHTS
from casino.console.slices import Slice, slice_of
from casino.documents.cells import cell_text
from casino.documents.model import Column, Document, Level, Line, Row, Section, Subtotal

SIDES = ("debit", "credit")  # columns that give a figure by its size
BESIDE = {"not_counted": "over_short"}


class Cell(Struct):
    text: str
    link: str | None
    look: str


class Sheet(Struct):
    key: str
    heading: str
    columns: list[Column]
    lines: list[tuple[Level, list[Cell]]]
    slice: Slice[Row | Subtotal]


def sheets(context: ViewContext, document: Document) -> list[Sheet]:
    return [
        _sheet(context, document, _in_view(section), f"sheet-{number}")
        for number, section in enumerate(document.sections, 1)
    ]


def _in_view(section: Section) -> Section:
    """Files put a later column last, where a page would have scrolled it out of sight."""
    keys = [column.key for column in section.columns]
    columns = sorted(section.columns, key=lambda each: keys.index(BESIDE.get(each.key, each.key)))
    return dataclasses.replace(section, columns=columns)


def _sheet(context: ViewContext, document: Document, section: Section, key: str) -> Sheet:
    """One page of its rows, over the totals of them all."""

    def cells(line: Line, row: Row) -> list[Cell]:
        drawn = []
        for column, value in zip(section.columns, line.cells, strict=True):
            look = "figure" if column.kind.is_figure else "detail" if column.key == "detail" else ""
            look += " down" if isinstance(value, int) and value < 0 else ""
            look += " zero" if value == 0 else ""
            link = None if value is None else _link(context, column.key, row)
            text = cell_text(value, column.kind, document)
            if column.key == "round" and isinstance(value, int):
                text = context.name("round", value)
            drawn.append(Cell(text, link, look))
        return drawn

    shown = slice_of(context, key, _without_repeats(section.rows))
    section = dataclasses.replace(section, rows=shown.rows)
    rows = [row.cells if isinstance(row, Subtotal) else row for row in section.rows]
    lines = zip(section.lines(), [*rows, section.totals or {}], strict=False)
    drawn = [(line.level, cells(line, row)) for line, row in lines] if rows else []
    return Sheet(key, section.heading, list(section.columns), drawn, shown)


def _without_repeats(rows: Iterable[Row | Subtotal]) -> list[Row | Subtotal]:
    """The subtotal of one row only repeats it."""
    kept, summed = [], 0
    for row in rows:
        if summed > 1 or not isinstance(row, Subtotal):
            kept.append(row)
        summed = 0 if isinstance(row, Subtotal) else summed + 1
    return kept


def _link(context: ViewContext, key: str, row: Row) -> str | None:
    if entries := row.get(f"{key}_link"):
        side = f"&side={key}" if key in SIDES else ""
        return f"{reverse('entries')}?{str(entries).partition('?')[2]}{side}"
    id = row.get("round" if key == "round" else f"{key}_id")
    if key in ("table", "player", "round") and type(id) is int and context.actor.may(RIGHTS[key]):
        return reverse(key, args=[id])
    return None
