"""A table's part of a shift, which runs from an opener to a closer."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import QuerySet

from casino.accounts import DROP, FLOAT, OVER_AND_SHORT, VAULT
from casino.shifts.stream import FLOOR
from casino.staff.access import SYSTEM, Actor
from casino.tables.models import Table
from casino.tables.state import TABLE, TableState
from ledger.commands import Writer, command, move
from ledger.reading import read_stream

LockedTable = Writer[TableState]


@contextmanager
def at_table(actor: Actor, table: int) -> Iterator[LockedTable]:
    """A command at one table, which first follows the floor into a new shift if it can."""
    with command(actor.ref) as doing:
        locked = doing.lock(TABLE, table)
        roll_over(locked)
        yield locked


def roll_over(table: LockedTable) -> None:
    if table.shift == table.current_shift or table.state.playing:
        return
    if table.state.is_open:
        close_part(table)
        open_part(table)
    else:
        table.shift = table.current_shift


def open_part(table: LockedTable) -> None:
    table.shift = table.current_shift
    table.append("part.opened", {"opener": table.balance(FLOAT)})


def close_part(
    table: LockedTable, *, counted: int | None = None, counted_drop: int | None = None
) -> None:
    """What nobody counted is taken to be as the ledger has it. The drop box goes to the vault."""
    in_tray, in_box = table.balance(FLOAT), table.balance(DROP)
    closer = in_tray if counted is None else counted
    drop = in_box if counted_drop is None else counted_drop
    data = {
        "closer": closer,
        "drop": drop,
        "counted": counted is not None,
        "counted_drop": counted_drop is not None,
        "over_short": closer - in_tray + drop - in_box,
    }
    postings = [
        *move(OVER_AND_SHORT, FLOAT, closer - in_tray),
        *move(OVER_AND_SHORT, DROP, drop - in_box),
        *move(DROP, VAULT, drop),
    ]
    table.append("part.closed", data, postings)


def tables_behind() -> QuerySet[Table]:
    """Open tables that are still in a shift that has ended."""
    return Table.objects.filter(status="open", shift__lt=read_stream(FLOOR).shift).order_by("id")


def catch_up(table: int) -> None:
    with at_table(SYSTEM, table):
        pass
