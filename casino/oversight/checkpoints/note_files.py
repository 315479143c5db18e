"""A log's checkpoints in a few files, one a line as `{"note": ...}`. Nothing here needs Django.

Each file is named by the size of its first. Earlier releases wrote a file for each checkpoint,
and those are still read.
"""

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ledger.durable import write_durably
from ledger.notes import Checkpoint

BYTES_A_FILE = 64 * 2**20
TAIL_BYTES = 8_192  # several lines
SIZE = "[0-9]" * 12


class NoteFiles:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lines = folder / "notes"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """For appending, where another process might too."""
        if not (lock := self.folder / "lock").exists():
            write_durably(lock, "")
        with lock.open("r+") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield

    def append(self, size: int, note: str) -> None:
        line = json.dumps({"note": note}) + "\n"
        files = self._files()
        whole, _ = read_tail(files[-1]) if files else (0, b"")
        if not 0 < whole < BYTES_A_FILE:
            write_durably(self._lines / f"{size:012}.jsonl", line)
            return
        with files[-1].open("r+b") as file:
            file.truncate(whole)  # a crash or a full disk may have left half a line
            file.seek(whole)
            file.write(line.encode())
            file.flush()
            os.fsync(file.fileno())

    def last_size(self) -> int:
        if files := self._files():
            size, _ = _read(read_tail(files[-1])[1], 0)
            return size or max((each for each, _ in _notes_in(files[-1])), default=0)
        return next((int(path.stem) for path in self._single_files(newest_first=True)), 0)

    def __iter__(self) -> Iterator[tuple[int, str]]:
        """Each size and note, oldest first. What is spoilt is given as it stands."""
        for path in self._single_files():
            yield int(path.stem), path.read_bytes().decode(errors="replace")
        for path in self._files():
            yield from _notes_in(path)

    def _files(self) -> list[Path]:
        return sorted(self._lines.glob(f"{SIZE}.jsonl"))

    def _single_files(self, *, newest_first: bool = False) -> Iterator[Path]:
        for folder in sorted(self.folder.glob("[0-9]" * 8), reverse=newest_first):
            yield from sorted(folder.glob(f"{SIZE}.note"), reverse=newest_first)


def read_tail(path: Path) -> tuple[int, bytes]:
    """Where a file's whole lines end, and the last of them. It is 0 if none ends near the end."""
    with path.open("rb") as file:
        start = file.seek(max(file.seek(0, os.SEEK_END) - TAIL_BYTES, 0))
        lines, newline, _ = file.read(TAIL_BYTES).rpartition(b"\n")
    return (start + len(lines) + 1 if newline else 0), lines.rpartition(b"\n")[2]


def _notes_in(path: Path) -> Iterator[tuple[int, str]]:
    size = int(path.stem)
    with path.open("rb") as lines:
        for number, line in enumerate(lines):
            if line.endswith(b"\n") or not number:  # a file is made with its first line whole
                size, note = _read(line, size)
                yield size, note


def _read(line: bytes, size_before: int) -> tuple[int, str]:
    try:
        note = str(json.loads(line)["note"])
        return Checkpoint.parse(note).size, note
    except (KeyError, RecursionError, TypeError, ValueError):
        return size_before, line.decode(errors="replace")
