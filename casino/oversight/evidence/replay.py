"""The audit's replay of one round, given only what evidence tells of its shoe."""

from collections.abc import Sequence
from typing import Literal

from casino.floor.shoes.events import CardsBurnt, ShoeCut, ShoeShuffled
from casino.floor.shoes.order import shoe_order
from casino.floor.tables.record import table_and_number
from casino.floor.tables.round_events import RoundStarted, rewinds
from casino.oversight.audit.replaying import CheckedRound, Place, check_round, needing_a_live_dealer
from casino.oversight.evidence.file import Unproved
from games.cards import Card
from games.shoe import Reshuffle, cards_burnt
from games.start import Start
from ledger.events import Event, holds

Shuffle = Literal["checked", "withheld", "live"]


class KnownShoe:
    """The events that made a shoe, and its seed if that is open."""

    def __init__(self, making: list[Event], seed: str | None) -> None:
        self.making, self.seed = making, seed
        self._order: list[Card] = []

    @property
    def commitment(self) -> str | None:
        return self.making[0].secret

    @property
    def shuffle(self) -> Shuffle:
        if self.seed is not None:
            return "checked"
        return "withheld" if self.commitment else "live"

    def place(self, started: RoundStarted, start: Start) -> Place | None:
        if self.seed is None:
            return None
        self._order = self._order or shoe_order(
            start.game.pack(start.rules),
            table=table_and_number(started.round)[0],
            shoe=started.shoe,
            seed=self.seed,
            phrases=[each.data.phrase for each in self.making if holds(each, ShoeShuffled)],
            cut=next((each.data.cards for each in self.making if holds(each, ShoeCut)), 0),
        )
        dealt = len(self._order) - started.start.cards_left
        if not 0 <= dealt <= len(self._order):
            raise Unproved("The round starts from no place in its shoe")
        return Place(self._order, dealt)


def replay(
    shoe: KnownShoe, started: RoundStarted, events: Sequence[Event]
) -> tuple[CheckedRound, list[str]]:
    """The round as it was checked, and what is wrong with how it stands to its shoe."""
    start = started.start.sheet().start()
    place = shoe.place(started, start)
    checked = check_round(events, making=shoe.making, place=place)
    return checked, _shoe_faults(shoe, events, start, place)


def _shoe_faults(
    shoe: KnownShoe, events: Sequence[Event], start: Start, place: Place | None
) -> list[str]:
    """Where a round starts is its own word, unless the rules fix it."""
    virtual = shoe.commitment is not None
    if virtual and start.is_past_cut_card():
        return ["The round starts behind the cut card."]
    if place is None:
        if virtual and needing_a_live_dealer(events):
            return ["A card was entered unseen, as only a live one may be."]
        mended = any(map(rewinds, events))
        return ["The round was mended, as only a live one may be."] if mended and virtual else []
    burns = [each.data for each in shoe.making if holds(each, CardsBurnt)]
    due = [start.game.burn.of(place.order)] if start.game.burn else []
    if [(burn.shown, burn.unseen) for burn in burns] != due:
        return ["The burn is not the shoe's."]
    burnt = sum(cards_burnt(*burn) for burn in due)
    if place.dealt < burnt or (
        place.dealt > burnt and start.game.reshuffle is Reshuffle.EACH_ROUND
    ):
        return [f"The round cannot have started at card {place.dealt + 1} of its shoe."]
    return []
