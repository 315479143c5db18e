"""Numbers that several processes add to, kept in memory that they share by being forked.

Prometheus's own library keeps them in files, and fails when a file is removed or its disk fills.
"""

import fcntl
import mmap
import os
from collections import defaultdict
from collections.abc import Iterator
from tempfile import TemporaryFile
from threading import Lock

MOST_PROCESSES = 256  # as for `casino serve`. Memory that is not used costs nothing
MOST_NAMES = 1024
NAME_BYTES = 128


class SharedTotals:
    """Each process writes to a row of its own, so that none can hold up another, or die doing so.

    One that is started again takes over the row that was left, and so no total ever falls.
    """

    def __init__(self) -> None:
        cells = MOST_PROCESSES * MOST_NAMES
        self._values = memoryview(mmap.mmap(-1, cells * 8)).cast("d")
        self._names = mmap.mmap(-1, cells * NAME_BYTES)
        self._claims = TemporaryFile()  # noqa: SIM115 (it is empty and nameless, and held for good)
        self._leave_row()
        os.register_at_fork(after_in_child=self._leave_row)

    def _leave_row(self) -> None:
        self._lock = Lock()
        self._row: int | None = None
        self._cells: dict[str, int] = {}

    def add(self, *amounts: tuple[str, float]) -> None:
        """Each is a name and an amount above zero."""
        with self._lock:
            for name, amount in amounts:
                cell = self._cells.get(name)
                self._values[self._find_cell(name) if cell is None else cell] += amount

    def totals(self) -> dict[str, float]:
        totals: dict[str, float] = defaultdict(float)
        for row in range(MOST_PROCESSES):
            for name, cell in self._used(row):
                totals[name] += self._values[cell]
        return totals

    def _used(self, row: int) -> Iterator[tuple[str, int]]:
        """A cell is zero until its name has been written whole."""
        for cell in range(row * MOST_NAMES, (row + 1) * MOST_NAMES):
            if not self._values[cell]:
                return
            yield self._names[_place(cell)].rstrip(b"\0").decode(), cell

    def _find_cell(self, name: str) -> int:
        if self._row is None:
            self._row = next(filter(self._claim, range(MOST_PROCESSES)))
            self._cells = dict(self._used(self._row))
        if name not in self._cells:
            if len(self._cells) == MOST_NAMES:
                raise OverflowError("There are too many names to count.")
            cell = self._row * MOST_NAMES + len(self._cells)
            self._names[_place(cell)] = name.encode().ljust(NAME_BYTES, b"\0")
            self._cells[name] = cell
        return self._cells[name]

    def _claim(self, row: int) -> bool:
        """The kernel lets go of the lock when its process ends, however it ends."""
        try:
            fcntl.lockf(self._claims, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, row)
        except (BlockingIOError, PermissionError):
            return False
        return True


def _place(cell: int) -> slice:
    return slice(cell * NAME_BYTES, (cell + 1) * NAME_BYTES)
