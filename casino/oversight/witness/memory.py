"""What a witness keeps in its own folder: its key, what it has cosigned, and any alarm."""

import fcntl
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from casino.core.refusals import Conflict, Invalid
from casino.oversight.checkpoints.kept import log_folder
from casino.oversight.checkpoints.note_files import NoteFiles
from ledger.durable import write_durably
from ledger.notes import BadNote, Checkpoint, Cosigner, PublicKey

SEED_BYTES = 32


class Seen(Struct, frozen=True):
    """A checkpoint, with the floor's number for its log and the key that signed it."""

    log: int
    note: str
    key: str

    @property
    def checkpoint(self) -> Checkpoint:
        return Checkpoint.parse(self.note)


class Alarm(Struct, frozen=True):
    kind: Literal["rollback", "fork", "restore", "key"]
    detail: str
    cosigned: Seen
    offered: Seen

    @property
    def may_be_innocent(self) -> bool:
        return self.kind in ("restore", "key")


class State(Struct):
    """`logs` has the last that was cosigned of each log, by origin. The current log is last."""

    logs: dict[str, Seen] = {}
    alarm: Alarm | None = None
    alarm_folder: str = ""

    @property
    def last(self) -> Seen | None:
        return next(reversed(self.logs.values()), None)


class Memory:
    def __init__(self, folder: Path, name: str | None) -> None:
        self.folder = folder
        self._path = folder / "state.json"
        try:
            self.cosigner = self._cosigner(name)
            self.state = self._state()
        except (msgspec.DecodeError, ValueError) as error:
            raise _damaged(folder, str(error)) from None
        if name not in (None, self.cosigner.key.name):
            raise Invalid("usage", f"This witness is named {self.cosigner.key.name} for good.")
        write_durably(folder / "witness.pub", f"{self.cosigner.key}\n", replace=True)

    def keep(self, seen: Seen) -> None:
        """It ends any alarm. Call it before the cosignature leaves this machine."""
        origin, size = seen.checkpoint.origin, seen.checkpoint.size
        others = {each: last for each, last in self.state.logs.items() if each != origin}
        self._save(State(others | {origin: seen}))
        files = NoteFiles(log_folder(self.folder / "checkpoints", origin))
        if size != files.last_size():
            files.append(size, seen.note)

    def raise_alarm(self, alarm: Alarm) -> None:
        folder = f"alarms/{datetime.now(UTC):%Y%m%dT%H%M%S.%fZ}-{alarm.kind}"
        write_durably(self.folder / folder / "cosigned.note", alarm.cosigned.note)
        write_durably(self.folder / folder / "offered.note", alarm.offered.note)
        write_durably(self.folder / folder / "alarm.json", _as_json(alarm))
        self._save(State(self.state.logs, alarm, folder))

    def clear_alarm(self) -> None:
        self._save(State(self.state.logs))

    def _save(self, state: State) -> None:
        write_durably(self._path, _as_json(state), replace=True)
        self.state = state

    def _state(self) -> State:
        if self._path.exists():
            state = msgspec.json.decode(self._path.read_bytes(), type=State)
            for seen in state.logs.values():
                Checkpoint.parse(seen.note), PublicKey.parse(seen.key)
            return state
        # To start afresh with the same key would be to cosign whatever the floor now says.
        if (self.folder / "checkpoints").exists():
            raise _damaged(self.folder, "state.json is missing")
        return State()

    def _cosigner(self, name: str | None) -> Cosigner:
        path = self.folder / "witness.key"
        if not path.exists():
            name, seed = name or f"witness-{secrets.token_hex(4)}", secrets.token_bytes(SEED_BYTES)
            try:
                PublicKey.parse_witness(str(Cosigner(name, seed).key))
            except (BadNote, UnicodeError):
                raise Invalid("usage", "A witness's name has no space and no + in it.") from None
            write_durably(path, f"{name} {seed.hex()}\n")
        name, digits = path.read_text().split()
        return Cosigner(name, bytes.fromhex(digits))


@contextmanager
def memory_in(home: Path, name: str | None = None) -> Iterator[Memory]:
    """For one process at a time: two could each cosign one side of a fork."""
    folder = home / "witness"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (folder / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Conflict("in_use", f"A witness is running in {folder} already.") from None
        yield Memory(folder, name)


def _as_json(value: Struct) -> str:
    return msgspec.json.format(msgspec.json.encode(value)).decode() + "\n"


def _damaged(folder: Path, why: str) -> Conflict:
    return Conflict("damaged_witness", f"{folder} is damaged: {why}. Put it back from a copy.")
