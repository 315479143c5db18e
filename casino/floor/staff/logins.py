"""Logins to the console: a username and a password for a member of staff."""

import secrets
import unicodedata

from django.contrib.auth.hashers import make_password
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction
from msgspec import Struct

from casino.core.refusals import Conflict, Invalid
from casino.floor.staff.access import MACHINES, Actor, Right, Role
from casino.floor.staff.countersign import require_second_by_policy
from casino.floor.staff.events import LoginSet
from casino.floor.staff.lockouts import lift_lockout
from casino.floor.staff.members import Credential, MemberView, add_member, find_member
from casino.floor.staff.models import Login, Member
from casino.floor.staff.projections import STAFF
from ledger.commands import command

UNMISTAKABLE = "abcdefghjkmnpqrstuvwxyz23456789"


class LoginView(Struct):
    """`password` is given only when it was made up, and is never shown again."""

    member: int
    username: str
    password: str | None


def set_login(
    *,
    actor: Actor,
    member: int,
    username: str | None = None,
    password: str | None = None,
    make_up: bool = True,
) -> LoginView:
    """Also lifts a lock-out. A new password ends the sessions that the old one began.

    With no `password`, one is made up, unless `make_up` is false and the member has one to keep.
    """
    if member != actor.id or username is not None:
        actor.require(Right.MANAGE_STAFF)
    if member != actor.id:
        require_second_by_policy(actor, "set another member's login")
    keeps = password is None and not make_up and Login.objects.filter(id=member).exists()
    made_up = _make_up_password() if password is None and not keeps else None
    hashed = None if keeps else _hash(made_up or password or "")  # slow, so done before the lock
    with command(actor) as doing:
        staff = doing.lock(STAFF)
        holder = find_member(member)
        if holder.role in MACHINES:
            raise Conflict("no_login", f"A {holder.role} has a token, and cannot log in.")
        username = _free_username(holder, username)
        if hashed:
            Login(id=member, username=username, password=hashed).save()
        else:
            Login.objects.filter(id=member).update(username=username)
        lift_lockout(username)
        staff.append(LoginSet(member))
    return LoginView(member, username, made_up)


def add_member_with_login(
    *,
    actor: Actor,
    name: str,
    role: Role,
    table: int | None = None,
    username: str | None = None,
    password: str | None = None,
) -> tuple[Credential, LoginView | None]:
    """Both or neither. A machine gets only its token."""
    with transaction.atomic():
        added = add_member(actor=actor, name=name, role=role, table=table)
        if role in MACHINES and username is None and password is None:
            return added, None
        return added, set_login(actor=actor, member=added.id, username=username, password=password)


def actor_for(member: int) -> Actor | None:
    """Who a login is just now, if they may still come in."""
    found = Member.objects.filter(id=member, active=True).exclude(role__in=MACHINES).first()
    return Actor(Role(found.role), found.id) if found else None


def normal_username(username: str) -> str:
    """Neither letter case nor stray spaces make another username."""
    return " ".join(unicodedata.normalize("NFKC", username).casefold().split())


def _free_username(holder: MemberView, wanted: str | None) -> str:
    others = Login.objects.exclude(id=holder.id)
    if wanted is not None:
        if others.filter(username=normal_username(wanted)).exists():
            raise Conflict("username_taken", "Someone else has that username.", field="username")
        return normal_username(wanted)
    if present := Login.objects.filter(id=holder.id).first():
        return present.username
    username = normal_username(holder.name)
    while others.filter(username=username).exists():
        username = f"{username} {holder.id}"
    return username


def _make_up_password() -> str:
    return "-".join("".join(secrets.choice(UNMISTAKABLE) for _ in range(4)) for _ in range(4))


def _hash(password: str) -> str:
    try:
        validate_password(password)
    except ValidationError as error:
        raise Invalid("weak_password", " ".join(error.messages), field="password") from None
    return make_password(password)
