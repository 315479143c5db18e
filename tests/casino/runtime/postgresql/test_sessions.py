from contextlib import closing

import psycopg
import pytest
from django.db import connection

from tests.support.databases import SERVER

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
