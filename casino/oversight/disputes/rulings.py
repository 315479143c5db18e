"""Ruling on a dispute, and the money that follows."""

from datetime import datetime

from django.db import transaction
from msgspec import Struct

from casino.core.refusals import Conflict, Forbidden, Invalid, NeedsCountersign, Refusal
from casino.floor.cage.players import find_player
from casino.floor.pit.adjustments import (
    SeatAdjustments,
    adjustments_of,
    plan_ruling,
    seat_results,
    tab_of,
)
from casino.floor.staff.access import Actor, Right
from casino.floor.tables.checks import still_playing
from casino.floor.tables.involvement import had_a_part, require_outside_second
from casino.floor.tables.parts import in_a_part
from casino.floor.tables.record import Record
from casino.floor.tables.round_events import ends
from casino.floor.tables.round_view import find_record
from casino.oversight.audit.rounds import UNREADABLE
from casino.oversight.disputes.dispute_view import DisputeView, find_dispute, see_dispute
from casino.oversight.disputes.events import DisputeRuled, Ruling
from casino.oversight.disputes.models import Dispute
from casino.oversight.disputes.projections import DISPUTES
from ledger.commands import command
from ledger.reading import wallet_balance


class Effect(Struct):
    """`moves` goes to the wallet, or comes out of it. The debts are the player's.

    A walk-up is paid `in_chips`.
    """

    moves: int
    owed_before: int
    owed_after: int
    in_chips: bool


class HistoryLine(Struct):
    """`kind` is `result`, `correction`, `void`, or that of an adjustment."""

    kind: str
    at: datetime
    amount: int
    dispute: int | None = None


@transaction.atomic(savepoint=False)  # so that its reply is read before the commit
def rule_on_dispute(
    *,
    actor: Actor,
    dispute: int,
    ruling: Ruling,
    reasons: str,
    adjustment: int = 0,
    net: int | None = None,
) -> DisputeView:
    """`net` is what the seat should have had, all told. The difference from what it has had moves.

    `adjustment` is the older way: see docs/disputes.md.
    """
    actor.require(Right.RULE_ON_DISPUTES)
    if adjustment and net is not None:
        raise Invalid("invalid_field", "Give `net` or `adjustment`, not both.", field="net")
    if ruling != "upheld" and (adjustment or net is not None):
        field = "adjustment" if adjustment else "net"
        raise Invalid("invalid_field", "Only a dispute that is upheld moves money.", field=field)
    with command(actor) as doing:
        disputes = doing.lock(DISPUTES)
        row = find_dispute(actor, dispute)
        record = _hear(actor, row)
        ends_a_debt = ruling == "upheld" and tab_of(record, row.seat).ruled_debt
        if adjustment or net is not None or ends_a_debt:
            with in_a_part(doing, row.table) as table:
                record = _hear(actor, row)  # again, now that nothing can change it
                seat = SeatAdjustments(actor, table, record, row.seat)
                seat.post_ruling(
                    plan_ruling(
                        record, row.seat, seat.tab, dispute=dispute, adjustment=adjustment, net=net
                    )
                )
        if net is not None:
            adjustment = net - seat_results(record, row.seat)[0]
        disputes.append(
            DisputeRuled(dispute, row.round, ruling, actor.id, reasons, adjustment, net)
        )
    return see_dispute(actor=actor, dispute=dispute)


def effect_of(*, actor: Actor, dispute: int, net: int) -> Effect:
    """What upholding it with this `net` would do, as things stand."""
    actor.require(Right.RULE_ON_DISPUTES)
    row = find_dispute(actor, dispute)
    record = _hear(actor, row)
    tab = tab_of(record, row.seat)
    before, ruling = tab.owed, plan_ruling(record, row.seat, tab, dispute=dispute, net=net)
    ruling.amount = max(ruling.amount, -wallet_balance(row.player))
    tab.add(ruling)
    return Effect(ruling.amount, before, tab.owed, find_player(row.player).walk_up)


def seat_history(*, actor: Actor, dispute: int) -> list[HistoryLine]:
    """All that the seat has had for the round. The amounts add up to the dispute's `had`."""
    row = find_dispute(actor, dispute)
    record, stood = _record(row), 0
    lines: list[HistoryLine] = []
    endings = filter(ends, record.events)
    for ending, result in zip(endings, seat_results(record, row.seat), strict=False):
        kind = "void" if ending.data.status == "void" else "correction" if lines else "result"
        lines.append(HistoryLine(kind, ending.at, result - stood))
        stood = result
    steps = adjustments_of(record, row.seat)
    return lines + [HistoryLine(step.kind, step.at, step.amount, step.dispute) for step in steps]


def why_not_rule(*, actor: Actor, dispute: int) -> Refusal | None:
    """The refusal that any ruling by the actor would meet."""
    try:
        _hear(actor, find_dispute(actor, dispute))
    except Refusal as refusal:
        return refusal
    return None


@transaction.atomic(savepoint=False)  # so that its reply is read before the commit
def collect_debt(*, actor: Actor, dispute: int) -> DisputeView:
    """Take what the wallet could not cover at the ruling, as far as it now goes."""
    actor.require(Right.RULE_ON_DISPUTES)
    row = find_dispute(actor, dispute)
    with command(actor) as doing, in_a_part(doing, row.table) as table:
        SeatAdjustments(actor, table, _record(row), row.seat).collect(dispute)
    return see_dispute(actor=actor, dispute=dispute)


def _hear(actor: Actor, dispute: Dispute) -> Record:
    """The round's record, if it is over, the dispute is open, and the actor had no part."""
    if dispute.status != "open":
        raise Conflict("already_ruled", f"Dispute {dispute.id} has been {dispute.status}.")
    record = _record(dispute)
    if actor.ref == dispute.raised_by:
        raise Forbidden("You raised this dispute. Another supervisor must rule on it.")
    if actor.ref in had_a_part(record):
        raise Forbidden(
            "You had a part in {:round}. Another supervisor must rule on it.", record.id
        )
    if actor.countersigned_by == dispute.raised_by:
        raise NeedsCountersign("The second person raised this dispute. Fetch someone else.")
    require_outside_second(actor, record)
    if record.ending is None:
        raise still_playing(record.id)
    return record


def _record(dispute: Dispute) -> Record:
    try:
        return find_record(dispute.round)[1]
    except UNREADABLE:
        raise Conflict(
            "damaged",
            "{:Round} cannot be read, so nobody can tell what it paid or who had a part in it. "
            "Restore its events from a backup first.",
            dispute.round,
        ) from None
