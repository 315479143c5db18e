"""`casino checklog` on long logs: a clean one, and one with a fault in every row."""

import json
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from tests.casino.checklog.logs import SPELLINGS, deal
from tests.support.processes import MANAGE

LOGS = [("100k", 100_000, False), ("1m", 1_000_000, False), ("1m_faulty", 1_000_000, True)]
HEADER = "round_id,shoe,player,banker,player_total,banker_total,winner,bet,stake,net\n"
COUPS = 70  # to a shoe


def write_log(path, rows, faulty):
    """Ids are random, which is the worst case for finding duplicates."""
    rng = Random(1)
    hands = cycle(list(deal(rng, shoes=1000, coups=COUPS)))
    with path.open("w") as file:
        file.write(HEADER)
        for number, hand in enumerate(islice(hands, rows)):
            if faulty:
                hand = replace(hand, winner="banker" if hand.winner == "player" else "player")
            cards = [" ".join(SPELLINGS["code"](*c) for c in h) for h in (hand.player, hand.banker)]
            cells = [f"{rng.getrandbits(64):016x}", number // COUPS, *cards, *hand.totals]
            print(*cells, hand.winner, hand.bet, hand.stake, hand.net(), sep=",", file=file)


def measure(server):
    with TemporaryDirectory() as scratch:
        for name, rows, faulty in LOGS:
            seconds, megabytes = run(Path(scratch), rows, faulty)
            yield f"checklog_{name}_seconds", seconds
            yield f"checklog_{name}_mb", megabytes


def run(folder, rows, faulty):
    log, out = folder / "log.csv", folder / "out.json"
    # A child's peak starts at its parent's, so the log is written by another process.
    with ProcessPoolExecutor(1) as other:
        other.submit(write_log, log, rows, faulty).result()
    started = time.monotonic()
    with out.open("w") as file:
        command = [sys.executable, MANAGE, "checklog", log, "--json"]
        _, _, usage = os.wait4(subprocess.Popen(command, stdout=file).pid, 0)
    took = time.monotonic() - started
    with out.open() as file:
        report = json.loads(file.readline().strip().removesuffix("]}") + "]}")
    if (report["rows"], report["faulty"]) != (rows, rows * faulty):
        raise SystemExit(f"The result is wrong: {report}")
    return took, usage.ru_maxrss / 1024
