from contextlib import closing

import psycopg
import pytest
from django.db import OperationalError, connection, transaction

from ledger.database import fetch
from ledger.models import StoredEvent
from tests.support.databases import SERVER
from tests.support.processes import eventually

pytestmark = pytest.mark.skipif(not SERVER, reason="needs TEST_DATABASE_URL")

OURS = {
    "lock_timeout": "20s",
    "idle_in_transaction_session_timeout": "2min",
    "transaction_isolation": "read committed",
    "synchronous_commit": "on",
}


def shown(**options):
    other = connection.copy()
    other.settings_dict["OPTIONS"] |= options
    with closing(other), other.cursor() as cursor:
        return {name: cursor.execute(f"SHOW {name}").fetchone()[0] for name in OURS}


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ("-c search_path=public", {}),
        ("-c lock_timeout=0 -c idle_in_transaction_session_timeout=0", {}),
        ("-c lock_timeout=5s", {"lock_timeout": "5s"}),
        ("-c default_transaction_isolation=serializable -c synchronous_commit=off", {}),
        ("-c synchronous_commit=remote_apply", {"synchronous_commit": "remote_apply"}),
    ],
)
def test_the_urls_options_may_change_a_safeguard_but_not_remove_it(options, kept):
    assert shown(options=options) == OURS | kept


def test_the_servers_defaults_do_not_matter():
    alter = f"ALTER DATABASE {connection.settings_dict['NAME']}"
    with psycopg.connect(SERVER, autocommit=True) as admin:
        try:
            admin.execute(f"{alter} SET default_transaction_isolation = 'repeatable read'")
            admin.execute(f"{alter} SET synchronous_commit = off")
            admin.execute(f"{alter} SET lock_timeout = 1")
            assert shown() == OURS
        finally:
            admin.execute(f"{alter} RESET ALL")


@pytest.mark.parametrize("ask", [lambda: fetch("SELECT 1"), StoredEvent.objects.count])
def test_a_transaction_that_is_ended_for_being_idle_is_an_outage_and_no_fault_of_ours(ask):
    def idle_and_ask():
        [(backend,)] = fetch("SELECT pg_backend_pid()")
        fetch("SELECT set_config('idle_in_transaction_session_timeout', '300ms', true)")
        with psycopg.connect(SERVER, autocommit=True) as admin:
            still_there = "SELECT 1 FROM pg_stat_activity WHERE pid = %s"
            eventually(lambda: not admin.execute(still_there, [backend]).rowcount)
        ask()

    with closing(connection), pytest.raises(OperationalError), transaction.atomic():
        idle_and_ask()
