"""One round's events, held to the engine. Nothing here needs Django, so a verifier can use it too.

A take-back or a correction starts another telling of the hand. Each telling is replayed as it
stood when it ended or was given up.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from typing import Any

from msgspec import Struct

from casino.floor.tables.record import (
    Record,
    Reveal,
    fact_data,
    fact_postings,
    outcome,
    reversal,
)
from casino.floor.tables.round_events import (
    AnswerTakenBack,
    AnyEnding,
    AnyRewind,
    AnyTakeBack,
    RoundCorrected,
    RoundEvent,
    ends,
    rewinds,
)
from casino.oversight.audit.findings import (
    MALFORMED,
    Finding,
    FindingKind,
    differences,
    finding_at,
    in_words,
    words,
)
from games.cards import Card
from games.driver import Play
from games.errors import RuleError
from games.facts import (
    CardDealt,
    CardEntry,
    CardNamed,
    CardPeeked,
    ChipsPaid,
    Fact,
    FactData,
    StakeSettled,
)
from ledger.errors import Damaged
from ledger.events import Event, Posting, holds, link

WITHHELD = "something that depends on a hidden card"
OF_UNSEEN_CARDS: frozenset[type] = frozenset([CardNamed, CardPeeked])

Seen = dict[str, int] | None


class Place(Struct, frozen=True):
    """Where in a virtual shoe a round starts."""

    order: Sequence[Card]
    dealt: int  # cards that had left the shoe, the burn included
    is_public: Callable[[], bool] = lambda: True  # whether its seed has been opened


class Telling(Struct, frozen=True):
    """The hand as it stood before `ended_by`, a take-back or a correction."""

    events: list[Event[RoundEvent]]
    play: Play | None
    ended_by: Event[AnyRewind]

    @property
    def reason(self) -> str | None:
        return self.ended_by.data.reason

    @property
    def hindsight(self) -> bool:
        """Whether a take-back let an answer be given again after a later card had come out."""
        data = self.ended_by.data
        return not isinstance(data, RoundCorrected) and bool(data.hindsight)


class RoundCheck:
    """Give it a round's events in order, and then `finish`.

    `play` is the latest telling, as far as anyone may see it, or None if it cannot be played.
    """

    def __init__(
        self, started: Event, *, reveal: Reveal | None = None, place: Place | None = None
    ) -> None:
        self.record = Record([started])
        self.findings: list[Finding] = []
        self.play: Play | None = None
        self._reveal = reveal
        self._place = place
        self._checked = 0  # events

    def add(self, event: Event, digest: str | None = None, seen: Seen = None) -> None:
        """`digest` is the round's before this event, and `seen` is as for `Play`."""
        try:
            if ends(event):
                self._end(event, digest, seen)
            elif rewinds(event):
                self._rewind(event, seen)
            else:
                self.record.add(event)
        except MALFORMED as error:
            self._find(event, FindingKind.DAMAGED_EVENT, "its data is unfit", event.type, error)

    def finish(self, seen: Seen = None) -> None:
        """Check what has happened since the last ending, which is all of a round under way."""
        record = self.record
        if self._checked != len(record.events):
            play = self._replay(seen)
            if play and play.status != "playing" and record.ending is None:
                what = "the round is over, but has no ending"
                self._find(record.events[-1], FindingKind.MISSING_EVENTS, what, "one", "none")

    def _end(self, event: Event[AnyEnding], digest: str | None, seen: Seen) -> None:
        record, data = self.record, event.data
        void = data.status == "void"
        if record.ending and not (void and record.status == "settled" and not self._place):
            what = "the round had ended"
            self._find(event, FindingKind.WRONG_PLAY, what, "nothing more", event.type)
        record.add(event)
        play = self._replay(seen)
        self._check_postings(event, reversal(record.standing) if void else [])
        if digest is not None and data.digest != digest:
            what = "its digest is not that of the round's events"
            self._find(event, FindingKind.WRONG_OUTCOME, what, digest, data.digest)
        if play is None:
            return
        if not void and play.status != "settled":
            what = "the round was settled too soon"
            self._find(event, FindingKind.WRONG_PLAY, what, "more play", event.type)
        elif self._check_openings(event, play.secrets_relied_on()):
            due = outcome(play, void=void, version=data.version)
            if not data.has(due):
                what, sides = "its outcome is not that of the hand", (due, data.outcome())
                self._find(event, FindingKind.WRONG_OUTCOME, what, *differences(*sides))

    def _rewind(self, event: Event[AnyRewind], seen: Seen) -> None:
        record = self.record
        self.finish(seen)
        fits = "settled" if holds(event, RoundCorrected) else "playing"
        if self._place or record.status != fits:
            what = f"only a live round that is {fits} can be mended so"
            self._find(event, FindingKind.WRONG_PLAY, what, "no mending", event.type)
        self._check_postings(event, reversal(record.standing[event.data.keep :]))
        if not isinstance(event.data, RoundCorrected):
            self._check_take_back(event, event.data)
        record.add(event)

    def _check_take_back(self, event: Event, data: AnyTakeBack) -> None:
        """It must say what it undid, and a dealer may not give an answer again with hindsight."""
        record, kind = self.record, FindingKind.WRONG_PLAY
        undone = [each.data for each in record.standing[data.keep :]]
        if isinstance(data, AnswerTakenBack):
            given = [(at, each.seat, each.action) for at, each in record.answers()]
            truthful = (data.keep, data.seat, data.action) in given[data.position - 1 :][:1]
            by_dealer = event.actor == f"staff:{record.started.data.dealer}"
            if data.hindsight and (by_dealer or not data.reason):
                what = "an answer was taken back after a card had come out"
                self._find(event, kind, what, "a supervisor with a reason", event.actor)
        else:
            first = undone[0] if undone else None
            truthful = isinstance(first, CardEntry) and first.position == data.position
        if not truthful:
            found = undone[0].type if undone else "nothing"
            self._find(event, kind, "it takes back something else", "what it names", found)
        elif data.hindsight not in (None, due := record.gives_hindsight(data.keep)):
            what = "it misstates whether a card had come out since an answer"
            self._find(event, kind, what, due, data.hindsight)

    def _replay(self, seen: Seen) -> Play | None:
        """The play, if it gives just the facts that stand."""
        record, self.play = self.record, None
        self._checked = len(record.events)
        try:
            play = record.replay(self._reveal, seen=seen)
        except (RuleError, Damaged, *MALFORMED) as error:
            if not self._lacks_secrets():
                why = WITHHELD if self._has_secrets() else error
                what = "the round cannot be replayed"
                self._find(record.events[-1], FindingKind.WRONG_PLAY, what, "legal play", why)
            return None
        self.play = play
        if self._place:
            self._check_cards(play, self._place)
            for event in needing_a_live_dealer(record.standing):
                what = "only at a live table is a card entered unseen"
                self._find(event, FindingKind.WRONG_CARD, what, "the shoe's card", event.type)
        return play if self._check_facts(play) else None

    def _check_facts(self, play: Play) -> bool:
        facts, standing = play.facts, self.record.standing
        for index, (fact, event) in enumerate(zip(facts, standing, strict=False)):
            if fact.data != fact_data(event) or (fact.secret is None) != (event.secret is None):
                return self._disagree(play, index, fact, event)
            if fact.transfers or event.postings:
                self._check_postings(event, fact_postings(fact))
            if (fact.opens or event.opens) and not self._check_openings(event, fact.opens):
                self.play = _cut_short(play, index)
                return False
        if len(facts) > len(standing):
            return self._disagree(play, len(standing), facts[len(standing)], None)
        if len(facts) < len(standing) and not self._lacks_secrets():
            return self._disagree(play, len(facts), None, standing[len(facts)])
        return len(facts) == len(standing)

    def _disagree(
        self, play: Play, index: int, fact: Fact | None, event: Event[FactData] | None
    ) -> bool:
        """Only the first disagreement is told, since the rest follow from it."""
        expected: object = f"{fact.type} {words(fact.data)}" if fact else "nothing more"
        found: object = f"{event.type} {words(fact_data(event))}" if event else "nothing"
        if fact and event and fact.type == event.type and fact.data != fact_data(event):
            expected, found = differences(fact.data, fact_data(event))
        if self._has_secrets() and self._looks_at_secrets(play):
            expected, self.play = WITHHELD, _cut_short(play, index)
        pays = any(
            each and isinstance(each.data, StakeSettled | ChipsPaid) for each in (fact, event)
        )
        kind = FindingKind.WRONG_PAYOUT if pays else FindingKind.WRONG_PLAY
        what = f"this is not {'what the rules pay' if pays else 'how the rules play'}"
        self._find(event or self.record.events[-1], kind, what, expected, found)
        return False

    def _check_cards(self, play: Play, place: Place) -> None:
        due = place.order[place.dealt : place.dealt + len(play.cards)]
        if play.cards == due:
            return
        dealt = [event for event in self.record.standing if holds(event, CardDealt)]
        for index, (card, right, event) in enumerate(zip(play.cards, due, dealt, strict=False)):
            if card != right and (card or self._reveal or not event.secret):
                hidden = f"card {place.dealt + index + 1} of the shoe"
                expected = right.code if place.is_public() else hidden
                found = event.data.card or self.record.opened.get(event.seq, "another")
                what = f"card {index + 1} is out of the shoe's order"
                self._find(event, FindingKind.WRONG_CARD, what, expected, found)
                return

    def _check_postings(self, event: Event, due: list[Posting]) -> None:
        if list(event.postings) != due:
            what = "the wrong chips moved"
            self._find(
                event, FindingKind.WRONG_PAYOUT, what, in_words(due), in_words(event.postings)
            )

    def _check_openings(self, event: Event, facts: Sequence[int]) -> bool:
        """An event opens just the secrets of these facts, but for those that are open already."""
        if not (facts or event.opens):
            return True
        record = self.record
        earlier = (each for each in record.events if each.seq < event.seq)
        already = {opening.seq for each in earlier for opening in each.opens}
        holders = (record.standing[index] for index in facts)
        due = {each.seq: each.secret for each in holders if each.seq not in already}
        found = {opening.seq: opening.commitment() for opening in event.opens}
        if due != found:
            what = "it does not open the secrets that were committed to"
            self._find(
                event, FindingKind.WRONG_SECRET, what, *differences(_keyed(due), _keyed(found))
            )
        return due == found

    def _has_secrets(self) -> bool:
        record = self.record
        return any(each.secret and each.seq not in record.opened for each in record.standing)

    def _lacks_secrets(self) -> bool:
        """Without the key, only a telling that reached its end is sure to be playable."""
        return self._reveal is None and self.record.ending is None and self._has_secrets()

    def _looks_at_secrets(self, play: Play) -> bool:
        record = self.record
        looked_at = [*play.secrets_relied_on(), *(i for fact in play.facts for i in fact.opens)]
        held = [each.seq for each in record.standing if each.secret]
        kept = [index for index, fact in enumerate(play.facts) if fact.secret is not None]
        in_step = kept == [i for i, each in enumerate(record.standing) if each.secret]
        holder = dict(zip(kept, held, strict=False))
        return not in_step or any(holder[index] not in record.opened for index in looked_at)

    def _find(
        self, event: Event, kind: FindingKind, what: str, expected: object, found: object
    ) -> None:
        self.findings.append(finding_at(event, kind, what, expected, found))


