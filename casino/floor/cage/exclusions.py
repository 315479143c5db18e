"""Barring and self-exclusion. Each holds until it is lifted, and keeps no money from anyone.

This only records them. `pit.leavers` also takes the player out of the game.
"""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Annotated

import msgspec
from django.db.models import QuerySet
from msgspec import Meta, Struct

from casino.core.refusals import Conflict, NotFound
from casino.floor.cage.events import ExclusionKind, ExclusionLifted, PlayerExcluded
from casino.floor.cage.models import Exclusion
from casino.floor.cage.players import find_player
from casino.floor.cage.projections import CAGE
from casino.floor.shifts.redating import no_earlier_than_today
from casino.floor.staff.access import Actor, Right
from ledger.commands import Command, command
from ledger.rows import next_id

Days = Annotated[int, Meta(ge=1, le=36_500, examples=[180])]


class ExclusionView(Struct):
    """`ends_at` is the earliest that a self-exclusion can be lifted."""

    id: int
    player: int
    kind: ExclusionKind
    reason: str | None
    started_at: datetime
    ends_at: datetime | None
    lifted_at: datetime | None


def record_bar(*, actor: Actor, player: int, reason: str) -> ExclusionView:
    actor.require(Right.BAR_PLAYERS)
    return _exclude(actor, player, "barred", reason, None)


def record_self_exclusion(*, actor: Actor, player: int, days: int) -> ExclusionView:
    """By the player, or by staff whom the player has asked."""
    actor.require(Right.SELF_EXCLUDE)
    actor.require_own(player, "account")
    return _exclude(actor, player, "self_excluded", None, timedelta(days=days))


def lift_exclusion(
    *, actor: Actor, exclusion: int, reason: str, now: datetime | None = None
) -> ExclusionView:
    actor.require(Right.BAR_PLAYERS)
    with command(actor) as doing:
        cage = doing.lock(CAGE)
        row = Exclusion.objects.filter(id=exclusion).first()
        if row is None:
            raise NotFound("exclusion", exclusion)
        if row.lifted_at:
            raise Conflict("already_lifted", f"Exclusion {exclusion} has been lifted.")
        if row.ends_at and (now or doing.at) < row.ends_at:
            raise Conflict(
                "self_excluded",
                "Nobody may lift this self-exclusion before {:moment}.",
                row.ends_at,
            )
        cage.append(ExclusionLifted(exclusion, row.player, reason))
        return _view(doing, exclusion)


def require_not_excluded(player: int, to: str = "sit or buy in") -> None:
    if kind := Exclusion.in_force([player]).get(player):
        raise Conflict(
            f"player_{kind}",
            "{:Player} is {}, and may not {}.",
            player,
            kind.replace("_", "-"),
            to,
        )


def search_exclusions(*, actor: Actor, player: int) -> QuerySet[Exclusion]:
    actor.require(Right.SEE_PLAYERS)
    return Exclusion.objects.filter(player=find_player(player).id)


def exclusion_views(exclusions: Iterable[Exclusion]) -> list[ExclusionView]:
    return msgspec.convert(list(exclusions), list[ExclusionView], from_attributes=True)


def _exclude(
    actor: Actor, player: int, kind: ExclusionKind, reason: str | None, term: timedelta | None
) -> ExclusionView:
    with command(actor) as doing:
        cage = doing.lock(CAGE)
        id = next_id(Exclusion)
        ends_at = (no_earlier_than_today(doing.at) + term).isoformat() if term else None
        cage.append(PlayerExcluded(id, find_player(player).id, kind, reason, ends_at))
        return _view(doing, id)


def _view(doing: Command, exclusion: int) -> ExclusionView:
    return exclusion_views([doing.rows.get(Exclusion, exclusion)])[0]
