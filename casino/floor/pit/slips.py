"""Fills and credits. Three people sign a slip, and chips move only when the table receives it."""

from collections.abc import Iterable
from datetime import datetime
from typing import Literal

import msgspec
from django.db.models import Q, QuerySet
from msgspec import Struct

from casino.core.accounts import FLOAT, VAULT
from casino.core.inputs import given
from casino.core.refusals import Conflict, Forbidden, Invalid, NotFound
from casino.floor.cage.projections import CAGE
from casino.floor.pit.events import (
    CreditReceived,
    FillReceived,
    SlipIssued,
    SlipKind,
    SlipReceived,
    SlipRequested,
    SlipVoided,
)
from casino.floor.pit.models import Slip
from casino.floor.shifts.models import Shift
from casino.floor.staff.access import DEALER, Actor, Right
from casino.floor.tables.checks import require_dealer, require_open
from casino.floor.tables.counts import Count, denominations, total
from casino.floor.tables.events import Denominations
from casino.floor.tables.parts import lock_table
from casino.floor.tables.state import TABLE, TableState
from ledger.commands import Command, command, move
from ledger.errors import Overdrawn
from ledger.reading import read_stream
from ledger.rows import next_id

SlipStatus = Literal["requested", "issued", "received", "void"]


class SlipView(Struct):
    """`id` is the slip's number. `shift` is the one in which the table received it.

    `chips` has how many there are of each denomination, if the slip lists them.
    """

    id: int
    kind: SlipKind
    table: int
    amount: int
    chips: Denominations | None
    status: SlipStatus
    requested_by: int
    requested_at: datetime
    issued_by: int | None
    issued_at: datetime | None
    received_by: int | None
    received_at: datetime | None
    shift: int | None
    voided_by: int | None
    voided_at: datetime | None
    void_reason: str | None


def request_slip(*, actor: Actor, table: int, kind: SlipKind, amount: Count) -> SlipView:
    actor.require(Right.HANDLE_SLIPS)
    if not (in_all := total(amount, "amount")):
        raise Invalid("invalid_field", "A slip must be for some chips.", field="amount")
    with command(actor) as doing:
        cage = doing.lock(CAGE)
        _require_at_table(actor, read_stream(TABLE, table).state)
        slip = next_id(Slip)
        cage.append(SlipRequested(slip, kind, table, in_all, actor.id, denominations(amount)))
        return _view(doing, slip)


def issue_slip(*, actor: Actor, slip: int) -> SlipView:
    actor.require(Right.ISSUE_SLIPS)
    with command(actor) as doing:
        cage = doing.lock(CAGE)
        _require_fresh_hands(actor, row := _find(slip, "requested"))
        if not read_stream(TABLE, row.table).state.is_open:
            detail = "{:Table} is closed, and could not receive this slip. Void it."
            raise Conflict("table_closed", detail, row.table)
        cage.append(SlipIssued(slip, actor.id))
        return _view(doing, slip)


def receive_slip(*, actor: Actor, slip: int) -> SlipView:
    actor.require(Right.HANDLE_SLIPS)
    with command(actor) as doing:
        cage = doing.lock(CAGE)
        row = _find(slip, "issued")
        _require_fresh_hands(actor, row)
        table = lock_table(doing, row.table)
        _require_at_table(actor, table.state)
        if row.kind == "credit" and row.amount > table.balance(FLOAT):
            raise Overdrawn(FLOAT, row.amount - table.balance(FLOAT))
        shape, sign = (FillReceived, 1) if row.kind == "fill" else (CreditReceived, -1)
        moved = table.append(
            shape(slip, row.amount, table.state.dealer), move(VAULT, FLOAT, sign * row.amount)
        )
        cage.append(SlipReceived(slip, actor.id, moved.shift, moved.seq))
        return _view(doing, slip)


def void_slip(*, actor: Actor, slip: int, reason: str) -> SlipView:
    """It keeps its number. One that was received is undone by a slip the other way."""
    actor.require(Right.VOID_SLIPS)
    with command(actor) as doing:
        cage = doing.lock(CAGE)
        _find(slip, "requested", "issued")
        cage.append(SlipVoided(slip, actor.id, reason))
        return _view(doing, slip)


def see_slip(*, actor: Actor, slip: int) -> SlipView:
    actor.require(Right.SEE_SLIPS)
    return slip_views([_find(slip)])[0]


def search_slips(
    *,
    actor: Actor,
    table: int | None = None,
    shift: int | None = None,
    status: SlipStatus | None = None,
) -> QuerySet[Slip]:
    """A slip is of the shift that received it or, failing that, of each in which it was signed."""
    actor.require(Right.SEE_SLIPS)
    slips = Slip.objects.filter(**given(table=table, status=status))
    return slips if shift is None else slips.filter(Q(shift=shift) | _signed_in(shift))


def slips_on_the_way(table: int | None = None) -> QuerySet[Slip]:
    slips = Slip.objects.filter(status__in=("requested", "issued"), **given(table=table))
    return slips.order_by("id")


def slip_views(slips: Iterable[Slip]) -> list[SlipView]:
    return msgspec.convert(list(slips), list[SlipView], from_attributes=True)


def _signed_in(shift: int) -> Q:
    signed = Q()
    if row := Shift.objects.filter(id=shift).first():
        for at in ("requested_at", "issued_at", "voided_at"):
            during = given(**{f"{at}__gte": row.opened_at, f"{at}__lt": row.ended_at})
            signed |= Q(shift=None, **during)
    return signed


def _find(slip: int, *statuses: SlipStatus) -> Slip:
    row = Slip.objects.filter(id=slip).first()
    if row is None:
        raise NotFound("slip", slip)
    if statuses and row.status not in statuses:
        raise Conflict(
            f"slip_{row.status}", f"Slip {slip} is {row.status}, not {' or '.join(statuses)}."
        )
    return row


def _require_fresh_hands(actor: Actor, slip: Slip) -> None:
    if actor.id in (slip.requested_by, slip.issued_by):
        raise Forbidden(f"You have signed slip {slip.id} already. Someone else must do this.")


def _require_at_table(actor: Actor, table: TableState) -> None:
    require_open(table)
    if actor.role is DEALER:
        require_dealer(actor, table)


def _view(doing: Command, slip: int) -> SlipView:
    return slip_views([doing.rows.get(Slip, slip)])[0]
