"""The order of a virtual shoe. docs/shuffle.md lets a stranger redo it, so it may never change."""

import hmac
import struct
from collections.abc import Iterator, Sequence
from itertools import count
from typing import TypeVar

T = TypeVar("T")

DOMAIN = "casino-shuffle-v1"
WORD_VALUES = 2**32


def shuffled(
    pack: Sequence[T], *, seed: bytes, identity: str, phrases: Sequence[str] = (), cut: int = 0
) -> list[T]:
    """Fisher-Yates from the last card down; then the top `cut` cards go to the bottom."""
    words = _words(seed, [DOMAIN, identity, *phrases])
    order = list(pack)
    for last in range(len(order) - 1, 0, -1):
        other = uniform(words, last + 1)
        order[last], order[other] = order[other], order[last]
    return order[cut:] + order[:cut]


def uniform(words: Iterator[int], bound: int) -> int:
    """A number below `bound`. Words past its last whole multiple would favour the low ones."""
    limit = WORD_VALUES - WORD_VALUES % bound
    while (word := next(words)) >= limit:
        pass
    return word % bound


def _words(seed: bytes, texts: Sequence[str]) -> Iterator[int]:
    # Each text follows its length, so that no two lists of phrases give the same bytes.
    parts = [text.encode() for text in texts]
    key = hmac.digest(seed, b"".join(len(part).to_bytes(4) + part for part in parts), "sha256")
    for block in count():
        yield from struct.unpack(">8I", hmac.digest(key, block.to_bytes(8), "sha256"))
