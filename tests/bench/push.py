"""How soon events reach 1,000 subscribers, and what the server's commands pay for it."""

import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import psycopg

from tests.bench import load
from tests.bench.floors import open_tables
from tests.bench.processor import processor_time
from tests.bench.sizes import size
from tests.bench.subscribers import delays, subscribed
from tests.support.databases import new_database
from tests.support.processes import MANAGE, Home, descendants

FIRST_RELEASE = "b4a3768"
SUBSCRIBERS = 1_000
TABLES, BUSY_TABLES = 100, 8
ROUNDS = 6  # at each busy table, in a turn
PACE = 0.47  # seconds between commands, out of step with any of the server's own periods


def measure(server):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="casino-bench-")))

        def serve(name, url, manage=MANAGE):
            home = stack.enter_context(Home(folder / name, stack.enter_context(new_database(url))))
            home.manage = manage
            home.env["REDIS_URL"] = ""
            return home.serve("--no-worker")

        ours, release = serve("ours", server), serve("theirs", server, first_release(folder))
        tables, watchers = open_tables(ours, TABLES), bystanders(ours)
        busy, theirs = tables[:BUSY_TABLES], open_tables(release, BUSY_TABLES)
        yield from latency("push", tables[0], watchers)
        yield from side_by_side("commands", busy, theirs)
        for name, followed in (("followed", tables), ("crowded", busy)):
            with following(followed, watchers) as listener:
                yield from side_by_side(f"{name}_commands", busy, theirs)
                yield f"{name}_push_ms_median", 1_000 * median(delays(listener, heads(busy)))
        ours = serve("sqlite", "")
        yield from latency("sqlite_push", *open_tables(ours, 1), bystanders(ours))


def first_release(folder):
    """Its `manage.py`, from the repository's history."""
    code = subprocess.check_output(["git", "archive", FIRST_RELEASE], cwd=Path(MANAGE).parent)
    subprocess.run(["tar", "-x", "-C", folder], input=code, check=True)
    return folder / "manage.py"


def bystanders(floor):
    return [floor.player(0) for _ in range(SUBSCRIBERS)]


def heads(tables):
    return {table.id: table.see()["seq"] for table in tables}


@contextmanager
def following(tables, watchers):
    """Each table is followed by its players and its dealer, and by a share of the watchers."""
    after, wanted = heads(tables), []
    for n, table in enumerate(tables):
        share = watchers[n :: len(tables)]
        callers = [*table.players.values(), table.dealer, *share][: len(share)]
        wanted += [(table.id, caller.token, after[table.id]) for caller in callers]
    with subscribed(tables[0].floor.port, wanted) as listener:
        yield listener


def latency(name, table, watchers):
    with following([table], watchers) as listener:
        load.run(table.floor.port, [load.playing(table, size(8, 3))], PACE)
        seconds = delays(listener, heads([table]))
    yield f"{name}_ms_median", 1_000 * median(seconds)
    yield f"{name}_ms_99th_percentile", 1_000 * quantiles(seconds, n=100)[98]


def side_by_side(name, ours, theirs):
    """The first two turns warm them up, and are not counted."""
    turns = [(turn(ours), turn(theirs)) for _ in range(size(21, 7) + 2)][2:]
    yield f"{name}_vs_release", median(b[0] / a[0] for a, b in turns)
    yield f"{name}_vs_release_by_processor", median(b[1] / a[1] for a, b in turns)
    yield f"{name}_a_second_ours", 1 / median(a[0] for a, _ in turns)
    yield f"{name}_a_second_release", 1 / median(b[0] for _, b in turns)


def turn(tables):
    """A command's seconds: by the wall, and of the processor in the service and its database."""
    floor = tables[0].floor
    pids = processes(floor.home)
    before = sum(map(processor_time, pids))
    wall, sent = load.run(floor.port, [load.playing(table, ROUNDS) for table in tables])
    return wall / len(sent), (sum(map(processor_time, pids)) - before) / len(sent)


def processes(home):
    url = home.env["DATABASE_URL"]
    with psycopg.connect(url) as database:
        backends = database.execute(
            "SELECT pid FROM pg_stat_activity WHERE datname = %s "
            "AND backend_type = 'client backend' AND pid <> pg_backend_pid()",
            [urlsplit(url).path.strip("/")],
        )
        return [*descendants(home.processes[0].pid), *(pid for (pid,) in backends)]
