import json
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.conf import settings
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from casino.floor.staff.access import SYSTEM
from casino.oversight.checkpoints import sealing
from casino.oversight.checkpoints.copies import copies
from casino.oversight.checkpoints.inspection import Inspection
from casino.oversight.checkpoints.kept import log_folder
from casino.oversight.checkpoints.keys import require_signing_key
from casino.oversight.checkpoints.logs import current_log
from casino.oversight.checkpoints.models import Entry, SignedCheckpoint, SigningKey
from casino.oversight.checkpoints.proofs import latest_checkpoint, prove_inclusion
from casino.oversight.checkpoints.sealing import replace_key, seal
from casino.oversight.checkpoints.tasks import seal_streams
from ledger import reading
from ledger.errors import Damaged, KeyTrouble
from ledger.keys import key_path
from ledger.models import Head
from ledger.notes import PublicKey, signed_by
from tests.casino.oversight.checkpoints.meddling import coup, rehash, rolled_back


def heads():
    return dict(Head.objects.values_list("stream", "seq"))


def sealed_seqs(stream="table-1"):
    return [seq for seq, _ in Inspection().sealed(stream)]


def key_file():
    return key_path(json.loads(SigningKey.objects.latest("id").signed)["file"])


@pytest.mark.parametrize("batch", [2, 2_000])
def test_every_ending_and_every_head_is_sealed_once(floor, monkeypatch, batch):
    monkeypatch.setattr(sealing, "STREAMS_AT_ONCE", batch)
    for module in (sealing, reading):
        monkeypatch.setattr(module, "STRIDE", batch)
    monkeypatch.setattr(sealing, "ENTRIES_A_CHECKPOINT", batch)
    table = floor.table(cards="live")
    coup(table)
    path = f"/rounds/{coup(table)['id']}"
    floor.supervisor.post(f"{path}/correct", reason='"type":"round.settled"}', cards="2C 9H 3S KD")
    floor.supervisor.post(f"{path}/void", reason="A card fell.")
    table.start()
    assert latest_checkpoint() is None

    assert seal() == {}
    latest = latest_checkpoint()
    assert seal() == {}

    assert latest_checkpoint() == latest
    endings = [e["seq"] for e in table.events() if e["type"] in ("round.settled", "round.voided")]
    assert len(endings) == 4
    assert sealed_seqs() == [*endings, heads()["table-1"]]
    assert Inspection().streams() == heads()
    assert Entry.objects.count() == latest.size == len(heads()) + 4
    assert list(Inspection().problems()) == []


def test_sealers_at_once_during_play_make_one_log(floor):
    table = floor.table(cards="live")

    def repeat(work):
        try:
            return [work() for _ in range(8)]
        finally:
            connection.close()

    def inspect():
        return list(Inspection().problems())

    with ThreadPoolExecutor(5) as pool:
        rounds, *others = pool.map(repeat, [lambda: coup(table), seal, seal, seal, inspect])
    seal()

    assert not any(result for results in others for result in results)
    entries = Entry.objects.filter(stream="table-1", seq__gte=rounds[0]["seq"]).order_by("index")
    assert [entry.seq for entry in entries] == [round["seq"] for round in rounds]
    assert SigningKey.objects.count() == 1
    assert inspect() == []


def test_sealing_and_proving_take_no_more_queries_as_the_log_grows(table):
    def cost():
        seq = coup(table)["seq"]
        with CaptureQueriesContext(connection) as queries:
            prove_inclusion([("table-1", seq)])
        return len(queries)

    early = cost()
    for _ in range(3):
        coup(table)
    seal()
    assert cost() == early


def test_every_checkpoint_is_on_disk_even_after_a_crash(table):
    origin = latest_checkpoint().origin
    [file] = copies(origin).folder.glob("notes/*")
    file.write_bytes(file.read_bytes()[:-20])
    seal()
    notes = SignedCheckpoint.objects.order_by("size").values_list("note", flat=True)
    assert [note for _, note in copies(origin)] == list(notes)


def test_a_checkpoint_that_is_rolled_back_never_reaches_the_disk(table):
    coup(table)
    with transaction.atomic():
        seal()
        transaction.set_rollback(True)
    assert len(list(copies(latest_checkpoint().origin))) == 3


def test_a_rewritten_stream_is_refused_and_the_others_are_sealed(floor, table, caplog):
    floor.tampered = True
    before = sealed_seqs()
    rehash("table-1", "9H", "8H")
    Entry.objects.filter(stream="table-1").delete()
    seq = coup(table)["seq"]
    floor.player()

    assert seal() == {"table-1": f"table-1 no longer holds event {before[-1]} as it was sealed"}
    assert Inspection().streams() == heads() | {"table-1": before[-1]}
    with pytest.raises(Damaged, match="no longer holds"):
        prove_inclusion([("table-1", seq)])
    seal_streams(1)
    assert "Not sealed: table-1 no longer holds" in caplog.text


def test_a_log_that_was_set_back_is_never_forked(floor, table):
    floor.tampered = True
    with rolled_back():
        coup(table)
        seal()
    coup(table)
    with pytest.raises(Damaged, match="and the database has"):
        seal()


def test_what_a_replaced_key_signed_still_verifies(floor, table):
    old = floor.auditor.get("/checkpoints/latest")["note"]
    new_key = replace_key(actor=SYSTEM)

    served = floor.auditor.every("/checkpoints/keys")
    keys = [PublicKey.parse(each["key"]) for each in served]
    assert [each["current"] for each in served] == [True, False]
    assert signed_by(floor.auditor.get("/checkpoints/latest")["note"], keys) == keys[0] == new_key
    assert signed_by(old, keys) == keys[1]
    assert list(Inspection([old]).problems()) == []
    assert stat.S_IMODE(key_file().stat().st_mode) == 0o600


def test_a_missing_key_is_replaced_only_on_request(table):
    key_file().unlink()
    files = set(settings.LEDGER_KEYS.iterdir())
    coup(table)
    for needs_it in (seal, require_signing_key):
        with pytest.raises(KeyTrouble, match="casino newkey"):
            needs_it()
    assert set(settings.LEDGER_KEYS.iterdir()) == files

    replace_key(actor=SYSTEM)
    assert Inspection().streams() == heads()


def test_a_copy_that_cannot_be_written_fails_nothing_and_is_written_later(floor, caplog):
    origin = current_log().origin
    in_the_way = log_folder(settings.CASINO_HOME / "checkpoints", origin) / "tip.json"
    in_the_way.mkdir(parents=True)
    replace_key(actor=SYSTEM)
    assert "cannot take the copy of a checkpoint" in caplog.text
    assert not list(copies(origin))
    in_the_way.rmdir()
    seal()
    assert [size for size, _ in copies(origin)] == [SignedCheckpoint.objects.get().size]
