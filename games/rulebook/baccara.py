"""Baccara: a player keeps the bank, win or lose, until he gives it up or it is broken."""

from games.baccarat import PLAYER
from games.cards import STANDARD_PACK
from games.game import Game, Pot
from games.passing_bank import (
    BankRules,
    find_bank,
    give_up_bank,
    play_coup,
    settle_stakes,
    take_stakes,
)
from games.script import Script, Table
from games.shoe import Reshuffle


def play(rules: BankRules, table: Table) -> Script:
    if not (yield from find_bank(rules, table)):
        return
    yield from take_stakes(rules, table, table.punters)
    if not table.bettors:
        return

    winner = yield from play_coup(rules, table)
    yield from settle_stakes(rules, table, winner)
    if winner == PLAYER and table.pot < rules.min_bet:
        yield from give_up_bank(table)


GAME = Game(
    id="baccara",
    name="Baccara",
    rules=BankRules,
    play=play,
    seats=lambda rules: (2, 14),
    entry=lambda rules, pot: rules.min_bet,
    pack=lambda rules: STANDARD_PACK * rules.decks,
    reshuffle=Reshuffle.AT_CUT_CARD,
    pot=Pot.BANK,
    roads=True,
)
