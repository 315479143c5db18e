"""What every reversal has in common, whether at the cage, at a table or in the count room."""

from collections.abc import Iterable
from typing import Any

from casino.core.accounts import DROP
from casino.core.refusals import Conflict
from casino.floor.accounting.events import Figures, Undone
from casino.floor.accounting.holdings import gain
from casino.floor.shifts.models import Shift
from casino.floor.tables.parts import box_postings
from ledger.commands import move
from ledger.errors import Damaged
from ledger.events import Event, Posting
from ledger.reading import read_event
from ledger.streams import Stream


def first_entered(stream: Stream[Any], seq: int) -> Event:
    if (event := read_event(stream.id, seq)) is None:
        raise Damaged(f"event {seq} of {stream.id} is lost")
    return event


def undone(stream: Stream[Any], seq: int, last_seq: int) -> Undone:
    event = first_entered(stream, seq)
    days = Shift.objects.filter(id__in=(event.shift, stream.shift)).values_list("day", flat=True)
    return Undone(seq, last_seq, event.type, event.shift, event.actor, len(set(days)) > 1)


def require_a_change(before: Figures, after: Figures) -> None:
    if before == after:
        raise Conflict(
            "nothing_to_reverse", "Those are its figures already, so nothing would change."
        )


def mirrored(postings: Iterable[Posting], amount: int) -> list[Posting]:
    """So much of each, the other way."""
    return [Posting(each.to, each.source, amount) for each in postings]


def box_restated(box: str, over_before: int, over_after: int, *, unrecorded: bool) -> list[Posting]:
    """Turn the difference that was posted for a box into the one that should have been."""
    posted, due = (
        box_postings(unrecorded=unrecorded, expected=0, found=over)
        for over in (over_before, over_after)
    )
    others = {account for each in (*posted, *due) for account in (each.source, each.to)} - {DROP}
    return [
        posting
        for other in sorted(others)
        for posting in move(other, box, gain(posted, other) - gain(due, other))
    ]


def counted_since(place: str) -> Conflict:
    detail = f"The {place} has been counted again since, and that count has put its figure right."
    return Conflict("counted_since", detail)
