"""The copies of checkpoints under CASINO_HOME, which the database's administrator cannot reach."""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from django.conf import settings

from casino.oversight.checkpoints.kept import log_folder, note_path
from casino.oversight.checkpoints.signed_records import Tip, sign, verify_tip
from casino.runtime.connections import warn_away
from ledger.durable import write_durably
from ledger.events import canonical


def keep_copy(tip: Tip) -> None:
    """The tip goes too: its heads say which stream was cut, even if the whole log went with it."""
    folder = _folder(tip.origin)
    path = note_path(folder, tip.size)
    if tip.size and not path.exists():
        try:
            write_durably(folder / "tip.json", canonical(sign(tip)), replace=True)
            write_durably(path, tip.note)
        except OSError as error:  # the checkpoint is committed, and the next seal tries again
            warn_away("CASINO_HOME", error, "cannot take the copy of a checkpoint")


def copied_origins() -> list[str]:
    return sorted(unquote(path.name) for path in _root().glob("*") if path.is_dir())


def copies(origin: str, *, newest_first: bool = False) -> Iterator[tuple[int, Path]]:
    """Each checkpoint's size, and its file."""
    for folder in sorted(_folder(origin).glob("[0-9]" * 8), reverse=newest_first):
        for path in sorted(folder.glob("[0-9]" * 12 + ".note"), reverse=newest_first):
            yield int(path.stem), path


def copied_size(origin: str) -> int:
    return next((size for size, _ in copies(origin, newest_first=True)), 0)


def copied_tip(origin: str) -> Tip:
    path = _folder(origin) / "tip.json"
    return verify_tip(path.read_bytes(), str(path)) if path.exists() else Tip(origin)


def _root() -> Path:
    return Path(settings.CASINO_HOME) / "checkpoints"


def _folder(origin: str) -> Path:
    return log_folder(_root(), origin)
