"""What the driver writes down as a round is played."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct

# From, to and how much. The accounts are "house", "pot", "stack:SEAT" and "stake:SEAT".
Transfer = tuple[str, str, int]


class Fact(Struct, frozen=True, gc=False):
    """One thing that happened. Everyone may see `data`; a table stores each fact as an event."""

    type: str
    data: dict[str, Any]
    transfers: tuple[Transfer, ...] = ()
    secret: Any = None  # a face-down card, or the way a hand was set
    opens: tuple[int, ...] = ()  # the facts, by index, whose secrets this one makes public


def net_of(transfers: Iterable[Transfer]) -> dict[str, int]:
    """What each seat, the house and the pot gained, with zeros left out."""
    net: dict[str, int] = {}
    for source, to, amount in transfers:
        giver, taker = source.rpartition(":")[2], to.rpartition(":")[2]
        if giver != taker:
            net[giver] = net.get(giver, 0) - amount
            net[taker] = net.get(taker, 0) + amount
    return {owner: net[owner] for owner in sorted(net) if net[owner]}
