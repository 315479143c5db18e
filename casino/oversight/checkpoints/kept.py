"""Checkpoints that are kept in files. Nothing here needs Django."""

import json
from pathlib import Path
from urllib.parse import quote

from casino.core.refusals import Invalid
from casino.oversight.checkpoints.note_files import read_tail
from ledger.notes import BadNote, Checkpoint

MAX_BYTES = 65_536


def log_folder(root: Path, origin: str) -> Path:
    """A witness is told the origin by the floor, and so it must not lead out of `root`."""
    name = quote(origin, safe="")
    return root / (name if name.strip(".") else name.replace(".", "%2E"))


def read_kept(path: Path) -> str:
    """The signed note, saved by itself or as the API's reply, by whatever shell or editor.

    Of a file of the floor's or a witness's copies it is the last, which covers all before it.
    """
    with path.open("rb") as file:
        content = file.read(MAX_BYTES)
    if path.suffix == ".jsonl":
        content = read_tail(path)[1] or content
    text = content.decode(json.detect_encoding(content), errors="replace").strip()
    try:
        note = str(json.loads(text)["note"]) if text.startswith("{") else text
        note = note.replace("\r\n", "\n").strip() + "\n"
        Checkpoint.parse(note)
    except (KeyError, RecursionError, ValueError) as error:
        why = error if isinstance(error, BadNote) else "it is not JSON with a `note`"
        raise Invalid("bad_checkpoint", f"{path} is not a checkpoint: {why}.") from None
    return note
