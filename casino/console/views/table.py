"""A table as it is played, and its record for the pit."""

from casino.console.context import PageData, ViewContext, money
from casino.console.felt import table_felt
from casino.console.forms import PAGE, Listed, Search
from casino.console.pages import events_in, page
from casino.console.views.dealing import controls
from casino.console.views.take_backs import last_entry
from casino.floor.cage.players import descriptions
from casino.floor.cage.projections import CAGE
from casino.floor.pit.dealers import search_stints, stint_views
from casino.floor.pit.shifts import current_shift
from casino.floor.pit.slips import slip_views, slips_on_the_way
from casino.floor.shifts.projections import FLOOR
from casino.floor.staff.access import DEALER, SUPERVISOR, Right
from casino.floor.tables.checks import answers_for, deals
from casino.floor.tables.feed import table_events
from casino.floor.tables.part_view import part_views, search_parts
from casino.floor.tables.roads import shoe_roads
from casino.floor.tables.round_view import RoundView, find_record, see_round
from casino.floor.tables.state import TABLE
from casino.floor.tables.table_view import TableView, see_table, table_view
from games.game import options_in_words
from games.roads import ROWS
from ledger.database import snapshot
from ledger.reading import read_stream

RECENT = 10
ROAD_COLUMNS = {
    "bead_plate": 14,
    "big_road": 34,
    "big_eye_boy": 32,
    "small_road": 32,
    "cockroach": 32,
}


def _changes(table: int) -> int:
    return events_in(TABLE.id(table), FLOOR.id(), CAGE.id())


@page("tables/<id:table>", Right.WATCH, follows=_changes)
def table_page(context: ViewContext, table: int) -> PageData:
    actor = context.actor
    with snapshot():
        stream = read_stream(TABLE, table)
        state, view = stream.state, table_view(stream)
        latest = view.latest_round if state.is_open else None
        round = see_round(actor=actor, round=latest) if latest else None
        record = find_record(view.round)[1] if view.round and state.live else None
    mendable = state.can_mend(latest) and round is not None and round.status == "settled"
    context.look_up(seat.player for seat in view.seats)
    seats = range(1, state.game.seats(state.rules)[1] + 1)
    return {
        "table": view,
        "unrecorded": state.unrecorded,
        "described": _descriptions(context, view),
        "round": round,
        "now": _now(round, mendable=mendable),
        "last_entry": last_entry(record) if record else None,
        "answered": record and record.answers(),
        "felt": table_felt(view, round),
        "controls": controls(context, round) if round else [],
        "free_seats": [seat for seat in seats if state.is_open and seat not in state.seats],
        "roads": _roads(context, table) if state.game.roads and state.is_open else None,
        "slips": slip_views(slips_on_the_way(table)),
        "count_due": state.is_open and view.shift < current_shift(actor=actor).id,
        "mendable": mendable,
        "deals": deals(actor, state),
        "attends": deals(actor, state) or actor.role is SUPERVISOR,
        "takes_tips": answers_for(actor, state, None),
        "may_relieve": actor.role is DEALER and not deals(actor, state),
    }


@page("tables/<id:table>/record", Right.SEE_PIT)
def table_record_page(context: ViewContext, table: int) -> PageData:
    actor, search = context.actor, Search(context)
    view = see_table(actor=actor, table=table)
    last = min(search.cleaned_data.get("after") or view.seq + 1, view.seq + 1) - 1
    before = max(last - PAGE, 0)
    events = table_events(actor=actor, table=table, after=before, limit=last - before)
    return {
        "table": view,
        "rules": options_in_words(view.rules, money),
        "parts": part_views(search_parts(actor=actor, table=table).order_by("-id")[:RECENT]),
        "stints": stint_views(search_stints(actor=actor, table=table).order_by("-id")[:RECENT]),
        "events": Listed(events[::-1], before + 1 if before else None),
    }


def _now(round: RoundView | None, *, mendable: bool) -> str:
    """What to tell a dealer whose key does not fit."""
    if round is None or round.status != "playing":
        fetch = " Fetch a supervisor to correct it." if mendable else ""
        return f"The round is over.{fetch}" if round else "No round has started."
    whom = [f"seat {each.seat}" if each.seat else "the dealer" for each in round.waiting_for]
    cards = [each.position for each in round.waiting_for if each.position]
    return f"The round waits for {f'card {cards[0]}' if cards else ' or '.join(whom)}."


def _descriptions(context: ViewContext, table: TableView) -> dict[int, str | None]:
    """Of the walk-ups, for those who may see players' details."""
    walk_ups = [seat.player for seat in table.seats if seat.walk_up]
    return descriptions(walk_ups if context.actor.may(Right.SEE_PLAYERS) else [])


def _roads(context: ViewContext, table: int) -> list[PageData]:
    """Like a scoreboard, a road that outgrows its grid shows its latest columns."""
    roads, drawn = shoe_roads(actor=context.actor, table=table), []
    for name, columns in ROAD_COLUMNS.items():
        cells = getattr(roads, name)
        first = max([0, *(cell.column + 1 - columns for cell in cells)])
        grid = "".join(f"M{line} 0V{ROWS}M0 {line}H{columns}" for line in range(1, columns))
        drawn.append(
            {"name": name, "cells": cells, "first": first, "columns": columns, "grid": grid}
        )
    return drawn
