"""The formats in which a document can be had."""

from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO
from typing import IO

from casino.documents.csv import write_csv
from casino.documents.model import Document
from casino.documents.pdf import write_pdf
from casino.documents.xlsx import write_xlsx


@dataclass(frozen=True, slots=True)
class Format:
    media_type: str
    write: Callable[[Document, IO[bytes]], None]

    def render(self, document: Document) -> bytes:
        file = BytesIO()
        self.write(document, file)
        return file.getvalue()


# A format's name is also its files' extension.
FORMATS = {
    "csv": Format("text/csv; charset=utf-8", write_csv),
    "xlsx": Format("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", write_xlsx),
    "pdf": Format("application/pdf", write_pdf),
}
