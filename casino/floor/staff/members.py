"""Adding and changing members of staff."""

from collections.abc import Iterable
from datetime import datetime

from django.db.models import F, QuerySet
from msgspec import UNSET, Struct, UnsetType

from casino.core.refusals import Conflict, Invalid, NotFound
from casino.floor.staff.access import DEVICE, DISPLAY, PLAYER, Actor, Right, Role
from casino.floor.staff.countersign import require_second_by_policy
from casino.floor.staff.events import MemberAdded, MemberChanged, MemberEvent
from casino.floor.staff.models import Login, Member, MemberDetails
from casino.floor.staff.projections import STAFF, StaffState
from casino.floor.staff.tokens import issue_token
from ledger.commands import Writer, command
from ledger.models import Head
from ledger.rows import next_id


class Credential(Struct):
    """Whose token it is, and the token itself, which is never shown again."""

    id: int
    token: str


class MemberView(Struct):
    id: int
    name: str
    role: Role
    table: int | None
    active: bool


def add_member(
    *,
    actor: Actor,
    name: str,
    role: Role,
    table: int | None = None,
    expires_at: datetime | None = None,
) -> Credential:
    actor.require(Right.MANAGE_STAFF)
    require_second_by_policy(actor, "add staff")
    with command(actor) as doing:
        staff = doing.lock(STAFF)
        id = next_id(Member)
        _record(staff, MemberAdded, MemberView(id, name, role, table, active=True))
        return Credential(id, issue_token(staff, member=id, expires_at=expires_at))


def record_member_change(
    *,
    actor: Actor,
    member: int,
    name: str | UnsetType = UNSET,
    role: Role | UnsetType = UNSET,
    table: int | UnsetType | None = UNSET,
    active: bool | UnsetType = UNSET,
) -> MemberView:
    """A member who is not active cannot use any token or login, and their sessions end for good.

    `pit.leavers.change_member` does this and also sees to their table.
    """
    actor.require(Right.MANAGE_STAFF)
    with command(actor) as doing:
        staff = doing.lock(STAFF)
        view = find_member(member)
        if active not in (UNSET, view.active):
            Login.objects.filter(id=member).update(generation=F("generation") + 1)
        had = _rights(view)
        for field, value in {"name": name, "role": role, "table": table, "active": active}.items():
            if value is not UNSET:
                setattr(view, field, value)
        if member == actor.id and not (view.active and view.role is actor.role):
            raise Conflict("own_rights", "Only another manager may take your rights away.")
        if _rights(view) - had:
            require_second_by_policy(actor, "promote staff, or bring a leaver back")
        _record(staff, MemberChanged, view)
    return view


def new_member_token(
    *, actor: Actor, member: int, expires_at: datetime | None = None
) -> Credential:
    actor.require(Right.MANAGE_STAFF)
    require_second_by_policy(actor, "issue a member another token")
    with command(actor) as doing:
        staff, holder = doing.lock(STAFF), find_member(member)
        return Credential(member, issue_token(staff, member=holder.id, expires_at=expires_at))


def find_member(id: int, *, field: str | None = None) -> MemberView:
    if found := member_views(Member.objects.filter(id=id)):
        return found[0]
    raise NotFound("member of staff", id, field=field)


def able_to_deal() -> QuerySet[Member]:
    return Member.objects.filter(active=True, role__in=Right.DEAL.roles)


def member_views(members: Iterable[Member]) -> list[MemberView]:
    rows = list(members)
    names = member_names(row.id for row in rows)
    return [
        MemberView(row.id, names[row.id], Role(row.role), row.table, row.active) for row in rows
    ]


def member_names(ids: Iterable[int]) -> dict[int, str]:
    wanted = set(ids)
    known = MemberDetails.objects.in_bulk(wanted)
    return {id: known[id].name if id in known else f"Staff {id}" for id in wanted}


def _rights(member: MemberView) -> set[Right]:
    return {right for right in Right if member.active and member.role in right.roles}


def _record(staff: Writer[StaffState], change: type[MemberEvent], member: MemberView) -> None:
    if member.role is PLAYER:
        raise Invalid("invalid_role", "Players are added at the cage, not as staff.", field="role")
    if member.role is DISPLAY and member.table is None:
        raise Invalid("invalid_field", "Say which `table` the display reads.", field="table")
    if member.table is not None:
        if member.role not in (DEVICE, DISPLAY):
            detail = "Only a device or a display belongs to a table."
            raise Invalid("invalid_field", detail, field="table")
        if not Head.objects.filter(stream=f"table-{member.table}").exists():
            raise NotFound("table", member.table, field="table")
    MemberDetails(id=member.id, name=member.name).save()
    staff.append(change(member.id, member.role, member.table, member.active))
