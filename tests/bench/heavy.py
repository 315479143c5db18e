"""A coup's time on a quiet floor, and while one player asks for a dossier in many loops."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from statistics import median

from tests.bench.floors import STACK, new_floor

LOOPS = 24
TURNS = 3
SECONDS = 5  # of each side in a turn


def measure(server):
    with new_floor(server) as floor:
        table = floor.table(stack=STACK, float=STACK)
        dossier = f"/rounds/{coup(table)['id']}/dossier"
        yield from compare(table, table.players[1], dossier, "dossier")


def compare(table, caller, path, name):
    caller.send("GET", path)  # fonts are loaded once
    quiet, busy, replies = [], [], Counter()
    for _ in range(TURNS):
        quiet += coups(table, time.monotonic() + SECONDS)
        with ThreadPoolExecutor(LOOPS) as pool:
            until = time.monotonic() + SECONDS
            loops = [pool.submit(ask, caller, path, until) for _ in range(LOOPS)]
            busy += coups(table, until)
        replies.update(status for loop in loops for status in loop.result())
    yield "coup_quiet_ms", median(quiet) * 1000
    yield f"coup_beside_{name}_loops_ms", median(busy) * 1000
    yield f"{name}_loops_served", replies[200]
    yield f"{name}_loops_refused", replies[429]


def ask(caller, path, until):
    """It takes no notice of `Retry-After`."""
    statuses = []
    while time.monotonic() < until:
        statuses.append(caller.send("GET", path).status)
    return statuses


def coups(table, until):
    times = []
    while (began := time.monotonic()) < until:
        coup(table)
        times.append(time.monotonic() - began)
        time.sleep(0.02)
    return times


def coup(table):
    round = table.start()
    table.say(round, 1, "bet", amount=100, on="player")
    return table.say(round, None, "deal")
