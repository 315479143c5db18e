"""What becomes of a carried pot and of the bank between rounds."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from games.game import Pot
from games.script import Carried

Shares = dict[int, int]  # what each seat takes out of the pot


def split(amount: int, seats: Sequence[int]) -> Shares:
    """Equal shares, the odd minor units going one each to the first of the seats."""
    each, odd = divmod(amount, len(seats))
    return {seat: each + (place < odd) for place, seat in enumerate(seats)}


def end_game(kind: Pot, pot: int, carried: Carried) -> tuple[Shares, Carried]:
    """Share out the pot, when a table closes or a supervisor ends the game."""
    owners = _owners(kind, carried)
    return split(pot, owners) if pot else {}, Carried(banker=carried.banker)


def sit_out(kind: Pot, pot: int, carried: Carried, seat: int) -> tuple[Shares, Carried]:
    if kind is Pot.DUEL and pot and seat in carried.contributors:
        others = tuple(other for other in carried.contributors if other != seat)
        return end_game(kind, pot, replace(carried, contributors=others or (seat,)))
    return {}, carried


def leave(
    kind: Pot, pot: int, carried: Carried, seat: int, staying: Collection[int]
) -> tuple[Shares, Carried]:
    """A seat takes a pot that is its alone, and otherwise gives up its share."""
    if pot and _owners(kind, carried) == [seat]:
        shares, carried = end_game(kind, pot, carried)
    else:
        shares, carried = sit_out(kind, pot, carried, seat)
    # Nothing may stick to the empty seat, or whoever takes it next would inherit it.
    banker = carried.banker
    if banker == seat:
        banker = next(iter(_in_turn(staying, seat)), None)
    contributors = tuple(other for other in carried.contributors if other != seat)
    first_claim = None if carried.first_claim == seat else carried.first_claim
    return shares, Carried(banker, contributors, first_claim)


def _owners(kind: Pot, carried: Carried) -> list[int]:
    if kind is Pot.BANK and carried.banker:
        return [carried.banker]
    return _in_turn(carried.contributors, carried.banker or 0)


def _in_turn(seats: Collection[int], banker: int) -> list[int]:
    return sorted(seats, key=lambda seat: (seat <= banker, seat))
