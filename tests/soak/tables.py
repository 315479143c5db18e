"""The bots at one table: a dealer and some players, who count every chip for themselves."""

import time
from collections import Counter

from games.bots import choose
from tests.soak.book import TIME_OUTS
from tests.soak.client import GaveUp
from tests.soak.offices import mistyped, put_right
from tests.support.services import PATIENCE

FLOAT, DEPOSIT, BUY_IN, TIP = 5_000_000, 100_000_000, 50_000, 100
TIME_LIMIT = 2
# The chance of each, for a round.
TIPPED, VOIDED, WALKED_AWAY, CLOSED = 0.05, 0.03, 0.1, 0.03
IN_CASH = 0.3  # the chance of it, for a buy-in
# A time-out has answered first, or the bet is outside a spot's own limits.
FAIR_REFUSALS = ("already_answered", "round_over", "illegal_action")


class TableBot:
    walks_away = WALKED_AWAY
    time_outs = "time-outs waited for: at other tables"

    def __init__(self, office, rng, game, *, seats, live, timed):
        self.office, self.rng, self.timed = office, rng, timed
        self.manager = manager = office.manager
        self.book = manager.book
        settings = {
            "cards": "live" if live else "virtual",
            "time_limit": timed * TIME_LIMIT or None,
        }
        id = manager.post("/tables", name=game, game=game, **settings)["id"]
        self.id, self.path, self.stream = id, f"/tables/{id}", f"table-{id}"
        self.note("table.created", game=game)
        if live:
            self.book.live_streams.add(self.stream)
        self.dealer = manager.acting_as(manager.post("/staff", name="Dealer", role="dealer"))
        self.players = {seat: self._new_player() for seat in range(1, seats + 1)}
        self.chips = Counter()  # by seat, `house` and `pot`, as in a round's `net`
        self.boxes = Counter()  # the cash in each, by shift
        self.open()

    def note(self, type, **data):
        self.book.note(self.stream, type, **data)

    def step(self):
        self.play_round()
        if self.rng.random() < TIPPED and self.chips["1"] >= TIP:
            self.players[1].post(f"{self.path}/seats/1/tips", amount=TIP)
            self.note("tip.given", seat=1, amount=TIP)
            self.chips["1"] -= TIP
            self.book.hold(tips=TIP)
        if self.rng.random() < CLOSED:
            self.close()
            self.open()

    def finish(self):
        """A table that can play one more round and close is not stuck."""
        self.play_round()
        self.close()

    def open(self):
        self.manager.post(f"{self.path}/open", float=FLOAT, dealer=self.dealer.id)
        self.note("table.opened", float=FLOAT)
        self.chips = Counter(house=FLOAT)
        self.book.hold(chips=-FLOAT)
        for seat, player in self.players.items():
            player.post(f"{self.path}/seats", seat=seat, player=player.id, buy_in=BUY_IN)
            self.note("seat.taken", seat=seat, player=player.id)
            self._bought_in(seat, BUY_IN)

    def close(self):
        self._share_pot()
        self.manager.post(f"{self.path}/close")
        for seat, player in self.players.items():
            stack = self.chips[str(seat)]
            self.note("seat.left", seat=seat, player=player.id, amount=stack)
            self.book.credit(player.id, stack)
        self.note("table.closed", float=self.chips.total())
        self.book.hold(chips=self.chips.total())
        self.office.count_boxes(self.id, self.boxes)

    def play_round(self):
        self._top_up()
        round = self.dealer.post(f"{self.path}/rounds")
        self.note("round.started", round=round["id"])
        path = f"/rounds/{round['id']}"
        void = self.rng.random() < VOIDED
        walk_away = self.timed and self.rng.random() < self.walks_away
        reached = {}  # when the bot first saw each `seq`
        while round["status"] == "playing":
            now = time.monotonic()
            if now > reached.setdefault(round["seq"], now) + PATIENCE:
                raise GaveUp(f"{self.stream} is stuck in round {round['id']}")
            if void and round["stakes"]:
                void = False
                self.manager.attempt(f"{path}/void", reason="A card was exposed.")
                round = self.dealer.get(path)
            elif walk_away and round["deadline"]:
                time.sleep(0.2)
                seen, round = round["seq"], self.dealer.get(path)
                if not (walk_away := round["seq"] == seen):
                    self.book.count(self.time_outs)
            else:
                round = self._answer(path, round)
        ending = "round.voided" if round["status"] == "void" else "round.settled"
        self.note(ending, round=round["id"], net=round["net"])
        self.book.count("rounds")
        self.chips.update(round["net"])
        self.book.hold(gaming_revenue=round["net"].get("house", 0))

    def _answer(self, path, round):
        asked = [each["seat"] for each in round["waiting_for"]]
        # The dealer waits for a first bet.
        seat = self.rng.choice(asked if round["stakes"] else list(filter(None, asked)) or asked)
        caller = self.players[seat] if seat else self.dealer
        round = caller.get(path)
        offers = [each["actions"] for each in round["waiting_for"] if each["seat"] == seat]
        if not offers:
            return round
        action = choose(self.rng, offers[0], round["hands"].get(str(seat), []))
        said = {"seat": seat, "after": round["seq"]} if seat else {}
        reply = caller.attempt(f"{path}/actions", **action, **said)
        if reply.status == 200:
            type = "card.dealt" if action["action"] == "card" else "answer.given"
            if "set" in offers[0]:
                action = {"action": "set"}  # how a hand was set is a secret
            self.note(type, round=round["id"], seat=seat, **action)
            return reply.json
        if reply.json["code"] not in FAIR_REFUSALS:
            raise GaveUp(f"{path} refused {action}: {reply.json['detail']}")
        return round

    def _new_player(self):
        player = self.manager.acting_as(self.manager.post("/players", name="Guest"))
        self.book.note("cage", "player.added", player=player.id)
        self.manager.post(f"/players/{player.id}/deposits", amount=DEPOSIT)
        self.book.note("cage", "cash.deposited", player=player.id, amount=DEPOSIT)
        self.book.credit(player.id, DEPOSIT)
        self.book.hold(cash=DEPOSIT)
        return player

    def _top_up(self):
        """Enough for any game, even one whose entry grows with the pot."""
        self._check(self.dealer.get(self.path))
        if self.chips["pot"] > BUY_IN // 2:
            self._share_pot()
        for seat, player in self.players.items():
            if self.chips[str(seat)] < BUY_IN:
                amount = BUY_IN // 20 + BUY_IN - self.chips[str(seat)]
                if self.rng.random() < IN_CASH:
                    self._buy_in_with_cash(seat, amount)
                else:
                    player.post(f"{self.path}/seats/{seat}/buy-ins", amount=amount)
                    self._bought_in(seat, amount)

    def _buy_in_with_cash(self, seat, amount):
        typed, path = mistyped(self.rng, amount), f"{self.path}/seats/{seat}/buy-ins"
        shift = self.dealer.post(path, amount=typed, source="cash")["shift"]
        self.note("seat.bought_in", seat=seat, player=self.players[seat].id, amount=typed)
        amounts = {"amount": typed}, {"amount": amount}
        put_right(
            self.office.supervisor, self.manager, f"table={self.id}", "seat.bought_in", *amounts
        )
        self.boxes[shift] += amount
        self.chips.update({str(seat): amount, "house": -amount})

    def _bought_in(self, seat, amount):
        player = self.players[seat].id
        self.note("seat.bought_in", seat=seat, player=player, amount=amount)
        self.book.credit(player, -amount)
        self.chips.update({str(seat): amount, "house": -amount})

    def _share_pot(self):
        """The rules say who gets what. The book holds only that the pot is all that moves."""
        table = self.manager.post(f"{self.path}/end-game")
        for seat in table["seats"]:
            share = max(seat["stack"] - self.chips[str(seat["seat"])], 0)
            self.chips.update({str(seat["seat"]): share, "pot": -share})
        self._check(table)

    def _check(self, table):
        found = {str(seat["seat"]): seat["stack"] for seat in table["seats"]}
        found |= {"house": table["float"], "pot": table["pot"]}
        self.book.expect(f"the chips at {self.stream}", found, {k: self.chips[k] for k in found})


class DesertedTable(TableBot):
    """Every round waits for a time-out, so that one is under way whenever the clock is set."""

    walks_away = 1
    time_outs = TIME_OUTS

    def __init__(self, office, rng):
        super().__init__(office, rng, "quinze", seats=2, live=False, timed=True)
