"""Fields as the pit types them. Their bounds are read from the types that the API checks by.

A field's `causes` are the codes of the refusals that belong beside it.
"""

import re
from collections.abc import Callable, Mapping
from typing import Any, get_args

import msgspec
from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Q
from django.urls import reverse_lazy
from msgspec import Meta

from casino.console.context import ViewContext, money
from casino.core.inputs import MAX_NAME, MAX_TEXT, Amount, AmountOrZero
from casino.core.labels import told_apart, words
from casino.core.money import MINUS
from casino.core.refusals import Invalid
from casino.core.spelling import card_key, name_key
from casino.floor.cage import models
from casino.floor.cage.models import PlayerDetails
from casino.floor.cage.players import named
from casino.floor.shifts.founding import floor_currency
from casino.floor.shifts.models import Shift
from casino.floor.staff.access import Right
from casino.floor.tables.counts import Count
from casino.floor.tables.models import Table

Options = Mapping[Any, str]

SHIFTS_OFFERED = 100


def bounds(kind: Any) -> tuple[int, int]:
    [meta] = [each for each in get_args(kind) if isinstance(each, Meta)]
    return int(meta.ge or 0), int(meta.le or 0)


def typed(amount: int) -> str:
    return f"{floor_currency().decimal(amount):,f}"


def read_amount(text: str) -> int:
    try:
        return floor_currency().parse(text)
    except Invalid as refusal:
        raise ValidationError(refusal.detail) from None


class Line(forms.CharField):
    def __init__(self, **more: Any) -> None:
        super().__init__(**{"max_length": MAX_NAME, "empty_value": None, **more})


class Paragraph(Line):
    def __init__(self, **more: Any) -> None:
        super().__init__(**{"max_length": MAX_TEXT, "widget": forms.Textarea({"rows": 3}), **more})


class Number(forms.IntegerField):
    def __init__(self, kind: Any, **more: Any) -> None:
        least, most = bounds(kind)
        super().__init__(min_value=least, max_value=most, **more)


class Day(forms.DateField):
    def __init__(self, **more: Any) -> None:
        picker = forms.TextInput({"type": "date"})
        super().__init__(widget=picker, input_formats=["%Y-%m-%d"], **more)


class Money(forms.Field):
    """Typed in the currency, and given in minor units."""

    causes = ("insufficient_funds", "illegal_action", "too_large")

    def __init__(self, kind: Any = Amount, **more: Any) -> None:
        self.least, self.most = bounds(kind)
        keypad = "decimal" if self.least >= 0 else "text"  # a tablet's has no minus
        super().__init__(widget=forms.TextInput({"inputmode": keypad, "class": "amount"}), **more)

    @property
    def symbol(self) -> str:
        return floor_currency().symbol

    def prepare_value(self, value: Any) -> Any:
        return typed(value) if isinstance(value, int) else value

    def to_python(self, value: Any) -> int | None:
        if not (text := (value or "").strip()):
            return None
        negative = self.least < 0 and text.startswith(("-", MINUS))
        amount = -read_amount(text[1:]) if negative else read_amount(text)
        if amount < self.least:
            raise ValidationError(f"The least is {money(self.least)}.")
        if amount > self.most:
            raise ValidationError(f"The most is {money(self.most)}.")
        return amount


class Counted(Money):
    """A total, or so many of each denomination."""

    def __init__(self, **more: Any) -> None:
        hint = "A total, or how many of each denomination: 400 x 25 + 20 x 100."
        super().__init__(AmountOrZero, **{"help_text": hint, **more})
        self.widget.attrs["inputmode"] = "text"

    def to_python(self, value: Any) -> Any:
        if not re.search(r"[0-9]\s*[x×*]", value or "", re.IGNORECASE):
            return super().to_python(value)
        piles = []
        for pile in value.split("+"):
            if not (match := re.fullmatch(r"([0-9]{1,9})\s*[xX×*](.+)", pile.strip())):
                raise ValidationError("Write each pile as how many, x, and the denomination.")
            piles.append({"count": int(match[1]), "denomination": read_amount(match[2])})
        try:
            return msgspec.convert(piles, Count)
        except msgspec.ValidationError:
            raise ValidationError("There is no such denomination, or too many piles.") from None


