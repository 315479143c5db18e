"""Taking back what was entered in error."""

from typing import Any

from django import forms

from casino.console.actions import Action, Done, action
from casino.console.context import money
from casino.console.fields import Number, Paragraph, Pick
from casino.core.inputs import Id
from casino.core.labels import words
from casino.floor.staff.access import Right
from casino.floor.tables.record import Record
from casino.floor.tables.round_view import find_record
from casino.floor.tables.take_backs import Entry, take_back
from games.facts import AnswerGiven, CardDealt, CardEntry


def last_entry(record: Record) -> tuple[Entry, str] | None:
    """Whether the latest thing entered was a card or an answer, and what to call it."""
    for data in (event.data for event in reversed(record.standing)):
        if isinstance(data, AnswerGiven):
            return "answer", _answer(data)
        if isinstance(data, CardDealt):
            return "card", f"card {data.position}"
        if isinstance(data, CardEntry):
            return "card", f"what was said of card {data.position}"
    return None


def _answer(answer: AnswerGiven) -> str:
    whose = f"seat {answer.seat}'s " if answer.seat else ""
    amount = f" {money(answer.amount)}" if answer.amount else ""
    return f"{whose}{words(answer.action)}{amount}"


@action("rounds/<id:round>/take-back/<id:after>", Right.DEAL)
class TakeBack(Action):
    """The last card or answer. `after` keeps a page that is behind from taking back another."""

    at_once = True

    def perform(self, **given: Any) -> Done:
        what, called = last_entry(find_record(given["round"])[1]) or ("card", "")
        take_back(what=what, **given)
        return Done(f"Taken back: {called}.")


@action("rounds/<id:round>/take-back", Right.MEND_ROUNDS)
class TakeBackAnswer(Action):
    """All that came after it goes too. It is listed in the shift's exceptions."""

    after = Number(Id, widget=forms.HiddenInput)
    reason = Paragraph()
    done = "The answer is taken back."

    def prepare(self) -> None:
        record = find_record(self.ids["round"])[1]
        given = enumerate(record.answers(), start=1)
        answers = {position: f"{position}: {_answer(answer)}" for position, (_, answer) in given}
        self.fields = {"position": Pick(answers, blank="", label="Answer"), **self.fields}
        self.initial = {"position": len(answers), "after": record.events[-1].seq}

    def perform(self, **given: Any) -> None:
        take_back(what="answer", **given)
