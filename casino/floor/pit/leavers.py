"""Whoever may no longer deal or play is taken out of the game, in the command that decides it.

A damaged table is passed over, since it plays no round and must not keep anyone from being barred.
"""

from collections.abc import Iterator
from typing import Any

from django.db import transaction

from casino.floor.cage import exclusions
from casino.floor.cage.exclusions import ExclusionView
from casino.floor.shifts.projections import FLOOR
from casino.floor.staff import members
from casino.floor.staff.access import SYSTEM, Actor
from casino.floor.staff.members import MemberView, able_to_deal
from casino.floor.tables.absence import sit_out_excluded
from casino.floor.tables.events import DealerTappedOff
from casino.floor.tables.models import Table
from casino.floor.tables.parts import at_table
from casino.floor.tables.state import TABLE
from ledger.commands import command
from ledger.reading import read_streams, unreadable


def change_member(*, actor: Actor, member: int, **changes: Any) -> MemberView:
    """One who may no longer deal is tapped off, even in the middle of a round."""
    with command(actor) as doing:
        doing.lock(FLOOR)  # dealers come to tables under this lock
        changed = members.record_member_change(actor=actor, member=member, **changes)
        relieve_former_dealers(actor)
        return changed


def relieve_former_dealers(actor: Actor) -> None:
    able = able_to_deal().values("id")
    held = Table.objects.filter(dealer__isnull=False).exclude(dealer__in=able)
    for table, dealer in held.order_by("id").values_list("id", "dealer"):
        if unreadable(TABLE, [table]):
            continue
        with at_table(actor, table) as locked:
            if dealer and locked.state.dealer == dealer:
                locked.append(DealerTappedOff(dealer))


def bar_player(*, actor: Actor, player: int, reason: str) -> ExclusionView:
    with transaction.atomic():
        barred = exclusions.record_bar(actor=actor, player=player, reason=reason)
        _sit_out(player)
        return barred


def self_exclude(*, actor: Actor, player: int, days: int) -> ExclusionView:
    with transaction.atomic():
        excluded = exclusions.record_self_exclusion(actor=actor, player=player, days=days)
        _sit_out(player)
        return excluded


def _sit_out(player: int) -> None:
    for table in _tables_of(player):
        with at_table(SYSTEM, table) as locked:
            sit_out_excluded(locked)


def _tables_of(player: int) -> Iterator[int]:
    ids = list(Table.objects.filter(status="open").values_list("id", flat=True))
    tables = read_streams(TABLE, sorted(set(ids).difference(unreadable(TABLE, ids))))
    return (each.state.id for each in tables if each.state.seat_of(player))
