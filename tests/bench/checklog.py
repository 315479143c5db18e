"""Time `casino checklog` on a long log: python -m tests.bench.checklog [ROWS]"""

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

MANAGE = Path(__file__).parents[2] / "manage.py"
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


def measure(rows):
    """Seconds and peak megabytes for the whole command, on a clean log and on one of all faults."""
    with TemporaryDirectory() as scratch:
        return {
            name: run(Path(scratch), rows, faulty)
            for name, faulty in (("clean", False), ("faulty", True))
        }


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
    cpu = usage.ru_utime + usage.ru_stime
    return {"seconds": took, "cpu_seconds": cpu, "peak_mb": usage.ru_maxrss // 1024}


if __name__ == "__main__":
    for name, figures in measure(int(sys.argv[1]) if sys.argv[1:] else 1_000_000).items():
        print("{}: {:.1f} s, {:.1f} s of CPU, {} MB".format(name, *figures.values()))
