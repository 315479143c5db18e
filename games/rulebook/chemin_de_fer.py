"""Chemin de fer: the bank passes with every loss, and a punter may go banco."""

from dataclasses import replace

from games.baccarat import BANKER, PLAYER, TIE
from games.passing_bank import (
    BankerDraw,
    BankRules,
    find_bank,
    give_up_bank,
    play_coup,
    settle_stakes,
    take_stakes,
)
from games.rulebook import baccara
from games.script import Clear, Script, Table, Tell

LONGEST_COUP = 6


class Rules(BankRules, frozen=True):
    banker_draw: BankerDraw = "free"


def play(rules: BankRules, table: Table) -> Script:
    lost_banco, table.first_claim = table.first_claim, None
    if not (yield from find_bank(rules, table)):
        return
    punters = sorted(table.punters, key=lambda seat: seat != lost_banco)
    went_banco = yield from take_stakes(rules, table, punters, banco=True)
    if not table.bettors:
        return

    winner = yield from play_coup(rules, table)
    while winner == TIE and table.cards_left >= LONGEST_COUP:
        yield Tell("The stakes stand.")
        yield Clear()
        winner = yield from play_coup(rules, table)

    yield from settle_stakes(rules, table, winner)
    if winner == PLAYER:
        yield from give_up_bank(table)
    elif winner == BANKER:
        table.first_claim = went_banco


GAME = replace(
    baccara.GAME,
    id="chemin_de_fer",
    name="Chemin de Fer",
    rules=Rules,
    play=play,
    players_shuffle=True,
)
