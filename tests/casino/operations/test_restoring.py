import random
import shutil
import stat
from datetime import timedelta
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.conf import settings
from django.db import IntegrityError, connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from casino.core.refusals import Refusal
from casino.floor.staff.access import SYSTEM
from casino.floor.tables.events import NumbersSkipped
from casino.floor.tables.parts import at_table
from casino.operations.backups import back_up, carried, is_ours
from casino.operations.restoring import restore
from casino.operations.startup import has_floor
from casino.oversight.audit.findings import Findings
from casino.oversight.audit.full import audit_floor, known_streams
from casino.oversight.checkpoints.inspection import Inspection
from casino.oversight.checkpoints.sealing import seal
from casino.oversight.surveillance.continuous import has_new_play, score_new_play
from casino.reports.copies import copy_folder
from ledger.database import execute
from ledger.errors import Damaged
from ledger.rows import projections
from tests.casino.reports.evidence.shifts import proved, store
from tests.support.clocks import clock_off_by
from tests.support.floor import DEAL, bet
from tests.support.soundness import empty_database, guards_lifted


@pytest.fixture
def backup(tmp_path):
    return tmp_path / "floor.zip"


def stored():
    return {
        table: list(model.objects.order_by("pk").values()) for table, model in carried().items()
    }


def test_every_table_is_carried_or_rebuilt_or_known_to_matter_to_nobody(migrated):
    left = set(apps.get_models()) - {*carried().values(), *projections()}
    assert {model._meta.app_label for model in left} <= {"auth", "axes", "contenttypes", "sessions"}


def test_a_restore_voids_rounds_under_way_retires_shoes_and_plays_on(floor, backup):
    virtual, live = floor.table(), floor.table(cards="live")
    virtual.play(random.Random(1))
    stacks = virtual.stacks()
    rounds = [table.say(table.start(), **bet(500, "banker")) for table in (virtual, live)]
    deposit = "POST", "/players/1/deposits", {"amount": 7}
    first_reply = floor.manager.send(*deposit, Idempotency_Key="k").json
    seal()
    back_up(path=backup)
    before = stored()

    empty_database()
    restored = restore(path=backup)

    after = stored()
    for table in before.keys() - {"ledger_head"}:
        assert [row for row in after[table] if row in before[table]] == before[table], table
    assert (restored.voided, restored.retired, restored.log.lost) == (2, 2, [])
    assert [floor.manager.get(f"/rounds/{each['id']}")["status"] for each in rounds] == ["void"] * 2
    assert virtual.stacks() == stacks
    [retired] = [event["data"] for event in virtual.events() if event["type"] == "shoe.retired"]
    assert (retired["reason"], bool(retired["seed"])) == ("restored", True)
    assert floor.manager.send(*deposit, Idempotency_Key="k").json == first_reply
    assert floor.player().id == 3
    assert virtual.play(random.Random(2))["status"] == "settled"


def test_what_was_sealed_after_the_backup_goes_on_record_as_lost(floor, backup):
    table = floor.table()
    seal()
    back_up(path=backup)
    kept = len(table.events())
    table.play(random.Random(1))
    reached = len(table.events())
    seal()

    empty_database()
    log = restore(path=backup).log
    [loss] = log.lost
    assert (loss.origin, loss.events) == (log.follows, {"table-1": (kept + 1, reached)})


def hand_out_ids(floor, old_table):
    """Of everything whose number leaves the floor."""
    new_table = floor.table(cards="live")
    rounds = [
        old_table.play(random.Random(1)),
        new_table.enter("9H 2D KS 3C", bet(100, "tie"), DEAL),
    ]
    player = new_table.players[1]
    return {
        *(("round", each["id"]) for each in rounds),
        ("shoe", rounds[0]["shoe"]),
        ("table", new_table.id),
        ("player", player.id),
        ("member", new_table.dealer.id),
        ("slip", floor.manager.post("/slips", table=old_table.id, kind="fill", amount=5)["id"]),
        ("dispute", player.post("/disputes", round=rounds[1]["id"], seat=1, claim="Short.")["id"]),
        ("exclusion", floor.manager.post(f"/players/{player.id}/bar", reason="Rude.")["id"]),
    }


@pytest.mark.processes  # slow: each restore migrates
@pytest.mark.parametrize("checkpoints_at_hand", [True, False])
def test_no_lost_id_is_given_again_however_often_a_backup_is_restored(
    floor, backup, checkpoints_at_hand
):
    table = floor.table()
    seal()
    back_up(path=backup)
    given = hand_out_ids(floor, table)
    for hours in (1, 2):
        seal()
        empty_database()
        if not checkpoints_at_hand:
            shutil.rmtree(settings.CASINO_HOME / "checkpoints")
        with clock_off_by(timedelta(hours=0 if checkpoints_at_hand else hours)):
            restore(path=backup)
        new = hand_out_ids(floor, table)
        assert not new & given
        given |= new


