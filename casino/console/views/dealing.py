"""Playing a round. The controls are drawn from `waiting_for`, and know no game."""

from typing import Annotated, Any

from django import forms
from django.http import QueryDict
from msgspec import Meta, Struct

from casino.console.actions import Action, action
from casino.console.context import ViewContext
from casino.console.felt import SUITS, draw_card
from casino.console.fields import Money, Number, OneOf, typed
from casino.console.notation import Answers, Cards
from casino.core.inputs import Id
from casino.core.labels import words
from casino.core.refusals import Conflict
from casino.floor.staff.access import Right
from casino.floor.tables import rounds, shoe_changes
from casino.floor.tables.round_view import RoundView, Waiting, find_record, see_round
from games.asks import Bounds
from games.cards import JOKER, RANKS, UNKNOWN
from games.naming import NAME
from games.script import title

THE_DEALER = 0  # in a path, where a seat's number would be


@action("tables/<id:table>/start", Right.DEAL, rounds.start_round)
class StartRound(Action):
    at_once = True


@action("tables/<id:table>/enter", Right.DEAL, rounds.start_round)
class EnterWholeRound(Action):
    """For a round that has been played to its end."""

    cards = Cards(required=False, help_text="In the order they left the shoe; ?? if unseen.")
    actions = Answers()
    done = "The round is entered."


@action("rounds/<id:round>/finish", Right.DEAL, rounds.finish_round)
class FinishRound(Action):
    """For a hand that had to be played out before you could see its cards."""

    cards = Cards(
        required=False,
        help_text="All of them, in the order they left the shoe. Put each card that you have now "
        "seen in place of its ??, and add the rest.",
    )
    actions = Answers()
    done = "The round is entered."

    def prepare(self) -> None:
        self.fields["actions"].label = "Answers not yet entered"
        if not self.is_bound:
            self.initial["cards"] = find_record(self.ids["round"])[1].sheet().rounds[0].cards


@action("tables/<id:table>/change-shoe", Right.DEAL, shoe_changes.change_shoe)
class ChangeShoe(Action):
    """A virtual shoe that is changed early is listed in the shift's exceptions."""

    done = "The shoe is changed."


class Control(Action):
    """A form for something that `waiting_for` offers."""

    def __init__(
        self,
        context: ViewContext,
        ids: dict[str, Any],
        data: QueryDict | None = None,
        round: RoundView | None = None,
    ) -> None:
        self.round = round or see_round(actor=context.actor, round=ids["round"])
        super().__init__(context, ids, data)

    def offer(self, seat: int | None, say: str) -> tuple[Waiting, dict[str, Bounds]]:
        for waiting in self.round.waiting_for:
            if (
                waiting.seat == seat
                and isinstance(waiting.actions, dict)
                and say in waiting.actions
            ):
                return waiting, waiting.actions[say]
        raise Conflict("not_asked", "The round does not wait for that from you. Look again.")


class FromHand(forms.MultipleChoiceField):
    causes = ("illegal_action",)

    def __init__(self, name: str, count: int, hand: list[str | None]) -> None:
        super().__init__(
            label=f"{words(name)}: {count} cards",
            choices=[(code, draw_card(code)) for code in hand if code],
            widget=forms.CheckboxSelectMultiple,
        )
        self.count = count

    def validate(self, value: Any) -> None:
        if len(value) != self.count:
            raise forms.ValidationError(f"Pick {self.count} cards, not {len(value)}.")
        super().validate(value)


class FromHiddenHand(Cards):
    """Staff who may not see a hand type the cards that its player lays down."""

    def __init__(self, name: str, count: int) -> None:
        super().__init__(label=f"{words(name)}: {count} cards")
        self.widget.attrs["placeholder"] = self.label

    def clean(self, value: Any) -> Any:
        return super().clean(value).split()


