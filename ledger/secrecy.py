"""Secrets: a seed, a face-down card, the way a hand was set. There is one mechanism for all."""

import secrets

import msgspec

from ledger.errors import Damaged
from ledger.events import Event, Opening, canonical, require_plain
from ledger.keys import floor_key

SALT_BYTES = 16
PADDED_TO = 96  # so that a secret's length says nothing of it


def conceal(event: Event, value: object) -> str:
    """Commit the event to a value. Gives the value encrypted, to be stored beside the text."""
    require_plain(value)
    opening = Opening(event.seq, value, secrets.token_hex(SALT_BYTES))
    event.secret = opening.commitment()
    plain = canonical([opening.salt, value]).encode()
    return floor_key().encrypt(plain + b" " * (-len(plain) % PADDED_TO), _place(event))


def reveal(event: Event) -> Opening:
    salt, value = msgspec.json.decode(floor_key().decrypt(event.encrypted or "", _place(event)))
    opening = Opening(event.seq, value, salt)
    if opening.commitment() != event.secret:
        raise Damaged(f"{_place(event)} is not the one that its event is committed to")
    return opening


def _place(event: Event) -> str:
    return f"the secret of {event.stream}/{event.seq}"
