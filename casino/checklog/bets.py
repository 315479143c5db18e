"""Check a row's payout against the pay table."""

from dataclasses import dataclass
from decimal import Decimal

from casino.checklog.amounts import places_of, read_amount, spell_amount
from casino.checklog.coups import net_win, odds_on
from casino.checklog.findings import Fault, quote
from casino.checklog.hands import Hands
from casino.checklog.layout import Layout
from casino.checklog.options import Mark, Payouts
from casino.checklog.scale import ANY_TEN
from casino.checklog.words import VOID, is_nothing, listed, read_spot
from games.rulebook.punto_banco import Rules

MEANINGS = {
    "net": "the net result, where a loss is negative",
    "return": "all that came back, stake included",
    "winnings": "winnings alone, where a loss is 0",
}


class Uncheckable(Exception):
    """The log does not say enough about a bet, or the pay table does not know it."""


@dataclass(frozen=True)
class Cashier:
    layout: Layout
    rules: Rules
    mark: Mark
    places: int  # 0 where amounts are whole minor units
    payouts: Payouts

    def mispay(self, cells: list[str], hands: Hands) -> tuple[Decimal, str] | None:
        """How much too much was paid, and a sentence that says so."""
        paid = self._amount(cells, self.layout.payout, "payout")
        stakes = self._stakes(cells)
        if not stakes and not paid:
            return None
        places = max(self.places, places_of(paid or Decimal()), *map(places_of, stakes.values()))
        due = Decimal(sum([self._due(*bet, hands, places) for bet in stakes.items()]))
        due = due.scaleb(-places)
        if paid is None and due:
            raise Uncheckable
        if paid is None or paid == due:
            return None

        def spell(amount: Decimal) -> str:
            return spell_amount(amount, places)

        bets = [
            f"{spell(stake)} on {spot.replace('_', ' ').title()}" for spot, stake in stakes.items()
        ]
        return paid - due, (
            f"With {listed(bets) or 'nothing'} staked, the payout should be {spell(due)} "
            f"({MEANINGS[self.payouts].partition(',')[0]}), but the log has {spell(paid)}: "
            f"{spell(abs(paid - due))} {'overpaid' if paid > due else 'underpaid'}."
        )

    def _stakes(self, cells: list[str]) -> dict[str, Decimal]:
        stakes = {}
        for named, at in self.layout.stakes.items():
            stake = self._amount(cells, at, "stake")
            bet = named if self.layout.bet is None else cells[self.layout.bet]
            if stake is None and not named and not is_nothing(bet) and read_spot(bet):
                raise Uncheckable
            if not stake:
                continue
            if stake < 0:
                raise Fault(f"The stake {quote(cells[at])} is less than nothing.")
            spot = read_spot(bet)
            if spot is None or spot == VOID:
                raise Uncheckable
            stakes[spot] = stake
        return stakes

    def _due(self, spot: str, stake: Decimal, hands: Hands, places: int) -> int:
        if spot.endswith("_pair"):
            hand = hands[spot.startswith("banker")]
            if hand[0].in_a_pack == hand[1].in_a_pack == ANY_TEN:
                raise Uncheckable  # two cards worth 0 may or may not be of one rank
        units = int(stake.scaleb(places))
        net = net_win(units, odds_on(self.rules, spot, *hands), self.rules.commission_on(spot))
        return {"net": net, "return": units + net, "winnings": max(net, 0)}[self.payouts]

    def _amount(self, cells: list[str], at: int | None, what: str) -> Decimal | None:
        if at is None:
            return None
        amount = read_amount(cells[at], self.mark)
        if amount is None and not is_nothing(cells[at]):
            raise Fault(f"The {what} {quote(cells[at])} cannot be read as an amount.")
        return amount
