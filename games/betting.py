"""The ways in which stakes are taken."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from games.asking import PASS, ask, plain
from games.asks import DEALER, NO_BETS, Amount, Answer, Ask, Choice, Field, Open
from games.errors import IllegalAction
from games.game import BettingRules
from games.script import BET, POT, Pay, Procedure, Reason, Return, Script, Stake, Table, Tell

MAX_CHANGES = 100  # bets and withdrawals by one seat in one round, so that a round has an end
DEAL, NOT_DEAL, DEAL_OR_NOT = plain("deal"), plain(NO_BETS), plain("deal", NO_BETS)

Limits = Mapping[str, tuple[int, int]]  # by spot


def open_betting(
    rules: BettingRules,
    table: Table,
    *,
    spots: Sequence[str] = (BET,),
    alongside: Sequence[str] = (),
    needs_a_bet: bool = True,
) -> Procedure[list[int] | None]:
    """Seats bet and withdraw in any order until the dealer deals. Gives those with a bet.

    While there is none the dealer may end the round instead, which gives None.
    Each bet puts an equal stake on every spot in `alongside`.
    """
    changes = dict.fromkeys(table.seats, 0)
    where = {"on": Choice(spots)} if len(spots) > 1 else {}
    limits, smallest, largest = _limits(rules, tuple(spots))

    def open_to(seat: int) -> Open:
        actions: dict[str, dict[str, Field]] = {}
        if staked := table.stakes.get(seat):
            # A further bet may be small, since it is the spot's total that must be within limits.
            least, most = 1, _room(limits, largest, staked)
        else:
            least, most = smallest, largest
        if (can_afford := table.stacks[seat] // (1 + len(alongside))) < most:
            most = can_afford
        if least <= most:
            actions["bet"] = {"amount": Amount(least, most), **where}
        if staked:
            actions["withdraw"] = {}
        return actions if changes[seat] < MAX_CHANGES else {}

    def within_limits(answer: Answer) -> None:
        if answer.action == "bet":
            spot = answer.fields.get("on", BET)
            total = table.stakes.get(answer.seat, {}).get(spot, 0) + answer.amount
            if not limits[spot][0] <= total <= limits[spot][1]:
                raise IllegalAction(
                    f"That would make {{}} on {spot.replace('_', ' ')}, and the limits are "
                    f"{{}} to {{}}.",
                    total,
                    *limits[spot],
                )

    offers: dict[int | None, Open] = {
        seat: actions for seat in table.seats if (actions := open_to(seat))
    }
    with_no_bet = NOT_DEAL if needs_a_bet else DEAL_OR_NOT
    while True:
        dealer = DEAL if table.stakes else with_no_bet
        answer: Answer = yield Ask({**offers, DEALER: dealer}, check=within_limits)
        seat = answer.seat
        if answer.action == "deal":
            return sorted(table.stakes)
        if answer.action == NO_BETS:
            return None
        if answer.action == "bet":
            for spot in (answer.fields.get("on", BET), *alongside):
                yield Stake(seat, answer.amount, spot)
        else:
            for spot in list(table.stakes[seat]):
                yield Return(seat, spot)
        changes[seat] += 1
        offers[seat] = open_to(seat)
        if not offers[seat]:
            del offers[seat]


def _room(limits: Limits, largest: int, staked: Mapping[str, int]) -> int:
    """The most that any one spot can still take."""
    for spot, (_, high) in limits.items():
        if high == largest and spot not in staked:
            return largest
    return max(high - staked.get(spot, 0) for spot, (_, high) in limits.items())


@lru_cache(maxsize=256)
def _limits(rules: BettingRules, spots: tuple[str, ...]) -> tuple[Limits, int, int]:
    """Those of each spot, and then the lowest and the highest of them all."""
    limits = {spot: rules.limits_on(spot) for spot in spots}
    return limits, min(low for low, _ in limits.values()), max(high for _, high in limits.values())


def betting_against_banker(
    rules: BettingRules, table: Table, *, covers: int
) -> Procedure[list[int]]:
    """Each punter bets or passes, while the banker could pay `covers` to one on every bet."""
    for seat in table.punters:
        room = table.stacks[table.banker] // covers - table.staked
        most = min(rules.max_bet, table.stacks[seat], room)
        answer = yield from ask(seat, {**for_amount("bet", rules.min_bet, most), **PASS})
        if answer.action == "bet":
            yield Stake(seat, answer.amount)
    if not table.bettors:
        yield Tell("Nobody bets, so no cards are dealt.")
    return table.bettors


def for_amount(action: str, least: int, most: int, **fields: Field) -> Open:
    """An action that names an amount. It is not open if no amount would do."""
    return {action: {"amount": Amount(least, most), **fields}} if least <= most else {}


def antes(seats: Iterable[int], amount: int) -> Script:
    for seat in seats:
        yield Pay(seat, POT, amount, Reason.ANTE)
