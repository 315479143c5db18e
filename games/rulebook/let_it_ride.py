"""Let It Ride: three equal stakes on a poker hand, two of which may be pulled back."""

from fractions import Fraction
from typing import Annotated

from msgspec import Meta

from games.asking import ask_in_any_order, plain
from games.asks import Answer
from games.betting import open_betting
from games.cards import TEN
from games.dealing import deal, show
from games.game import BettingRules, Game, Limit
from games.odds.let_it_ride import edge
from games.poker import ROYAL, Kind, Strength, describe, strength
from games.script import BET, HOUSE, LOST, Return, Script, Settle, Show, Table, Tell

PULLABLE = ("first_stake", "second_stake")  # one before each of the house's cards
ROYAL_PAYS = 1000
PAYS: dict[int, int] = {
    Kind.PAIR: 1,  # tens or better
    Kind.TWO_PAIR: 2,
    Kind.THREE: 3,
    Kind.STRAIGHT: 5,
    Kind.FLUSH: 8,
    Kind.FULL_HOUSE: 11,
    Kind.FOUR: 50,
    Kind.STRAIGHT_FLUSH: 200,
}


class Rules(BettingRules, frozen=True):
    max_payout: Annotated[
        Limit | None,
        Meta(description="The most that one seat can win in a round. Unset, there is no limit."),
    ] = None


def play(rules: Rules, table: Table) -> Script:
    bettors = yield from open_betting(rules, table, alongside=PULLABLE)
    if bettors is None:
        return
    hands = yield from deal(bettors, 3)
    common = (yield from deal([HOUSE], 2))[HOUSE]

    for spot, card in zip(PULLABLE, common, strict=True):
        yield from pull_or_ride(bettors, spot)
        yield Show(HOUSE, [card])

    for seat in bettors:
        hand = strength(hands[seat] + common)
        yield from show(seat, hands[seat], describe(hand))
        yield from settle(seat, dict(table.stakes[seat]), pays(hand), rules.max_payout)


def settle(seat: int, stakes: dict[str, int], odds: int, max_payout: int | None) -> Script:
    if max_payout is None or sum(stakes.values()) * odds <= max_payout:
        for spot in stakes:
            yield Settle(seat, HOUSE, odds, spot)
        return
    yield Tell(f"At {odds} to 1 that is above the maximum payout, which seat {seat} wins instead.")
    share, odd = divmod(max_payout, len(stakes))
    for place, (spot, stake) in enumerate(stakes.items()):
        yield Settle(seat, HOUSE, Fraction(share + (place < odd), stake), spot)


def pull_or_ride(bettors: list[int], spot: str) -> Script:
    def take_back(answer: Answer) -> Script:
        if answer.action == "pull":
            yield Return(answer.seat, spot)

    yield from ask_in_any_order(dict.fromkeys(bettors, plain("pull", "ride")), then=take_back)


def pays(hand: Strength) -> int:
    if hand < (Kind.PAIR, TEN):
        return LOST
    return ROYAL_PAYS if hand == ROYAL else PAYS[hand[0]]


GAME = Game(
    id="let_it_ride",
    name="Let It Ride",
    rules=Rules,
    play=play,
    seats=lambda rules: (1, 7),
    entry=lambda rules, pot: 3 * rules.min_bet,
    house_banks=lambda rules: True,
    edges=lambda rules, hands: {BET: edge(pays)},
    worst_loss=lambda rules: 1 + len(PULLABLE),
)
