"""Do a request once, however often it arrives."""

import time
from collections.abc import Callable

from django.db import transaction
from msgspec import Struct

from casino.core.refusals import REFUSED, LacksRight, NeedsCountersign, Recorded, Unplayable
from casino.runtime.idempotency.models import Claim
from ledger.database import Statement, execute_together, holding_writes
from ledger.keys import floor_key

KEPT_FOR = 48 * 60 * 60  # seconds


class Reply(Struct, frozen=True):
    status: int
    body: bytes


UNFINISHED = Reply(0, b"")


def once(
    *,
    caller: str,
    key: str,
    request: bytes,
    perform: Callable[[], Reply],
    refuse: Callable[[Exception], Reply],
    finish: Callable[[], Reply] | None = None,
) -> Reply:
    """The work and the claim to its key commit together, and only one claim can.

    A twin does the work too, finds the key taken, and is rolled back. Claiming first would spare
    it that, at the price of a second write for every request that has no twin.

    `finish` follows the commit, and gives the reply in place of `perform`. It must be safe to
    repeat, since each twin runs it until one has kept a reply.
    """
    key = _stored_key(caller, key)
    fingerprint = floor_key().mac("idempotency request", request)[:32]
    try:
        with transaction.atomic():
            with holding_writes() as work:
                try:
                    reply = perform()
                    reply = UNFINISHED if finish else reply
                except Recorded as error:
                    reply = refuse(error)
            if not execute_together([*work, _claim(key, fingerprint, reply)]):
                transaction.set_rollback(True)
            elif reply is not UNFINISHED:
                return reply
    except REFUSED as error:
        reply = refuse(error)
        if isinstance(error, NeedsCountersign) and not Claim.objects.filter(key=key).exists():
            return reply
        # The first reply may hold a token, and is not for a caller who has since lost the right.
        if execute_together([_claim(key, fingerprint, reply)]) or isinstance(error, LacksRight):
            return reply
    if finish and _first_reply(key, fingerprint) == UNFINISHED:
        _finish(key, finish)
    return _first_reply(key, fingerprint)


def is_claimed(*, caller: str, key: str) -> bool:
    return Claim.objects.filter(key=_stored_key(caller, key)).exists()


def _stored_key(caller: str, key: str) -> str:
    return floor_key().mac("idempotency key", f"{caller}\0{key}".encode())[:32]


def _claim(key: str, fingerprint: str, reply: Reply) -> Statement:
    return (
        "INSERT INTO idempotency_claim (key, fingerprint, reply, expires) "
        "VALUES (%s, %s, %s, %s) ON CONFLICT DO NOTHING",
        [key, fingerprint, _encrypted(key, reply), int(time.time()) + KEPT_FOR],
    )


def _finish(key: str, finish: Callable[[], Reply]) -> None:
    """The first to finish keeps its reply, so that every twin gives the same."""
    reply = finish()
    with transaction.atomic():
        claim = Claim.objects.select_for_update().get(key=key)
        if _decrypted(key, claim) == UNFINISHED:
            Claim.objects.filter(key=key).update(reply=_encrypted(key, reply))


def _first_reply(key: str, fingerprint: str) -> Reply:
    claim = Claim.objects.get(key=key)
    if claim.fingerprint.hex != fingerprint:
        raise Unplayable(
            "idempotency_key_reused",
            "This Idempotency-Key was used for another request. Give each request its own.",
        )
    return _decrypted(key, claim)


def _encrypted(key: str, reply: Reply) -> str:
    return floor_key().encrypt(reply.status.to_bytes(2) + reply.body, f"the reply to {key}")


def _decrypted(key: str, claim: Claim) -> Reply:
    plain = floor_key().decrypt(claim.reply, f"the reply to {key}")
    return Reply(int.from_bytes(plain[:2]), plain[2:])
