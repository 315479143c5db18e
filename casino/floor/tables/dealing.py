"""A round in the hands of a command: what the engine does is written down as events."""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from typing import Any, Self

from msgspec.structs import asdict, replace

from casino.floor.shoes.events import Retirement
from casino.floor.shoes.handling import order_of, retire
from casino.floor.tables.checks import dealer_of
from casino.floor.tables.events import ClockSet
from casino.floor.tables.parts import LockedTable
from casino.floor.tables.record import (
    Record,
    fact_postings,
    outcome,
    reversal,
    round_start,
)
from casino.floor.tables.round_events import (
    AnyEnding,
    AnyRewind,
    RoundEvent,
    RoundSettled,
    RoundStarted,
    RoundVoided,
)
from casino.floor.tables.round_reading import read_record
from casino.floor.tables.seats import see_to_absent_seats
from casino.floor.tables.shoe_changes import shoe_for_round
from casino.floor.tables.state import LatestRound, next_start
from games.asks import TIME_OUT_ORDER, Action, Ask
from games.driver import Play
from games.facts import AnswerGiven
from games.script import Deal
from games.shoe import Reshuffle
from ledger.events import Opening, Posting
from ledger.secrecy import reveal

GRACE_SECONDS = 30  # for a seat that has left or sat out, at a table with no time limit

# Each table's round as this process last left it, which saves reading and replaying it. It is used
# only under the table's lock, and only if the stream's head is still the hash kept beside it.
_under_way: dict[str, tuple[str, Record, Play]] = {}


