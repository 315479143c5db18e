"""Faults that show only across rows: a round that came before, a card that the shoe cannot hold."""

import re
from functools import lru_cache

from casino.checklog.amounts import read_whole
from casino.checklog.coups import spell_hands
from casino.checklog.findings import Kind, quote
from casino.checklog.history import History
from casino.checklog.judge import Verdict
from casino.checklog.reading import Reading
from casino.checklog.words import is_nothing, read_spot

MOST_TABLES = 10_000
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+\d\d")  # what a spreadsheet makes of a long number


class Sequence:
    def __init__(self, reading: Reading, history: History, decks: int) -> None:
        self.layout = reading.judge.layout
        self.numbering = reading.numbering
        self.announced = reading.announced_shoes
        self.history = history
        self.decks = decks
        self.shoes: dict[str, tuple[str, str]] = {}  # each table's: its name, and its key

    def follow(self, line: int, cells: list[str], announced: str, verdict: Verdict) -> None:
        """Add to a row's verdict what the rows before it show."""
        table = "" if self.layout.table is None else cells[self.layout.table].strip()
        if self._is_repeat(line, cells, table, verdict):
            verdict.winner = None  # its cards and its result have been counted
            return
        name, key = self._shoe(cells, table, announced)
        if name and verdict.hands:
            excess = self.history.draw(key, name, verdict.hands, self.decks)
            if excess:
                verdict.faults.append((Kind.IMPOSSIBLE_CARD, excess))

    def _is_repeat(self, line: int, cells: list[str], table: str, verdict: Verdict) -> bool:
        at = self.numbering.round
        if at is None or is_nothing(round_id := _name(cells[at])):
            return False
        if not round_id.isdigit() and _ROUNDED.fullmatch(round_id):
            verdict.checked = False
            return False
        key = f"{table}\n{round_id}" if self.numbering.by_table else round_id
        cards = spell_hands(*verdict.hands) if verdict.hands else ""
        earlier = self.history.earlier(key, line, cards)
        new_bet = self._is_new_bet(key, cells)
        if earlier is None or not (verdict.hands or verdict.faults):
            return False
        same = bool(cards) and earlier[1] == cards
        if not (same and new_bet):
            how = f", with {'the same' if same else 'other'} cards" if cards and earlier[1] else ""
            detail = f"Round {quote(round_id)} was already logged on line {earlier[0]}{how}."
            verdict.faults.append((Kind.DUPLICATE, detail))
        return same

    def _is_new_bet(self, key: str, cells: list[str]) -> bool:
        """A log that names who bet has a row for each bet, and so several for a round."""
        if self.layout.seat is None:
            return False
        bet = "" if self.layout.bet is None else cells[self.layout.bet]
        return self.history.is_new_bet(key, f"{cells[self.layout.seat].strip()}\n{read_spot(bet)}")

    def _shoe(self, cells: list[str], table: str, announced: str) -> tuple[str, str]:
        if self.layout.shoe is None:
            return (announced.partition("\n")[0], table + announced) if self.announced else ("", "")
        name = _name(cells[self.layout.shoe])
        current = self.shoes.get(table, ("", ""))
        # A blank is the shoe above, as in a sheet that names each shoe once.
        if not name or name == current[0]:
            return current
        if is_nothing(name):
            return "", ""
        # A number that comes back is the same shoe, unless on another day or from its first coup.
        day = "" if self.layout.day is None else _day(cells[self.layout.day])
        key = f"{table}\n{day}\n{name}"
        if self.numbering.place is not None and read_whole(cells[self.numbering.place]) in (0, 1):
            self.history.counts(key).clear()
        if len(self.shoes) == MOST_TABLES:
            self.shoes.clear()
        self.shoes[table] = name, key
        return name, key


def _name(text: str) -> str:
    """The same id, however a spreadsheet or a data frame has dressed it."""
    return text.strip().removeprefix("'").removesuffix(".0")


@lru_cache(maxsize=64)
def _day(text: str) -> str:
    found = re.search(r"\d+[-/.]\w+[-/.]\d+", text)
    return found[0] if found else ""