class CheckedRound(Struct, frozen=True):
    record: Record
    play: Play | None
    earlier: list[Telling]
    findings: list[Finding]


def check_round(
    events: Sequence[Event],
    *,
    making: Iterable[Event] | None = None,
    reveal: Reveal | None = None,
    place: Place | None = None,
    seen: Seen = None,
) -> CheckedRound:
    """`events` are the round's own, from `round.started` on.

    With `making`, the events that fixed its shoe, its digest is checked too, and with `place`, the
    order of its cards. Without `reveal` it reads only the secrets that the round has opened.
    """
    check = RoundCheck(events[0], reveal=reveal, place=place)
    earlier, digest = [], ""
    for event in (*(making or ()), events[0]):
        digest = link(digest, event.text)
    for event in events[1:]:
        check.add(event, None if making is None else digest, seen)
        if rewinds(event):
            earlier.append(Telling(check.record.events[:-1], check.play, event))
        digest = link(digest, event.text)
    check.finish(seen)
    return CheckedRound(check.record, check.play, earlier, list(dict.fromkeys(check.findings)))


def needing_a_live_dealer(events: Iterable[Event]) -> list[Event]:
    return [event for event in events if type(event.data) in OF_UNSEEN_CARDS]


def _cut_short(play: Play, facts: int) -> Play:
    """Only to be told: what the engine made of a damaged record could give a hidden card away."""
    short = copy(play)
    short.facts = play.facts[:facts]
    short.remarks = [remark for remark in play.remarks if remark[0] < facts]
    return short


def _keyed(commitments: Mapping[int, Any]) -> dict[str, Any]:
    return {f"event {seq}": commitment for seq, commitment in commitments.items()}
