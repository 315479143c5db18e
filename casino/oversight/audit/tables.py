"""A table's rounds and shoes, held to the rules and to the table as its events had left it."""

from collections import deque
from collections.abc import Callable
from typing import Any

from msgspec.structs import asdict, replace

from casino.core.accounts import POT, stack
from casino.floor.shifts.events import FloorRestored
from casino.floor.shifts.projections import FLOOR
from casino.floor.shoes.events import (
    CardsBurnt,
    ShoeCut,
    ShoeOpened,
    ShoePrepared,
    ShoeRetired,
    ShoeShuffled,
)
from casino.floor.shoes.state import Shoe
from casino.floor.tables.events import NumbersSkipped, PotShared
from casino.floor.tables.round_events import (
    TURNS,
    RoundEvent,
    RoundStart,
    RoundStarted,
)
from casino.floor.tables.round_reading import read_record
from casino.floor.tables.state import TABLE, TableState, is_past_cut_card
from casino.oversight.audit.findings import FindingKind, Findings, differences, finding_at
from casino.oversight.audit.openings import Secrets
from casino.oversight.audit.replaying import Place, RoundCheck, Seen
from casino.oversight.audit.shoes import PAST_CUT_CARD, DerivedShoe
from casino.oversight.audit.waiting_rounds import WaitingRound
from ledger.errors import Damaged
from ledger.event_types import Data
from ledger.events import Event, holds
from ledger.reading import read_event
from ledger.streams import Stream


