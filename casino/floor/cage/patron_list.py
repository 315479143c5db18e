"""Reading the list of patrons that a casino already has."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import islice
from typing import IO

from django.utils import timezone
from msgspec import Struct

from casino.core.refusals import Invalid, TooLarge
from casino.core.spelling import fold
from casino.documents.reading.dates import DateOrder, find_order, readings
from casino.documents.reading.detect import open_sources
from casino.documents.reading.options import Advised, Setting
from casino.documents.reading.source import Broken, Hints, Row, Source, filled, quote, reach
from casino.floor.cage.details import Person
from casino.floor.cage.headings import FOREIGN_WORDS, PARTS, ListOptions, columns_named

SEARCHED = 100  # rows, for the header
MAX_ROWS = 500_000  # the list is held in memory

_NOTHING = re.compile(r"[-–—?.]*|n/?a|null|\\n|unknown|0000-00-00", re.I)
_FOOTER = re.compile(
    r"\W*((grand |sub)?totals?|count|page \d+.*|end of \w+|\d+ \w+s)\W*\d*\W*", re.I
)
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+", re.I)
_SPOILT = re.compile("[\0-\x1f\x7f\ufffd\ud800-\udfff]")


class Remark(Struct):
    """`line` is that of the file, or the row of the sheet, from 1."""

    line: int
    detail: str


class PatronList(Struct):
    people: list[tuple[int, Person]]  # each with its line
    refused: list[Remark]
    reading: list[str]  # how the file was read, in sentences


def read_patron_list(file: IO[bytes], options: ListOptions) -> PatronList:
    hints = Hints(FOREIGN_WORDS, lambda cells: 3 * len(columns_named(cells)))
    sources = open_sources(
        file, hints, sheet=options.sheet, encoding=options.encoding, separator=options.separator
    )
    table = _find_table(sources, options)
    rows = list(islice(table.rows(), MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise TooLarge("file_too_large", f"The list has over {MAX_ROWS:,} rows. Split it.")
    today = timezone.now().date()
    born = [(line, table.cell(cells, "birth_date")) for line, cells in rows]
    dates = {text: readings(text, today) for text in {text for _, text in born}}
    found = PatronList([], [], table.told())
    order = options.dates
    if not order and (shown := find_order(((*cell, dates[cell[1]]) for cell in born), "dates")):
        order, where = shown
        found.reading.append(f"Dates have the {_first(order)} first, as {where} shows.")
    for (line, cells), (_, text) in zip(rows, born, strict=True):
        try:
            name, card = table.name_and_card(cells)
            person = Person.of(name, card or None, _birth_date(text, dates[text], order))
            found.people.append((line, person))
        except Invalid as refusal:
            found.refused.append(Remark(line, refusal.detail))
    return found


class _Table:
    """A source, with its header and the columns that hold each detail."""

    def __init__(self, source: Source, options: ListOptions) -> None:
        self.source = source
        self.aside: list[int] = []  # lines that are totals, or the header again
        self.other_sheets: list[str] = []
        top = list(islice((row for row in source.rows() if filled(row[1])), SEARCHED))
        given = {part: said for part in PARTS if (said := getattr(options, part))}
        self.line, self.header = max(top, key=lambda row: _merit(row[1], given), default=(0, []))
        if not _merit(self.header, given):
            self.line, self.header = 0, []
        self.width = len(self.header) or max((len(cells) for _, cells in top), default=0)
        self.given = given
        self.columns = columns_named(self.header)

    def take_options(self) -> None:
        for part, said in self.given.items():
            whole = _named(said, self.header) is not None
            wanted = [] if said.lower() == "none" else [said] if whole else said.split(",")
            self.columns[part] = [self._column(part, each.strip()) for each in wanted]
        if not self.columns.get("name"):
            cause = "No column is headed as a name. Give its heading or its number with "
            raise Advised("no_such_column", cause, Setting("name"), ".", field="name")
        for part in ("card_number", "birth_date"):
            if len(found := self.columns.get(part, [])) > 1:
                both = " and ".join(map(self._heading, found))
                cause = f"The {PARTS[part]} could be in {both}. Say which with "
                raise Advised("ambiguous_columns", cause, Setting(part), ".", field=part)

    def rows(self) -> Iterator[Row]:
        header = filled(self.header)
        for line, cells in self.source.rows():
            if line <= self.line or not ((texts := filled(cells)) or isinstance(cells, Broken)):
                continue
            if texts and (texts == header or _is_furniture(texts)):
                self.aside.append(line)
            else:
                yield line, cells

    def cell(self, cells: list[str], part: str) -> str:
        texts = [cells[at] for at in self.columns.get(part, ()) if at < len(cells)]
        text = " ".join(" ".join(texts).replace("\0", " ").split())
        # Na is a name, and so is Null.
        return "" if part != "name" and _NOTHING.fullmatch(text) else text

    def name_and_card(self, cells: list[str]) -> tuple[str, str]:
        if isinstance(cells, Broken):
            raise _wrong(cells.why)
        if len(cells) > self.width and reach(cells) > self.width:
            raise _wrong("It has more cells than the header, so its columns are unclear.")
        name, card = self.cell(cells, "name"), _card_number(self.cell(cells, "card_number"))
        if not any(map(str.isalnum, name)):
            raise _wrong("It has no name.")
        if _SPOILT.search(name + card):
            raise _wrong("It has a character that cannot be read. Check the file's encoding.")
        return name, card

    def told(self) -> list[str]:
        header = f"the header is on line {self.line}" if self.line else "it has no header"
        told = [f"The file is {self.source.words}, and {header}."]
        for part, words in PARTS.items():
            where = " and ".join(map(self._heading, self.columns.get(part, ())))
            told.append(f"The {words} is in {where}." if where else f"It has no {words}s.")
        used = {at for found in self.columns.values() for at in found}
        left = {
            "Columns that were not read": [
                quote(text) for at, text in enumerate(self.header) if text and at not in used
            ],
            "Sheets that were not read": self.other_sheets,
            "Lines passed over as totals or headings": list(map(str, self.aside)),
        }
        return told + [f"{what}: {', '.join(which)}." for what, which in left.items() if which]

    def _column(self, part: str, said: str) -> int:
        if (at := _named(said, self.header)) is not None:
            return at
        if re.fullmatch("[0-9]{1,3}", said) and 1 <= int(said) <= self.width:
            return int(said) - 1
        cause = f" names {quote(said)}, and the file has no such column."
        raise Advised("no_such_column", Setting(part), cause, field=part)

    def _heading(self, at: int) -> str:
        return f"column {at + 1}" + (f" ({quote(self.header[at])})" if self.header else "")


def _find_table(sources: list[Source], options: ListOptions) -> _Table:
    if not sources:
        raise Invalid("unknown_format", "The workbook has no sheet.")
    tables = [_Table(source, options) for source in sources]
    table = max(tables, key=lambda each: _merit(each.header, each.given))
    table.take_options()
    table.other_sheets = [quote(each.source.name) for each in tables if each is not table]
    return table


def _merit(cells: list[str], given: dict[str, str]) -> int:
    """How many details a row names, as a header."""
    asked = [each for said in given.values() for each in (said, *said.split(","))]
    by_option = sum(not each.isdigit() and _named(each, cells) is not None for each in asked)
    return len(columns_named(cells)) + by_option


def _is_furniture(texts: list[str]) -> bool:
    is_note = texts[0].startswith("# ") and len(texts) == 1
    is_rule = not any(map(str.isalnum, "".join(texts)))
    return is_note or is_rule or bool(len(texts) <= 2 and _FOOTER.fullmatch(texts[0]))


def _named(said: str, header: list[str]) -> int | None:
    return next((at for at, text in enumerate(header) if text and fold(text) == fold(said)), None)


def _card_number(text: str) -> str:
    """Without what spreadsheets add: guards against the loss of zeros, and a number's format."""
    if _ROUNDED.fullmatch(text):
        raise _wrong(f"A spreadsheet has rounded its card number to {text}. Save it as text.")
    if guarded := re.fullmatch(r'="(.*)"|\'(.*)|(\d+)[.,]00?', text):
        return guarded[guarded.lastindex or 0]
    in_thousands = re.fullmatch(r"[1-9]\d{0,2}([,.']\d{3})+", text)
    return re.sub(r"\D", "", text) if in_thousands else text


def _birth_date(text: str, read: dict[DateOrder, date], order: DateOrder | None) -> date | None:
    if text and (order or "dmy") not in read:
        how = f" with the {_first(order)} first" if read and order else ""
        raise _wrong(f"Its birth date, {quote(text)}, is not a date{how}.")
    return read.get(order or "dmy")


def _first(order: DateOrder) -> str:
    return "day" if order == "dmy" else "month"


def _wrong(detail: str) -> Invalid:
    return Invalid("invalid_field", detail)
