"""A table's shoes between commands, and what each of their events does to them."""

from collections.abc import Sequence
from typing import TypeVar

from msgspec import Struct

from casino.floor.shoes.events import (
    AnyShoeEvent,
    CardAccepted,
    CardsBurnt,
    ShoeCut,
    ShoeMaking,
    ShoeOpened,
    ShoePrepared,
    ShoeRetired,
    ShoeShuffled,
)
from casino.floor.shoes.models import RetiredShoe
from games.cards import UNKNOWN
from games.shoe import cards_burnt
from ledger.errors import Damaged
from ledger.events import Event, link
from ledger.streams import Stream


class Shoe(Struct):
    number: int
    size: int
    first_seq: int  # of the event that holds a virtual shoe's seed
    commitment: str | None  # None at a live table
    digest: str = ""
    phrases: list[str] = []
    shuffled_by: list[int] = []
    cut: int = 0
    dealt: int = 0  # burnt, or dealt in rounds that have ended
    seen: dict[str, int] = {}  # which those were, at a live table, as far as everyone knows
    flagged: bool = False

    @property
    def left(self) -> int:
        return self.size - self.dealt

    def count(self, codes: Sequence[str], times: int) -> None:
        """Count cards out of the shoe or, with -1, back into it."""
        self.dealt += times * len(codes)
        for code in codes if self.commitment is None else ():
            if code != UNKNOWN:
                self.seen[code] = max(self.seen.get(code, 0) + times, 0)


class ShoeHolder(Struct):
    id: int = 0
    shoes: int = 0
    shoe: Shoe | None = None
    next_shoe: Shoe | None = None

    def numbered(self, number: int) -> Shoe | None:
        for shoe in (self.shoe, self.next_shoe):
            if shoe and shoe.number == number:
                return shoe
        return None


H = TypeVar("H", bound=ShoeHolder)


def apply_to_shoe(table: Stream[H], event: Event[AnyShoeEvent]) -> None:
    state, data = table.state, event.data
    shoe = state.numbered(data.shoe)
    if shoe is None:
        if not isinstance(data, ShoePrepared | ShoeOpened):
            raise Damaged(f"the table has no shoe {data.shoe}")
        shoe = state.next_shoe = Shoe(data.shoe, data.cards, event.seq, event.secret)
        state.shoes = shoe.number
    if isinstance(data, ShoeMaking):
        shoe.digest = link(shoe.digest, event.text)
    match data:
        case ShoeShuffled():
            shoe.phrases.append(data.phrase)
            shoe.shuffled_by.append(data.player)
        case ShoeCut():
            shoe.cut = data.cards
        case ShoeOpened():
            state.shoe, state.next_shoe = shoe, None
        case CardsBurnt():
            shoe.dealt += cards_burnt(data.shown, data.unseen)
        case CardAccepted():
            shoe.seen[data.card] -= 1
            shoe.flagged = True
        case ShoeRetired():
            _retire(table, shoe, event, data)


def _retire(table: Stream[H], shoe: Shoe, event: Event, retired: ShoeRetired) -> None:
    if shoe is table.state.shoe:
        table.state.shoe = None
    else:
        table.state.next_shoe = None
    table.put(
        RetiredShoe(
            table=table.state.id,
            number=shoe.number,
            shift=event.shift,
            at=event.at,
            reason=retired.reason.value,
            early=retired.early,
            flagged=shoe.flagged,
        )
    )
