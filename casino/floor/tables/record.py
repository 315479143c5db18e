"""A round as its events record it. Nothing here needs Django, so a verifier can use it too.

Each fact of the engine is one event. A take-back or a correction changes none of them: it says how
many still stand, gives back the chips that the rest had moved, and is followed by new ones.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from typing import Any, Self

import msgspec
from msgspec import UNSET
from msgspec.structs import replace

from casino.core.accounts import FLOAT
from casino.floor.tables.banks import banks, collected
from casino.floor.tables.round_events import (
    ADDED_IN,
    OUTCOME_VERSION,
    TURNS,
    AnyEnding,
    Ending,
    Outcome,
    RoundCorrected,
    RoundEvent,
    RoundStart,
    RoundStarted,
    RoundVoided,
    of_a_round,
)
from games.asks import Action, SheetAction
from games.cards import UNKNOWN, Card, parse_card
from games.driver import Play, Status
from games.facts import (
    AnswerGiven,
    CardDealt,
    CardEntry,
    CardNamed,
    CardPeeked,
    CardsShown,
    ChipsPaid,
    Fact,
    FactData,
    StakeSettled,
    WinnerDeclared,
)
from games.naming import naming
from games.script import HOUSE, POT, Reason
from games.sheet import Sheet, SheetRound
from games.start import Start
from ledger.errors import Damaged
from ledger.events import Event, Opening, Posting, holds

ROUNDS_A_TABLE = 10**9

SAID = frozenset([AnswerGiven, CardNamed, CardPeeked])

Reveal = Callable[[Event], Opening]


def round_id(table: int, number: int) -> int:
    """Table 3's round 41 is 3000000041, so that tables need share no counter."""
    return table * ROUNDS_A_TABLE + number


def table_and_number(round: int) -> tuple[int, int]:
    return divmod(round, ROUNDS_A_TABLE)


def table_of_stream(stream: object) -> int | None:
    """The name may be anything at all, once it has been tampered with."""
    named = re.fullmatch("table-([1-9][0-9]{0,14})", str(stream))
    return int(named[1]) if named else None


class Record:
    def __init__(self, events: Iterable[Event]) -> None:
        """From `round.started` on. Events that are not of this round are passed over."""
        later = iter(events)
        started = next(later, None)
        if started is None or not holds(started, RoundStarted):
            raise Damaged("a round has lost its first event")
        self.started = started
        self.id = started.data.round
        self.events: list[Event[RoundEvent]] = [started]
        self.standing: list[Event[FactData]] = []  # one for each fact of the hand as it now stands
        self.ending: Event[AnyEnding] | None = None
        self.opened: dict[int, Any] = {}  # secrets made public, by the seq that holds them
        for event in later:
            if of_a_round(event) and event.data.round == self.id:
                self.add(event)

    def add(self, event: Event[Any]) -> None:
        self.events.append(event)
        for opening in event.opens:
            self.opened[opening.seq] = opening.value
        if type(event.data) not in TURNS:
            self.standing.append(event)
        elif isinstance(event.data, Ending):
            self.ending = event
        else:
            self.ending = None
            del self.standing[event.data.keep :]

    @property
    def status(self) -> Status:
        return self.ending.data.status if self.ending else "playing"

    @property
    def void_reason(self) -> str | None:
        ended = self.ending and self.ending.data
        return ended.reason if isinstance(ended, RoundVoided) else None

    @property
    def corrected(self) -> bool:
        return any(holds(event, RoundCorrected) for event in self.events)

    @property
    def players(self) -> dict[int, int]:
        """Who sat in each seat as the round started."""
        return {int(seat): player for seat, player in self.started.data.players.items()}

    def answers(self) -> list[tuple[int, AnswerGiven]]:
        """Each that stands, with how many facts are before it."""
        facts = enumerate(event.data for event in self.standing)
        return [(keep, data) for keep, data in facts if type(data) is AnswerGiven]

    def cut_to(self, keep: int) -> Self:
        """As it would be if only its first `keep` facts stood."""
        shorter = copy(self)
        shorter.standing = self.standing[:keep]
        return shorter

    def gives_hindsight(self, keep: int) -> bool:
        """Whether keeping so many facts lets an answer be given again, knowing a later card.

        A card that has been taken back is known all the same, even if the answer is newer than it.
        """
        first = next((at for at, _ in self.answers() if at >= keep), None)
        if first is None:
            return False
        given = self.standing[first].seq
        dealt = sum(holds(event, CardDealt) for event in self.standing[:first])
        return any(
            event.seq > given or (holds(event, CardDealt) and event.data.position > dealt)
            for event in self.events
            if isinstance(event.data, CardEntry | CardsShown)
        )

    def sheet(self, reveal: Reveal | None = None) -> Sheet:
        """Its hand sheet, with each card that was named in its place.

        Without `reveal` it holds only what is public.
        """
        cards: list[str] = []
        actions: list[SheetAction] = []
        for event in self.standing:
            data = event.data
            if type(data) is CardDealt:
                cards.append(data.card or self._secret(event, reveal) or UNKNOWN)
            elif type(data) is CardNamed:
                cards[data.position - 1] = self._secret(event, reveal) or UNKNOWN
            elif type(data) is AnswerGiven:
                if (said := self._said(event, reveal)) is None:
                    break
                actions.append(SheetAction(**said))
        return self.started.data.start.sheet(SheetRound(" ".join(cards), actions))

    def replay(self, reveal: Reveal | None = None, *, seen: dict[str, int] | None = None) -> Play:
        """Play it as it was entered, as far as it goes."""
        cards: list[Card | None] = []
        actions: list[Action] = []
        unnamed: list[int] = []
        for event in self.standing:
            data = event.data
            if type(data) is CardDealt:
                cards.append(parse_card(data.card or self._secret(event, reveal) or UNKNOWN))
            elif type(data) is CardsShown and UNKNOWN in data.cards:
                turned = zip(data.positions, data.cards, strict=True)
                unnamed += [position for position, card in turned if card == UNKNOWN]
            elif type(data) in SAID:
                if (said := self._said(event, reveal)) is None:
                    break
                actions.append(said)
        start = self.started.data.start.sheet().start()
        play = Play(start, seen=seen, asks_dealer=True, unnamed=unnamed)
        play.follow(cards, actions)
        return play

    def _said(self, event: Event[FactData], reveal: Reveal | None) -> Action | None:
        """None where it is a secret that cannot be read."""
        data = event.data
        if type(data) is CardPeeked:
            return {"action": data.said}
        if type(data) is AnswerGiven and not event.secret:
            return data.as_said()
        if not (secret := self._secret(event, reveal)):
            return None
        if type(data) is CardNamed:
            return naming(data.position, secret)
        return SheetAction(**secret).plain()

    def _secret(self, event: Event, reveal: Reveal | None) -> Any:
        if event.seq in self.opened or reveal is None:
            return self.opened.get(event.seq)
        return reveal(event).value


