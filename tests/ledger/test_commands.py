import threading

import pytest
from django.db import IntegrityError, connection, transaction

from casino.floor.cage.events import CashDeposited, PlayerRenamed
from casino.floor.cage.projections import CAGE
from casino.floor.staff.access import SYSTEM
from casino.floor.staff.projections import STAFF
from ledger.commands import command, move
from ledger.database import execute, fetch, holding_writes, is_postgresql, snapshot
from ledger.errors import Damaged, Overdrawn
from ledger.events import Posting
from ledger.keys import Key, make_key, read_key
from ledger.models import StoredEvent, Wallet, WalletEntry
from ledger.reading import read_event, wallet_balance
from ledger.secrecy import reveal


def pay(*postings):
    with command(SYSTEM) as doing:
        cage = doing.lock(CAGE)
        for posting in postings:
            cage.append(PlayerRenamed(1), [posting])


def test_a_command_that_fails_leaves_nothing(floor):
    floor.tampered = True
    before = StoredEvent.objects.count()
    with pytest.raises(Overdrawn):
        pay(Posting("outside", "wallet:9", 100), Posting("wallet:9", "outside", 101))
    assert (StoredEvent.objects.count(), wallet_balance(9)) == (before, 0)


def test_a_write_that_the_database_refuses_commits_nothing_that_came_before_it(floor):
    def write_twice():
        with command(SYSTEM) as doing:
            cage = doing.lock(CAGE)
            Wallet.objects.create(id=9, balance=5, entries=0)
            doing.events.append(cage.append(PlayerRenamed(1)))

    before = StoredEvent.objects.count()
    with pytest.raises(IntegrityError):
        write_twice()
    assert (StoredEvent.objects.count(), wallet_balance(9)) == (before, 0)
    assert floor.balance(floor.player(7)) == 7


def test_a_command_within_a_transaction_does_not_commit_it(floor):
    before = StoredEvent.objects.count()
    with transaction.atomic():
        pay(Posting("outside", "wallet:9", 100))
        transaction.set_rollback(True)
    assert (StoredEvent.objects.count(), wallet_balance(9)) == (before, 0)


def test_a_wallet_numbers_its_entries_across_streams(floor):
    table = floor.table(stack=400)
    table.dealer.delete(f"{table.path}/seats/1")
    entries = WalletEntry.objects.order_by("number").values_list("number", "stream", "amount")
    assert list(entries) == [(1, "cage", 1_000_000), (2, "table-1", -400), (3, "table-1", 400)]


@pytest.mark.parametrize("amount", [0, -1, True, 1.0])
def test_a_posting_is_a_positive_whole_amount(floor, amount):
    with pytest.raises(ValueError, match="positive whole number"):
        pay(Posting("outside", "vault", amount))


def test_a_negative_move_goes_the_other_way():
    assert move("a", "b", -5) + move("a", "b", 0) == [Posting("b", "a", 5)]


def test_locks_out_of_order_are_refused_before_they_can_deadlock(floor):
    with pytest.raises(RuntimeError, match="deadlock"):
        pay(Posting("outside", "wallet:2", 1), Posting("outside", "wallet:1", 1))
    with pytest.raises(RuntimeError, match="deadlock"), command(SYSTEM) as doing:
        doing.lock(STAFF), doing.lock(CAGE)


def test_a_snapshot_neither_sees_nor_holds_up_a_command(floor):
    def add_player():
        floor.player()
        connection.close()

    with snapshot():
        before = StoredEvent.objects.count()
        writer = threading.Thread(target=add_player)
        writer.start()
        writer.join()
        assert StoredEvent.objects.count() == before
    assert StoredEvent.objects.count() > before


def test_a_secret_is_only_in_its_row_and_only_encrypted(floor):
    floor.tampered = True
    with command(SYSTEM) as doing:
        cage = doing.lock(CAGE)
        seqs = [cage.append(PlayerRenamed(1), secret=each).seq for each in ("joker", "joker", "x")]
    first, second, short = (read_event("cage", seq) for seq in seqs)
    assert reveal(first).value == "joker"
    assert "joker" not in first.text + first.encrypted
    assert first.secret != second.secret
    assert len(first.encrypted) == len(short.encrypted)

    first.encrypted = second.encrypted
    with pytest.raises(Damaged):
        reveal(first)


def test_a_key_is_private_and_never_replaced(tmp_path):
    path = tmp_path / "keys" / "some.key"
    make_key(path)
    material = read_key(path)
    make_key(path)
    assert read_key(path) == material
    assert (path.stat().st_mode & 0o777, path.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    with pytest.raises(Damaged):
        Key(bytes(32)).decrypt(Key(material).encrypt(b"seed", "here"), "here")


def test_held_writes_are_sent_before_any_query_could_miss_them(floor):
    def deposit():
        with command(SYSTEM) as doing:
            doing.lock(CAGE).append(CashDeposited(1, 5), [Posting("outside", "wallet:1", 5)])

    floor.player(0)
    with transaction.atomic(), holding_writes() as held:
        deposit()
        assert held
        assert fetch("SELECT balance FROM ledger_wallet WHERE id = %s", [1]) == [(5,)]
        deposit()
        assert Wallet.objects.get().balance == 10
        assert not held


def test_a_parameter_stays_text_and_a_statement_outlives_a_rollback(floor):
    name = "x'); DROP TABLE ledger_head; -- \\ %s $1 名"
    ask = "SELECT name FROM staff_memberdetails WHERE id = %s"
    for _ in range(10):
        with transaction.atomic():
            assert execute("UPDATE staff_memberdetails SET name = %s WHERE id = %s", [name, 1]) == 1
            assert fetch(ask, [1]) == [(name,)]
            assert Wallet.objects.filter(id=1).count() == 0
            transaction.set_rollback(True)
        assert fetch(ask, [1]) == [("Manager",)]
    with pytest.raises(IntegrityError):
        execute("UPDATE staff_memberdetails SET name = %s", [None])


@pytest.mark.skipif(not is_postgresql(), reason="SQLite compresses nothing")
def test_a_full_tables_head_is_stored_as_it_is(floor):
    floor.table(seats=14, cards="live")
    [(stored, written)] = fetch(
        "SELECT pg_column_size(state), length(state) FROM ledger_head WHERE stream = 'table-1'"
    )
    assert stored >= written > 2_100
