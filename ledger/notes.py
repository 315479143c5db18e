"""Checkpoints as signed notes: c2sp.org/signed-note and c2sp.org/tlog-checkpoint.

Nothing here stores anything or needs Django.
"""

import re
from base64 import b64decode, b64encode
from collections.abc import Iterable
from hashlib import sha256
from typing import Self

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from msgspec import Struct

from ledger.merkle import HASH_BYTES, leaf_hash

ED25519 = b"\1"
ID_BYTES = 4
MAX_SIGNATURES = 100

KEY = re.compile(r"([^\s+]+)\+([0-9a-f]{8})\+([A-Za-z0-9+/]{44})")
SIGNATURE = re.compile(r"— ([^\s+]+) (\S+)")
BODY = re.compile(r"(.+)\n(0|[1-9][0-9]{0,17})\n(.+)\n(?:.+\n)*")
FORBIDDEN = re.compile("[\0-\t\v-\x1f\ud800-\udfff]")


class BadNote(ValueError):
    """A note or a key is malformed, or a signature does not hold."""


class PublicKey(Struct, frozen=True):
    name: str
    raw: bytes

    @classmethod
    def parse(cls, text: str) -> Self:
        if not FORBIDDEN.search(text) and (match := KEY.fullmatch(text)):
            key = cls(match[1], from_base64(match[3])[1:])
            if str(key) == text:
                return key
        raise BadNote("it is not an Ed25519 key in the form NAME+ID+KEY")

    def __str__(self) -> str:
        return f"{self.name}+{self.id.hex()}+{to_base64(ED25519 + self.raw)}"

    @property
    def fingerprint(self) -> str:
        return sha256(f"{self.name}\n".encode() + ED25519 + self.raw).hexdigest()

    @property
    def id(self) -> bytes:
        return bytes.fromhex(self.fingerprint)[:ID_BYTES]


class Signer:
    def __init__(self, name: str, seed: bytes) -> None:
        self._private = Ed25519PrivateKey.from_private_bytes(seed)
        self.key = PublicKey(name, self._private.public_key().public_bytes_raw())

    def sign(self, text: str) -> str:
        signature = self.key.id + self._private.sign(text.encode())
        return f"{text}\n— {self.key.name} {to_base64(signature)}\n"


class Checkpoint(Struct, frozen=True):
    """A log's name, how many entries it had, and the root over them."""

    origin: str
    size: int
    root: bytes

    @classmethod
    def parse(cls, note: str) -> Self:
        """What a note claims. Only `signed_by` says whether to believe it."""
        match = BODY.fullmatch(_split(note)[0])
        if not match or len(root := from_base64(match[3])) != HASH_BYTES:
            raise BadNote("its text is not an origin, a size and a root")
        return cls(match[1], int(match[2]), root)

    @property
    def text(self) -> str:
        return f"{self.origin}\n{self.size}\n{to_base64(self.root)}\n"


def signed_by(note: str, keys: Iterable[PublicKey]) -> PublicKey:
    """The first of these keys to have signed. Others' signatures, a witness's say, are ignored."""
    text, signatures = _split(note)
    known = {(key.name, key.id): key for key in keys}
    signers = []
    for name, signature in signatures:
        if key := known.get((name, signature[:ID_BYTES])):
            try:
                public = Ed25519PublicKey.from_public_bytes(key.raw)
                public.verify(signature[ID_BYTES:], text.encode())
            except InvalidSignature:
                raise BadNote(f"the signature of key {key.id.hex()} does not fit it") from None
            signers.append(key)
    if not signers:
        raise BadNote("no trusted key has signed it")
    return signers[0]


def entry_hash(stream: str, seq: int, hash: str) -> bytes:
    """The leaf that seals an event and, through its chain, every event before it."""
    return leaf_hash(f"{stream} {seq} {hash}".encode())


def to_base64(raw: bytes) -> str:
    return b64encode(raw).decode()


def from_base64(text: str) -> bytes:
    """Only the one spelling is taken, so that no character can change unnoticed."""
    try:
        if to_base64(raw := b64decode(text)) == text:
            return raw
    except ValueError:
        pass
    raise BadNote("part of it is not base64")


def _split(note: str) -> tuple[str, list[tuple[str, bytes]]]:
    text, gap, foot = note.rpartition("\n\n")
    *lines, rest = foot.split("\n")
    if not gap or rest or FORBIDDEN.search(note) or not 0 < len(lines) <= MAX_SIGNATURES:
        raise BadNote("it is not a signed note")
    signatures = []
    for line in lines:
        if not (match := SIGNATURE.fullmatch(line)):
            raise BadNote("a line that should be a signature is not one")
        signatures.append((match[1], from_base64(match[2])))
    return text + "\n", signatures