class TableCheck:
    """It is shown each event just before the stream applies it."""

    def __init__(
        self,
        table: Stream[TableState],
        findings: Findings,
        secrets: Secrets,
        wanted: Callable[[int], bool],
    ) -> None:
        """Only rounds of the shifts that are `wanted` are replayed."""
        self.table = table
        self.state = table.state
        self.findings = findings
        self.secrets = secrets
        self.wanted = wanted
        self.rounds = 0
        self._resumed_after = table.seq
        self._round = 0
        self._latest: WaitingRound | None = None
        self._waiting: deque[WaitingRound] = deque()
        self._derived: DerivedShoe | None = None

    def round_event(self, event: Event[Any]) -> None:
        data = event.data
        if type(data) is RoundStarted:
            self._start(event)
            return
        if data.round != self._round:
            self._join(event)
        if latest := self._latest:
            if type(data) in TURNS:
                round = self.state.round
                latest.turns[event.seq] = round.digest if round else None, self._seen()
            latest.events.append(event)

    def other_event(self, event: Event) -> None:
        state = self.state
        match data := event.data:
            case ShoePrepared() | ShoeOpened():
                waiting = state.next_shoe if isinstance(data, ShoeOpened) else None
                number = waiting.number if waiting else state.shoes + 1
                due = replace(data, shoe=number, cards=len(state.pack))
                self._expect(event, "the shoe is not the table's next", due)
            case ShoeShuffled() | ShoeCut():
                offered = replace(data, shoe=state.next_shoe.number if state.next_shoe else 0)
                self._expect(event, "only the next shoe can be shuffled or cut", offered)
            case CardsBurnt() if state.shoe and holds(event, CardsBurnt):
                self._derive(state.shoe).check_burn(event, state.game.burn, self.findings)
            case ShoeRetired() if shoe := state.numbered(data.shoe):
                opened = {each.seq: each.value for each in event.opens}
                seed = opened.get(shoe.first_seq, "one that is opened") if shoe.commitment else None
                retired = replace(data, dealt=shoe.dealt, seed=seed)
                self._expect(event, "the shoe is not retired as it stood", retired)
            case NumbersSkipped():
                due_skip = replace(data, count=self._may_skip(data.restore))
                self._expect(event, "numbers are skipped that no restore passed over", due_skip)
            case PotShared() if (pot := self.table.balance(POT)) != sum(data.shares.values()):
                what, sides = "the shares are not the whole pot", (pot, sum(data.shares.values()))
                self.findings.add(finding_at(event, FindingKind.WRONG_POSTINGS, what, *sides))

    def replay(self) -> None:
        """Check the rounds that the table has moved on from."""
        while self._waiting:
            self._waiting.popleft().finish(self.findings)

    def finish(self) -> None:
        self._move_on()
        self.replay()

    def _move_on(self) -> None:
        if latest := self._latest:
            latest.seen, self._latest = self._seen(), None
            self._waiting.append(latest)

    def _take_up(self, started: Event[RoundStarted]) -> RoundCheck:
        check = RoundCheck(started, reveal=self.secrets.reveal, place=self._place())
        self._latest = WaitingRound(check)
        return check

    def _may_skip(self, restore: int) -> int:
        """Each restore lets a table skip once."""
        event = read_event(FLOOR.id(), restore) if restore > self.state.restore else None
        return event.data.rounds_skipped if event and holds(event, FloorRestored) else 0

    def _start(self, event: Event[RoundStarted]) -> None:
        self._move_on()
        self._round = event.data.round
        if playing := self.state.playing:
            what = f"round {playing.id} never ended"
            self.findings.add(finding_at(event, FindingKind.MISSING_EVENTS, what, "an end", "none"))
        if self.wanted(event.shift):
            self.rounds += 1
            self._check_start(event)
            self._take_up(event)

    def _join(self, event: Event[RoundEvent]) -> None:
        """Pick up the round that was the latest when an earlier audit stopped."""
        latest, resuming = self.state.round, not self._round
        self._move_on()
        self._round = event.data.round
        if latest is None or latest.id != self._round:
            what, due = "it is not of the table's latest round", latest and latest.id
            self.findings.add(finding_at(event, FindingKind.WRONG_PLAY, what, due, self._round))
        elif resuming:
            record = read_record(self.table.id, latest.first_seq, latest.last_seq, latest.gaps)
            self._take_up(record.started).record = record

    def _check_start(self, event: Event[RoundStarted]) -> None:
        state, balances, shoe = self.state, self.table.balances, self.state.shoe
        if shoe is None:
            raise Damaged("a round starts with no shoe")
        found, stacks, players, sitting_out = event.data, {}, {}, []
        for number, seat in sorted(state.seats.items()):
            key = str(number)
            stacks[key], players[key] = balances.get(stack(number), 0), seat.player
            if seat.sitting_out:
                sitting_out.append(number)
        start = RoundStart(
            game=state.game_id,
            version=state.version,
            rules=found.start.rules if self._are_the_tables(found.start.rules) else state.options,
            seats=stacks,
            cards_left=shoe.left,
            pot=balances.get(POT, 0),
            sitting_out=tuple(sitting_out),
            banker=state.carried.banker,
            contributors=state.carried.contributors,
            first_claim=state.carried.first_claim,
        )
        due = RoundStarted(
            round=state.next_round_id,
            dealer=state.dealer or 0,
            shoe=shoe.number,
            players=players,
            start=start,
        )
        if due != found:
            what, sides = "the round does not start as the table stood", (_flat(due), _flat(found))
            self.findings.add(
                finding_at(event, FindingKind.WRONG_START, what, *differences(*sides))
            )
            self._go_on_from(found.start, shoe)
        elif not (shoe.dealt or state.live) and state.game.burn:
            what = "the shoe was not burnt"
            self.findings.add(finding_at(event, FindingKind.WRONG_CARD, what, "a burn", "none"))
        elif not state.live and is_past_cut_card(self.table, shoe):
            shoes = "a new shoe", "the old one"
            self.findings.add(finding_at(event, FindingKind.WRONG_START, PAST_CUT_CARD, *shoes))

    def _are_the_tables(self, rules: dict[str, Any]) -> bool:
        """A round names every option, and so one that was added since the table's were set."""
        state = self.state
        return rules == state.options or state.game.parse_rules(rules) == state.rules

    def _go_on_from(self, start: RoundStart, shoe: Shoe) -> None:
        """Take the round's word for it, so that one fault is not found again in every round."""
        balances = self.table.balances
        chips = {stack(int(seat)): amount for seat, amount in start.seats.items()}
        chips[POT] = start.pot
        for account in [account for account in balances if account.startswith(TABLE.guarded)]:
            del balances[account]
        balances |= {account: amount for account, amount in chips.items() if amount}
        shoe.dealt = shoe.size - start.cards_left

    def _place(self) -> Place | None:
        shoe = self.state.shoe
        return None if self.state.live or shoe is None else self._derive(shoe).place()

    def _derive(self, shoe: Shoe) -> DerivedShoe:
        if self._derived is None or self._derived.shoe is not shoe:
            seed = str(self.secrets.value_at(shoe.first_seq))
            again = shoe.first_seq <= self._resumed_after
            self._derived = DerivedShoe(self.state.id, shoe, self.state.pack, seed, again=again)
        return self._derived

    def _seen(self) -> Seen:
        state = self.state
        return dict(state.seen_before(state.round)) if state.live and state.round else None

    def _expect(self, event: Event, what: str, due: Data) -> None:
        if due != event.data:
            sides = differences(due, event.data)
            self.findings.add(finding_at(event, FindingKind.WRONG_START, what, *sides))


def _flat(started: RoundStarted) -> dict[str, Any]:
    fields = asdict(started) | asdict(started.start)
    del fields["start"]
    return fields
