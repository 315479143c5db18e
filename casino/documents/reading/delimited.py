"""CSV and its kin."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import islice

from casino.core.refusals import Invalid
from casino.documents.reading.source import MAX_COLUMNS, Broken, Hints, Row, Source
from casino.documents.reading.text import Text

LONGEST_ROW = 50  # lines, which a quoted note may run to
_NAMES = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces", ":": "colons"}
_ONE_COLUMN = "\x1f"


def read_delimited(text: Text, separator: str | None, hints: Hints) -> Source:
    chosen = {"tab": "\t", "\\t": "\t", "space": " "}.get(separator or "", separator)
    chosen = chosen or _separator(text.head, hints)
    if len(chosen) != 1 or chosen in '"\r\n':
        detail = "The separator must be one character, tab or space."
        raise Invalid("invalid_option", detail, field="separator")
    separated = f"separated by {_NAMES.get(chosen, repr(chosen))}"
    columns = "in one column" if chosen == _ONE_COLUMN else separated
    words = f"text in {text.encoding.upper()}, {columns}"
    return Source(words, lambda: _rows(text.lines(), chosen))


def _separator(head: str, hints: Hints) -> str:
    if said := re.match(r'"?sep=(.)"?\s*\n', head):
        return said[1]
    lines = [line[:4000] for line in head.split("\n", 80)[:80]]

    def fitness(separator: str) -> tuple[int, bool, float]:
        rows = [cells for _, cells in _rows(lines, separator) if any(cells)]
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        width, even = (widths.most_common(1) or [(0, 0)])[0]
        if separator == _ONE_COLUMN:
            return 0, sum(hints.is_whole_row(row[0]) for row in rows) > len(rows) / 2, 2
        # Spaces and colons lie inside cells too, so they must fit the header exactly.
        fitting = [row for row in rows[:30] if separator not in " :" or len(row) == width]
        named = max(map(hints.header_merit, fitting), default=0)
        regular = even / max(len(rows), 1) - (separator in " :") / 2
        return named if named > 2 and widths.total() > 1 else 0, regular > 0.5, regular

    return max([*_NAMES, _ONE_COLUMN], key=fitness)


def _rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    """A stray quote spoils its own line only: the lines that it would swallow are read again."""
    source = iter(lines)
    again: deque[str] = deque()
    taken: list[str] = []

    def take() -> str | None:
        if len(taken) == LONGEST_ROW:
            return None
        line = again.popleft() if again else next(source, None)
        if line is not None:
            taken.append(line)
        return line

    number = 1
    while True:
        try:
            for cells in _reader(iter(take, None), separator, strict=True):
                if cells:
                    yield number, _within_limit(cells)
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            yield number, _alone(taken[0], separator)
            number += 1
            again.extendleft(reversed(list(islice(taken, 1, None))))
            taken.clear()


def _alone(line: str, separator: str) -> list[str]:
    if line.count('"') % 2:
        return Broken("A quotation mark on this line is never closed.")
    try:
        return _within_limit(next(_reader([line], separator, strict=False)))
    except csv.Error:
        return Broken("A cell on this line is too long to be read.")


def _within_limit(cells: list[str]) -> list[str]:
    if len(cells) <= MAX_COLUMNS:
        return cells
    if any(cells[MAX_COLUMNS:]):
        return Broken(f"This line has more than {MAX_COLUMNS} cells.")
    return cells[:MAX_COLUMNS]


def _reader(lines: Iterable[str], separator: str, *, strict: bool) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
