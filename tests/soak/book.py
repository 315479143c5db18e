"""The bots' own book of every acknowledged command, kept with none of the product's code."""

import json
from collections import Counter
from threading import Lock

from tests.support.processes import eventually

# The counts that faults wait for.
ACKNOWLEDGED = "commands acknowledged"
UNAVAILABLE = "requests told to try again: unavailable"
TIME_OUTS = "time-outs waited for: at the deserted table"

# The event that each of the bots' commands must leave, and the fields that tell it from another.
EVENTS = {
    "player.added": ("player",),
    "cash.deposited": ("player", "amount"),
    "cash.withdrawn": ("player", "amount"),
    "chips.redeemed": ("player", "amount"),
    "cage.funded": ("figures",),
    "cage.counted": ("figures",),
    "box.counted": ("box", "cash"),
    "entry.reversed": ("before", "after"),
    "table.created": ("game",),
    "table.opened": ("float",),
    "table.closed": ("float",),
    "seat.taken": ("seat", "player"),
    "seat.bought_in": ("seat", "player", "amount"),
    "seat.left": ("seat", "player", "amount"),
    "tip.given": ("seat", "amount"),
    "round.started": ("round",),
    "answer.given": ("round", "seat", "action", "amount", "on", "to"),
    "card.dealt": ("round", "position"),
    "round.settled": ("round", "net"),
    "round.voided": ("round", "net"),
    "shift.ended": (),
}


def entry(stream, type, data):
    said = {name: data[name] for name in EVENTS[type] if data.get(name) is not None}
    return f"{stream} {type} {json.dumps(said, sort_keys=True)}"


class Book:
    def __init__(self):
        self.entries = Counter()
        self.wallets = Counter()
        # The cage's "cash" and "chips", and the rest as the journal names it.
        self.money = Counter()
        self.counts = Counter()  # of whatever is worth reporting
        self.live_streams = set()
        self.problems = []
        self.skipped = []
        self._lock = Lock()

    def note(self, stream, type, **data):
        with self._lock:
            self.entries[entry(stream, type, data)] += 1

    def credit(self, player, amount):
        with self._lock:
            self.wallets[player] += amount

    def hold(self, **gains):
        with self._lock:
            self.money.update(gains)

    def count(self, what):
        with self._lock:
            self.counts[what] += 1

    def expect(self, what, found, booked):
        if found != booked:
            self.problems.append(f"{what}: {found}, where the book has {booked}")

    def wait_for(self, what, look):
        try:
            eventually(look)
        except AssertionError as error:
            self.problems.append(f"waiting for {what}: {error}")

    def compare(self, events):
        """Both ways: a refused command must have left nothing, as a lost one has."""
        stored = Counter(
            entry(event["stream"], event["type"], event["data"])
            for event in events
            if self._was_commanded(event)
        )
        for each in sorted(stored.keys() | self.entries.keys()):
            if (found := stored[each]) != (booked := self.entries[each]):
                fate = "lost" if found < booked else "repeated" if booked else "never acknowledged"
                self.problems.append(f"{fate}: {each}: {found} in the ledger, {booked} in the book")

    def _was_commanded(self, event):
        if event["type"] == "card.dealt":
            return event["stream"] in self.live_streams
        return event["type"] in EVENTS and not event["data"].get("timed_out")
