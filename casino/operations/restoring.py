"""Bringing a floor back from a backup, into an empty database of either kind."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import msgspec
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from msgspec import Struct

from casino.core.refusals import Conflict, Invalid
from casino.floor.pit.leavers import relieve_former_dealers
from casino.floor.shifts.events import FloorRestored
from casino.floor.shifts.projections import FLOOR
from casino.floor.shoes.events import Retirement
from casino.floor.shoes.handling import retire
from casino.floor.staff.access import SYSTEM
from casino.floor.tables.dealing import Dealing
from casino.floor.tables.events import NumbersSkipped
from casino.floor.tables.models import Table
from casino.floor.tables.parts import at_table
from casino.floor.tables.shoe_changes import have_shoe_ready
from casino.operations.backups import MANIFEST, Manifest, read_rows
from casino.operations.loading import loaded
from casino.operations.skipping import ids_to_skip, rounds_to_skip
from casino.operations.startup import alone, has_floor, make_home
from casino.operations.upgrading import rebuilt
from casino.oversight.checkpoints.restarting import start_new_log
from casino.oversight.checkpoints.signed_records import LogStart
from ledger.commands import command
from ledger.durable import write_durably
from ledger.errors import KeyTrouble
from ledger.keys import Key, key_path, read_key

REASON = "The floor was restored from a backup."
# What zipfile raises for one wrong byte or another.
UNREADABLE = (BadZipFile, EOFError, KeyError, OSError, RuntimeError, ValueError, zlib.error)


class Restored(Struct):
    manifest: Manifest
    log: LogStart
    voided: int = 0
    retired: int = 0
    rounds_skipped: int = 0
    skipped: dict[str, tuple[int, int]] = {}  # the first and last id of each kind


def restore(*, path: Path, checkpoints: Sequence[str] = ()) -> Restored:
    """All of it or none. `checkpoints` are later ones that someone kept, which tell of a loss."""
    with path.open("rb") as file:
        try:
            archive = ZipFile(file)
            manifest = _read_through(archive)
        except (*UNREADABLE, msgspec.DecodeError):
            raise Invalid("damaged_backup", f"{path} is not a whole backup.") from None
        _check_version(manifest)
        make_home()
        with alone():
            if has_floor():
                raise Conflict(
                    "not_empty",
                    f"There is a floor in {connection.settings_dict['NAME']} already. Restore "
                    "into an empty database: move that one aside, or name another.",
                )
            with _keys_in_place(archive, manifest), loaded(archive, manifest):
                return _reopen(manifest, checkpoints)


def _read_through(archive: ZipFile) -> Manifest:
    """Reading a member to its end checks its checksum."""
    manifest = msgspec.json.decode(archive.read(MANIFEST), type=Manifest)
    for name in manifest.keys:
        archive.read(f"keys/{name}.key").decode()
    for table, contents in manifest.tables.items():
        whole = sum(len(row) == len(contents.columns) for row in read_rows(archive, table))
        if whole != contents.rows or not manifest.events:
            raise BadZipFile(table)
    return manifest


def _check_version(manifest: Manifest) -> None:
    if not set(manifest.migrations) <= MigrationLoader(None).disk_migrations.keys():
        detail = "A later version took this backup. Install that one."
        raise Conflict("too_old", detail)


@contextmanager
def _keys_in_place(archive: ZipFile, manifest: Manifest) -> Iterator[None]:
    """No key is replaced, and those that are added go again if the restore fails."""
    with ExitStack() as undo:
        for name in manifest.keys:
            if not key_path(name).exists():
                write_durably(key_path(name), archive.read(f"keys/{name}.key").decode())
                undo.callback(key_path(name).unlink)
        if not key_path().exists():
            folder = key_path().parent
            raise KeyTrouble(f"This backup holds no keys. Put the floor's keys in {folder} first.")
        if Key(read_key(key_path())).fingerprint != manifest.fingerprint:
            raise KeyTrouble(f"{key_path()} is another floor's key. Use another CASINO_HOME.")
        yield
        undo.pop_all()


def _reopen(manifest: Manifest, checkpoints: Sequence[str]) -> Restored:
    with rebuilt(rows=False):  # a backup holds no projection
        restored = Restored(manifest, start_new_log(actor=SYSTEM, known=checkpoints))
    with command(SYSTEM) as doing:
        floor = doing.lock(FLOOR)
        rounds = rounds_to_skip(restored.log, manifest.taken_at, doing.at)
        restored.skipped = ids_to_skip(restored.log, rounds)
        taken_at = manifest.taken_at.isoformat()
        event = floor.append(FloorRestored(taken_at, manifest.events, rounds, restored.skipped))
    restored.rounds_skipped = rounds
    for number in Table.objects.order_by("id").values_list("id", flat=True):
        _clear_table(number, restored, NumbersSkipped(event.seq, rounds))
    relieve_former_dealers(SYSTEM)
    return restored


def _clear_table(number: int, restored: Restored, skipped: NumbersSkipped) -> None:
    """Play may have gone on after the backup, so the cards of any shoe in it may have been seen."""
    with at_table(SYSTEM, number) as table:
        state = table.state
        restored.retired += bool(state.shoe) + bool(state.next_shoe)
        if state.playing:
            Dealing.resume(table, state.playing).void(REASON, Retirement.RESTORED)
            restored.voided += 1
        for shoe in (state.shoe, state.next_shoe):
            if shoe:
                retire(table, shoe, Retirement.RESTORED)
        table.append(skipped)
        if state.is_open:
            have_shoe_ready(table)
