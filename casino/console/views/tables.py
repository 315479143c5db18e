"""Making, changing, opening, counting, closing and retiring tables."""

from collections.abc import Callable
from typing import Annotated, Any

from django import forms
from django.urls import reverse
from msgspec import Meta
from msgspec.structs import asdict

from casino.console.actions import Action, Done, action
from casino.console.context import PageData, ViewContext
from casino.console.edits import Edit
from casino.console.fields import Counted, Line, Money, Number, OneOf, Pick
from casino.console.forms import Search
from casino.console.pages import page
from casino.console.views.seats import free_dealers
from casino.core.inputs import MAX_GAME_NAME, AmountOrZero
from casino.core.labels import words
from casino.floor.staff.access import Right
from casino.floor.tables import lifecycle
from casino.floor.tables.models import Table
from casino.floor.tables.state import TABLE, BettingSeconds, NextRoundSeconds, TimeLimit
from casino.floor.tables.table_view import see_table, table_views
from games.game import TERMS, Game
from games.registry import GAMES
from games.unrecorded import unrecorded_game
from ledger.reading import read_stream

GAME_NAMES = {id: game.name for id, game in GAMES.items()}
RULE = "rule_"  # before an option's name, in a form


def _option(name: str, schema: dict[str, Any]) -> forms.Field:
    label = words(name).replace(" bp", ", basis points")
    told = {"label": label, "initial": schema["default"], "help_text": schema["description"]}
    if "enum" in schema:
        return OneOf(schema["enum"], **told)
    if schema["type"] == "boolean":
        return forms.BooleanField(required=False, **told)
    bounds = Annotated[int, Meta(ge=schema["minimum"], le=schema["maximum"])]
    told["required"] = schema["default"] is not None
    return Money(bounds, **told) if name in TERMS else Number(bounds, **told)


class TableSettings(Action):
    wide = True

    name = Line()
    low_float = Money(AmountOrZero, initial=0, help_text="Below this, it needs a fill.")
    time_limit = Number(TimeLimit, required=False, help_text="Seconds for a seat to answer.")
    betting_seconds = Number(
        BettingSeconds,
        required=False,
        label="Betting time",
        help_text="Seconds until it closes by itself, where the house banks.",
    )
    next_round_seconds = Number(
        NextRoundSeconds,
        required=False,
        label="Start rounds after",
        help_text="Seconds. With it, a virtual table starts its own.",
    )
    needs_count = forms.BooleanField(required=False, label="Must be counted at each shift's end")

    def offer_several_seats(self, game: Game[Any]) -> None:
        if not game.hides_seats_cards:
            label = "A player may take several seats"
            self.fields["several_seats"] = forms.BooleanField(required=False, label=label)

    def offer_options(self, game: Game[Any], may: Callable[[str], bool] = bool) -> None:
        options = game.options().items()
        self.fields |= {RULE + name: _option(name, each) for name, each in options if may(name)}

    def leave_out_rounds(self) -> None:
        """An unrecorded table asks nobody anything, has no shoe, and is always counted."""
        timers = ("time_limit", "betting_seconds", "next_round_seconds")
        for name in (*timers, "players_shuffle", "needs_count"):
            self.fields.pop(name, None)

    def rules(self, given: dict[str, Any]) -> dict[str, Any]:
        options = [name for name in given if name.startswith(RULE)]
        return {name.removeprefix(RULE): given.pop(name) for name in options}


@action("tables/new", Right.RUN_TABLES)
class NewTable(TableSettings):
    """It starts closed. Of its rules, only the limits and the house's terms can change later."""

    game = Pick(GAME_NAMES, blank="")
    cards = OneOf(
        ("virtual", "live"), help_text="Virtual cards are dealt here. Live ones are entered."
    )
    field_order = ["name", "game", "cards"]

    def prepare(self) -> None:
        chosen = (self.data or self.context.request.GET).get("game", "")
        game = GAMES.get(chosen) or next(iter(GAMES.values()))
        self.initial["game"] = game.id
        self.fields["game"].widget.attrs |= {"hx-get": self.url, "hx-target": "closest form"}
        self.offer_several_seats(game)
        self.offer_options(game)

    def perform(self, **given: Any) -> Done:
        rules = self.rules(given)
        return Done(to=reverse("table", args=[lifecycle.create_table(rules=rules, **given).id]))


