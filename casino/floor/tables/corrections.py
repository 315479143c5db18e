"""Mending a round: a correction or a void. Each is a new event."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial

from casino.core.refusals import Conflict, Invalid, NotFound
from casino.floor.cage.limits import hold_to_limit
from casino.floor.staff.access import Actor, Right
from casino.floor.tables.dealing import Dealing
from casino.floor.tables.involvement import require_outside_second
from casino.floor.tables.parts import LockedTable
from casino.floor.tables.record import reversal
from casino.floor.tables.round_events import Result, RoundCorrected
from casino.floor.tables.round_view import RoundView, round_view
from casino.floor.tables.rounds import table_of
from casino.floor.tables.state import TABLE
from casino.floor.tables.swings import correction_gains, stack_gains, swings
from games.asks import Action
from games.cards import parse_cards
from games.driver import Play
from games.referee import play_out
from games.script import Carried
from ledger.commands import command
from ledger.errors import Overdrawn


def correct_round(
    *, actor: Actor, round: int, reason: str, cards: str, actions: Sequence[Action] | None = None
) -> RoundView:
    """Settle a live round again by its right cards and, if they differ too, its right answers."""
    actor.require(Right.MEND_ROUNDS)
    with command(actor) as doing:
        locked = doing.lock(TABLE, table_of(round))
        if locked.state.playing and locked.state.playing.id == round:
            raise Conflict(
                "round_in_progress",
                "The round has not settled. Take back the wrong card or answer.",
            )
        dealing = _reopen(locked, round)
        old = dealing.play
        new = Play(old.start, seen=locked.state.seen_before(dealing.round))
        play_out(new, parse_cards(cards), old.answers if actions is None else actions)
        # Cards that stay hidden are not compared, or this would confirm a guess at them.
        if (new.public_cards(), new.answers) == (old.public_cards(), old.answers):
            detail = "The public cards and the answers are as on record, so nothing would change."
            raise Invalid("no_change", detail, field="cards")
        before, after = (Result(each.public_cards(), each.net()) for each in (old, new))
        hold_swings_to_limit(actor, dealing, correction_gains(before.net, after.net))
        with _while_the_chips_are_there(dealing, after.net, new.carried(), new.table.pot):
            dealing.rewind(new, partial(RoundCorrected, reason=reason, before=before, after=after))
        return _view(actor, dealing)


def void_round(*, actor: Actor, round: int, reason: str) -> RoundView:
    """All the chips, and who is banker, go back to how they stood. The cards stay on record."""
    actor.require(Right.MEND_ROUNDS)
    with command(actor) as doing:
        locked = doing.lock(TABLE, table_of(round))
        playing = locked.state.playing
        if playing and playing.id == round:
            dealing = Dealing.resume(locked, playing)
        else:
            dealing = _reopen(locked, round)
        hold_swings_to_limit(actor, dealing, stack_gains(reversal(dealing.record.standing)))
        start = dealing.play.start
        with _while_the_chips_are_there(dealing, {}, start.carried, start.pot):
            dealing.void(reason)
        return _view(actor, dealing)


def hold_swings_to_limit(actor: Actor, dealing: Dealing, gains: Counter[str]) -> None:
    require_outside_second(actor, dealing.record)
    hold_to_limit(dealing.table.command, actor, swings(gains, dealing.round.players))


def _reopen(table: LockedTable, round: int) -> Dealing:
    """The table has not been rolled over first, which would itself put the round past mending."""
    latest = table.state.round
    if latest is None or round > latest.id:
        raise NotFound("round", round)
    if round == latest.id and latest.status == "void":
        raise Conflict("round_over", "{:Round} is void.", round)
    if not table.state.live:
        raise Conflict(
            "round_over", "{:Round} has ended at a virtual table. Raise a dispute.", round
        )
    if not table.state.can_mend(round):
        raise Conflict(
            "too_late",
            "Since {:round}, another has started, a pot has been shared, an adjustment has been "
            "made or the table's part of the shift has ended. Raise a dispute.",
            round,
        )
    return Dealing.resume(table, latest)


@contextmanager
def _while_the_chips_are_there(
    dealing: Dealing, net: Mapping[str, int], carried: Carried, pot: int
) -> Iterator[None]:
    """Chips that have come to the table since do not matter. Those that have left it may."""
    was = dealing.play.net()
    moved = any(net.get(str(seat)) != was.get(str(seat)) for seat in dealing.round.left)
    gone = Conflict(
        "too_late",
        "Changing {:round} would move chips that have left the table, or whose player has left. "
        "Raise a dispute.",
        dealing.round.id,
    )
    if moved or dealing.table.state.less_those_who_left(carried, pot)[0]:
        raise gone
    try:
        yield
    except Overdrawn:
        raise gone from None


def _view(actor: Actor, dealing: Dealing) -> RoundView:
    return round_view(actor, dealing.table.state, dealing.record, dealing.play)
