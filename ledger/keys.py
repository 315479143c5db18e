"""The floor's key, which lives outside the database."""

import secrets
import ssl
from base64 import b64decode, b64encode
from functools import cache
from hashlib import blake2b
from pathlib import Path

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCMSIV
from django.conf import settings

from ledger.durable import write_durably
from ledger.errors import Damaged, KeyTrouble

KEY_BYTES = 32
NONCE_BYTES = 12


class Key:
    """It is never used as it is: each use has its own name, and hashes that under this key."""

    def __init__(self, material: bytes) -> None:
        self._material = material
        self.fingerprint = self.mac("fingerprint", b"")
        self.id = self.fingerprint[:8]
        # A busy floor would outrun plain GCM's limit on random nonces.
        self._cipher = AESGCMSIV(bytes.fromhex(self.mac("encrypt", b"")))

    def mac(self, use: str, message: bytes) -> str:
        keyed = blake2b(use.encode() + b"\0" + message, key=self._material, digest_size=KEY_BYTES)
        return keyed.hexdigest()

    def encrypt(self, plain: bytes, context: str) -> str:
        """`context` says where the result belongs, so that it cannot be moved elsewhere."""
        nonce = ssl.RAND_bytes(NONCE_BYTES)  # os.urandom would hand the GIL to another thread
        body = self._cipher.encrypt(nonce, plain, context.encode())
        return f"{self.id}:{b64encode(nonce + body).decode()}"

    def decrypt(self, encrypted: str, context: str) -> bytes:
        try:
            id, encoded = encrypted.split(":")
            raw = b64decode(encoded, validate=True)
            if id == self.id:
                return self._cipher.decrypt(raw[:NONCE_BYTES], raw[NONCE_BYTES:], context.encode())
        except (InvalidTag, ValueError):
            pass
        raise Damaged(f"key {self.id} does not decrypt {context}")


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
