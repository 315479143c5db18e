"""A document as a PDF, fit to print and sign."""

from dataclasses import replace
from pathlib import Path
from typing import IO

from casino.documents.cells import cell_text, time_text
from casino.documents.model import PROVISIONAL, Document, Kind, Section
from casino.documents.typesetting import compile_pdf
from casino.refusals import TooLarge

# Typst lays out the whole document in memory, at some 25 kB a cell.
MOST_CELLS = 100_000

_TEMPLATE = Path(__file__).with_name("tabular.typ")


def write_pdf(document: Document, file: IO[bytes]) -> None:
    sections = [replace(section, rows=list(section.rows)) for section in document.sections]
    if sum(len(section.columns) for section in sections for _ in section.rows) > MOST_CELLS:
        detail = f"A PDF holds {MOST_CELLS:,} cells, and this needs more. Use XLSX or CSV."
        raise TooLarge("too_many_rows", detail)
    data = {
        "title": document.title,
        "subtitle": document.subtitle,
        "facts": list(document.facts.items()),
        "mark": PROVISIONAL if document.provisional else "",
        "created": f"{time_text(document.created_at, document.zone)} ({document.zone})",
        "sections": [_section(section, document) for section in sections],
        "notes": list(document.notes),
        "signatures": [
            {
                "role": signature.role,
                "name": signature.name,
                "time": cell_text(signature.signed_at, Kind.TIME, document),
            }
            for signature in document.signatures
        ],
    }
    file.write(compile_pdf(_TEMPLATE, data, created_at=document.created_at))


def _section(section: Section, document: Document) -> dict[str, object]:
    kinds = [column.kind for column in section.columns]
    return {
        "heading": section.heading,
        "columns": [
            {
                "heading": column.heading,
                "figure": column.kind.is_figure,
                "wraps": column.kind is Kind.TEXT,
            }
            for column in section.columns
        ],
        "lines": [
            {
                "level": line.level,
                "cells": [
                    cell_text(cell, kind, document)
                    for cell, kind in zip(line.cells, kinds, strict=True)
                ],
            }
            for line in section.lines()
        ],
    }
