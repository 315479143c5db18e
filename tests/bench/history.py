"""A long history, made by the product's own dealing but with many rounds to a transaction."""

from functools import partial

from django.db import connection

from casino.floor.staff.access import SYSTEM
from casino.floor.tables.dealing import Dealing
from casino.floor.tables.models import Round
from casino.floor.tables.parts import at_table
from casino.oversight.audit.parallel import run_parts
from casino.oversight.checkpoints.sealing import seal
from tests.bench.load import BETS

ROUNDS_AT_A_TIME = 50
ACTIONS = [
    *({"seat": seat, "action": "bet", "on": on, "amount": 1_000} for seat, on in BETS.items()),
    {"action": "deal"},
]


def deal_until(table, events):
    _deal(table, events)
    _settle_down()


def deal_at_each(tables, events):
    run_parts([partial(_deal, table, events) for table in tables], 2, print)
    _settle_down()


def _deal(table, events, step=None):
    seq = 0
    while seq < events:
        with at_table(SYSTEM, table) as locked:
            for _ in range(ROUNDS_AT_A_TIME):
                dealing = Dealing.begin(locked)
                dealing.play.follow(actions=ACTIONS)
                dealing.write()
                if (seq := locked.seq) >= events:
                    break


def _settle_down():
    seal()
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE" if connection.vendor == "postgresql" else "ANALYZE")


def bytes_and_rounds():
    """Of the whole database, its indexes included."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT pg_database_size(current_database())")
        else:
            cursor.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        return cursor.fetchone()[0], Round.objects.count()