@action("rounds/<id:round>/seats/<int:seat>/<slug:say>", Right.ACT)
class Answer(Control):
    template = "parts/answer"
    use_required_attribute = False

    after = Number(Id, widget=forms.HiddenInput)

    def prepare(self) -> None:
        seat = self.ids["seat"]
        hand = self.round.hands.get(str(seat), [])
        # A refusal that goes on record moves the page on, which would wipe it from the form.
        self.at_once = None in hand
        self.initial["after"] = self.round.seq
        for name, bounds in self.offer(seat or None, self.ids["say"])[1].items():
            if "one_of" in bounds:
                options = bounds["one_of"]
                labels = {
                    each: f"Seat {each}" if type(each) is int else words(each) for each in options
                }
                self.fields[name] = OneOf(labels)
            elif "cards" in bounds:
                count = bounds["cards"]
                self.fields[name] = (
                    FromHand(name, count, hand) if any(hand) else FromHiddenHand(name, count)
                )
            else:
                self.fields[name] = Money(Annotated[int, Meta(ge=bounds["min"], le=bounds["max"])])
                limits = f"{typed(bounds['min'])} to {typed(bounds['max'])}"
                self.fields[name].widget.attrs["placeholder"] = limits

    def perform(self, **given: Any) -> None:
        actor, round, after, seat, say = map(given.pop, ("actor", "round", "after", "seat", "say"))
        said = ({"seat": seat} if seat else {}) | {"action": say, **given}
        rounds.answer(actor=actor, round=round, action=said, after=after)


@action("rounds/<id:round>/cards", Right.ACT)
class EnterCard(Control):
    """The next card, or the name of one that was entered unseen."""

    at_once = True
    template = "parts/card_pad"
    use_required_attribute = False

    position = Number(Id, widget=forms.HiddenInput)
    cards = Cards(label="Card")

    def prepare(self) -> None:
        names = _asks_a_name(self.round)
        self.waiting, offered = self.offer(None, NAME if names else "card")
        self.possible = {*offered["card"]["one_of"], *([] if names else [UNKNOWN])}
        self.initial["position"] = self.waiting.position
        # The pad is a tablet's keyboard.
        self.fields["cards"].widget.attrs |= {"inputmode": "none", "placeholder": "as 9H"}

    @property
    def pad(self) -> list[list[tuple[str, str, bool]]]:
        """A row a suit, of each card's code, its picture, and whether the shoe could hold it."""
        rows = [[rank + suit for rank in RANKS[-1] + RANKS[:-1]] for suit in SUITS]
        rows.append([code for code in (UNKNOWN, JOKER.code) if code in self.possible])
        return [[(code, draw_card(code), code in self.possible) for code in row] for row in rows]

    def perform(self, **given: Any) -> None:
        give = rounds.name_card if _asks_a_name(self.round) else rounds.enter_card
        give(card=given.pop("cards"), **given)


def _asks_a_name(round: RoundView) -> bool:
    return any(NAME in (each.actions or ()) for each in round.waiting_for)


class Turn(Struct):
    """Someone whom the round waits for, and the forms with which this visitor may answer."""

    waiting: Waiting
    forms: list[Control]

    @property
    def heading(self) -> str | None:
        """The card pad has its own."""
        waiting = self.waiting
        if waiting.seat:
            return title(waiting.hand or waiting.seat)
        if any(isinstance(form, EnterCard) for form in self.forms):
            return None
        return "Peek" if waiting.unseen and self.forms else "Dealer"


def controls(context: ViewContext, round: RoundView) -> list[Turn]:
    """The dealer's come first, so that they are in one place however many seats are asked."""
    turns = []
    for waiting in sorted(round.waiting_for, key=lambda each: each.seat or THE_DEALER):
        ids = {"round": round.id, "seat": waiting.seat or THE_DEALER}
        offered = waiting.actions if isinstance(waiting.actions, dict) else {}
        drawn: list[Control] = [
            EnterCard(context, {"round": round.id}, round=round)
            if say in ("card", NAME)
            else Answer(context, ids | {"say": say}, round=round)
            for say in offered
        ]
        turns.append(Turn(waiting, drawn))
    return turns
