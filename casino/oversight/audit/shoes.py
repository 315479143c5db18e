"""A virtual shoe, derived again from its seed."""

from array import array
from collections.abc import Sequence
from functools import lru_cache, partial

from casino.floor.shoes.events import CardsBurnt
from casino.floor.shoes.handling import ORDERS_KEPT
from casino.floor.shoes.models import RetiredShoe
from casino.floor.shoes.order import shoe_order
from casino.floor.shoes.state import Shoe
from casino.oversight.audit.findings import FindingKind, Findings, finding_at
from casino.oversight.audit.replaying import Place
from games.cards import Card
from games.shoe import Burn
from ledger.errors import Damaged
from ledger.events import Event
from ledger.reading import read_event

PAST_CUT_CARD = "the round starts behind the cut card"


class DerivedShoe:
    def __init__(
        self, table: int, shoe: Shoe, pack: Sequence[Card], seed: str, *, again: bool = False
    ) -> None:
        """`again` is for a shoe that an earlier audit left in play, and the next may meet too."""
        self.shoe = shoe
        derive = _kept_places if again else _places
        places = derive(len(pack), table, shoe.number, seed, tuple(shoe.phrases), shoe.cut)
        self.order = [pack[place] for place in places]
        self._is_public = partial(_is_opened, table, shoe.number, seed)

    def place(self) -> Place:
        return Place(self.order, self.shoe.dealt, self._is_public)

    def check_burn(self, event: Event[CardsBurnt], burn: Burn | None, findings: Findings) -> None:
        shown, unseen = burn.of(self.order) if burn else (None, 0)
        expected: object = {"shown": shown, "unseen": unseen}
        found = {"shown": event.data.shown, "unseen": event.data.unseen}
        if expected != found:
            expected = expected if self._is_public() else "the shoe's first card, and its count"
            what = "the burn is not the shoe's"
            findings.add(finding_at(event, FindingKind.WRONG_CARD, what, expected, found))


def _places(
    size: int, table: int, shoe: int, seed: str, phrases: tuple[str, ...], cut: int
) -> Sequence[int]:
    """Where in the pack each card of the shoe comes from."""
    order = shoe_order(range(size), table=table, shoe=shoe, seed=seed, phrases=phrases, cut=cut)
    return array("H", order)


_kept_places = lru_cache(ORDERS_KEPT)(_places)


def _is_opened(table: int, number: int, seed: str) -> bool:
    """The row only says where to look: it takes the seed itself, in an event, to prove it."""
    row = RetiredShoe.objects.filter(table=table, number=number).values_list("stream", "seq")
    try:
        event = read_event(*row[0]) if row else None
    except Damaged:
        return False
    return event is not None and any(opening.value == seed for opening in event.opens)
