"""Asks and answers.

An ask lists what each seat may say. That one description validates an action, tells clients what
they may do, and drives bots.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, TypedDict

import msgspec
from msgspec import Meta, Struct

from games.cards import Card, parse_card
from games.errors import IllegalAction

DEALER = None  # the seat of the dealer's own answers
NO_BETS = "no_bets"  # the dealer ends a round in which nobody has bet
CLOSING = (NO_BETS, "deal")  # the dealer's answers that close the betting
TIME_OUT_ORDER = ("pass", "stand", "pull", "keep", "turn", "fold", "house_way", "hit")

Action = dict[str, Any]  # as a hand sheet has it: {"seat": 2, "action": "bet", "amount": 100}
Word = Annotated[str, Meta(max_length=40)]
Picked = Annotated[list[Word], Meta(max_length=13)]


class SheetAction(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Something said by a seat or, with no `seat`, by the dealer."""

    action: Word
    seat: int | None = None
    amount: int | None = None
    on: Word | None = None
    to: int | None = None
    low: Picked | None = None
    top: Picked | None = None
    middle: Picked | None = None
    bottom: Picked | None = None

    def plain(self) -> Action:
        if self.low or self.top or self.middle or self.bottom:
            for picked in (self.low, self.top, self.middle, self.bottom):
                for code in picked or ():
                    parse_card(code)
        action: Action = msgspec.to_builtins(self)
        return action


class Bounds(TypedDict, total=False):
    """What a field may be: from `min` to `max`, `one_of` these, or so many `cards` of the hand."""

    min: int
    max: int
    one_of: list[str | int]
    cards: int


class Amount(Struct, frozen=True):
    min: int
    max: int

    def describe(self) -> Bounds:
        return {"min": self.min, "max": self.max}

    def accept(self, name: str, value: object) -> int:
        if type(value) is not int:
            raise IllegalAction(f"`{name}` must be a whole number from {self.min} to {self.max}.")
        if not self.min <= value <= self.max:
            raise IllegalAction(f"`{name}` must be from {{}} to {{}}.", self.min, self.max)
        return value


class Choice(Struct, frozen=True):
    one_of: Sequence[str | int]
    default: str | None = None

    def describe(self) -> Bounds:
        return {"one_of": list(self.one_of)}

    def accept(self, name: str, value: object) -> object:
        chosen = self.default if value is None else value
        if type(chosen) is bool or chosen not in self.one_of:
            raise IllegalAction(f"`{name}` must be one of {', '.join(map(str, self.one_of))}.")
        return chosen


class FromHand(Struct, frozen=True):
    count: int
    hand: Sequence[Card]

    def describe(self) -> Bounds:
        return {"cards": self.count}

    def accept(self, name: str, value: object) -> list[Card]:
        held = {card.code: card for card in self.hand}
        if not (
            isinstance(value, list)
            and len(value) == self.count
            and all(isinstance(code, str) and code in held for code in value)
        ):
            raise IllegalAction(f"`{name}` must be {self.count} cards of the seat's own hand.")
        return [held[code] for code in value]


Field = Amount | Choice | FromHand
Open = Mapping[str, Mapping[str, Field]]  # the actions open to one seat, each with its fields


class Answer(Struct, frozen=True):
    """An action that was accepted. The dealer's has seat 0."""

    seat: int
    action: str
    fields: dict[str, Any]

    @property
    def amount(self) -> int:
        amount: int = self.fields["amount"]
        return amount


class Ask(Struct, frozen=True):
    """A script's question to one or more seats. The first of them to answer is heard."""

    seats: Mapping[int | None, Open]
    secret: bool = False  # others learn only that the seat has `set` its hand
    check: Callable[[Answer], None] | None = None  # raises for what bounds cannot express
    absent: Callable[[int], Action] | None = None  # a time-out's answer where no plain one is open
    hand: int | str | None = None  # which of its hands the seat answers for, if it may have several
    seems: Open | None = None  # where hidden cards decide what is open: all that could be

    def accept(self, action: Action) -> Answer:
        seat, name = action.get("seat"), action["action"]
        if seat not in self.seats:
            raise IllegalAction(f"{_who(seat).capitalize()} is not being asked. {self.describe()}")
        if name not in self.seats[seat]:
            open_now = " or ".join(self.seats[seat])
            raise IllegalAction(f"{_who(seat).capitalize()} may say {open_now}, not {name[:20]!r}.")
        fields = self.seats[seat][name]
        for key in action:
            if key not in fields and key not in ("seat", "action"):
                raise IllegalAction(f"`{name}` takes no `{key}`.")
        values: dict[str, Any] = {}
        picked: list[Card] = []
        for key, field in fields.items():
            values[key] = field.accept(key, action.get(key))
            if type(field) is FromHand:
                picked += values[key]
        if picked and len(set(picked)) < len(picked):
            raise IllegalAction("A card may be used only once.")
        answer = Answer(seat or 0, name, values)
        if self.check:
            self.check(answer)
        return answer

    def seems_open(self, seat: int | None) -> Open:
        """To one who cannot see the seat's cards."""
        return self.seems if self.seems and seat is not DEALER else self.seats[seat]

    def time_out(self, seat: int) -> Action | None:
        """What is said for an absent seat, or None if the round can go on without it."""
        for name in TIME_OUT_ORDER:
            if name in self.seats[seat]:
                return {"seat": seat, "action": name}
        return self.absent(seat) if self.absent else None

    def closing(self) -> Action | None:
        """What closes the betting, while it is open. Nothing is dealt if nobody has bet."""
        offered = self.seats.get(DEALER, {})
        return next(({"action": name} for name in CLOSING if name in offered), None)

    def describe(self) -> str:
        return f"The round waits for {' or '.join(map(_who, self.seats)) or 'a void'}."


def _who(seat: int | None) -> str:
    return "the dealer" if seat is DEALER else f"seat {seat}"
