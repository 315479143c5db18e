"""The policy's limit on what one member moves for one player in the floor's open shift.

Each stream keeps its own rows of the tally, and the player's wallet lock guards their sum.
"""

from collections import Counter
from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any, Literal

from django.db.models import Q, Subquery, Sum

from casino.core.accounts import BOXES, VAULT
from casino.floor.cage.models import LoneMove
from casino.floor.shifts.models import Shift
from casino.floor.staff.access import Actor, member_in
from casino.floor.staff.countersign import acts_alone, require_second, require_second_by_policy
from casino.floor.staff.projections import STAFF
from ledger.commands import Command
from ledger.events import Event
from ledger.reading import read_stream
from ledger.streams import Stream

# Chips that were bought and then handed over are the same chips, and count once.
MoveKind = Literal["bought", "handed_over", "other"]
Amounts = Mapping[int, int]  # by player; either way counts


def hold_to_limit(doing: Command, actor: Actor, amounts: Amounts, kind: MoveKind = "other") -> None:
    """Call it with the streams locked, before appending the event that `tally` then counts."""
    if not acts_alone(actor):
        return
    staff = read_stream(STAFF)
    if (limit := staff.state.policy.countersign_above) is None:
        return
    doing.lock_wallets(amounts)
    for player, amount in amounts.items():
        moved = _moved(actor.id, player, staff.shift, doing.at)
        moved[kind] += abs(amount)
        if amount and moved["other"] + max(moved["bought"], moved["handed_over"]) > limit:
            require_second(actor, "move this much for {:player} in one shift", player)


def hold_count_to_limit(actor: Actor, count: Event) -> None:
    """A count is judged alone. A tray that is over does not excuse a box that is short.

    What an unrecorded table's count calls its win or loss rests on the counter's word as much.
    """
    off = sum(each.amount for each in count.postings if each.to not in (VAULT, BOXES))
    require_second_by_policy(
        actor, "post a count that differs this much from the ledger", amount=off
    )


def tally(stream: Stream[Any], event: Event, amounts: Amounts, kind: MoveKind = "other") -> None:
    member = member_in(event.actor)
    if member is None or event.countersigned_by:
        return
    for player, amount in amounts.items():
        if amount:
            when = {"shift": event.shift, "at": event.at}
            stream.put(
                LoneMove(player=player, member=member, kind=kind, amount=abs(amount), **when)
            )


def _moved(member: int, player: int, shift: int, now: datetime) -> Counter[str]:
    # A table that waits to be counted is still in an earlier shift, and so are its events.
    opened_at = Subquery(Shift.objects.filter(id=shift).values("opened_at"))
    since_then = Q(at__gte=opened_at, at__lt=now + timedelta(days=1))  # not by a clock far ahead
    rows = LoneMove.objects.filter(Q(shift=shift) | since_then, player=player, member=member)
    return Counter(dict(rows.values_list("kind").annotate(Sum("amount"))))
