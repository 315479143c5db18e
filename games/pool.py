"""What High Card Pool and Slippery Sam share: bets against the pot on beating one card."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from msgspec import Meta

from games.asking import ask, plain
from games.asks import Choice
from games.betting import antes, for_amount
from games.cards import Card, beats
from games.game import MAX_AMOUNT, MaxBet, UnitRules
from games.script import EVENS, LOST, POT, Pay, Reason, Script, Settle, Show, Stake, Table, Tell

BEAT, COPPER = "beat", "copper"


class PoolRules(UnitRules, frozen=True):
    min_bet: Annotated[
        int, Meta(ge=1, le=MAX_AMOUNT, description="Has no effect: the smallest bet is a unit.")
    ] = 100
    max_bet: MaxBet = 100_000

    def __post_init__(self) -> None:
        if self.unit > self.max_bet:
            raise ValueError("`unit`, the least bet, is above `max_bet`")


def ante_once(rules: PoolRules, table: Table) -> Script:
    """Each seat antes to an empty pot; to a carried one, only those that have not paid into it."""
    owing = [seat for seat in table.in_turn if not table.pot or seat not in table.contributors]
    yield from antes(owing, rules.unit)


def bet_or_fold(rules: PoolRules, table: Table, *, copper: bool) -> Script:
    on = Choice((BEAT, COPPER) if copper else (BEAT,), default=BEAT)
    for seat in table.in_turn:
        free = table.pot - table.staked
        if not free:
            yield Tell("The whole pot is staked against, so nobody else is asked.")
            return
        most = min(free, rules.max_bet, table.stacks[seat])
        bet = for_amount("bet", min(rules.unit, free), most, on=on)
        answer = yield from ask(seat, {**bet, **plain("fold")})
        if answer.action == "bet":
            yield Stake(seat, answer.amount, answer.fields["on"])
        else:
            yield Pay(seat, POT, rules.unit, Reason.FOLD)


def settle_bets(table: Table, hands: Mapping[int, Sequence[Card]], turned: Card) -> Script:
    for seat in table.bettors:
        [on] = table.stakes[seat]
        higher = any(beats(card, turned) for card in hands[seat])
        yield Show(seat, hands[seat])
        yield Tell(f"Seat {seat} {'beats' if higher else 'cannot beat'} {turned.code}.")
        yield Settle(seat, POT, EVENS if higher == (on == BEAT) else LOST, on)
