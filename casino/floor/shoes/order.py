"""The order of a table's shoe. Nothing here needs Django, so a verifier can use it too."""

from collections.abc import Sequence
from typing import TypeVar

from games.shuffle import shuffled

T = TypeVar("T")


def shoe_order(
    pack: Sequence[T], *, table: int, shoe: int, seed: str, phrases: Sequence[str], cut: int
) -> list[T]:
    identity = f"table-{table}/shoe-{shoe}"
    return shuffled(pack, seed=bytes.fromhex(seed), identity=identity, phrases=phrases, cut=cut)
