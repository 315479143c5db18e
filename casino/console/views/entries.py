"""The entries behind a report's figure, in that figure's unit and sign."""

from collections.abc import Callable
from datetime import timedelta

import msgspec

from casino.console.context import PageData, ViewContext, money
from casino.console.forms import Listed
from casino.console.pages import page
from casino.console.sheets import SIDES
from casino.core.labels import words
from casino.core.refusals import Invalid
from casino.documents.cells import duration_text, number_text
from casino.floor.staff.access import Right
from casino.reports.entries import EntrySearch, entries_total, list_entries
from casino.reports.figures import Figure
from ledger.database import snapshot

DURATIONS = (Figure.SECONDS_ON_TABLE, Figure.SECONDS_PLAYED)
COUNTS = (
    *(Figure.ROUNDS, Figure.VOIDS, Figure.ERRORS, Figure.DISPUTES),
    *(Figure.COUPS, Figure.PLAYER_ROUNDS, Figure.ROUNDS_WITH_BETS, Figure.ROUNDS_BET_ON),
)


@page("entries", Right.SEE_WALLET, heavy=True)
def entries_page(context: ViewContext) -> PageData:
    actor, asked = context.actor, context.request.GET.dict()
    side = asked.pop("side", "")
    try:
        search = msgspec.convert(asked, EntrySearch, strict=False)
    except msgspec.ValidationError:
        raise Invalid(
            "invalid_field", "This is not a report's link. Open the report again."
        ) from None
    with snapshot():
        found = list_entries(actor=actor, search=search)
        total = entries_total(actor=actor, search=search)
    context.look_up(entry.player for entry in found.results)
    about = {
        "table": search.table,
        "member": search.dealer or search.cashier,
        "player": search.player,
    }
    sign, in_units = -1 if side in SIDES and total < 0 else 1, _units(search.figure)
    paged = search.after or found.after
    return {
        "search": search,
        "about": [context.name(kind, id) for kind, id in about.items() if id],
        "entries": Listed(
            [(each, in_units(sign * each.amount)) for each in found.results], found.after
        ),
        "heading": words(side) if side in SIDES else "Amount",
        "on_page": paged and in_units(sign * sum(each.amount for each in found.results)),
        "rounded": any(each.exact is not None for each in found.results),
        "total": in_units(sign * total),
    }


def _units(figure: Figure) -> Callable[[int], str]:
    if figure in DURATIONS:
        return lambda seconds: duration_text(timedelta(seconds=seconds))
    if figure in COUNTS:
        return number_text
    return money
