"""The bots away from the tables."""

import time
from threading import Lock

from tests.soak.book import ACKNOWLEDGED

SHIFT_COMMANDS = 2_000  # not seconds, or a slow machine would do little but store reports
MISTYPED = 0.1  # the chance of it


def mistyped(rng, amount):
    return amount * 10 if rng.random() < MISTYPED else amount


def put_right(member, second, whose, type, typed, right):
    """Reverse the member's latest entry of that type, if it was mistyped."""
    if typed == right:
        return
    voucher = [
        each
        for each in member.every(f"/vouchers?{whose}&limit=1000")
        if (each["type"], each["figures"]) == (type, typed)
    ][-1]
    member.with_second(second).post(f"/vouchers/{voucher['id']}/reversal", reason="Typo", **right)
    stream = f"table-{voucher['table']}" if voucher["table"] else "cage"
    member.book.note(stream, "entry.reversed", before=typed, after=right)
    member.book.count("typos reversed")


class BackOffice:
    """The owner's funding, two counters, and a supervisor who reverses the tables' typos."""

    def __init__(self, manager):
        self.manager, self.book = manager, manager.book
        first, second, self.supervisor = (
            manager.acting_as(manager.post("/staff", name=role.title(), role=role))
            for role in ("counter", "counter", "supervisor")
        )
        self.counters = first.with_second(second)
        funds = {"cash": 50_000_000, "chips": 500_000_000}
        manager.post("/cage/fundings", **funds)
        self.book.note("cage", "cage.funded", figures=funds)
        self.book.hold(**funds, owner_funding=funds["cash"])

    def count_boxes(self, table, cash):
        """`cash` is by shift. Call it whenever the table closes, so that each has only one box."""
        for box in self.counters.every(f"/boxes?status=waiting&table={table}"):
            found = cash.pop(box["shift"], 0)
            self.counters.post(f"/boxes/{box['id']}/count", cash=found)
            self.book.note("count_room", "box.counted", box=box["id"], cash=found)
            self.book.hold(cash=found)
            self.book.count("boxes counted")
        self.book.expect(f"the cash left in the boxes of table {table}", cash.total(), 0)

    def count_the_cage(self):
        held = {stock: self.book.money[stock] for stock in ("cash", "chips")}
        counted = self.manager.with_second(self.supervisor).post("/cage/counts", **held)
        self.book.note("cage", "cage.counted", figures=held)
        for stock in held:
            self.book.expect(
                f"the cage's {stock}, over or short", counted[f"{stock}_over_short"], 0
            )


class Cashier:
    """Moves money in the same wallets from which the tables' bots buy in."""

    def __init__(self, manager, rng):
        self.manager, self.book, self.rng = manager, manager.book, rng
        self.players = sorted(self.book.wallets)
        self.till = manager.acting_as(manager.post("/staff", name="Cashier", role="cashier"))

    def step(self):
        player, amount = self.rng.choice(self.players), self.rng.randint(1, 100_000)
        route, type, sign = self.rng.choice(
            [("deposits", "cash.deposited", 1), ("withdrawals", "cash.withdrawn", -1)]
        )
        tender, typed = self.rng.choice(["cash", "transfer"]), mistyped(self.rng, amount)
        self.till.with_second(self.manager).post(
            f"/players/{player}/{route}", amount=typed, tender=tender
        )
        self.book.note("cage", type, player=player, amount=typed)
        put_right(
            self.till, self.manager, f"player={player}", type, {"amount": typed}, {"amount": amount}
        )
        self.book.hold(**{"cash" if tender == "cash" else "other_tenders": sign * amount})
        self.book.credit(player, sign * amount)
        time.sleep(0.05)

    def repeatable_deposit(self):
        """Gives a function that sends it again, as a till would that had missed the reply."""
        player, amount = self.players[0], 1
        send = self.till.keyed(f"/players/{player}/deposits", amount=amount)
        first = send().content
        self.book.note("cage", "cash.deposited", player=player, amount=amount)
        self.book.hold(cash=amount)
        self.book.credit(player, amount)
        return lambda: self.book.expect("the reply to an old deposit", send().content, first)

    def finish(self):
        pass


class PitBoss:
    """Ends shifts in mid-play."""

    def __init__(self, manager):
        self.manager = manager
        self.shift, self.began = 1, 0
        self._lock = Lock()  # since a fault may ask for a new shift too

    def step(self):
        time.sleep(0.2)
        if self.manager.book.counts[ACKNOWLEDGED] > self.began + SHIFT_COMMANDS:
            self.end_shift()

    def finish(self):
        pass

    def end_shift(self):
        """Gives the shift that opens."""
        with self._lock:
            self.manager.post(f"/shifts/{self.shift}/close")
            self.manager.book.note("floor", "shift.ended")
            self.manager.book.count("shifts")
            self.shift, self.began = self.shift + 1, self.manager.book.counts[ACKNOWLEDGED]
            return self.manager.get(f"/shifts/{self.shift}")
