"""A round replayed with a card or an answer changed. It has no shoe, and changes nothing."""

from collections.abc import Sequence

from msgspec import Struct

from casino.core.refusals import Forbidden
from casino.floor.shifts.founding import floor_currency
from casino.floor.staff.access import PLAYER, Actor, Right
from casino.floor.tables.checks import still_playing
from casino.floor.tables.record import Record
from casino.floor.tables.round_view import find_record
from games.asks import Action
from games.cards import UNKNOWN, parse_cards
from games.driver import Play
from games.errors import Incomplete
from games.facts import CardDealt, CardNamed
from games.narration import narrate
from games.script import DOWN
from ledger.events import Event, Opening
from ledger.secrecy import reveal


class WhatIf(Struct):
    """`net` is what each would have won, `was` what each did, and `difference` the gain.

    The changed hand may end before it needs all that it was given.
    """

    round: int
    cards: str
    net: dict[str, int]
    was: dict[str, int]
    difference: dict[str, int]
    steps: list[str]
    unused_cards: str
    unused_actions: int


def what_if(
    *, actor: Actor, round: int, cards: str | None = None, actions: Sequence[Action] | None = None
) -> WhatIf:
    """`cards` and `actions` replace the round's. A `??` keeps a card that the caller may see."""
    actor.require(Right.AUDIT_ROUNDS)
    _, record = find_record(round)
    if actor.role is PLAYER and actor.id not in record.players.values():
        raise Forbidden("A player may replay only a round at which they sat.")
    if record.ending is None:
        raise still_playing(round)
    sheet = record.sheet(lambda event: _as_seen(actor, record, event))
    [hand] = sheet.rounds
    known = dict(enumerate(hand.cards.split()))
    codes = [
        known.get(index, code) if code == UNKNOWN else code
        for index, code in enumerate((hand.cards if cards is None else cards).split())
    ]
    said = [each.plain() for each in hand.actions] if actions is None else actions
    play = Play(sheet.start())
    play.follow(parse_cards(" ".join(codes)), said)
    if play.waits:
        raise Incomplete(f"{play.describe_wait()} Add it to `cards` or `actions`.")
    net, was = play.net(), record.ending.data.net
    gains = {who: net.get(who, 0) - was.get(who, 0) for who in sorted({*net, *was})}
    return WhatIf(
        round=round,
        cards=" ".join(codes[: len(play.cards)]),
        net=net,
        was=was,
        difference={who: gain for who, gain in gains.items() if gain},
        steps=narrate(play, floor_currency().format),
        unused_cards=" ".join(codes[len(play.cards) :]),
        unused_actions=len(said) - len(play.actions),
    )


def _as_seen(actor: Actor, record: Record, event: Event) -> Opening:
    """Of the secrets that were never opened, a player knows the cards that were theirs to see."""
    if (
        actor.role is PLAYER
        and isinstance(event.data, CardDealt | CardNamed)
        and event.data.face is DOWN
    ):
        seated = record.started.data.players
        if seated.get(event.data.hand) == actor.id:
            return reveal(event)
    return Opening(event.seq, None, "")
