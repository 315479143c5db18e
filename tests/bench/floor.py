"""A floor of 100 tables on each database, as `casino serve` runs it, worker included."""

from statistics import median, quantiles

from tests.bench import history, load
from tests.bench.floors import new_floor, open_tables

TABLES = 100
PACE = 0.5  # seconds from one command of a table to its next
ROUNDS = 12  # at each table
WATCHERS, POLLS = 8, 400
EVENTS_TO_WEIGH = 200_000


def measure(server):
    for database, url in (("postgresql", server), ("sqlite", "")):
        with new_floor(url) as floor:
            tables = open_tables(floor, TABLES)
            for name, figure in (*latency(floor, tables), *polling(floor, tables[0])):
                yield f"{database}_{name}", figure
        with new_floor(url, "--no-worker") as floor:
            yield f"{database}_bytes_a_round", bytes_a_round(floor)


def latency(floor, tables):
    load.run(floor.port, [load.playing(table, 1) for table in tables], PACE)
    _, seconds = load.run(floor.port, [load.playing(table, ROUNDS) for table in tables], PACE)
    yield "command_ms_median", 1_000 * median(seconds)
    yield "command_ms_99th_percentile", 1_000 * quantiles(seconds, n=100)[98]


def polling(floor, table):
    """What a display asks while nothing happens, and what it asks when something has."""
    seen = table.see()
    for name, path in (
        ("feed", f"{table.path}/events?after={seen['seq']}"),
        ("table", table.path),
        ("round", f"/rounds/{seen['latest_round']}"),
    ):
        poll = "GET", f"/api/v1{path}", table.players[1].token
        watchers = [load.repeating(POLLS, *poll) for _ in range(WATCHERS)]
        yield f"{name}_polls_a_second", load.rate(floor.port, watchers)


def bytes_a_round(floor):
    [table] = open_tables(floor, 1)
    empty, _ = floor.inside(history.bytes_and_rounds)
    floor.inside(history.deal_until, table.id, EVENTS_TO_WEIGH)
    full, rounds = floor.inside(history.bytes_and_rounds)
    return (full - empty) / rounds
