"""A drawing game against a seated banker, from the first draw to the last stake."""

from collections.abc import Callable, Mapping, Sequence

from games.cards import Card
from games.dealing import Target
from games.script import LOST, Odds, Script, Settle, Table


def draw_against_banker(
    target: Target,
    table: Table,
    hands: Mapping[int, list[Card]],
    pays: Callable[[Sequence[Card], Sequence[Card]], Odds],
) -> Script:
    """Punters with a stake draw in turn, and a bust loses at once. The banker draws if any is left.

    `pays` is given the hand of a punter who stood, and the banker's.
    """
    banker = table.banker
    for seat in table.bettors:
        yield from target.draw(seat, hands[seat])
        if target.is_bust(hands[seat]):
            yield Settle(seat, banker, LOST)
    if not table.bettors:
        return

    yield from target.draw(banker, hands[banker])
    if not target.is_bust(hands[banker]):
        yield from target.show(banker, hands[banker])
    for seat in table.bettors:
        yield from target.show(seat, hands[seat])
        yield Settle(seat, banker, pays(hands[seat], hands[banker]))
