"""The count room. Nothing here tells a counter what a box should hold."""

from functools import partial
from typing import Any

from msgspec.structs import replace

from casino.console.actions import Action, action
from casino.console.context import PageData, ViewContext, money
from casino.console.fields import Counted, Paragraph
from casino.console.forms import PAGE
from casino.console.pages import events_in, page
from casino.console.slices import slice_of
from casino.floor.accounting import count_room
from casino.floor.accounting.projections import COUNT_ROOM
from casino.floor.staff.access import COUNTER, Right
from casino.floor.tables.counts import total


def _changes() -> str:
    return f"{events_in(COUNT_ROOM.id())}-{count_room.waiting_boxes().count()}"


@page("count-room", Right.SEE_BOXES, follows=_changes)
def count_room_page(context: ViewContext) -> PageData:
    actor, views = context.actor, partial(count_room.box_views, context.actor)
    done = count_room.search_boxes(actor=actor, status="counted")
    waiting = slice_of(context, "waiting", count_room.waiting_boxes(), PAGE)
    counted = slice_of(context, "counted", done.order_by("-shift", "id"), PAGE)
    return {
        "waiting": replace(waiting, rows=views(waiting.rows)),
        "counted": replace(counted, rows=views(counted.rows)),
        "counts": actor.role is COUNTER,
    }


class OnBox(Action):
    cash = Counted()

    @property
    def about(self) -> str:
        box = count_room.see_box(actor=self.context.actor, box=self.ids["box"])
        return f"{self.context.name('table', box.table)}, shift {box.shift}"

    def confirmation(self, **given: Any) -> str | None:
        """Only the total is read back, since the count is blind."""
        return f"You counted {money(total(given['cash'], 'cash'))}. Go on?"


@action("boxes/<id:box>/count", Right.COUNT_BOXES, count_room.count_box)
class CountBox(OnBox):
    """Enter its cash alone. A second counter signs."""

    done = "The box is counted."


@action("boxes/<id:box>/reverse", Right.COUNT_BOXES, count_room.reverse_box_count)
class ReverseBoxCount(OnBox):
    """Enter what the count should have been. A second counter signs."""

    title = "Reverse count"
    reason = Paragraph()
    grave = True
    done = "The count is put right."
