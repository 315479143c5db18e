"""The floor's key, which lives outside the database."""

import hmac
import secrets
from base64 import b64decode, b64encode
from functools import cache
from pathlib import Path

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from django.conf import settings

from ledger.durable import write_durably
from ledger.errors import Damaged, KeyTrouble

KEY_BYTES = 32
NONCE_BYTES = 16


class Key:
    """Each use has a key of its own, derived from this one."""

    def __init__(self, material: bytes) -> None:
        self._material = material
        self.fingerprint = self.mac("fingerprint", b"")
        self.id = self.fingerprint[:8]

    def mac(self, use: str, message: bytes) -> str:
        return self._derive(use, message).hex()

    def encrypt(self, plain: bytes, context: str) -> str:
        """`context` says where the result belongs, so that it cannot be moved elsewhere."""
        nonce = secrets.token_bytes(NONCE_BYTES)
        body = self._cipher(nonce).encrypt(bytes(12), plain, context.encode())
        return f"{self.id}:{b64encode(nonce + body).decode()}"

    def decrypt(self, sealed: str, context: str) -> bytes:
        try:
            id, encoded = sealed.split(":")
            raw = b64decode(encoded, validate=True)
            if id == self.id:
                cipher = self._cipher(raw[:NONCE_BYTES])
                return cipher.decrypt(bytes(12), raw[NONCE_BYTES:], context.encode())
        except (InvalidTag, ValueError):
            pass
        raise Damaged(f"key {self.id} does not decrypt {context}")

    def _cipher(self, nonce: bytes) -> AESGCM:
        # A key for each message: a busy floor would outrun GCM's limit on random nonces.
        return AESGCM(self._derive("encrypt", nonce))

    def _derive(self, use: str, message: bytes) -> bytes:
        return hmac.digest(self._material, use.encode() + b"\0" + message, "sha256")


def key_path(name: str = "ledger") -> Path:
    return Path(settings.LEDGER_KEYS) / f"{name}.key"


@cache
def floor_key() -> Key:
    return Key(read_key(key_path()))


def read_key(path: Path) -> bytes:
    advice = "Put the floor's own key there, from a backup, or point CASINO_HOME at its folder."
    try:
        material = bytes.fromhex(path.read_text())
    except FileNotFoundError:
        raise KeyTrouble(f"The key {path} is missing. {advice}") from None
    except ValueError:
        material = b""
    if len(material) != KEY_BYTES:
        raise KeyTrouble(f"{path} does not hold a key. {advice}")
    return material


def make_key(path: Path) -> None:
    """Write a new key that only its owner may read, unless there is one already."""
    if not path.exists():
        write_durably(path, secrets.token_hex(KEY_BYTES) + "\n")
