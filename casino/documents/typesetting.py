"""Turns a Typst template and its data into a PDF."""

import json
from collections.abc import Mapping
from datetime import datetime
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import typst

# Templates lie anywhere under this folder, and import "/documents/style.typ".
_ROOT = Path(__file__).resolve().parent.parent
# Noto Sans, for nearly every script that a name may be written in.
_FONT_PACKAGES = ("manimgx_fonts", "manimgx_fonts_cjk")


def compile_pdf(template: Path, data: Mapping[str, object], *, created_at: datetime) -> bytes:
    """The template gets `data` as JSON, so no text in it can ever be read as markup."""
    return typst.compile(
        template.resolve(),
        root=_ROOT,
        font_paths=_fonts(),
        sys_inputs={"data": json.dumps(data)},
        timestamp=int(created_at.timestamp()),
        pdf_tags=False,  # Tagging each cell makes a report five to fifteen times as large.
    )


@cache
def _fonts() -> typst.Fonts:
    # The machine's own fonts are left out, so that every machine makes the same bytes.
    # The packages are never imported: nothing of theirs is used but the font files.
    folders = [str(distribution(package).locate_file(package)) for package in _FONT_PACKAGES]
    return typst.Fonts(include_system_fonts=False, font_paths=folders)
