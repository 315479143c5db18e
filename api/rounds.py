from typing import Annotated

from msgspec import Meta

from api.endpoint import Endpoint, operation
from api.parsing import Input, Reasoned, fields
from api.routes import route
from casino.core.inputs import Id, Text
from casino.floor.staff.access import Actor, Right
from casino.floor.tables import corrections, rounds
from casino.floor.tables.round_view import RoundView, see_round
from casino.floor.tables.take_backs import Entry, take_back
from games.asks import Action, SheetAction, Word
from games.sheet import MAX_ACTIONS, MAX_CARDS_TEXT

CardList = Annotated[
    str,
    Meta(max_length=MAX_CARDS_TEXT, description="In the order they left the shoe; `??` if unseen."),
]
ActionList = Annotated[list[SheetAction], Meta(max_length=MAX_ACTIONS)]
Position = Annotated[int, Meta(ge=0, le=1_000, description="A card's place in the round, from 1.")]


class NewRound(Input, frozen=True):
    """Empty to start a round. At a live table, `cards` and `actions` enter a whole one."""

    cards: CardList | None = None
    actions: ActionList | None = None


class RoundAction(SheetAction, frozen=True):
    """An action as in a hand sheet or, at a live table, the actions `card` and `name`.

    `after` is the round's `seq` as last seen. The answer is refused if its seat has answered or
    been timed out since.
    """

    card: Word | None = None
    position: Position | None = None
    after: Id | None = None


class RestOfRound(Input, frozen=True):
    """`cards` are all the round's, where `??` keeps one as entered. `actions` are yet to come."""

    cards: CardList = ""
    actions: ActionList = []


class TakeBack(Input, frozen=True):
    """`position` counts the round's cards, or its answers, from 1.

    With `after`, the round's `seq` as last seen, nothing is taken back if it has moved on.
    """

    what: Entry = "card"
    position: Position | None = None
    after: Id | None = None
    reason: Text | None = None


class Correction(Input, frozen=True):
    """Without `actions`, the answers stay as they were entered."""

    reason: Text
    cards: CardList
    actions: ActionList | None = None


def plain(actions: list[SheetAction] | None) -> list[Action] | None:
    return None if actions is None else [action.plain() for action in actions]


class TableRounds(Endpoint):
    @operation(Right.START_ROUNDS, status=201)
    def post(self, actor: Actor, table: int, body: NewRound) -> RoundView:
        """Start a round, as the table's dealer or its device. A device enters no whole round."""
        actions = plain(body.actions)
        return rounds.start_round(actor=actor, table=table, cards=body.cards, actions=actions)


class OneRound(Endpoint):
    @operation(Right.WATCH)
    def get(self, actor: Actor, round: int) -> RoundView:
        """See a round, as the caller may see it."""
        return see_round(actor=actor, round=round)


class Actions(Endpoint):
    @operation(Right.ACT, example={"seat": 1, "action": "bet", "on": "banker", "amount": 1_000})
    def post(self, actor: Actor, round: int, body: RoundAction) -> RoundView:
        """Give one of the answers in `waiting_for`, enter a card, or name one that was unseen."""
        action = body.plain()
        beside = {name: action.pop(name, None) for name in ("card", "position", "after")}
        return rounds.act(actor=actor, round=round, action=action, **beside)


class FinishRound(Endpoint):
    @operation(Right.DEAL, example={"cards": "9H 6S", "actions": [{"seat": 2, "action": "stand"}]})
    def post(self, actor: Actor, round: int, body: RestOfRound) -> RoundView:
        """Finish a live round at once, from what has been entered.

        This is for a hand whose rules need a face-down card before the dealer may see it.
        """
        actions = plain(body.actions)
        return rounds.finish_round(actor=actor, round=round, cards=body.cards, actions=actions)


class TakeBacks(Endpoint):
    @operation(Right.DEAL, example={"position": 3})
    def post(self, actor: Actor, round: int, body: TakeBack) -> RoundView:
        """Take back the last card or answer, or the one at `position`, and all that came after.

        Once a card has come out since an answer, it takes a supervisor who is not dealing, and a
        `reason`.
        """
        return take_back(actor=actor, round=round, **fields(body))


class Corrections(Endpoint):
    @operation(
        Right.MEND_ROUNDS, example={"reason": "A 6 was read as a 9.", "cards": "6H 2S KD 7C"}
    )
    def post(self, actor: Actor, round: int, body: Correction) -> RoundView:
        """Settle a live round again, by its right cards.

        This can be done until the next round starts, the chips that it would move leave the table,
        or its part of the shift ends. After that, raise a dispute.
        """
        return corrections.correct_round(
            actor=actor,
            round=round,
            reason=body.reason,
            cards=body.cards,
            actions=plain(body.actions),
        )


class VoidRound(Endpoint):
    @operation(Right.MEND_ROUNDS, example={"reason": "Banker drew against a natural."})
    def post(self, actor: Actor, round: int, body: Reasoned) -> RoundView:
        """Void a round, giving every chip back.

        A live round that has settled can be voided for as long as it could be corrected.
        """
        return corrections.void_round(actor=actor, round=round, **fields(body))


routes = [
    route("rounds/<id:round>/actions", Actions),
    route("tables/<id:table>/rounds", TableRounds),
    route("rounds/<id:round>", OneRound),
    route("rounds/<id:round>/finish", FinishRound),
    route("rounds/<id:round>/take-back", TakeBacks),
    route("rounds/<id:round>/correct", Corrections),
    route("rounds/<id:round>/void", VoidRound),
]
