"""Taking back a card or an answer that was entered in error, while a live round is played."""

from functools import partial
from typing import Literal

from casino.core.refusals import Conflict, Forbidden, Invalid
from casino.floor.staff.access import SUPERVISOR, Actor, Right
from casino.floor.tables.checks import deals, require_live
from casino.floor.tables.corrections import hold_swings_to_limit
from casino.floor.tables.dealing import Dealing
from casino.floor.tables.hidden_cards import knows_the_cards, record_try
from casino.floor.tables.parts import at_table
from casino.floor.tables.round_events import AnswerTakenBack, CardTakenBack
from casino.floor.tables.round_view import RoundView, round_view
from casino.floor.tables.rounds import resume, table_of
from casino.floor.tables.swings import at_stake
from games.driver import Play
from games.facts import CardDealt, CardEntry
from ledger.secrecy import reveal

MAX_ROUND_EVENTS = 10_000  # the rules bound a round's answers, and this its take-backs

Entry = Literal["card", "answer"]


def take_back(
    *,
    actor: Actor,
    round: int,
    what: Entry = "card",
    position: int | None = None,
    after: int | None = None,
    reason: str | None = None,
) -> RoundView:
    """Take back the last card or answer, or the one at `position`, and all that came after it.

    `after` is the round's `seq` as the caller last saw it.
    """
    actor.require(Right.DEAL)
    with at_table(actor, table_of(round)) as locked:
        if actor.role is not SUPERVISOR and not deals(actor, locked.state):
            raise Forbidden("Only the table's dealer or a supervisor may take anything back.")
        require_live(locked.state, "a card or an answer be taken back")
        dealing = resume(locked, round)
        if after is not None and after < dealing.record.events[-1].seq:
            raise Conflict(
                "round_moved_on", "The round has moved on, so nothing is taken back. Look again."
            )
        if len(dealing.record.events) > MAX_ROUND_EVENTS:
            raise Conflict("round_too_long", "{:Round} takes no more take-backs. Play on.", round)
        if what == "card":
            _take_back_card(dealing, position, reason)
        else:
            _take_back_answer(actor, dealing, position, reason)
        # A false card or answer may have turned a hand up, or shown what a hand does not hold.
        if dealing.play.hidden_cards() and not knows_the_cards(actor, locked.state):
            record_try(locked, "take_back")
        return round_view(actor, locked.state, dealing.record, dealing.play)


def _take_back_card(dealing: Dealing, position: int | None, reason: str | None) -> None:
    """Of a card that has been named or peeked at since it was dealt, it is that which goes."""
    entered = [
        (keep, event.data)
        for keep, event in enumerate(dealing.record.standing)
        if isinstance(event.data, CardEntry) and position in (None, event.data.position)
    ]
    if not entered:
        detail = f"There is no such card to take back. Entered so far: {len(dealing.play.cards)}."
        raise Conflict("wrong_position", detail, field="position")
    keep, entry = entered[-1]
    taken_back = partial(
        CardTakenBack,
        position=entry.position,
        card=entry.card if isinstance(entry, CardDealt) else None,
        hindsight=dealing.record.gives_hindsight(keep),
        reason=reason,
    )
    dealing.rewind(_play_until(dealing, keep), taken_back)


def _take_back_answer(
    actor: Actor, dealing: Dealing, position: int | None, reason: str | None
) -> None:
    answers = dealing.record.answers()
    position = len(answers) if position is None else position
    if not 1 <= position <= len(answers):
        detail = f"There is no such answer to take back. Given so far: {len(answers)}."
        raise Conflict("wrong_position", detail, field="position")
    keep, answer = answers[position - 1]
    if hindsight := dealing.record.gives_hindsight(keep):
        if not actor.may(Right.MEND_ROUNDS) or actor.id == dealing.round.dealer:
            raise Forbidden(
                "A later card has come out. Fetch a supervisor: only one who is not dealing may "
                "take that answer back."
            )
        if not reason:
            raise Invalid(
                "invalid_field",
                "A later card has come out, so give a reason.",
                field="reason",
            )
        hold_swings_to_limit(actor, dealing, at_stake(dealing.table.balances))
    taken_back = partial(
        AnswerTakenBack,
        position=position,
        seat=answer.seat,
        action=answer.action,
        hindsight=hindsight,
        reason=reason,
    )
    dealing.rewind(_play_until(dealing, keep), taken_back)


def _play_until(dealing: Dealing, keep: int) -> Play:
    seen = dealing.table.state.seen_before(dealing.round)
    return dealing.record.cut_to(keep).replay(reveal, seen=seen)
