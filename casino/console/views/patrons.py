"""Who a player is: adding one, changing their details, and importing a list."""

from io import BytesIO
from typing import Any

from django.urls import reverse

from casino.console.actions import Action, Done, action
from casino.console.context import PageData, ViewContext
from casino.console.edits import Edit
from casino.console.fields import Day, Line, Pick
from casino.console.pages import page
from casino.console.uploads import Upload
from casino.floor.cage import players
from casino.floor.cage.details import MAX_CARD
from casino.floor.cage.headings import ListOptions
from casino.floor.cage.importing import import_players
from casino.floor.cage.look_alikes import LookAlike, find_look_alikes
from casino.floor.cage.models import PlayerDetails
from casino.floor.cage.projections import CAGE
from casino.floor.staff.access import Right

NAMED = 5  # look-alikes, in a question
DATE_ORDERS = {"dmy": "Day first", "mdy": "Month first"}
SHOWN = 500  # remarks of each kind, on the page


class WithDetails(Action):
    name = Line()
    card_number = Line(max_length=MAX_CARD, required=False)
    birth_date = Day(required=False)

    def confirmation(self, player: int | None = None, **given: Any) -> str | None:
        alike = [one for one in find_look_alikes(**given) if one.id != player]
        if not alike:
            return None
        who = "an excluded player" if alike[0].excluded else "a player whom we have already"
        lines = [f"This looks like {who}:", *map(_described, alike[:NAMED])]
        more = ["There are more: search for the name."] if alike[NAMED:] else []
        return "\n".join([*lines, *more, "Is it someone else?"])


def _described(one: LookAlike) -> str:
    facts = [
        f"{one.name} #{one.id}" if one.name else f"Player {one.id}, whose details were erased",
        f"born {one.birth_date}" if one.birth_date else None,
        one.card_number and f"card {one.card_number}",
        one.excluded and one.excluded.replace("_", "-").upper(),
    ]
    return "• " + " ".join(", ".join(filter(None, facts)).split())


@action("players/new", Right.ADD_PLAYERS)
class AddPlayer(WithDetails):
    def perform(self, **given: Any) -> Done:
        added = players.add_player(**given)
        to = reverse("player", args=[added.id])
        return Done(f"{given['name']} is player {added.id}", to, {"API token": added.token})


@action("players/<id:player>/details", Right.ADD_PLAYERS, players.change_details)
class ChangeDetails(WithDetails, Edit):
    kept_in = CAGE
    done = "The details are changed."

    def current(self) -> dict[str, Any]:
        person = PlayerDetails.person(players.find_player(self.ids["player"]).id)
        return {name: getattr(person, name) for name in WithDetails.base_fields}

    def confirmation(self, player: int | None = None, **given: Any) -> str | None:
        """A new card alone makes nobody look like anyone."""
        same = all(given[name] == self.current()[name] for name in ("name", "birth_date"))
        return None if same else super().confirmation(player, **given)


class PatronUpload(Upload):
    options = ListOptions
    file_label = "List"
    kinds_of_file = "CSV or XLSX"

    def prepare(self) -> None:
        super().prepare()
        self.fields["file"].widget.attrs["hx-preserve"] = True  # from the try to the import
        self.fields["dates"] = Pick(DATE_ORDERS, blank="As found", required=False)


@page("import-players", Right.IMPORT_PLAYERS, uploads=True)
def import_players_page(context: ViewContext) -> PageData:
    request = context.request
    form = PatronUpload(context, request.POST or None, files=request.FILES or None)
    data: PageData = {"form": form}
    if form.is_valid():
        given = dict(form.cleaned_data)
        upload = given.pop("file")
        with form.taking_blame():
            result = import_players(
                actor=context.actor,
                file=BytesIO(upload.read()),
                options=ListOptions(**given),
                dry_run="import" not in request.POST,
            )
            remarks = {"Refused": result.refused, "Look-alikes": result.look_alikes}
            data |= {
                "name": upload.name,
                "result": result,
                "remarks": [
                    (kind, some[:SHOWN], len(some)) for kind, some in remarks.items() if some
                ],
            }
    return data
