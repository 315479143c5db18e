"""Quinze: two seats draw to 15, and a drawn game doubles the stake."""

from games.baccarat import TIE
from games.betting import antes
from games.dealing import Target, deal, pips
from games.game import Game, Pot, UnitRules
from games.script import POT, Declare, Pay, Reason, Script, Table, Tell

FIFTEEN = Target(15, pips, open_busts=False)


def play(rules: UnitRules, table: Table) -> Script:
    seats = table.in_turn
    smaller_stack = min(table.stacks[seat] for seat in seats)
    yield from antes(seats, min(table.pot // 2, smaller_stack) if table.pot else rules.unit)
    hands = yield from deal(seats, 1)
    for seat in seats:
        yield from FIFTEEN.draw(seat, hands[seat])

    for seat in seats:
        yield from FIFTEEN.show(seat, hands[seat])
    first, second = (0 if FIFTEEN.is_bust(cards) else pips(cards) for cards in hands.values())
    if first == second:
        yield Declare(TIE)
        yield Tell("The pot is carried.")
    else:
        winner = seats[0] if first > second else seats[1]
        yield Declare(winner)
        yield Pay(POT, winner, table.pot, Reason.POT)
    yield table.bank_moves_on()


GAME = Game(
    id="quinze",
    name="Quinze",
    rules=UnitRules,
    play=play,
    seats=lambda rules: (2, 2),
    entry=lambda rules, pot: 0 if pot else rules.unit,
    pot=Pot.DUEL,
)
