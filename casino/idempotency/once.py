"""Do a request once, however often it arrives."""

import time
from collections.abc import Callable

from django.db import transaction
from msgspec import Struct

from casino.idempotency.models import Claim
from casino.refusals import REFUSED, Unplayable
from ledger.database import execute
from ledger.keys import floor_key

KEPT_FOR = 48 * 60 * 60  # seconds


class Reply(Struct, frozen=True):
    status: int
    body: bytes


def once(
    *,
    caller: str,
    key: str,
    request: bytes,
    perform: Callable[[], Reply],
    refuse: Callable[[Exception], Reply],
) -> Reply:
    """The key is claimed in the transaction that does the work, so a twin waits for its end."""
    key = floor_key().mac("idempotency key", f"{caller}\0{key}".encode())[:32]
    fingerprint = floor_key().mac("idempotency request", request)[:32]
    try:
        with transaction.atomic():
            if _claim(key, fingerprint, ""):
                reply = perform()
                execute(
                    "UPDATE idempotency_claim SET reply = %s WHERE key = %s",
                    [_encrypt(reply, key), key],
                )
                return reply
    except REFUSED as error:
        # The claim went with the effects. If a twin has claimed it since, its reply is the first.
        reply = refuse(error)
        if _claim(key, fingerprint, _encrypt(reply, key)):
            return reply
    return _first_reply(key, fingerprint)


def _claim(key: str, fingerprint: str, reply: str) -> bool:
    return bool(
        execute(
            "INSERT INTO idempotency_claim (key, fingerprint, reply, expires) "
            "VALUES (%s, %s, %s, %s) ON CONFLICT DO NOTHING",
            [key, fingerprint, reply, int(time.time()) + KEPT_FOR],
        )
    )


def _encrypt(reply: Reply, key: str) -> str:
    return floor_key().encrypt(reply.status.to_bytes(2) + reply.body, f"the reply to {key}")


def _first_reply(key: str, fingerprint: str) -> Reply:
    claim = Claim.objects.get(key=key)
    if claim.fingerprint != fingerprint:
        raise Unplayable(
            "idempotency_key_reused",
            "This Idempotency-Key was used for another request. Give each request its own.",
        )
    plain = floor_key().decrypt(claim.reply, f"the reply to {key}")
    return Reply(int.from_bytes(plain[:2]), plain[2:])
