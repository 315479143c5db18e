"""Time `casino checklog` on long logs, and take its peak memory: python -m tests.bench.checklog"""

import json
import os
import subprocess
import sys
import time
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from tests.casino.checklog.logs import SPELLINGS, deal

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


def measure(folder, rows, faulty):
    log, out = folder / "log.csv", folder / "out.json"
    subprocess.run([sys.executable, "-m", __spec__.name, log, str(rows), "x" * faulty], check=True)
    started = time.monotonic()
    with out.open("w") as file:
        command = [sys.executable, "manage.py", "checklog", log, "--json"]
        _, _, usage = os.wait4(subprocess.Popen(command, stdout=file).pid, 0)
    took = time.monotonic() - started
    with out.open() as file:
        report = json.loads(file.readline().strip().removesuffix("]}") + "]}")
    if (report["rows"], report["faulty"]) != (rows, rows * faulty):
        raise SystemExit(f"The result is wrong: {report}")
    cpu, peak = usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024
    print(f"{rows:,} rows, {rows * faulty:,} findings: {took:.1f} s, {cpu:.1f} s of CPU, {peak} MB")


if __name__ == "__main__":
    if sys.argv[1:]:  # logs are written by another process, whose memory is then not counted
        write_log(Path(sys.argv[1]), int(sys.argv[2]), bool(sys.argv[3]))
    else:
        with TemporaryDirectory() as scratch:
            for case in ((100_000, False), (1_000_000, False), (1_000_000, True)):
                measure(Path(scratch), *case)
