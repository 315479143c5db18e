"""Tables that wait for a time which was set before the machine's clock was put back."""

from datetime import datetime

from django.db.models import QuerySet

from casino.floor.staff.access import SYSTEM
from casino.floor.tables.dealing import Dealing
from casino.floor.tables.models import Table
from casino.floor.tables.parts import at_table
from casino.floor.tables.rounds import start_due_round
from casino.runtime.clock import SKEW


def tables_to_retime(now: datetime) -> QuerySet[Table]:
    return Table.objects.filter(timed_at__gt=now + SKEW)


def retime(table: int) -> None:
    """A seat or the betting gets its whole time again, and a round that was to start starts."""
    with at_table(SYSTEM, table) as locked:
        state = locked.state
        if state.timed_at is None or state.timed_at <= locked.command.at + SKEW:
            return
        if state.playing and state.playing.clock:
            dealing = Dealing.resume(locked, state.playing)
            dealing.stop_clock()
            dealing.watch_clock()
    if state.next_round_at:
        start_due_round(table, state.next_round_at)
