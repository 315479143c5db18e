"""A hand sheet as it is typed: cards with spaces between, and one answer a line.

2 bet 25.00 on banker
deal
3 set low 9H KS
"""

import re
from collections.abc import Iterable
from typing import Any

import msgspec
from django import forms
from django.core.exceptions import ValidationError

from casino.console.fields import Line, Paragraph, read_amount, typed
from games.asks import Action, SheetAction
from games.cards import parse_card
from games.errors import RuleError
from games.sheet import MAX_ACTIONS, MAX_CARDS_TEXT

NAMED = [name for name in SheetAction.__struct_fields__ if name not in ("seat", "action", "amount")]


def read_cards(text: str) -> list[str]:
    """Letter case and spaces do not matter, and 10 is a ten."""
    codes = re.findall(r"\S\S?", text.upper().replace("10", "T").replace(",", " "))
    try:
        for code in codes:
            parse_card(code)
    except RuleError as error:
        raise ValidationError(str(error)) from None
    return codes


def spell_answers(answers: Iterable[SheetAction]) -> str:
    lines = []
    for answer in answers:
        said = [answer.seat, answer.action, None if answer.amount is None else typed(answer.amount)]
        for name in NAMED:
            if (value := getattr(answer, name)) is not None:
                said += [name, " ".join(value) if isinstance(value, list) else value]
        lines.append(" ".join(str(word) for word in said if word is not None))
    return "\n".join(lines)


def read_answer(line: str) -> Action:
    head, *named = re.split(rf"\s+({'|'.join(NAMED)})\s+", line.strip().lower())
    if not (match := re.fullmatch(r"(?:([0-9]{1,2})\s+)?([a-z_]+)(?:\s+(.+))?", head)):
        raise ValidationError("Write the seat and then what it said, as in 2 bet 25.")
    answer: dict[str, Any] = {"seat": match[1], "action": match[2]}
    answer["amount"] = read_amount(match[3]) if match[3] else None
    for name, value in zip(named[::2], named[1::2], strict=True):
        answer[name] = "_".join(value.split()) if name in ("on", "to") else read_cards(value)
    try:
        return msgspec.convert(answer, SheetAction, strict=False).plain()
    except msgspec.ValidationError:
        raise ValidationError("Write a seat by its number, and keep the words short.") from None


class Cards(Line):
    causes = ("impossible_card", "incomplete", "leftover")

    def __init__(self, **more: Any) -> None:
        widget = forms.TextInput({"class": "codes", "spellcheck": "false"})
        super().__init__(max_length=MAX_CARDS_TEXT, widget=widget, **more)

    def to_python(self, value: Any) -> str | None:
        return " ".join(read_cards(super().to_python(value) or "")) or None


class Answers(Paragraph):
    causes = ("illegal_action",)

    def __init__(self) -> None:
        super().__init__(
            label="Answers",
            required=False,
            max_length=40 * MAX_ACTIONS,
            widget=forms.Textarea({"rows": 7, "class": "codes", "spellcheck": "false"}),
            help_text="One a line, in the order they were said: the seat, then its words, as in "
            "2 bet 25. The dealer's have no seat.",
        )

    def clean(self, value: Any) -> list[Action]:
        answers = []
        for number, line in enumerate((super().clean(value) or "").splitlines(), start=1):
            try:
                answers += [read_answer(line)] if line.strip() else []
            except ValidationError as error:
                raise ValidationError(f"Line {number}: {error.message}") from None
        return answers
