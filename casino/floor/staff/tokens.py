"""API tokens: shown once, stored hashed, revocable, and good until any expiry."""

import secrets
from collections.abc import Collection
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from typing import Annotated

from django.db import connection
from django.utils import timezone
from msgspec import Meta

from casino.core.refusals import Invalid, NotFound
from casino.floor.staff.access import PLAYER, Actor, Right, Role
from casino.floor.staff.events import TokenIssued, TokenRevoked
from casino.floor.staff.models import Token
from casino.floor.staff.projections import STAFF, StaffState
from ledger.commands import Writer, command
from ledger.database import fetch

MOST_DAYS = 3_650
Expiry = Annotated[datetime, Meta(tz=True, description="When the token stops working.")]


def authenticate(token: str) -> Actor | None:
    return authenticate_all([token]).get(token)


def authenticate_all(tokens: Collection[str]) -> dict[str, Actor]:
    """Who holds each of these that is good now. Open streams are kept or ended by it too."""
    if not tokens:
        return {}
    by_hash = {_hash(token): token for token in tokens}
    found = fetch(
        'SELECT t.hash, t.id, t.player, m.id, m.role, m."table" FROM staff_token t '
        "LEFT JOIN staff_member m ON m.id = t.member AND m.active "
        f"WHERE t.hash IN ({', '.join(['%s'] * len(by_hash))}) AND t.revoked_at IS NULL "
        "AND (t.expires_at IS NULL OR t.expires_at > %s)",
        [*by_hash, connection.ops.adapt_datetimefield_value(timezone.now())],
    )
    return {
        by_hash[hash]: Actor(Role(role or PLAYER), player or member, table, token=id)
        for hash, id, player, member, role, table in found
        if player or member
    }


def issue_token(
    staff: Writer[StaffState],
    *,
    member: int | None = None,
    player: int | None = None,
    expires_at: datetime | None = None,
) -> str:
    if expires_at and not timedelta() < expires_at - staff.command.at <= timedelta(days=MOST_DAYS):
        detail = f"An expiry must be in the future, and within {MOST_DAYS} days."
        raise Invalid("invalid_field", detail, field="expires_at")
    token = f"cas_{secrets.token_urlsafe(32)}"
    stored = Token.objects.create(
        hash=_hash(token),
        member=member,
        player=player,
        issued_at=staff.command.at,
        expires_at=expires_at,
    )
    staff.append(TokenIssued(stored.pk, member, player, expires_at and expires_at.astimezone(UTC)))
    return token


def revoke_token(*, actor: Actor, token: int) -> Token:
    """A manager may revoke anyone's, and anyone their own."""
    actor.require(Right.SEE_SELF)
    with command(actor) as doing:
        staff = doing.lock(STAFF)
        stored = Token.objects.filter(pk=token).first()
        if not (stored and actor.id == (stored.player if actor.role is PLAYER else stored.member)):
            actor.require(Right.MANAGE_STAFF)
        if stored is None:
            raise NotFound("token", token)
        if stored.revoked_at is None:
            stored.revoked_at = doing.at
            stored.save()
            staff.append(TokenRevoked(token))
    return stored


def _hash(token: str) -> str:
    # A token is 256 random bits, so a slow hash would add nothing.
    return sha256(token.encode()).hexdigest()
