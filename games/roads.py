"""The five roads: the scoreboards of a baccarat shoe. Columns and rows count from 0."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal

from msgspec import Struct

from games.baccarat import TIE

ROWS = 6

Colour = Literal["red", "blue"]


class Bead(Struct, frozen=True):
    column: int
    row: int
    winner: str


class Win(Struct, frozen=True):
    """A cell of the big road. `winner` is None while a shoe has seen nothing but ties."""

    column: int
    row: int
    winner: str | None
    ties: int


class Mark(Struct, frozen=True):
    column: int
    row: int
    colour: Colour


class Roads(Struct, frozen=True):
    """Each road's cells, in the order they were drawn."""

    bead_plate: list[Bead]
    big_road: list[Win]
    big_eye_boy: list[Mark]
    small_road: list[Mark]
    cockroach: list[Mark]


def roads(winners: Sequence[str]) -> Roads:
    """The roads after these coups, each "player", "banker" or "tie"."""
    wins = [winner for winner in winners if winner != TIE]
    runs = _run_lengths(wins)
    beads = [Bead(*divmod(coup, ROWS), winner) for coup, winner in enumerate(winners)]
    return Roads(beads, _big_road(winners, wins), *[_derived_road(runs, k) for k in (1, 2, 3)])


def _big_road(winners: Sequence[str], wins: Sequence[str]) -> list[Win]:
    if not wins:
        return [Win(0, 0, None, len(winners))] if winners else []
    ties, drawn = [0] * len(wins), 0
    for winner in winners:
        if winner == TIE:
            ties[max(drawn - 1, 0)] += 1
        else:
            drawn += 1
    cells = zip(_lay_out(wins), wins, ties, strict=True)
    return [Win(*place, winner, tied) for place, winner, tied in cells]


def _derived_road(runs: Sequence[int], k: int) -> list[Mark]:
    """Red where the big road repeats what it did `k` runs before, and blue where it does not."""
    colours: list[Colour] = []
    for run, length in enumerate(runs):
        if run > k:
            colours.append("red" if runs[run - 1] == runs[run - 1 - k] else "blue")
        if run >= k:
            colours += ["blue" if runs[run - k] == place else "red" for place in range(1, length)]
    return [Mark(*place, colour) for place, colour in zip(_lay_out(colours), colours, strict=True)]


def _lay_out(marks: Sequence[str]) -> Iterator[tuple[int, int]]:
    """A column a run. One that meets the bottom or a filled cell turns right and stays turned."""
    filled: set[tuple[int, int]] = set()
    start = 0
    for length in _run_lengths(marks):
        while (start, 0) in filled:  # by the run before, or by a tail along the top row
            start += 1
        column, row = start, 0
        for _ in range(length):
            filled.add((column, row))
            yield column, row
            if column > start or row + 1 == ROWS or (column, row + 1) in filled:
                column += 1
            else:
                row += 1


def _run_lengths(marks: Sequence[str]) -> list[int]:
    return [len(list(run)) for _, run in groupby(marks)]