class OneOf(forms.TypedChoiceField):
    """A few choices, all on view: the values of a Literal, or values with their labels."""

    widget: Any = forms.RadioSelect

    def __init__(self, options: Any, **more: Any) -> None:
        if not isinstance(options, Mapping):
            options = {each: words(each) for each in get_args(options) or options}
        values = {str(each): each for each in options}
        more = {"initial": next(iter(options), None), "empty_value": None, **more}
        super().__init__(choices=list(options.items()), coerce=values.__getitem__, **more)


class Pick(forms.TypedChoiceField):
    """One from a list, which may depend on who asks and when."""

    def __init__(
        self,
        options: Options | Callable[[ViewContext], Options],
        *,
        blank: str = "Any",
        **more: Any,
    ) -> None:
        super().__init__(empty_value=None, **more)
        self.options, self.blank = options, blank

    def fill(self, context: ViewContext) -> None:
        options = self.options(context) if callable(self.options) else self.options
        self.choices = [*([("", self.blank)] if self.blank else []), *options.items()]
        self.coerce = {str(each): each for each in options}.__getitem__


class Player(Line):
    """A number, a card or a name. The suggestions end in `#number`, which settles it."""

    causes = ("player_barred", "player_self_excluded")

    def __init__(self, **more: Any) -> None:
        super().__init__(max_length=2 * MAX_NAME, **more)
        self.by_name = False

    def fill(self, context: ViewContext) -> None:
        self.by_name = context.actor.may(Right.SEE_PLAYERS)
        self.widget.attrs["placeholder"] = "Name, number or card" if self.by_name else "Number"
        if self.by_name:
            self.widget.attrs |= {
                "list": "players",
                "hx-get": reverse_lazy("suggestions"),
                "hx-trigger": "input changed delay:200ms",
                "hx-target": "#players",
                "hx-swap": "innerHTML",
                "hx-sync": "this:replace",  # not the form's, which would wait for it
            }

    def clean(self, value: Any) -> int | None:
        if (text := super().clean(value)) is None:
            return None
        if picked := re.fullmatch(r".*#([0-9]{1,15})", text):
            return int(picked[1])
        number = int(text) if re.fullmatch("[0-9]{1,15}", text) else None
        if holder := PlayerDetails.objects.filter(card_key=card_key(text)).first():
            if number != holder.id and models.Player.objects.filter(id=number or 0).exists():
                raise ValidationError(
                    f"That is one player's number and another's card. "
                    f"Type #{number} or #{holder.id}."
                )
            return int(holder.id)
        if number is not None:
            return number
        if not self.by_name:
            raise ValidationError("Give the player's number.")
        for lookup in (Q(name_key=name_key(text)), named(text)):
            match PlayerDetails.objects.filter(lookup).exclude(name="")[:2][::1]:
                case [found]:
                    return int(found.id)
                case [_, _]:
                    raise ValidationError("More than one player has such a name. Pick one.")
        raise ValidationError("No player has such a name.")


def labelled(kind: Any) -> Options:
    return {each: words(each) for each in get_args(kind)}


def tables(context: ViewContext) -> Options:
    """Those in use, and a retired one if the address names it."""
    retired = set(Table.objects.filter(retired=True).values_list("id", flat=True))
    asked = context.request.GET.get("table")
    return {
        id: name for id, name in context.tables.items() if id not in retired or str(id) == asked
    }


def staff(context: ViewContext) -> Options:
    return dict(sorted(context.members.items(), key=lambda member: member[1]))


def shifts(context: ViewContext) -> Options:
    """The latest, and an older one if the address names it."""
    found = list(Shift.objects.order_by("-id")[:SHIFTS_OFFERED])
    if re.fullmatch("[0-9]{1,9}", asked := context.request.GET.get("shift", "")):
        found += Shift.objects.filter(id=asked)
    return told_apart({shift.id: f"{shift.name}, {shift.day}" for shift in found})
