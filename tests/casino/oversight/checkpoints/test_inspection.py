import json
import shutil

import pytest
from django.conf import settings

from casino.floor.staff.access import SYSTEM
from casino.oversight.checkpoints import comparing, inspection
from casino.oversight.checkpoints.copies import copies
from casino.oversight.checkpoints.inspection import Inspection
from casino.oversight.checkpoints.models import Entry, Log, SignedCheckpoint, SigningKey, StoredTip
from casino.oversight.checkpoints.proofs import latest_checkpoint
from casino.oversight.checkpoints.restarting import start_new_log
from casino.oversight.checkpoints.sealing import replace_key, seal
from ledger.errors import Damaged
from ledger.merkle import Frontier
from ledger.models import StoredEvent
from ledger.notes import Checkpoint, Signer, entry_hash
from tests.casino.oversight.checkpoints.meddling import LOG_TABLES, coup, rehash, rolled_back


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    for module in (comparing, inspection):
        monkeypatch.setattr(module, "BATCH", 2)


def problems(*supplied):
    found = list(Inspection(supplied).problems())
    assert not any(problem.note for problem in found)
    return " ".join(problem.detail for problem in found)


def wipe_disk():
    shutil.rmtree(settings.CASINO_HOME / "checkpoints")


def wipe(*models):
    for model in models:
        model.objects.all().delete()


def rewrite_entries():
    """Every node is made again, so only a signature can tell. Gives the root at each size."""
    tree, roots = Frontier(), {}
    for entry in Entry.objects.order_by("index"):
        entry.hash = entry.hash[::-1]
        nodes = tree.append(entry_hash(entry.stream, entry.seq, entry.hash))
        entry.nodes = " ".join(node.hex() for node in nodes)
        entry.save()
        roots[tree.size] = tree.root
    return roots


def sign_again_with_own_key():
    origin, roots = latest_checkpoint().origin, rewrite_entries()
    forger, row = Signer(origin, bytes(32)), SigningKey.objects.get()
    row.signed = json.dumps(json.loads(row.signed) | {"key": str(forger.key)})
    row.save()
    for each in SignedCheckpoint.objects.all():
        each.note = forger.sign(Checkpoint(origin, each.size, roots[each.size]).text)
        each.save()


def add_entry():
    entry = Entry.objects.latest("index")
    entry.index += 1
    entry.save()


MEDDLING = {
    "has a changed entry 2": lambda: Entry.objects.filter(index=2).update(seq=99),
    "has a changed entry 1": lambda: Entry.objects.filter(index=1).update(nodes="00"),
    "has lost entries": lambda: Entry.objects.filter(index=1).delete(),
    "differs from checkpoint": rewrite_entries,
    "has no checkpoint for entries": add_entry,
    "lacks checkpoint": lambda: wipe(SignedCheckpoint),
    "has a false checkpoint": lambda: SignedCheckpoint.objects.update(note="\n\n"),
    "is damaged": lambda: StoredTip.objects.update(signed="{}"),
    "on disk signs": lambda: wipe(*LOG_TABLES),
    "has no record of": lambda: wipe(*LOG_TABLES, Log, SigningKey),
    "is damaged. Log": sign_again_with_own_key,
}


@pytest.mark.parametrize("words", MEDDLING)
def test_meddling_with_the_log_is_told_and_the_heads_are_still_known(floor, table, words):
    floor.tampered = True
    streams, last = Inspection().streams(), list(Inspection().sealed("table-1"))[-1]
    assert problems() == ""
    MEDDLING[words]()
    assert words in problems()
    assert Inspection().streams() == streams
    assert last in Inspection().sealed("table-1")


def test_a_wiped_log_is_not_begun_again(floor, table):
    floor.tampered = True
    wipe(*LOG_TABLES, Log, SigningKey)
    with pytest.raises(Damaged, match="no record of"):
        seal()


@pytest.mark.parametrize(
    "spoil",
    [
        lambda lines: [b"\xff"],
        lambda lines: [b"\xff\n", *lines[1:]],
        lambda lines: [*lines[:-1], b"{}\n"],
        lambda lines: [lines[0], lines[1].replace(b"casino-", b"kasino-", 1), *lines[2:]],
    ],
    ids=["the whole file", "the first", "the last", "its origin"],
)
def test_a_spoilt_copy_on_disk_is_told(floor, table, spoil):
    floor.tampered = True
    [file] = copies(latest_checkpoint().origin).folder.glob("notes/*")
    file.write_bytes(b"".join(spoil(file.read_bytes().splitlines(keepends=True))))
    assert "false checkpoint" in problems()


def test_a_rehashed_chain_differs_from_what_was_sealed(floor, table):
    floor.tampered = True

    def differing(after=0, through=1_000):
        stored = dict(StoredEvent.objects.filter(stream="table-1").values_list("seq", "hash"))
        sealed = Inspection().sealed("table-1", after, through)
        return [seq for seq, hash in sealed if stored[seq] != hash]

    first, second, third = (seq for seq, _ in Inspection().sealed("table-1"))
    assert differing() == []
    rehash("table-1", f'"seq":{first + 1},', f'"seq": {first + 1},')
    assert differing() == [second, third]
    assert differing(second) == [third]
    assert differing(0, second) == [second]


def test_only_a_copy_kept_elsewhere_shows_that_database_and_disk_were_both_set_back(table):
    with rolled_back():
        coup(table)
        seal()
        kept = latest_checkpoint().note
    wipe_disk()
    assert problems() == ""
    assert "has lost entries" in problems(kept)
    table.sit(2)
    seal()
    assert "differs from checkpoint" in problems(kept)
    assert "cannot be read" in problems("not a note")


def test_what_is_sealed_after_it_began_is_not_seen(table):
    log, before = Inspection(), list(Inspection().sealed("table-1"))
    coup(table)
    seal()
    assert list(log.problems()) == []
    assert list(log.sealed("table-1")) == before


def test_a_restore_is_clean_and_always_says_what_was_lost(table):
    old, kept = latest_checkpoint(), Inspection().streams()["table-1"]
    with rolled_back():
        last = coup(table)["seq"]
        replace_key(actor=SYSTEM)

    log = start_new_log(actor=SYSTEM)
    assert (log.follows, log.follows_size) == (old.origin, old.size)
    for _ in range(2):
        coup(table)
        assert seal() == {}
        assert latest_checkpoint().origin == log.origin != old.origin
        [loss] = Inspection([old.note]).problems()
        assert loss.note
        assert f"table-1 events {kept + 1} to {last}" in loss.detail
        stored = set(StoredEvent.objects.filter(stream="table-1").values_list("seq", "hash"))
        assert set(Inspection().sealed("table-1")) <= stored
        wipe_disk()


def test_a_loss_that_comes_to_light_after_a_restore_is_a_note(table):
    with rolled_back():
        coup(table)
        seal()
        later = latest_checkpoint()
    wipe_disk()
    start_new_log(actor=SYSTEM)
    assert problems() == ""
    [loss] = Inspection([later.note]).problems()
    assert (loss.note, loss.expected) == (True, f"{later.size} entries")


def test_one_backup_can_be_restored_twice(table):
    with rolled_back():
        first = start_new_log(actor=SYSTEM)
        seal()
    assert "has no record of" in problems()
    assert start_new_log(actor=SYSTEM).origin != first.origin
    [loss] = Inspection().problems()
    assert loss.note
    assert first.origin in loss.detail
