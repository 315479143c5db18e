"""Refusals as the console words them: in the currency, on the casino's clocks, by its labels."""

from collections.abc import Mapping
from datetime import datetime

from django import forms
from django.utils import timezone

from casino.console.context import ViewContext, money
from casino.core.labels import words
from casino.core.terms import Terms
from casino.documents.cells import time_text


class PageTerms(Terms):
    def __init__(self, context: ViewContext, fields: Mapping[str, forms.Field] = {}) -> None:
        """`fields` are those of the form that was refused, by their names in the service."""
        self.context, self.fields = context, fields

    def amount(self, amount: int) -> str:
        return money(amount)

    def moment(self, moment: datetime) -> str:
        return time_text(moment, timezone.get_current_timezone())

    def name(self, kind: str, id: int) -> str:
        return self.context.name(kind.lower(), id)

    def field(self, name: str) -> str:
        label = self.fields[name].label if name in self.fields else None
        return f"“{label or words(name)}”"

    def setting(self, option: str, value: str = "") -> str:
        if isinstance(field := self.fields.get(option), forms.ChoiceField):
            value = dict(field.widget.choices).get(value, value) if value else value
        return self.field(option) + (f" set to {value}" if value else "")
