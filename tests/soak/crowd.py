"""All the bots, each in a thread of its own."""

import traceback
from contextlib import contextmanager
from random import Random
from threading import Event, Thread

from tests.soak.client import GaveUp
from tests.soak.offices import BackOffice, Cashier, PitBoss
from tests.soak.tables import DesertedTable, TableBot
from tests.soak.thief import LIMIT, Thief
from tests.soak.wheel import WheelBot


class Crowd:
    """A table for every game that the floor offers. As a context, it plays."""

    def __init__(self, manager, rng):
        self.book = manager.book
        games = manager.get("/games")["results"]
        rng.shuffle(games)
        self.office = office = BackOffice(manager)
        tables = [
            TableBot(
                office,
                Random(rng.random()),
                game["id"],
                seats=min(3, game["seats"]["max"]),
                live=place % 4 == 0,
                timed=place % 3 == 0,
            )
            for place, game in enumerate(games)
        ]
        thief, self.pit_boss = Thief(office, Random(rng.random())), PitBoss(manager)
        others = [bot(office, Random(rng.random())) for bot in (DesertedTable, WheelBot)]
        self.cashier = Cashier(manager, Random(rng.random()))
        self.pit_boss.end_shift()  # in which the manager funded every wallet
        manager.put("/policy", countersign_above=LIMIT, count_room=True)
        bots = [*tables, thief, *others, self.cashier, self.pit_boss]
        self.threads = [Thread(target=self._play, args=[bot], daemon=True) for bot in bots]
        self.going_home, self.playing = Event(), Event()
        self.playing.set()

    def __enter__(self):
        for thread in self.threads:
            thread.start()

    def __exit__(self, error, *_):
        self.going_home.set()
        for thread in [] if error else self.threads:
            thread.join()

    @contextmanager
    def resting(self):
        """Each bot but the deserted table's stops after its round."""
        self.playing.clear()
        try:
            yield
        finally:
            self.playing.set()

    def _play(self, bot):
        try:
            while not self.going_home.is_set():
                bot.step()
                if not isinstance(bot, DesertedTable):
                    self.playing.wait()
            bot.finish()
        except GaveUp as error:
            self.book.problems.append(str(error))
        except Exception:
            self.book.problems.append(traceback.format_exc())