def test_a_shift_that_spans_a_restore_is_proved_and_leaves_the_lost_reports_alone(floor, backup):
    table, shut = floor.table(), floor.table(seats=0)
    floor.manager.post(f"{shut.path}/close")
    table.play(random.Random(1))
    back_up(path=backup)
    floor.manager.post("/shifts/1/close")
    store(1)
    lost = {path: path.read_bytes() for path in copy_folder(1).iterdir()}

    empty_database()
    restore(path=backup)
    table.play(random.Random(2))
    floor.manager.post("/shifts/1/close")
    store(1)
    assert {path: path.read_bytes() for path in copy_folder(1).iterdir()} == lost
    report = floor.manager.send("GET", "/reports/bank?shift=1").content
    assert (
        (copy_folder(1, 2) / "bank.json").read_bytes()
        == report
        != lost[copy_folder(1) / "bank.json"]
    )
    assert proved(floor.manager, 1).rounds == 2
    score_new_play()
    assert not has_new_play()


def test_the_audit_lets_a_table_skip_only_what_a_restore_did_and_once(floor, backup):
    table = floor.table()
    back_up(path=backup)
    empty_database()
    restore(path=backup)
    floor.tampered = True
    [skipped] = [each["data"] for each in table.events() if each["type"] == "numbers.skipped"]
    for restore_seq in (skipped["restore"], skipped["restore"] + 1):
        with at_table(SYSTEM, table.id) as locked:
            locked.append(NumbersSkipped(restore_seq, skipped["count"]))
    assert [each.kind for each in audit_floor().findings] == ["wrong_start"] * 2


@pytest.mark.processes
def test_the_audit_looks_for_the_last_table_before_a_restores_gap(floor, backup):
    floor.table(seats=0)
    back_up(path=backup)
    empty_database()
    restore(path=backup)
    after = floor.table(seats=0)
    floor.tampered = True
    with guards_lifted():
        for rows in ("ledger_event", "ledger_head"):
            execute(f"DELETE FROM {rows} WHERE stream = 'table-1'")
    streams = known_streams(Inspection(), Findings())
    assert [each for each in streams if "table" in each] == ["table-1", f"table-{after.id}"]


def test_a_backup_is_private_holds_keys_only_if_asked_and_replaces_no_file(floor, backup):
    back_up(path=backup)
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    assert not [name for name in ZipFile(backup).namelist() if name.startswith("keys")]
    with pytest.raises(Refusal, match="there already"):
        back_up(path=backup)
    assert list(backup.parent.iterdir()) == [backup]


def test_a_floor_is_never_restored_over(floor, backup):
    back_up(path=backup)
    before = stored()
    with pytest.raises(Refusal, match="There is a floor"):
        restore(path=backup)
    assert stored() == before


def test_a_later_versions_backup_is_refused(floor, backup):
    recorder = MigrationRecorder(connection)
    recorder.record_applied("ledger", "9999_from_the_future")
    try:
        back_up(path=backup)
    finally:
        recorder.record_unapplied("ledger", "9999_from_the_future")
    with pytest.raises(Refusal, match="A later version took this backup"):
        restore(path=backup)


def test_a_backup_that_does_not_match_its_migrations_is_refused(floor, backup, tmp_path):
    back_up(path=backup)
    with ZipFile(backup) as whole, ZipFile(tmp_path / "edited.zip", "w") as edited:
        for name in whole.namelist():
            edited.writestr(name, whole.read(name).replace(b'"issued_at"', b'"made_at"'))
    empty_database()
    with pytest.raises(Refusal, match="staff_token does not match"):
        restore(path=tmp_path / "edited.zip")
    restore(path=backup)


def test_restored_events_cannot_be_changed(floor, backup):
    back_up(path=backup)
    empty_database()
    restore(path=backup)
    with pytest.raises(IntegrityError, match="never changed"):
        execute("DELETE FROM ledger_event")


def test_every_migration_can_join_a_restores_transaction_and_keeps_its_name():
    for name, migration in MigrationLoader(None).disk_migrations.items():
        if is_ours(migration.__module__):
            assert (migration.atomic, migration.replaces) == (True, []), name


def test_a_backup_that_is_cut_short_or_has_a_wrong_byte_is_refused(floor, backup):
    floor.table()
    back_up(path=backup)
    whole, rng = backup.read_bytes(), random.Random(1)
    events = ZipFile(backup).getinfo("tables/ledger_event.jsonl")
    inside = range(events.header_offset + 100, events.header_offset + events.compress_size)
    cut = [whole[:size] for size in (0, 10, len(whole) // 2, len(whole) - 1)]
    changed = [
        whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :] for at in rng.sample(inside, 30)
    ]
    for damaged in cut + changed:
        backup.write_bytes(damaged)
        with pytest.raises(Refusal, match="not a whole backup"):
            restore(path=backup)


def test_a_restore_that_fails_late_leaves_no_row_and_no_key(floor, backup, tmp_path):
    floor.table()
    floor.tampered = True
    with guards_lifted():
        execute("UPDATE ledger_event SET text = text || ' ' WHERE stream = 'table-1' AND seq = 2")
    back_up(path=backup, with_keys=True)
    empty_database()
    shutil.move(settings.LEDGER_KEYS, tmp_path / "keys")
    try:
        with pytest.raises(Damaged, match="table-1"):
            restore(path=backup)
        assert not has_floor()
        assert not any(stored().values())
        assert not list(settings.LEDGER_KEYS.iterdir())
    finally:
        shutil.copytree(tmp_path / "keys", settings.LEDGER_KEYS, dirs_exist_ok=True)
