"""The copies of stored reports under CASINO_HOME. A set that was stored is never written over."""

from functools import partial
from itertools import count
from pathlib import Path

from django.conf import settings
from django.db import transaction


def copy_folder(shift: int, number: int = 1) -> Path:
    """A shift is stored a second time if a restore has lost the first."""
    name = f"shift-{shift}" if number == 1 else f"shift-{shift}.{number}"
    return Path(settings.CASINO_HOME) / "reports" / name


def keep_copies(shift: int, files: dict[str, bytes]) -> None:
    """Call it in the transaction that stores them. If that fails, the next try replaces these."""
    folder = next(filter(_is_free, (copy_folder(shift, number) for number in count(1))))
    folder.mkdir(parents=True, exist_ok=True)
    _unfinished_mark(folder).touch()
    for name, content in files.items():
        draft = folder / f".{name}"
        draft.write_bytes(content)
        draft.replace(folder / name)
    transaction.on_commit(partial(_unfinished_mark(folder).unlink, missing_ok=True))


def _is_free(folder: Path) -> bool:
    return _unfinished_mark(folder).exists() or not any(folder.glob("[!.]*"))


def _unfinished_mark(folder: Path) -> Path:
    return folder / ".unfinished"
