"""Find the header, and tell rows of play from titles, totals and other furniture."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise, zip_longest

from casino.checklog.formats.source import Broken, Row, Source
from casino.checklog.headers import names_cards, role_of
from casino.checklog.notation import count_cards
from casino.checklog.words import read_spot, read_winner, squash

SEARCHED = 100  # rows, for the header
_TOTALS = re.compile(
    r"\W*((grand|sub|shoe|table|page)\W*(\d+\W*)?)?"
    r"(totals?|totaux|totale|summe|gesamt|sum|summary|average|[合总總小][计計]|итого)\b",
    re.I,
)
_NEW_SHOE = re.compile(
    r"(?<!end of )\bshoe[\s:#]*(?:(?:no|number|id)\b[\s.:#]*)?([a-z]{0,3}-?\d+)\b(?![-/.]\d)"
    r"|\bnew shoe\b|^\W*(?:re)?shuffle\W*$",
    re.I,
)
_NUMBER = re.compile(r"\s*[-+]?[\d.,]+\s*")

Play = tuple[int, list[str], str]  # its line, a cell for each column, and the last shoe announced


class Table:
    def __init__(self, source: Source, named: set[str]) -> None:
        """`named` are the names that the caller has given columns, which mark the header."""
        self.source = source
        self.skipped = 0  # lines of furniture met by the latest reading
        self.announced = 0  # shoes, likewise
        top = list(islice((row for row in source.rows() if _filled(row[1])), SEARCHED))
        if source.keyed:
            self.header_line, self.names = top[0] if top and not top[0][0] else (0, [])
        else:
            self.header_line, self.names = _find_header(top, named)
        self._above = {_text(cells) for line, cells in top if line <= self.header_line}
        self._keys = [squash(name) for name in self.names]
        self.width = len(self.names) or max((_reach(cells) for _, cells in top), default=0)

    def plays(self) -> Iterator[Play]:
        rows = self.source.rows()
        if self.source.keyed:
            return ((line, cells, "") for line, cells in islice(rows, 1, None))
        return self._without_furniture(rows)

    def _without_furniture(self, rows: Iterator[Row]) -> Iterator[Play]:
        self.skipped = self.announced = 0
        shoe = ""
        moved: list[int | None] | None = None
        notes: list[Play] = []  # furniture if a header or the end comes next, and otherwise rows
        heads = {name.strip().lower() for name in self.names if not read_spot(name)} - {""}
        heads |= {name.strip().lower() for name in self.names[:1]} - {""}
        for line, cells in rows:
            filled = [cell for cell in cells if cell.strip()]
            if line == self.header_line and not self.source.shares_lines:
                self.skipped += len(notes)
                notes.clear()
                continue
            if not filled and not isinstance(cells, Broken):
                continue
            first = filled[0].strip() if filled else ""
            plain = first.isdigit() and len(filled) > 1 and line > self.header_line
            if not plain and not isinstance(cells, Broken):
                text = _text(cells)
                if self._is_header(cells, heads):
                    moved = self._moved(cells)
                    self.skipped += len(notes) + 1
                    notes.clear()
                    continue
                totals = _TOTALS.match(first)
                mark = not totals and len(filled) <= 6 and _NEW_SHOE.search(text)
                title = line < self.header_line or text in self._above or first[0] == "#"
                sparse = len(filled) <= max(1, min(3, self.width // 3))
                if totals or ((mark or title or sparse) and not _holds_cards(cells)):
                    if mark:
                        self.announced += 1
                        shoe = f"{mark[1] or self.announced}\n{line}"
                    aside = title and (line < self.header_line or len(filled) < self.width - 1)
                    if totals or mark or aside:
                        self.skipped += 1
                        continue
                    if sparse and len(notes) < SEARCHED and not _is_bare_row(cells):
                        notes.append((line, self._fit(cells, moved), shoe))
                        continue
            elif line < self.header_line:
                continue
            if notes:
                yield from notes
                notes.clear()
            fits = len(cells) == self.width and moved is None
            yield line, cells if fits else self._fit(cells, moved), shoe
        self.skipped += len(notes)

    def _is_header(self, cells: list[str], heads: set[str]) -> bool:
        if len(cells) > 3 and heads.isdisjoint([cell.strip().lower() for cell in cells]):
            return False
        keys = {squash(cell) for cell in cells} - {""}
        return len(keys.intersection(self._keys)) > max(len(keys) / 2, min(1, self.width - 1))

    def _moved(self, header: list[str]) -> list[int | None] | None:
        """Where each column now lies, if a later header has them in another order."""
        keys = [squash(name) for name in header[: _reach(header)]]
        if keys == self._keys or len(set(self._keys)) < len(self._keys):
            return None
        return [keys.index(key) if key in keys else None for key in self._keys]

    def _fit(self, cells: list[str], moved: list[int | None] | None) -> list[str]:
        if isinstance(cells, Broken):
            return cells
        if moved:
            return [cells[at] if at is not None and at < len(cells) else "" for at in moved]
        if _reach(cells) > self.width:
            cells = _rejoin_lists(cells)
        if _reach(cells) > self.width:
            return Broken(
                f"This line has {_reach(cells)} cells where there are {self.width} columns, "
                "so there is no telling which is which."
            )
        return cells[: self.width] + [""] * (self.width - len(cells))


def _find_header(top: list[Row], named: set[str]) -> Row:
    def merit(names: list[str]) -> int:
        known = {squash(name) for name in names if role_of(name) or squash(name) in named}
        if any(_is_data(name) for name in names if squash(name) not in known):
            return 0
        return len(known) + len(known & named) + sum(map(names_cards, names)) if known else 0

    candidates = list(top)
    for (_, upper), (line, lower) in pairwise(top):
        if any(map(read_spot, upper)) and not any(map(_is_data, upper)):
            candidates.append((line, _stack(upper, lower)))
    line, names = max(candidates, key=lambda row: merit(row[1]), default=(0, []))
    first_play = next((at for at, row in enumerate(top) if _holds_cards(row[1])), 0)
    if not merit(names) or (_holds_cards(names) and not any(map(names_cards, names[:3]))):
        line, names = top[first_play - 1] if first_play else (0, [])
        if names and (any(map(_is_data, names)) or _filled(names) < _filled(top[first_play][1])):
            return 0, []
    elif _filled(names) == 1 and top and _filled(top[first_play][1]) > 1 and first_play:
        return 0, []  # a title, over columns that have no names
    # A column of row numbers or remarks often has no name.
    below = sorted(_reach(_rejoin_lists(cells)) for at, cells in top if at > line) or [0]
    unnamed = min(below[len(below) // 2], len(names)) - _reach(names)
    return line, names[: _reach(names) + max(unnamed, 0)]


def _stack(upper: list[str], lower: list[str]) -> list[str]:
    """A header of two rows, where `Player` is merged across `Card 1`, `Card 2` and `Total`."""
    names, over = [], ""
    for above, below in zip_longest(upper, lower, fillvalue=""):
        over = above.strip() or over
        both = f"{over} {below}"
        names.append(both if read_spot(over) and role_of(both) else below or above)
    return names


def _rejoin_lists(cells: list[str]) -> list[str]:
    """Mend `[9` and `13]`, which a list becomes when it is written without quotes."""
    joined: list[str] = []
    for cell in cells:
        if joined and joined[-1].count("[") > joined[-1].count("]"):
            joined[-1] += "," + cell
        else:
            joined.append(cell)
    return joined


def _is_data(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell)) or (count_cards(cell) > 1 and not cell.isalpha())


def _holds_cards(cells: list[str]) -> bool:
    counts = [(count_cards(cell), cell) for cell in cells]
    hand = any(count > 1 and cell[-1].isalpha() and not cell.isalpha() for count, cell in counts)
    return hand or sum(count for count, _ in counts) >= 4


def _is_bare_row(cells: list[str]) -> bool:
    """Is it a hand that lacks its cards: no more than an id, say, or a winner?"""
    return bool(re.fullmatch(r"[\w-]*\d", cells[0].strip())) or any(map(read_winner, cells))


def _text(cells: list[str]) -> str:
    return " ".join(" ".join(cells).split())


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _reach(cells: list[str]) -> int:
    return max((at for at, cell in enumerate(cells, start=1) if cell.strip()), default=0)