@action("tables/new-unrecorded", Right.RUN_TABLES)
class NewUnrecordedTable(TableSettings):
    """For roulette, craps or any game whose hands nobody enters. Its count is its win."""

    game = Line(max_length=MAX_GAME_NAME, help_text="Any game, such as Roulette.")
    field_order = ["name", "game"]

    def prepare(self) -> None:
        self.leave_out_rounds()
        self.offer_several_seats(game := unrecorded_game("any"))
        self.offer_options(game)

    def clean_game(self) -> str:
        """One spelling, so that reports add a game's tables together."""
        typed = self.cleaned_data["game"].lower()
        known = {name.lower(): id for id, name in GAME_NAMES.items()}
        return known.get(typed) or "_".join(typed.split())[:MAX_GAME_NAME]

    def perform(self, **given: Any) -> Done:
        rules = self.rules(given)
        made = lifecycle.create_table(cards="unrecorded", rules=rules, **given)
        return Done(to=reverse("table", args=[made.id]))


@action("tables/<id:table>/change", Right.RUN_TABLES)
class ChangeTable(TableSettings, Edit):
    """This can be done between rounds."""

    kept_in = TABLE
    players_shuffle = forms.BooleanField(required=False, label="Players may shuffle and cut")
    done = "The table is changed."

    def prepare(self) -> None:
        table = read_stream(TABLE, self.ids["table"]).state
        if table.unrecorded:
            self.leave_out_rounds()
        elif (newest := GAMES[table.game_id].version) > 1:
            told = f"The newest is {newest}. Another version starts a new shoe."
            self.fields["version"] = Number(Annotated[int, Meta(ge=1, le=newest)], help_text=told)
        self.offer_several_seats(table.game)
        self.offer_options(table.game, table.may_change)

    def current(self) -> dict[str, Any]:
        table = see_table(actor=self.context.actor, table=self.ids["table"])
        values = asdict(table) | {RULE + name: value for name, value in table.rules.items()}
        return {name: values[name] for name in self.fields if name in values}

    def perform(self, **given: Any) -> None:
        rules = self.rules(given)
        lifecycle.change_table(rules=rules, **given)


@action("tables/<id:table>/stop-rounds", Right.RUN_TABLES)
class StopRounds(Action):
    """Any round that is being played goes on. Its settings can start the table again."""

    done = "The table no longer starts its own rounds."

    def perform(self, **given: Any) -> None:
        lifecycle.change_table(next_round_seconds=None, **given)


@action("tables/<id:table>/open", Right.RUN_TABLES, lifecycle.open_table)
class OpenTable(Action):
    """The float comes from the vault."""

    float = Counted()
    dealer = Pick(free_dealers, blank="")
    done = "The table is open."


@action("tables/<id:table>/end-game", Right.RUN_TABLES, lifecycle.end_game)
class EndGame(Action):
    """A carried pot is shared out, and a bank goes back to its banker."""

    done = "The game is ended."


@action("tables/<id:table>/retire", Right.RUN_TABLES, lifecycle.retire_table)
class RetireTable(Action):
    """It leaves the Floor and the lists, and stays in the reports. It can be reinstated."""

    done = "The table is retired."


@action("tables/<id:table>/reinstate", Right.RUN_TABLES, lifecycle.reinstate_table)
class ReinstateTable(Action):
    """It comes back to the Floor, closed."""

    done = "The table is reinstated."


class TableSearch(Search):
    retired = Pick({True: "Retired"}, blank="In use", label="Tables")


@page("tables", Right.RUN_TABLES)
def tables_page(context: ViewContext) -> PageData:
    search = TableSearch(context)
    tables = Table.objects.filter(retired=search.filters.get("retired", False))
    return {"search": search, "tables": search.listed(tables, table_views, oldest_first=True)}