def round_start(start: Start) -> RoundStart:
    return RoundStart(
        game=start.game.id,
        version=start.game.version,
        rules=msgspec.to_builtins(start.rules),
        seats={str(seat): stack for seat, stack in start.stacks.items()},
        cards_left=start.cards_left or 0,
        pot=start.pot,
        sitting_out=start.sitting_out,
        banker=start.carried.banker,
        contributors=start.carried.contributors,
        first_claim=start.carried.first_claim,
    )


def fact_data(event: Event[FactData]) -> FactData:
    """An event's data, less what the table adds to the engine's fact."""
    if type(event.data) is AnswerGiven:
        return replace(event.data, round=0, timed_out=False)
    return replace(event.data, round=0)


def fact_postings(fact: Fact) -> list[Posting]:
    postings = []
    for source, to, amount in fact.transfers:
        postings.append(
            Posting(FLOAT if source == HOUSE else source, FLOAT if to == HOUSE else to, amount)
        )
    return postings


def reversal(events: Sequence[Event]) -> list[Posting]:
    """Last first, so that no account dips below zero on the way back."""
    return [
        Posting(posting.to, posting.source, posting.amount)
        for event in reversed(events)
        for posting in reversed(event.postings)
    ]


def outcome(play: Play, *, void: bool, version: int = OUTCOME_VERSION) -> Outcome:
    """The outcome as that version of it was written."""
    stakes: dict[str, dict[str, int]] = {}
    winners: list[str] = []
    payments: list[ChipsPaid] = []
    commission = 0

    def wager(seat: object, on: str, amount: int) -> None:
        spots = stakes.setdefault(str(seat), {})
        spots[on] = spots.get(on, 0) + amount

    for fact in () if void else play.facts:
        data = fact.data
        if type(data) is StakeSettled:
            wager(data.seat, data.on, data.stake)
            commission += data.commission
        elif type(data) is WinnerDeclared:
            winners.append(data.winner)
        elif type(data) is ChipsPaid:
            payments.append(data)
            if data.reason is Reason.ANTE and data.to == POT:
                wager(data.source, Reason.ANTE.value, data.amount)
            elif data.reason is Reason.COMMISSION:
                commission += data.amount
    collection = collected(payments) if payments else {}
    held = banks(play, collection) if play.table.banker else {}
    ended = Outcome(
        version=min(version, OUTCOME_VERSION),
        cards=play.public_cards(),
        net={} if void else play.net(),
        stakes=stakes,
        commission=commission,
        collection=collection,
        winners=winners,
        dealt_in=play.table.seats,
        carried=play.start.carried if void else play.carried(),
        banks={seat: {} for seat in held} if void else held,
    )
    for key, added in ADDED_IN.items():
        if added > version:
            setattr(ended, key, UNSET)
    return ended
