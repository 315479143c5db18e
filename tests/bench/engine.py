"""The engine with no database: its rounds a second, and how soon the referee answers."""

import json
import subprocess
import sys
import time
from statistics import median
from timeit import Timer

from games.driver import Play
from games.registry import GAMES
from tests.games.playing import TableLife, sheet_of
from tests.support.processes import MANAGE

SEATS, TABLES, ROUNDS = 3, 20, 5


def measure(server):
    for game in GAMES.values():
        tables = [TableLife(game, seed, seats=SEATS) for seed in range(TABLES)]
        plays = [table.play_round().play for table in tables for _ in range(ROUNDS)]
        yield f"{game.id}_rounds_a_second", replays_a_second(plays)
    yield "referee_ms", median(referee_milliseconds(plays[0]) for _ in range(15))


def replays_a_second(plays):
    def replay():
        for play in plays:
            Play(play.start).follow(play.cards, play.actions)

    return len(plays) / median(Timer(replay, "gc.enable()").repeat(15, 1))


def referee_milliseconds(play):
    command, sheet = [sys.executable, MANAGE, "referee", "-"], json.dumps(sheet_of(play))
    began = time.perf_counter()
    subprocess.run(command, input=sheet, text=True, capture_output=True, check=True)
    return 1_000 * (time.perf_counter() - began)
