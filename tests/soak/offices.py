"""The bots away from the tables."""

import time

SHIFT_SECONDS = 20


class Cashier:
    """Moves money in the same wallets from which the tables' bots buy in."""

    def __init__(self, manager, rng):
        self.manager, self.book, self.rng = manager, manager.book, rng
        self.players = sorted(self.book.wallets)

    def step(self):
        player, amount = self.rng.choice(self.players), self.rng.randint(1, 100_000)
        route, type, sign = self.rng.choice(
            [("deposits", "cash.deposited", 1), ("withdrawals", "cash.withdrawn", -1)]
        )
        self.manager.post(f"/players/{player}/{route}", amount=amount)
        self.book.note("cage", type, player=player, amount=amount)
        self.book.credit(player, sign * amount)
        time.sleep(0.05)

    def finish(self):
        pass


class PitBoss:
    """Ends shifts in mid-play."""

    def __init__(self, manager):
        self.manager = manager
        self.shift, self.began = 1, time.monotonic()

    def step(self):
        time.sleep(0.2)
        if time.monotonic() > self.began + SHIFT_SECONDS:
            self.end_shift()

    def finish(self):
        pass

    def end_shift(self):
        self.manager.post(f"/shifts/{self.shift}/close")
        self.manager.book.note("floor", "shift.ended")
        self.manager.book.count("shifts")
        self.shift, self.began = self.shift + 1, time.monotonic()
