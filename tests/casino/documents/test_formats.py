from dataclasses import replace
from io import BytesIO
from zipfile import ZipFile

import pytest
from pypdf import PdfReader

from casino.documents.formats import FORMATS


@pytest.mark.parametrize("name", FORMATS)
def test_the_same_document_gives_the_same_bytes(report, name):
    render = FORMATS[name].render
    assert render(report) == render(report) != render(replace(report, provisional=True))


def test_a_file_is_dated_by_the_document_and_not_by_the_clock(report):
    assert (
        PdfReader(BytesIO(FORMATS["pdf"].render(report))).metadata.creation_date
        == report.created_at
    )
    workbook = ZipFile(BytesIO(FORMATS["xlsx"].render(report)))
    assert workbook.read("docProps/core.xml").count(b"2026-07-01T19:00:00Z") == 2
    assert {part.date_time[0] for part in workbook.infolist()} == {1980}
