"""Rows and tables that someone else holds in PostgreSQL."""

import os
from contextlib import contextmanager

import psycopg
import pytest

from tests.support.databases import SERVER

on_postgresql = pytest.mark.skipif(not SERVER, reason="SQLite has one lock for all")


def our_database():
    return os.environ["DATABASE_URL"]


def head_of(stream):
    return f"SELECT 1 FROM ledger_head WHERE stream = '{stream}' FOR UPDATE"


@contextmanager
def holding(url, *locks):
    """Gives a function that counts the sessions which wait for those locks."""
    with psycopg.connect(url) as holder, psycopg.connect(url, autocommit=True) as watcher:
        for lock in locks:
            holder.execute(lock)
        blocked = "SELECT count(*) FROM pg_stat_activity WHERE %s = ANY(pg_blocking_pids(pid))"
        yield lambda: watcher.execute(blocked, [holder.info.backend_pid]).fetchone()[0]
