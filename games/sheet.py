"""Hand sheets: who sat where, which cards came out and who said what."""

from functools import lru_cache
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from games.asks import SheetAction, Word
from games.errors import InvalidSheet
from games.registry import find_game
from games.script import Carried
from games.start import Start, pack_size

MAX_SEAT = 15
MAX_ACTIONS = 2_000
MAX_CARDS_TEXT = 2_000  # characters

Seat = Annotated[int, Meta(ge=1, le=MAX_SEAT)]
Chips = Annotated[int, Meta(ge=0, lt=2**53)]


class SheetRound(Struct, frozen=True, forbid_unknown_fields=True):
    """Cards in the order they left the shoe, and actions in the order they were said."""

    cards: Annotated[str, Meta(max_length=MAX_CARDS_TEXT)] = ""
    actions: Annotated[list[SheetAction], Meta(max_length=MAX_ACTIONS)] = []


class Sheet(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """The fields after `rules` let a sheet begin in the middle of a table's life."""

    game: Word
    seats: dict[str, Chips]
    rounds: list[SheetRound]
    rules: dict[str, Any] = {}
    version: int | None = None
    pot: Chips = 0
    banker: Seat | None = None
    contributors: tuple[Seat, ...] = ()
    first_claim: Seat | None = None
    sitting_out: tuple[Seat, ...] = ()
    cards_left: Annotated[int, Meta(ge=0)] | None = None
    name: Any = None
    expect: Any = None

    def start(self) -> Start:
        game = find_game(self.game, self.version)
        rules = game.parse_rules(self.rules)
        stacks = {_seat(key): stack for key, stack in self.seats.items()}
        most = game.seats(rules)[1]
        if len(stacks) > most:
            raise InvalidSheet(f"{game.name} has at most {most} seats, not {len(stacks)}.")
        named: set[Any] = {self.banker, self.first_claim, *self.contributors, *self.sitting_out}
        if empty := named.difference(stacks, [None]):
            raise InvalidSheet(f"Seat {min(empty)} is named, but is not among `seats`.")
        if (self.cards_left or 0) > pack_size(game, rules):
            raise InvalidSheet("`cards_left` is more than a full shoe holds.")
        carried = Carried(self.banker, self.contributors, self.first_claim)
        return Start(game, rules, stacks, self.pot, carried, self.sitting_out, self.cards_left)


def parse_sheet(value: object) -> Sheet:
    try:
        return msgspec.convert(value, Sheet)
    except msgspec.ValidationError as error:
        raise InvalidSheet(f"This is not a hand sheet: {error}.") from None


@lru_cache
def _seat(key: str) -> int:
    if not (key.isascii() and key.isdigit() and len(key) <= 4 and key[0] != "0"):
        raise InvalidSheet(f"{key[:20]!r} is not a seat. Seats are numbered from 1.")
    return int(key)
