"""Who is dealt in to a round, who banks it, and what its shoe holds."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from msgspec import Struct

from games.game import Game, Pot, Rules, collection
from games.script import Carried
from games.shoe import Burn, Reshuffle


class Start(Struct, frozen=True):
    """How things stand as a round starts. With its cards and answers, this fixes all of it."""

    game: Game[Any]
    rules: Rules
    stacks: Mapping[int, int]
    pot: int = 0
    carried: Carried = Carried()
    sitting_out: tuple[int, ...] = ()
    cards_left: int | None = None  # None for a full shoe

    def entry(self) -> int:
        """The stack that a seat needs. The collection is added, unless none is needed at all."""
        entry = self.game.entry(self.rules, self.pot)
        return entry and entry + collection(self.rules)

    def is_past_cut_card(self) -> bool:
        """Whether a shoe that has been dealt from is too short for the seats that are now in."""
        if self.game.reshuffle is not Reshuffle.AT_CUT_CARD or self.cards_left is None:
            return False
        size = pack_size(self.game, self.rules)
        burnt = self.game.burn is Burn.ONE_UNSEEN
        return self.cards_left < min(self.game.cut_card(size, len(self.dealt_in())), size - burnt)

    def dealt_in(self) -> list[int]:
        entry = self.entry()
        owner = self.carried.banker if self.pot and self.game.pot is Pot.BANK else None
        return [
            seat
            for seat, stack in sorted(self.stacks.items())
            if seat not in self.sitting_out and (stack >= entry or seat == owner)
        ]

    def banker(self) -> int | None:
        """Who banks as play begins. The bank moves on from a seat that is not dealt in."""
        if self.game.house_banks(self.rules):
            return None
        seats, last = self.dealt_in(), self.carried.banker
        return min(seats, key=lambda seat: (seat < (last or 0), seat), default=last)


@lru_cache(maxsize=256)
def pack_counts(game: Game[Any], rules: Rules) -> Counter[str]:
    return Counter(card.code for card in game.pack(rules))


@lru_cache(maxsize=256)
def pack_size(game: Game[Any], rules: Rules) -> int:
    return len(game.pack(rules))
