"""A document as CSV: the figures alone, for a program or a spreadsheet to take in."""

import codecs
import csv
from collections.abc import Iterator
from datetime import datetime, timedelta
from decimal import Decimal
from typing import IO

from casino.documents.cells import Value, cell_value, duration_text
from casino.documents.model import PROVISIONAL, Document, Level

_FORMULA_SIGNS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def write_csv(document: Document, file: IO[bytes]) -> None:
    """Write a row at a time, in constant memory."""
    # Without the byte order mark, Excel reads UTF-8 as the local code page.
    text = codecs.getwriter("utf-8-sig")(file)
    csv.writer(text).writerows(map(_field, record) for record in _records(document))


def _records(document: Document) -> Iterator[list[Value]]:
    total_label = f"Total ({PROVISIONAL.lower()})" if document.provisional else "Total"
    for number, section in enumerate(document.sections):
        if number:
            yield []
            yield [section.heading]
        yield [column.key for column in section.columns]
        for line in section.lines(total_label):
            # Nothing here could set a subtotal apart, so it would be summed as a row.
            if line.level is not Level.SUBTOTAL:
                cells = zip(line.cells, section.columns, strict=True)
                yield [cell_value(cell, column.kind, document) for cell, column in cells]


def _field(value: Value) -> str:
    match value:
        case Decimal():
            return f"{value:f}"
        case timedelta():
            return duration_text(value)
        case datetime():
            return value.isoformat(" ", "seconds")
        case _:
            return f"'{value}" if _looks_like_a_formula(value) else value


def _looks_like_a_formula(text: str) -> bool:
    return text.startswith(("\t", "\r", "\n")) or text.lstrip().startswith(_FORMULA_SIGNS)
