"""Punto banco: the house banks, every card is face up, and nobody chooses."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import Annotated, Literal

from msgspec import Meta

from games.baccarat import (
    BANKER,
    NATURAL,
    PLAYER,
    TIE,
    Coup,
    banker_draws,
    player_draws,
    points,
    total,
)
from games.betting import open_betting
from games.cards import STANDARD_PACK, Card
from games.edge import Edge
from games.game import BettingRules, CommissionBp, Decks, Game, Limit
from games.odds.punto_banco import edge, every_coup, first_two_cards
from games.script import (
    EVENS,
    HOUSE,
    LOST,
    PUSH,
    Deal,
    Declare,
    Odds,
    Procedure,
    Script,
    Settle,
    Table,
    Tell,
    Total,
)
from games.shoe import Burn, Reshuffle

PAIR_SPOTS = ("player_pair", "banker_pair")
SPOTS = (PLAYER, BANKER, TIE, *PAIR_SPOTS)
EZ_SPOTS = (*SPOTS, "dragon7", "panda8")


class Rules(BettingRules, frozen=True):
    decks: Decks = 8
    payout: Annotated[
        Literal["commission", "ez", "super6"],
        Meta(
            description="How a Banker win is paid: less a commission; in full, but a three-card 7 "
            "only returns the stake (ez); or in full, but a 6 pays half (super6)."
        ),
    ] = "commission"
    commission_bp: CommissionBp = 500
    tie_pays: Annotated[Literal[8, 9], Meta(description="The odds paid on a tie.")] = 8
    side_min_bet: Annotated[
        Limit | None,
        Meta(description="The smallest bet on a tie, a pair or another side spot, if it differs."),
    ] = None
    side_max_bet: Annotated[
        Limit | None, Meta(description="The largest bet on a side spot, if it differs.")
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        least, most = self.limits_on(TIE)
        if least > most:
            raise ValueError("the smallest side bet is above the largest")

    def limits_on(self, spot: str) -> tuple[int, int]:
        if spot in (PLAYER, BANKER):
            return self.min_bet, self.max_bet
        return self.side_min_bet or self.min_bet, self.side_max_bet or self.max_bet

    @property
    def spots(self) -> Sequence[str]:
        return EZ_SPOTS if self.payout == "ez" else SPOTS

    def commission_on(self, spot: str) -> int:
        return self.commission_bp if spot == BANKER and self.payout == "commission" else 0


def play(rules: Rules, table: Table) -> Script:
    bettors = yield from open_betting(rules, table, spots=rules.spots, needs_a_bet=False)
    if bettors is None:
        return
    coup = yield from deal_coup()
    yield Declare(coup.winner)
    for seat in bettors:
        for spot in list(table.stakes[seat]):
            yield Settle(seat, HOUSE, pays(rules, spot, coup), spot, rules.commission_on(spot))


def deal_coup() -> Procedure[Coup]:
    player: list[Card] = []
    banker: list[Card] = []
    for _ in range(2):
        player.append((yield Deal(PLAYER)))
        banker.append((yield Deal(BANKER)))
    player_has, banker_has = total(player), total(banker)
    yield Total(PLAYER, player_has)
    yield Total(BANKER, banker_has)

    if max(player_has, banker_has) >= NATURAL:
        yield Tell(f"Player has {player_has} and Banker {banker_has}: a natural, so nobody draws.")
        return Coup.of(player, banker)

    third = None
    if player_draws(player_has):
        yield Tell(f"Player has {player_has}, so Player draws.")
        player.append((yield Deal(PLAYER)))
        yield Total(PLAYER, total(player))
        third = points(player[2])
        why = f"Player's third card is {'an' if third == 8 else 'a'} {third}"
    else:
        yield Tell(f"Player has {player_has}, so Player stands.")
        why = "Player stood"

    draws = banker_draws(banker_has, third)
    yield Tell(f"Banker has {banker_has} and {why}, so Banker {'draws' if draws else 'stands'}.")
    if draws:
        banker.append((yield Deal(BANKER)))
        yield Total(BANKER, total(banker))
    return Coup.of(player, banker)


def pays(rules: Rules, spot: str, coup: Coup) -> Odds:
    """The pay table, before any commission."""
    won = coup.winner
    dragon = won == BANKER and len(coup.banker) == 3 and total(coup.banker) == 7
    match spot:
        case "player" | "banker" if won != spot:
            return PUSH if won == TIE else LOST
        case "banker" if rules.payout == "ez" and dragon:
            return PUSH
        case "banker" if rules.payout == "super6" and total(coup.banker) == 6:
            return Fraction(1, 2)
        case "player" | "banker":
            return EVENS
        case "tie" if won == TIE:
            return rules.tie_pays
        case "player_pair" if coup.player[0].rank == coup.player[1].rank:
            return 11
        case "banker_pair" if coup.banker[0].rank == coup.banker[1].rank:
            return 11
        case "dragon7" if dragon:
            return 40
        case "panda8" if won == PLAYER and len(coup.player) == 3 and total(coup.player) == 8:
            return 25
    return LOST


def edges(rules: Rules, hands: int) -> dict[str, Edge]:
    found = {}
    for spot in rules.spots:
        coups = (first_two_cards if spot in PAIR_SPOTS else every_coup)(rules.decks)
        found[spot] = edge(coups, partial(pays, rules, spot), rules.commission_on(spot))
    return found


GAME = Game(
    id="punto_banco",
    name="Punto Banco",
    rules=Rules,
    play=play,
    seats=lambda rules: (1, 14),
    entry=lambda rules, pot: rules.min_bet,
    pack=lambda rules: STANDARD_PACK * rules.decks,
    house_banks=lambda rules: True,
    reshuffle=Reshuffle.AFTER_LAST_COUP,
    burn=Burn.BY_FIRST_CARD,
    hides_seats_cards=False,
    roads=True,
    edges=edges,
)
