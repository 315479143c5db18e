"""The copies of checkpoints under CASINO_HOME, which the database's administrator cannot reach."""

from pathlib import Path
from urllib.parse import unquote

from django.conf import settings

from casino.oversight.checkpoints.kept import log_folder
from casino.oversight.checkpoints.note_files import NoteFiles
from casino.oversight.checkpoints.signed_records import Tip, sign, verify_tip
from casino.runtime.connections import warn_away
from ledger.durable import write_durably
from ledger.events import canonical


def keep_copy(tip: Tip) -> None:
    """The tip goes too: its heads say which stream was cut, even if the whole log went with it."""
    files = copies(tip.origin)
    try:
        if tip.size > files.last_size():
            with files.locked():
                if tip.size > files.last_size():  # if another sealer won, its copy covers this one
                    write_durably(files.folder / "tip.json", canonical(sign(tip)), replace=True)
                    files.append(tip.size, tip.note)
    except OSError as error:  # the checkpoint is committed, and the next seal tries again
        warn_away("CASINO_HOME", error, "cannot take the copy of a checkpoint")


def copied_origins() -> list[str]:
    return sorted(unquote(path.name) for path in _root().glob("*") if path.is_dir())


def copies(origin: str) -> NoteFiles:
    return NoteFiles(_folder(origin))


def copied_size(origin: str) -> int:
    return copies(origin).last_size()


def copied_tip(origin: str) -> Tip:
    path = _folder(origin) / "tip.json"
    return verify_tip(path.read_bytes(), str(path)) if path.exists() else Tip(origin)


def _root() -> Path:
    return Path(settings.CASINO_HOME) / "checkpoints"


def _folder(origin: str) -> Path:
    return log_folder(_root(), origin)
