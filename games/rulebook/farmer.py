"""Farmer: a draw to 16 with every card face down. The banker is the farmer, the pot the farm."""

from collections.abc import Mapping, Sequence

from games.baccarat import TIE
from games.betting import antes
from games.cards import CARDS, STANDARD_PACK, Card
from games.dealing import Target, deal, pips
from games.game import Game, UnitRules
from games.pots import split
from games.script import DOWN, POT, Deal, Declare, PassBank, Pay, Reason, Script, Table, Tell

SIX_OF_HEARTS = CARDS["6H"]
PACK = tuple(card for card in STANDARD_PACK if card.rank not in (6, 8) or card == SIX_OF_HEARTS)
SIXTEEN = Target(16, pips, open_busts=False, face=DOWN)


def play(rules: UnitRules, table: Table) -> Script:
    farmer, seats = table.banker, table.in_turn
    yield from antes(seats, rules.unit)
    hands = yield from deal(seats, 1)
    for seat in seats:
        hands[seat].append((yield Deal(seat, DOWN)))
        yield from SIXTEEN.draw(seat, hands[seat])

    for seat in seats:
        yield from SIXTEEN.show(seat, hands[seat])
        if SIXTEEN.is_bust(hands[seat]) and seat != farmer:
            yield Pay(seat, farmer, rules.unit, Reason.SCORE)

    totals = {seat: pips(hands[seat]) for seat in seats if not SIXTEEN.is_bust(hands[seat])}
    highest = max(totals.values(), default=None)
    best = [seat for seat in totals if totals[seat] == highest]
    if best:
        yield Declare(best[0] if len(best) == 1 else TIE)
        yield from pay_best([seat for seat in totals if seat not in best], best, rules.unit)

    if highest == SIXTEEN.total:
        heir = takes_the_farm(best, hands, farmer)
        yield Pay(POT, heir, table.pot, Reason.POT)
        yield PassBank(heir)
    else:
        yield Tell("Nobody has 16, so the farm and the farmer stay.")


def pay_best(beaten: Sequence[int], best: Sequence[int], unit: int) -> Script:
    """Each beaten hand pays a unit, and the best hands share the sum."""
    due = split(unit * len(beaten), best)
    for seat in beaten:
        owes = unit
        for winner in best:
            amount = min(owes, due[winner])
            yield Pay(seat, winner, amount, Reason.SCORE)
            owes -= amount
            due[winner] -= amount


def takes_the_farm(sixteens: Sequence[int], hands: Mapping[int, list[Card]], farmer: int) -> int:
    """The farmer, then the hand with 6H, then the fewest cards, then the first in turn."""
    return min(
        sixteens,
        key=lambda seat: (seat != farmer, SIX_OF_HEARTS not in hands[seat], len(hands[seat])),
    )


GAME = Game(
    id="farmer",
    name="Farmer",
    rules=UnitRules,
    play=play,
    seats=lambda rules: (2, 10),
    entry=lambda rules, pot: 2 * rules.unit,
    pack=lambda rules: PACK,
)
