"""A floor of 1,000 tables beside smaller ones: idle, and at the same pace of play.

Each has a PostgreSQL of its own, so that all of the database's work is counted. The two of a pair
run at the same time, so that a machine's slow spells fall on both.
"""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import count
from statistics import quantiles

from casino.floor.tables.state import TABLE
from casino.oversight.audit.due import OLD_SECONDS
from tests.bench import floor_inside, load
from tests.bench.floors import new_floor
from tests.bench.processor import family_time
from tests.bench.sizes import size
from tests.bench.subscribers import delays, subscribed
from tests.support.processes import eventually
from tests.support.services import Postgres

COMMANDS_A_SECOND = 170
COMMANDS_A_ROUND = 5
ROUNDS_A_SHOE = 80
HISTORY = 1_000  # rounds that a floor in play starts with
ROUNDS = size(4_000, 1_000)  # that it then plays
ROUNDS_ALONE = size(4_000, 600)  # and after those, with the machine to itself
IDLE_SECONDS = size(4, 1) * OLD_SECONDS  # the longest period of a job that reads tables
LOOK_SECONDS = 1  # between looks at how far the jobs have come


def measure(_):
    with ExitStack() as floors:
        large, small, tiny = together(
            lambda plan: floors.enter_context(built(*plan)),
            [(1_000, HISTORY // 1_000), (100, HISTORY // 100), (10, HISTORY // 1_000)],
        )
        together(start_worker, [large, tiny])
        seconds = together(idle, [large, tiny])
        yield "idle_1000_vs_10", seconds[0] / seconds[1]
        yield "idle_ms_a_second_1000_tables", 1_000 * seconds[0]
        yield "idle_ms_a_second_10_tables", 1_000 * seconds[1]
        tiny.home.stop()

        start_worker(small)
        with following(large), following(small):
            together(warm_up, [large, small])
            (seconds, rate), (fewer, _) = together(a_round, [large, small])
        yield "tables_1000_vs_100", seconds / fewer
        yield "round_ms_1000_tables", 1_000 * seconds
        yield "round_ms_100_tables", 1_000 * fewer
        yield "round_commands_a_second", rate
        small.home.stop()
        with following(large):
            yield from keeping_up(large)


def together(function, each):
    with ThreadPoolExecutor(len(each)) as pool:
        return list(pool.map(function, each))


@contextmanager
def built(tables, rounds):
    with Postgres() as server, new_floor(server.url, "--no-worker") as floor:
        floor.tables = floor.inside(floor_inside.build, tables, rounds)
        floor.database, floor.onlooker = server.process, floor.inside(floor_inside.backend)
        started = count(1)
        floor.clients = [Client(table, started) for table in floor.tables]
        yield floor


def start_worker(floor):
    floor.inside(floor_inside.stagger_audits, floor.tables)
    for _ in range(2):  # the first has no audit before it, and so is not like the rest
        floor.the_rest = floor.inside(floor_inside.audit_the_rest)
    floor.home.start("worker")
    eventually(lambda: b"casino_job_lag_seconds +Inf" not in metrics(floor))


def metrics(floor):
    return floor.manager.send("GET", "/metrics").content


@contextmanager
def following(floor):
    """A player at each table subscribes to it, and must get every event."""

    def last_seqs():
        heads = floor.inside(floor_inside.heads)
        return {table.id: heads[TABLE.id(table.id)] for table in floor.tables}

    after = last_seqs()
    wanted = [(table.id, table.players[1].token, after[table.id]) for table in floor.tables]
    with subscribed(floor.port, wanted) as listener:
        yield
        delays(listener, last_seqs())


class Client:
    """One table's play, which goes on from where it was left."""

    def __init__(self, table, started):
        self.requests, self.reply = self._for_ever(table, started), None

    def next(self, commands):
        for _ in range(commands):
            self.reply = yield self.requests.send(self.reply)

    @staticmethod
    def _for_ever(table, started):
        """Few shoes would run out in so short a time, so dealers change as many as would."""
        while True:
            if next(started) % ROUNDS_A_SHOE == 0:
                yield load.request("POST", f"/api/v1{table.path}/shoes", table.dealer.token, {})
            yield from load.playing(table, 1)


def play(floor, rounds):
    tables = len(floor.clients)
    clients = [each.next(COMMANDS_A_ROUND * rounds // tables) for each in floor.clients]
    return load.run(floor.port, clients, tables / COMMANDS_A_SECOND)


def warm_up(floor):
    """It leaves the tables at different points of their rounds."""
    floor.the_rest = floor.inside(floor_inside.audit_the_rest)
    clients = [each.next(1 + n % COMMANDS_A_ROUND) for n, each in enumerate(floor.clients)]
    for first in range(0, len(clients), 20):
        load.run(floor.port, clients[first : first + 20])
    catch_up(floor)


def catch_up(floor):
    while not floor.inside(floor_inside.has_caught_up):
        assert " ERROR " not in (log := floor.home.log.read_text()), log
        time.sleep(LOOK_SECONDS)


def spent(floor):
    """Processor seconds so far, of the web service, the worker and the database."""
    parents = [each.pid for each in (*floor.home.processes, floor.database)]
    return family_time(parents, without=[floor.onlooker]) + floor.the_rest * time.monotonic()


def idle(floor):
    """Processor seconds in each second."""
    time.sleep(OLD_SECONDS)  # so that every job has had its first turn
    before = spent(floor)
    time.sleep(IDLE_SECONDS)
    return (spent(floor) - before) / IDLE_SECONDS


def a_round(floor):
    """Its processor seconds, with all that jobs do about it later; and the commands a second."""
    before = spent(floor)
    seconds, sent = play(floor, ROUNDS)
    catch_up(floor)
    return (spent(floor) - before) / ROUNDS, len(sent) / seconds


def keeping_up(floor):
    """A lag is the longest that any event waited, by looks at the floor while it plays alone."""
    looks = []
    with ThreadPoolExecutor(1) as pool:
        playing = pool.submit(play, floor, ROUNDS_ALONE)
        while not (playing.done() and floor.inside(floor_inside.has_caught_up)):
            looks.append(floor.inside(floor_inside.progress))
            time.sleep(LOOK_SECONDS)
    looks.append(floor.inside(floor_inside.progress))
    seconds, sent = playing.result()
    percentiles = quantiles(sent, n=100)
    yield "tables_1000_commands_a_second", len(sent) / seconds
    yield "tables_1000_command_ms_median", 1_000 * percentiles[49]
    yield "tables_1000_command_ms_99th_percentile", 1_000 * percentiles[98]
    yield "tables_1000_sealing_lag_seconds", longest_wait(looks, "sealed")
    yield "tables_1000_audit_lag_seconds", longest_wait(looks, "audited")


def longest_wait(looks, job):
    """From the last look that did not see an event to the first that saw it dealt with."""

    def done_at(n):
        written = looks[n].written
        return next(e.at for e in looks[n:] if floor_inside.covers(getattr(e, job), written))

    return max(done_at(n) - looks[n - 1].at for n in range(1, len(looks)))
