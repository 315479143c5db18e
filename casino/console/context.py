"""One request by a member of staff, and what things are called in the answer to it."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from casino.core.labels import told_apart, words
from casino.floor.cage.players import player_labels
from casino.floor.pit.shifts import Delay, HoldingTable
from casino.floor.shifts.founding import floor_currency
from casino.floor.staff.access import Actor, Right
from casino.floor.staff.members import member_names
from casino.floor.staff.models import Member
from casino.floor.tables.models import Table
from casino.floor.tables.record import table_and_number
from casino.runtime.turns import begin_heavy_work

PageData = dict[str, Any]

DELAYS: dict[Delay, str] = {
    "needs_count": "waits to be counted",
    "round_in_progress": "is finishing a round",
    "changing_over": "is changing over",
}


def delay(table: HoldingTable) -> str:
    return "is damaged" if table.damaged else DELAYS[table.why]


def money(amount: int) -> str:
    return floor_currency().format(amount)


class ViewContext:
    def __init__(self, request: HttpRequest, actor: Actor) -> None:
        self.request = request
        self.actor = actor
        self._players: dict[int, str] = {}

    def render(self, template: str, data: Mapping[str, Any], status: int = 200) -> HttpResponse:
        shared = {"view": self, "may": {right.name: self.actor.may(right) for right in Right}}
        return render(self.request, f"console/{template}.html", {**shared, **data}, None, status)

    def begin_heavy_work(self) -> None:
        begin_heavy_work(self.actor.ref, player=False)

    @cached_property
    def tables(self) -> dict[int, str]:
        return told_apart(dict(Table.objects.order_by("id").values_list("id", "name")))

    @cached_property
    def members(self) -> dict[int, str]:
        return told_apart(member_names(Member.objects.values_list("id", flat=True)))

    def look_up(self, players: Iterable[int | None]) -> None:
        """In one query, for a page that will name many."""
        if self.actor.may(Right.SEE_PLAYERS):
            self._players |= player_labels(id for id in players if id)

    def name(self, kind: str, id: int) -> str:
        """As in the API, a role that may not list players knows them only by number."""
        if kind == "round":
            table, number = table_and_number(id)
            return f"{self.name('table', table)} #{number}"
        if kind == "player" and id not in self._players:
            self.look_up([id])
        match kind:
            case "table":
                known = self.tables
            case "member":
                known = self.members
            case _:
                known = self._players if kind == "player" else {}
        return known.get(id) or f"{words(kind)} {id}"
