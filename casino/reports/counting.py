"""How the counts stand: those that are awaited, that nobody made, and that came out wrong."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from casino.floor.accounting.count_room import waiting_boxes
from casino.floor.accounting.events import Reversed
from casino.floor.accounting.models import BoxCount
from casino.floor.tables.models import Part, Table
from casino.floor.tables.parts import tables_behind
from casino.reports.figures import Figure
from casino.reports.models import Entry
from ledger.events import holds
from ledger.reading import read_event

MOST_NAMED = 12
PLACES = {
    Figure.TRAY_OVER_SHORT.value: "tray",
    Figure.BOX_OVER_SHORT.value: "drop box",
    Figure.CAGE_CASH_OVER_SHORT.value: "cash",
    Figure.CAGE_CHIPS_OVER_SHORT.value: "chips",
}


class Awaited(Struct):
    """A table that is still in a shift that has ended, or a `box` for the count room."""

    what: Literal["table", "box"]
    table: int
    shift: int
    box: int | None = None


def awaited(shift: int) -> list[Awaited]:
    """An earlier shift's count too, since it moves this one's opening balances."""
    tables = tables_behind().filter(shift__lte=shift)
    boxes = waiting_boxes().filter(shift__lte=shift)
    return [
        *(Awaited("table", table.id, table.shift) for table in tables),
        *(Awaited("box", box.table, box.shift, box.id) for box in boxes),
    ]


def awaited_in_words(waiting_for: Sequence[Awaited]) -> str:
    tables = Table.objects.in_bulk({each.table for each in waiting_for[:MOST_NAMED]})
    named = [
        f"the count of {tables[each.table].name}'s box of shift {each.shift}"
        if each.box
        else f"{tables[each.table].name} to leave shift {each.shift}"
        for each in waiting_for[:MOST_NAMED]
    ]
    more = f"; and {len(waiting_for) - len(named)} more" if len(waiting_for) > len(named) else ""
    return f"Waiting for {'; '.join(named)}{more}."


def damaged_in_words(damaged: Sequence[int]) -> str:
    tables = Table.objects.filter(id__in=damaged[:MOST_NAMED]).order_by("id")
    named = ", ".join(f"{table.name} (table {table.id})" for table in tables)
    more = f", and {len(damaged) - MOST_NAMED} more" if len(damaged) > MOST_NAMED else ""
    return f"Damaged: {named}{more}. A damaged table's figures are made again from its events."


def uncounted(shifts: tuple[int, int]) -> defaultdict[int, Counter[str]]:
    """How many of each table's trays and boxes, which have one for each part, nobody counted."""
    parts = Part.objects.filter(shift__range=shifts, opener__isnull=False)
    in_count_room = set(BoxCount.objects.filter(id__in=parts).values_list("id", flat=True))
    found: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for id, table, tray, box in parts.values_list("id", "table", "counted", "counted_drop"):
        found[table]["trays"] += not tray
        found[table]["boxes"] += not (box or id in in_count_room)
    return found


def differences(since_shift: int) -> dict[tuple[int | None, str], int]:
    """How far the latest counts were over, after any reversals: by table or None, and place."""
    found: Counter[tuple[int | None, str]] = Counter()
    entries = Entry.objects.filter(shift__gte=since_shift, figure__in=PLACES)
    for entry in entries.order_by("table", "figure"):
        event = read_event(entry.stream, entry.seq) if entry.type == Reversed.type else None
        if not (event and holds(event, Reversed) and event.data.of.shift < since_shift):
            found[entry.table, PLACES[entry.figure]] += entry.amount
    return {place: by for place, by in found.items() if by}
