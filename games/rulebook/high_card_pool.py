"""High Card Pool, the older Red Dog: bet that your hand beats the next card in its own suit."""

from typing import Annotated

from msgspec import Meta

from games.dealing import TABLE, deal
from games.game import Game
from games.pool import PoolRules, ante_once, bet_or_fold, settle_bets
from games.script import BLIND, Deal, Script, Table

BURN_PILE = "burn_pile"


class Rules(PoolRules, frozen=True):
    burn: Annotated[bool, Meta(description="Burn a card before the one that is turned.")] = False
    copper: Annotated[bool, Meta(description="Let a seat bet against its own hand.")] = False


def play(rules: Rules, table: Table) -> Script:
    yield from ante_once(rules, table)
    hands = yield from deal(table.in_turn, 4 if len(table.seats) >= 9 else 5)
    yield from bet_or_fold(rules, table, copper=rules.copper)
    if table.bettors:
        if rules.burn:
            yield Deal(BURN_PILE, BLIND)
        turned = yield Deal(TABLE)
        yield from settle_bets(table, hands, turned)
    yield table.bank_moves_on()


GAME = Game(
    id="high_card_pool",
    name="High Card Pool",
    rules=Rules,
    play=play,
    seats=lambda rules: (2, 10),
    entry=lambda rules, pot: 2 * rules.unit,
)
