import pytest
from django.core.management import call_command
from django.db import DatabaseError, connection

from ledger.database import execute
from ledger.models import StoredEvent

COLUMNS = "stream, seq, text, hash"
CHANGES = [
    "UPDATE ledger_event SET text = '{}'",
    "DELETE FROM ledger_event WHERE seq = 1",
    "DELETE FROM ledger_event",
    f"INSERT INTO ledger_event ({COLUMNS}) VALUES ('floor', 1, '', '') "
    "ON CONFLICT (stream, seq) DO UPDATE SET text = ''",
    *{
        "postgresql": ["TRUNCATE ledger_event"],
        "sqlite": [
            f"REPLACE INTO ledger_event ({COLUMNS}) VALUES ('floor', 1, '', '')",
            f"REPLACE INTO ledger_event (rowid, {COLUMNS}) "
            "SELECT MIN(rowid), 'other', 1, '', '' FROM ledger_event",
        ],
    }[connection.vendor],
]


@pytest.mark.parametrize("sql", CHANGES)
def test_the_database_refuses_to_change_an_event(floor, sql):
    before = list(StoredEvent.objects.values())
    with pytest.raises(DatabaseError, match="events are never changed"):
        execute(sql)
    assert list(StoredEvent.objects.values()) == before


def test_every_migrate_puts_the_guards_back(floor):
    sqlite = connection.vendor == "sqlite"
    execute(f"DROP TRIGGER ledger_event_{'no_delete' if sqlite else 'guard ON ledger_event'}")
    call_command("migrate", verbosity=0)
    with pytest.raises(DatabaseError, match="events are never changed"):
        execute("DELETE FROM ledger_event")


def test_the_database_refuses_to_overdraw_a_wallet(floor):
    floor.player(100)
    with pytest.raises(DatabaseError, match="wallet_not_overdrawn"):
        execute("UPDATE ledger_wallet SET balance = -1")


def test_the_models_need_no_further_migration(migrated):
    call_command("makemigrations", "--check", "--dry-run", verbosity=0)