class Dealing:
    """Move `play` on, and then `write`."""

    def __init__(self, table: LockedTable, record: Record, play: Play) -> None:
        if table.state.round is None:
            raise LookupError(f"{table.id} has no round.")
        self.table = table
        self.round = table.state.round
        self.record = record
        self.play = play

    @classmethod
    def begin(cls, table: LockedTable, *, whole: bool = False) -> Self:
        """Of a round that is entered `whole`, the dealer is asked nothing."""
        state, shoe = table.state, shoe_for_round(table)
        start = next_start(table, shoe.left)
        play = Play(start, seen=shoe.seen, asks_dealer=state.live and not whole)
        started = RoundStarted(
            round=state.next_round_id,
            dealer=dealer_of(state),
            shoe=shoe.number,
            players={str(seat): state.seats[seat].player for seat in start.stacks},
            start=round_start(start),
        )
        return cls(table, Record([table.append(started)]), play)

    @classmethod
    def resume(cls, table: LockedTable, round: LatestRound) -> Self:
        left = _under_way.pop(table.id, None)
        if left and left[0] == table.hash:
            return cls(table, left[1], left[2])
        record = read_record(table.id, round.first_seq, round.last_seq, round.gaps)
        return cls(table, record, record.replay(reveal, seen=table.state.seen_before(round)))

    def write(self, *, timed_out: bool = False) -> None:
        """Deal what a virtual shoe owes, record each new fact, and end the round if it is over."""
        play, state = self.play, self.table.state
        if type(play.waits) is Deal and state.shoe and not state.live:
            order = order_of(self.table, state.shoe, state.pack)
            play.follow(order[state.shoe.dealt + len(play.cards) :])
        for fact in play.facts[len(self.record.standing) :]:
            data = replace(fact.data, round=self.round.id)
            if timed_out and isinstance(data, AnswerGiven):
                data = replace(data, timed_out=True)
            self._append(data, fact_postings(fact), fact.secret, self._open(fact.opens))
        if play.status == "playing":
            self.watch_clock()
            _under_way[self.table.id] = self.table.hash, self.record, play
        elif play.status == "void":
            self.void("The shoe ran out.", Retirement.USED_UP)
        else:
            self._end(RoundSettled(**self._ending(void=False)), [], self._retirement())

    def void(self, reason: str, retirement: Retirement = Retirement.VOID) -> None:
        """A live shoe plays on; a virtual one is retired, so that its order can be checked."""
        voided = RoundVoided(**self._ending(void=True), reason=reason)
        plays_on = self.table.state.live and retirement is Retirement.VOID
        retired = self._retirement() if plays_on else retirement
        self._end(voided, reversal(self.record.standing), retired)

    def rewind(self, play: Play, rewind: Callable[..., AnyRewind]) -> None:
        """Go over to another telling of the hand, keeping the facts with which it agrees.

        `rewind` makes the event, given the `round` and how many facts to `keep`. A correction keeps
        no card that is still hidden, or that number would tell whether it had been guessed.
        """
        keep, corrects = 0, self.record.ending is not None
        for old, new, event in zip(self.play.facts, play.facts, self.record.standing, strict=False):
            if old != new or (corrects and event.secret and event.seq not in self.record.opened):
                break
            keep += 1
        self._append(rewind(round=self.round.id, keep=keep), reversal(self.record.standing[keep:]))
        self.play = play
        self.write()

    def watch_clock(self, *, afresh: bool = True) -> None:
        state, clock, seats = self.table.state, self.round.clock, self._timed_seats()
        if state.betting_seconds and self.closing():
            if not clock or clock.seats:
                betting = timedelta(seconds=state.betting_seconds)
                self._set_clock([], self.table.command.at + betting)
        # Seats that are asked together share one deadline.
        elif clock and (set(seats) < set(clock.seats) or not afresh):
            self._set_clock(seats, clock.deadline if seats else None)
        elif seats or clock:
            limit = timedelta(seconds=state.time_limit or GRACE_SECONDS)
            self._set_clock(seats, self.table.command.at + limit if seats else None)

    def stop_clock(self) -> None:
        self._set_clock([], None)

    def closing(self) -> Action | None:
        """The dealer's answer that would close the betting, if it is open."""
        return self.play.waits.closing() if isinstance(self.play.waits, Ask) else None

    def _set_clock(self, seats: list[int], deadline: datetime | None) -> None:
        until = deadline.isoformat() if deadline else None
        self.table.append(ClockSet(self.round.id, seats, until))

    def _timed_seats(self) -> list[int]:
        ask, state = self.play.waits, self.table.state
        if not isinstance(ask, Ask):
            return []
        return sorted(
            seat
            for seat, actions in ask.seats.items()
            if seat is not None
            and (state.time_limit or state.seats[seat].absent)
            and (ask.absent or any(action in actions for action in TIME_OUT_ORDER))
        )

    def _retirement(self) -> Retirement | None:
        game, state = self.play.start.game, self.table.state
        reshuffle = game.reshuffle
        if state.live and reshuffle is not Reshuffle.EACH_ROUND:
            return None  # the cut card is the dealer's business
        left = self.play.table.cards_left
        # More seats may want more cards, which is seen to as the next round starts.
        cut_card = game.cut_card(len(state.pack), game.seats(state.rules)[0])
        before = left + len(self.play.cards)
        due = reshuffle.is_due(left_before=before, left_after=left, cut_card=cut_card)
        return Retirement.USED_UP if due else None

    def _ending(self, *, void: bool) -> dict[str, Any]:
        ended = asdict(outcome(self.play, void=void))
        return ended | {"round": self.round.id, "digest": self.round.digest}

    def _end(self, ending: AnyEnding, postings: list[Posting], retired: Retirement | None) -> None:
        self._append(ending, postings, None, self._open(self.play.secrets_relied_on()))
        if retired and (shoe := self.table.state.numbered(self.round.shoe)):
            retire(self.table, shoe, retired)
        see_to_absent_seats(self.table)

    def _open(self, facts: Sequence[int]) -> list[Opening]:
        holders = [self.record.standing[index] for index in facts]
        return [reveal(event) for event in holders if event.seq not in self.record.opened]

    def _append(
        self,
        data: RoundEvent,
        postings: list[Posting],
        secret: object = None,
        opens: Sequence[Opening] = (),
    ) -> None:
        self.record.add(self.table.append(data, postings, secret=secret, opens=opens))
