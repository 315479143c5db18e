"""`casino checklog` on long logs: a clean one, and one with a fault in every row."""

import json
import time
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from tests.bench.memory import peak_megabytes
from tests.casino.checklog.logs import SPELLINGS, deal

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
    write_log(log, rows, faulty)
    started = time.monotonic()
    with out.open("w") as file:
        megabytes = peak_megabytes("checklog", log, "--json", status=faulty, stdout=file)
    took = time.monotonic() - started
    with out.open() as file:
        report = json.loads(file.readline().strip().removesuffix("]}") + "]}")
    if (report["rows"], report["faulty"]) != (rows, rows * faulty):
        raise SystemExit(f"The result is wrong: {report}")
    return took, megabytes
