"""A table's rounds in a shift's file, each replayed as its own evidence would be."""

from collections import Counter

from msgspec import Struct

from casino.floor.shoes.events import (
    CardsBurnt,
    ShoeMaking,
    ShoeOpened,
    ShoePrepared,
    ShoeRetired,
    of_a_shoe,
)
from casino.floor.tables.events import NumbersSkipped
from casino.floor.tables.round_events import AnyEnding, RoundStarted, ends, of_a_round
from casino.oversight.audit.findings import MALFORMED, FindingKind, Findings, finding_at, words
from casino.oversight.evidence.file import Unproved
from casino.oversight.evidence.replay import KnownShoe, Shuffle, replay
from games.errors import RuleError
from games.shoe import cards_burnt
from ledger.errors import Damaged
from ledger.events import Event, holds


class Withheld(Exception):
    """A shoe's seed is opened, and was not given with its first event."""


class _Shoe(Struct):
    known: KnownShoe
    left: int
    used: bool = False  # by a round of the shift


class TableRounds:
    """Show it each of a table's events, and then `finish`. It holds one round and two shoes."""

    def __init__(self, shift: int, findings: Findings) -> None:
        self.shift, self.findings = shift, findings
        self.replayed = 0
        self.shoes: Counter[Shuffle] = Counter()
        self._shoes: dict[int, _Shoe] = {}
        self._round: list[Event] = []
        self._skipped = 0  # by restores since that round
        self._shoe: _Shoe | None = (
            None  # the round's own, which may be retired before it is checked
        )

    def add(self, event: Event, seed: str | None) -> AnyEnding | None:
        """Gives the ending of each of the shift's rounds, once it can no longer be mended."""
        if holds(event, RoundStarted):
            return self._start(event)
        if of_a_round(event) and self._round:
            self._round.append(event)
        elif of_a_round(event) and event.shift == self.shift:
            self._find(event, FindingKind.MISSING_EVENTS, "its round never started", "one", "none")
        elif of_a_shoe(event):
            self._follow_shoe(event, seed)
        elif holds(event, NumbersSkipped):
            self._skipped += event.data.count
        return None

    def finish(self) -> AnyEnding | None:
        events, shoe, self._round = self._round, self._shoe, []
        if not events or not holds(started := events[0], RoundStarted):
            return None
        ending = last.data if ends(last := events[-1]) else None
        if is_own := started.shift == self.shift:
            self._check(started, events, shoe)
        if shoe and ending:
            shoe.left = started.data.start.cards_left - len(ending.cards.split())
        return ending if is_own else None

    def _start(self, event: Event[RoundStarted]) -> AnyEnding | None:
        before = self._round[0].data if self._round else None
        ending = self.finish()
        step, self._skipped = self._skipped + 1, 0
        if isinstance(before, RoundStarted) and event.data.round != before.round + step:
            due, what = before.round + step, "a round is missing"
            self._find(event, FindingKind.MISSING_EVENTS, what, due, event.data.round)
        self._round, self._shoe = [event], self._shoes.get(event.data.shoe)
        return ending

    def _check(self, started: Event[RoundStarted], events: list[Event], shoe: _Shoe | None) -> None:
        self.replayed += 1
        if not ends(events[-1]) or events[-1].shift != self.shift:
            self._find(
                started, FindingKind.MISSING_EVENTS, "the round never ended", "an end", "none"
            )
        if shoe is None:
            self._find(started, FindingKind.MISSING_EVENTS, "its shoe is not there", "one", "none")
            return
        if not shoe.used:
            shoe.used = True
            self.shoes[shoe.known.shuffle] += 1
        if (left := started.data.start.cards_left) != shoe.left:
            what, sides = (
                "it does not start where the shoe stood",
                (f"{shoe.left} cards left", left),
            )
            self._find(started, FindingKind.WRONG_START, what, *sides)
        try:
            checked, faults = replay(shoe.known, started.data, events)
        except (Damaged, RuleError, Unproved, *MALFORMED) as error:
            what = "the round cannot be replayed"
            self._find(started, FindingKind.WRONG_PLAY, what, "legal play", words(error))
            return
        self.findings.extend(checked.findings)
        for fault in faults:
            self._find(started, FindingKind.WRONG_CARD, "its shoe is wrong", "no fault", fault[:-1])

    def _follow_shoe(self, event: Event, seed: str | None) -> None:
        match data := event.data:
            case ShoePrepared() | ShoeOpened() if data.shoe not in self._shoes:
                self._shoes[data.shoe] = _Shoe(KnownShoe([event], seed), data.cards)
            case ShoeRetired() if shoe := self._shoes.pop(data.shoe, None):
                first = shoe.known.making[0]
                if first.secret and shoe.known.seed is None and event.opens:
                    raise Withheld(f"the seed that it opens is not given with event {first.seq}")
            case _ if isinstance(data, ShoeMaking) and (shoe := self._shoes.get(data.shoe)):
                shoe.known.making.append(event)
                if isinstance(data, CardsBurnt):
                    shoe.left -= cards_burnt(data.shown, data.unseen)

    def _find(
        self, event: Event, kind: FindingKind, what: str, expected: object, found: object
    ) -> None:
        self.findings.add(finding_at(event, kind, what, expected, found))
