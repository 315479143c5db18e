"""What our two shortcuts are worth: `ledger.prepared`, and `Projection.__init__`.

One web process changes between ours and the libraries' own ways, so that nothing else differs.
Each figure is what another way takes, over what ours does. It needs Linux, for processor times.
"""

import random
import time
from functools import cache, partial
from pathlib import Path
from statistics import median

import psycopg
from django.db import connection
from django.db.models import Model
from django.http import HttpResponse
from django.urls import path

from casino import urls
from casino.oversight.audit.full import audit_floor
from casino.runtime.idempotency import once
from ledger import database
from ledger.models import Projection
from ledger.prepared import Statements
from tests.bench import history, load
from tests.bench.floors import new_floor, open_tables
from tests.bench.sizes import size

TABLES = 8
ROUNDS = 16  # in a turn, shared among its tables
AUDITED_EVENTS = 10_000


def djangos_cursor(statements, sql, parameters, commit):
    """With `prepare_threshold` in the settings, this would need no code of ours."""
    statements.connection.prepare_threshold = 0
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.rowcount, cursor.fetchall() if cursor.description else []


def psycopgs_cursor(statements, sql, parameters, commit):
    """The least that psycopg can do: one cursor, used again, and no placeholder to convert."""
    statements.connection.prepare_threshold = 0
    cursor = _cursor(statements.connection).execute(_numbered(sql), parameters)
    return cursor.rowcount, cursor.fetchall() if cursor.rownumber is not None else []


def pipeline(writes):
    """One round trip, as with our one statement."""
    with connection.connection.pipeline():
        for number, (sql, parameters) in enumerate(writes):
            cursor = _cursor(connection.connection, number).execute(_numbered(sql), parameters)
    return cursor.rowcount


@cache
def _cursor(connection, number=None):
    return psycopg.RawCursor(connection)


@cache
def _numbered(sql):
    return (sql % tuple(f"${number + 1}" for number in range(sql.count("%s")))).encode()


OURS = {
    (Statements, "run"): Statements.run,
    (once, "execute_together"): database.execute_together,
    (Projection, "__init__"): Projection.__init__,
}
WAYS = {
    "ours": {},
    "ours_again": {},  # which shows the noise
    "djangos_cursor": {(Statements, "run"): djangos_cursor},
    "psycopgs_cursor": {(Statements, "run"): psycopgs_cursor},
    "pipeline": {(Statements, "run"): psycopgs_cursor, (once, "execute_together"): pipeline},
    "djangos_init": {(Projection, "__init__"): Model.__init__},
}


def choose(way):
    for (owner, name), function in (OURS | WAYS[way]).items():
        setattr(owner, name, function)


def change_way(request, way):
    """A view. It gives the processor time of this process so far."""
    choose(way)
    return HttpResponse(str(time.process_time()))


# Apart from those of `bare`, whose ratio moves if its process loads this module.
urlpatterns = [*urls.urlpatterns, path("way/<way>", change_way)]


def measure(server):
    with new_floor(server, "--no-worker", BENCH_URLS=__name__) as floor:
        tables = open_tables(floor, TABLES)
        floor.inside(history.deal_until, tables[0].id, AUDITED_EVENTS)
        ways = ["ours", "ours_again", "djangos_init"]
        yield from compare("audit", ways, partial(floor.inside, audit), size(31, 9))
        with psycopg.connect(server, autocommit=True) as watcher:
            for name, playing in (("one_table", tables[:1]), ("eight_tables", tables)):
                take_turn = partial(commands, floor, playing, watcher)
                yield from compare(name, WAYS, take_turn, size(61, 15))


def compare(name, ways, take_turn, times):
    """Each turn has the ways in a new order. The first two warm them up, and are not counted."""
    rng = random.Random(1)
    turns = [
        {way: take_turn(way) for way in rng.sample(list(ways), len(ways))} for _ in range(times + 2)
    ][2:]
    for clock in turns[0]["ours"]:
        yield f"{name}_{clock}_ms", median(turn["ours"][clock] for turn in turns) * 1_000
        for way in list(ways)[1:]:
            ratios = [turn[way][clock] / turn["ours"][clock] for turn in turns]
            yield f"{name}_{clock}_{way}", median(ratios)


def commands(floor, tables, watcher, way):
    """Seconds for each command."""

    def clocks():
        web = float(floor.transport("GET", f"/way/{way}", b"", {}).content)
        pids = watcher.execute("SELECT pid FROM pg_stat_activity WHERE state IS NOT NULL")
        spent = [Path(f"/proc/{pid}/schedstat").read_text().split()[0] for (pid,) in pids]
        return web, sum(map(int, spent)) / 1e9

    before = clocks()
    clients = [load.playing(table, ROUNDS // len(tables)) for table in tables]
    wall, sent = load.run(floor.port, clients)
    web, server = (now - then for now, then in zip(clocks(), before, strict=True))
    spent = {"wall": wall, "processor": web + server, "web": web, "database": server}
    return {clock: seconds / len(sent) for clock, seconds in spent.items()}


def audit(way):
    choose(way)
    wall, processor = time.perf_counter(), time.process_time()
    assert audit_floor().verdict == "clean"
    return {"wall": time.perf_counter() - wall, "processor": time.process_time() - processor}
