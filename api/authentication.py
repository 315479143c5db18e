"""Who is calling, and how fast."""

import time

from django.conf import settings
from django.http import HttpRequest
from rest_framework.exceptions import AuthenticationFailed, Throttled

from casino.floor.staff.access import Actor
from casino.floor.staff.tokens import authenticate

_second, _counts = 0, dict[str, int]()


def token_holder(token: str) -> Actor | None:
    return authenticate(token.strip()) if token.isascii() else None


def caller(request: HttpRequest) -> tuple[Actor, str]:
    """Who it is, and their token."""
    scheme, _, token = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
    token = token.strip()
    if scheme.lower() != "bearer" or not token:
        raise AuthenticationFailed("Send the header `Authorization: Bearer TOKEN`.")
    actor = token_holder(token)
    if actor is None:
        raise AuthenticationFailed("This token is unknown, has expired, or has been revoked.")
    _limit_rate(token)
    return actor, token


def _limit_rate(token: str) -> None:
    """Counted by each process for itself, so that no request waits on Redis."""
    global _second, _counts
    if (now := int(time.monotonic())) != _second:
        _second, _counts = now, {}
    count = _counts[token] = _counts.get(token, 0) + 1
    if count > settings.CASINO_RATE_LIMIT:
        raise Throttled
