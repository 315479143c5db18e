"""Which columns hold what a log claims about its hands."""

import re
from dataclasses import dataclass

from casino.checklog.amounts import is_amount, read_whole, total_after
from casino.checklog.card_columns import CardColumns, find_cards
from casino.checklog.columns import Columns
from casino.checklog.words import is_yes_or_no, read_spot, read_winner, squash
from games.baccarat import BANKER, PLAYER, TIE

_NOT_THIS_RESULT = re.compile(
    "pred|prev|last|next|bet|guess|pick|signal|natural|pair|choice|seat|note"
)


@dataclass(frozen=True)
class Layout:
    cards: CardColumns
    totals: tuple[int | None, int | None]  # Player's and Banker's
    winner: int | None
    won: dict[str, int]  # or else a yes-or-no column for each result
    bet: int | None
    stakes: dict[str, int]  # by spot, or under "" where the bet has its own column
    payout: int | None
    shoe: int | None
    table: int | None
    seat: int | None
    day: int | None

    @property
    def has_bets(self) -> bool:
        return self.payout is not None and bool(self.stakes)


def find_layout(columns: Columns) -> Layout:
    cards = find_cards(columns)
    player, banker = (
        columns.claim(f"{side} total", f"{side} hand", holding=_total, option=f"{side}_total")
        for side in (PLAYER, BANKER)
    )
    if cards.sided and player is banker is None and "player_total" not in columns.given:
        player, banker = (
            group[0] if len(group) == 1 and columns.mostly(group[0], _ends_in_total) else None
            for group in cards.groups
        )
    bet = columns.claim("bet", "stake", "player stake", holding=read_spot, option="bet")
    winner = _winner(columns)
    stakes = _stakes(columns, bet)
    payout = (
        columns.claim("payout", "result", holding=is_amount, option="payout") if stakes else None
    )
    if payout is None:  # a bet or a stake is then of no use, and is listed as not checked
        columns.claimed -= {bet, *stakes.values()}
    if winner is None and "winner" not in columns.given:
        winner = _coded_winner(columns)
    return Layout(
        cards=cards,
        totals=(player, banker),
        winner=winner,
        won=_won(columns) if winner is None and "winner" not in columns.given else {},
        bet=bet,
        stakes=stakes,
        payout=payout,
        shoe=columns.claim("shoe", option="shoe"),
        table=columns.claim("table", option="table"),
        seat=columns.claim("seat", option="seat") if stakes else None,
        day=next(iter(columns.named("day")), None),
    )


def describe_layout(layout: Layout, columns: Columns) -> list[str]:
    jobs = {
        "Player's total": [layout.totals[0]],
        "Banker's total": [layout.totals[1]],
        "the winner": [layout.winner, *layout.won.values()],
        "the shoe": [layout.shoe],
        "the table": [layout.table],
    }
    if layout.has_bets:
        jobs["who bet"] = [layout.seat]
        jobs["the bet"] = [layout.bet]
        jobs["the stake"] = list(layout.stakes.values())
        jobs["the payout"] = [layout.payout]
    words = [
        f"{columns.label(*used)} as {job}."
        for job, found in jobs.items()
        if (used := [at for at in found if at is not None])
    ]
    if not layout.has_bets and (layout.stakes or columns.named("payout", "stake")):
        words.append("No payouts: checking them takes a column each for bet, stake and payout.")
    return words


def _total(text: str) -> bool:
    return (total := read_whole(text)) is not None and 0 <= total < 30


def _ends_in_total(text: str) -> bool:
    return total_after(text) is not None


def _winner(columns: Columns) -> int | None:
    named = columns.claim("winner", "result", holding=read_winner, option="winner")
    if named is not None or "winner" in columns.given:
        return named
    others = [
        at
        for at in columns.named("", "payout", f"{PLAYER} total", f"{BANKER} total")
        if columns.mostly(at, read_winner)
        and not _NOT_THIS_RESULT.search(squash(columns.names[at]))
    ]
    hinted = [at for at in others if re.search("result|win|outcome", squash(columns.names[at]))]
    if len(hinted or others) != 1:
        return None
    columns.claimed.add((hinted or others)[0])
    return (hinted or others)[0]


def _coded_winner(columns: Columns) -> int | None:
    """A column that says it is the winner is checked as that, even if it is in code."""
    few = [at for at in columns.named("result") if len(set(columns.texts(at))) <= 4]
    coded = [at for at in few if columns.mostly(at, _total) and not columns.named("stake", "bet")]
    # A column that names one side is of winners, whatever it calls the other.
    coded += [at for at in few if {PLAYER, BANKER} & {*map(read_winner, set(columns.texts(at)))}]
    at = next(iter(columns.named("winner") + coded), None)
    if at is not None:
        columns.claimed.add(at)
    return at


def _won(columns: Columns) -> dict[str, int]:
    if not (columns.named(f"{PLAYER} won") and columns.named(f"{BANKER} won")):
        return {}
    won = {
        spot: at
        for spot in (PLAYER, BANKER, TIE)
        for at in columns.named(f"{spot} won")[:1]
        # Running counts of wins go by the same names.
        if sum(map(is_yes_or_no, columns.texts(at))) >= 0.95 * len(columns.texts(at))
    }
    if PLAYER not in won or BANKER not in won:
        return {}
    columns.claimed.update(won.values())
    return won


def _stakes(columns: Columns, bet: int | None) -> dict[str, int]:
    if bet is not None:
        stake = columns.claim("stake", "bet", "player stake", holding=is_amount, option="stake")
        return {} if stake is None else {"": stake}
    if not (columns.named(f"{PLAYER} stake") and columns.named(f"{BANKER} stake")):
        return {}
    found = {s: columns.claim(f"{s} stake", holding=is_amount) for s in (PLAYER, BANKER, TIE)}
    return {spot: at for spot, at in found.items() if at is not None}
