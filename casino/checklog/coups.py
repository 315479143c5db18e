"""Ask the engine how a coup should have gone, and what a bet on it should have paid."""

from collections.abc import Sequence
from functools import cache, lru_cache
from operator import attrgetter

from casino.checklog.scale import LETTERS, Dealt
from games.baccarat import BANKER, PLAYER, Coup
from games.cards import CARDS, Card
from games.chips import settle
from games.rulebook.punto_banco import Rules, deal_coup, pays
from games.script import HOUSE, Deal, Odds, Settle, Table, Tell

Hand = list[Dealt]
_NAME = attrgetter("name")
_WORTH = [CARDS[letter + "S"] for letter in LETTERS[:10]]


def hand_total(hand: Hand) -> int:
    total = 0
    for card in hand:  # twice as quick as sum(), and this runs for every hand
        total += card.points
    return total % 10


def misdraw(player: Hand, banker: Hand) -> str | None:
    """How the hands break the drawing rules, if they do."""
    if len(player) > 3 or len(banker) > 3:
        side, hand = ("Player", player) if len(player) > 3 else ("Banker", banker)
        return f"{side} has {len(hand)} cards, and no hand may have more than three."
    return _replay(
        (player[0].points + player[1].points) % 10,
        (banker[0].points + banker[1].points) % 10,
        player[2].points if len(player) > 2 else None,
        len(banker) > 2,
    )


@cache  # there are 2,200 cases
def _replay(player: int, banker: int, third: int | None, banker_drew: bool) -> str | None:
    shoe: dict[int | str, list[int]] = {PLAYER: [player, 0, third or 0], BANKER: [banker, 0, 0]}
    reasons = []
    script = deal_coup()
    card: Card | None = None
    try:
        while True:
            step = script.send(card)
            card = _WORTH[shoe[step.to].pop(0)] if isinstance(step, Deal) else None
            if isinstance(step, Tell):
                reasons.append(step.words)
    except StopIteration as end:
        coup: Coup = end.value
    for side, hand, drew, reason in (
        (PLAYER, coup.player, third is not None, reasons[0]),
        (BANKER, coup.banker, banker_drew, reasons[-1]),
    ):
        if drew != (len(hand) == 3):
            return f"{reason} But the log gives {side.title()} {'a' if drew else 'no'} third card."
    return None


def odds_on(rules: Rules, spot: str, player: Hand, banker: Hand) -> Odds:
    coup = Coup.of([each.card for each in player], [each.card for each in banker])
    return pays(rules, spot, coup)


@lru_cache(maxsize=4096)
def net_win(stake: int, odds: Odds, commission_bp: int) -> int:
    """What the engine pays, its rounding included, less the stake."""
    table = Table(
        seats=[1],
        stacks={1: 0},
        pot=0,
        banker=0,
        contributors=set(),
        first_claim=None,
        cards_left=0,
        stakes={1: {"bet": stake}},
    )
    settle(table, Settle(1, HOUSE, odds, "bet", commission_bp))
    return table.stacks[1] - stake


def spell_hands(player: Sequence[Dealt], banker: Sequence[Dealt]) -> str:
    one, other = " ".join(map(_NAME, player)), " ".join(map(_NAME, banker))
    return f"Player {one}, Banker {other}"
