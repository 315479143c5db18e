"""Slippery Sam: High Card Pool played blind, against a low card that is turned first."""

from games.dealing import TABLE, deal
from games.game import Game
from games.pool import PoolRules, ante_once, bet_or_fold, settle_bets
from games.script import BLIND, Deal, Script, Table, Tell, Total

HIGHEST_TO_BEAT = 6


def play(rules: PoolRules, table: Table) -> Script:
    yield from ante_once(rules, table)
    hands = yield from deal(table.in_turn, 3, BLIND)
    turned = yield Deal(TABLE)
    while turned.rank > HIGHEST_TO_BEAT:
        turned = yield Deal(TABLE)
    yield Total(TABLE, f"{turned.code} to beat")
    yield Tell(f"The card to beat is {turned.code}.")

    yield from bet_or_fold(rules, table, copper=True)
    yield from settle_bets(table, hands, turned)
    yield table.bank_moves_on()


GAME = Game(
    id="slippery_sam",
    name="Slippery Sam",
    rules=PoolRules,
    play=play,
    seats=lambda rules: (3, 15),
    entry=lambda rules, pot: 2 * rules.unit,
)
