"""The figures that reports add up, and how the compound ones are made of the plain ones."""

from collections import Counter
from collections.abc import Collection, Mapping
from enum import StrEnum, auto

from casino.core.accounts import (
    CHART,
    CHIPS_OUTSTANDING,
    FLOAT,
    OTHER_TENDERS,
    OUTSIDE,
    OVER_AND_SHORT,
    POTS,
    STACKS,
)
from casino.floor.accounting.events import Stock
from casino.floor.accounting.holdings import STOCKS, WAYS, Way


class Figure(StrEnum):
    # A table's count
    OPENER = auto()
    FILLS = auto()
    CREDITS = auto()
    DROP = auto()
    TRANSFERS_OUT = auto()
    CLOSER = auto()
    COUNT_WIN = auto()
    OVER_SHORT = auto()
    TRAY_OVER_SHORT = auto()
    BOX_OVER_SHORT = auto()
    # Play
    ROUNDS = auto()
    VOIDS = auto()
    WAGERED = auto()
    ROUND_WIN = auto()
    COLLECTION = auto()
    ADJUSTMENTS = auto()
    LEDGER_WIN = auto()
    THEORETICAL_WIN = auto()
    # The house's win at unrecorded tables: by the seats as they left, by counts, and by ratings
    SEATS_WIN = auto()
    TRAY_AND_BOX_WIN = auto()
    UNRECORDED_WIN = auto()
    RATINGS = auto()
    # Dealers
    SECONDS_ON_TABLE = auto()
    ERRORS = auto()
    ERROR_COST = auto()
    DISPUTES = auto()
    TIPS = auto()
    # Players' banks
    PUT_UP = auto()
    COUPS = auto()
    WON = auto()
    COMMISSION = auto()
    TAKEN_OUT = auto()
    BANKERS_COLLECTION = auto()
    # A player's wallet
    DEPOSITS = auto()
    WITHDRAWALS = auto()
    REDEMPTIONS = auto()
    TO_TABLES = auto()
    FROM_TABLES = auto()
    RULINGS = auto()
    # A cashier's drawer, with the first three of those
    CHIPS_CASHED = auto()
    OTHER_TENDERS = auto()
    NET_CASH = auto()
    # What the cage's bank gained, and in which way
    CAGE_CASH = auto()
    CAGE_CASH_OWNER = auto()
    CAGE_CASH_COUNTER = auto()
    CAGE_CASH_TABLES = auto()
    CAGE_CASH_OVER_SHORT = auto()
    CAGE_CHIPS = auto()
    CAGE_CHIPS_OWNER = auto()
    CAGE_CHIPS_COUNTER = auto()
    CAGE_CHIPS_TABLES = auto()
    CAGE_CHIPS_OVER_SHORT = auto()
    CHIPS_BROUGHT_FORWARD = auto()
    # The general journal's own
    CASH_HELD = auto()
    OWNER_FUNDING = auto()
    CHIPS_IN_PLAY = auto()
    CHIPS_MISSING = auto()
    ALL_OVER_SHORT = auto()
    # A player's cash, chips and play
    CASH_IN = auto()
    CASH_OUT = auto()
    EXCESS_CHIPS = auto()
    BUY_INS = auto()
    CASH_OUTS = auto()
    SECONDS_PLAYED = auto()
    PLAYER_ROUNDS = auto()
    PLAYER_WAGERED = auto()
    PLAYER_NET = auto()
    PLAYER_THEORETICAL = auto()
    POT_SHARES = auto()
    PLAYER_WIN = auto()
    PLAYER_UNRECORDED_WIN = auto()
    # Players' bets in the games that the house banks
    ROUNDS_WITH_BETS = auto()
    ROUNDS_BET_ON = auto()
    BETS_PLACED = auto()
    BETS_WON = auto()
    BETS_EDGE = auto()
    BETS_EXPECTED = auto()
    # What each account gained. The first three are outside rounds.
    FLOAT_BETWEEN_ROUNDS = auto()
    STACKS_BETWEEN_ROUNDS = auto()
    POTS_BETWEEN_ROUNDS = auto()
    _ignore_ = "kind"
    for kind in CHART:
        vars()[f"ACCOUNT_{kind.upper()}"] = auto()


def account_figure(kind: str) -> Figure:
    """What a kind of account gained."""
    return Figure(f"account_{kind}")


def cage_figure(stock: Stock, way: Way | None = None) -> Figure:
    """What the cage's cash or chips gained, in one way or in all."""
    return Figure(f"cage_{stock}_{way}" if way else f"cage_{stock}")


_UNRECORDED_WIN = {Figure.SEATS_WIN: 1, Figure.TRAY_AND_BOX_WIN: 1}
_COMPOUNDS = {
    Figure.COUNT_WIN: {
        Figure.CLOSER: 1,
        Figure.CREDITS: 1,
        Figure.DROP: 1,
        Figure.OPENER: -1,
        Figure.FILLS: -1,
        Figure.TRANSFERS_OUT: -1,
    },
    Figure.LEDGER_WIN: {Figure.ROUND_WIN: 1, Figure.ADJUSTMENTS: 1} | _UNRECORDED_WIN,
    Figure.UNRECORDED_WIN: _UNRECORDED_WIN,
    Figure.THEORETICAL_WIN: {Figure.THEORETICAL_WIN: 1, Figure.RATINGS: 1},
    Figure.PLAYER_THEORETICAL: {Figure.PLAYER_THEORETICAL: 1, Figure.RATINGS: 1},
    Figure.PLAYER_UNRECORDED_WIN: {Figure.SEATS_WIN: -1},
    Figure.BETS_EXPECTED: {Figure.BETS_EDGE: -1},
    Figure.NET_CASH: {
        Figure.DEPOSITS: 1,
        Figure.WITHDRAWALS: -1,
        Figure.CHIPS_CASHED: -1,
        account_figure(OTHER_TENDERS): 1,
    },
    Figure.OTHER_TENDERS: {account_figure(OTHER_TENDERS): -1},
    **{cage_figure(stock): {cage_figure(stock, way): 1 for way in WAYS} for stock in STOCKS},
    Figure.CASH_HELD: {
        account_figure(OUTSIDE): -1,
        Figure.BOX_OVER_SHORT: 1,
        Figure.CAGE_CASH_OWNER: 1,
        Figure.CAGE_CASH_OVER_SHORT: 1,
    },
    Figure.OWNER_FUNDING: {Figure.CAGE_CASH_OWNER: 1, Figure.CHIPS_BROUGHT_FORWARD: -1},
    Figure.CHIPS_IN_PLAY: {
        Figure.STACKS_BETWEEN_ROUNDS: 1,
        Figure.POTS_BETWEEN_ROUNDS: 1,
        Figure.ROUND_WIN: -1,
    },
    Figure.CHIPS_MISSING: {Figure.TRAY_OVER_SHORT: -1, Figure.CAGE_CHIPS_OVER_SHORT: -1},
    Figure.ALL_OVER_SHORT: {account_figure(OVER_AND_SHORT): -1},
    Figure.EXCESS_CHIPS: {account_figure(CHIPS_OUTSTANDING): -1},
    Figure.PLAYER_WIN: {
        Figure.PLAYER_NET: 1,
        Figure.POT_SHARES: 1,
        Figure.ADJUSTMENTS: -1,
        Figure.SEATS_WIN: -1,
    },
    account_figure(FLOAT): {Figure.FLOAT_BETWEEN_ROUNDS: 1, Figure.ROUND_WIN: 1},
    account_figure(STACKS): {Figure.STACKS_BETWEEN_ROUNDS: 1, Figure.PLAYER_NET: 1},
    account_figure(POTS): {
        Figure.POTS_BETWEEN_ROUNDS: 1,
        Figure.ROUND_WIN: -1,
        Figure.PLAYER_NET: -1,
    },
}

Sums = Mapping[Figure, int]


def parts_of(figure: Figure) -> dict[Figure, int]:
    """The plain figures that make it up, each with its sign."""
    return _COMPOUNDS.get(figure, {figure: 1})


def journal_figure(kind: str) -> Figure:
    """What a kind of account gained outside rounds."""
    return next(iter(parts_of(account_figure(kind))))


def total(sums: Sums, figure: Figure) -> int:
    if figure not in _COMPOUNDS:
        return sums.get(figure, 0)
    return sum([sign * sums.get(part, 0) for part, sign in _COMPOUNDS[figure].items()])


def total_if_known(sums: Sums, figure: Figure) -> int | None:
    return total(sums, figure) if sums.keys() & parts_of(figure) else None


def ratio(above: int, below: int) -> int | None:
    """To the nearest whole number, with a half going away from zero. None if there is none."""
    if not below:
        return None
    size = (2 * abs(above) + abs(below)) // (2 * abs(below))
    return size if (above < 0) == (below < 0) else -size


def columns_of(sums: Sums, columns: Mapping[str, Figure]) -> dict[str, int]:
    return {key: total(sums, figure) for key, figure in columns.items()}


def added(sums: Collection[Counter[Figure]]) -> Counter[Figure]:
    """Unlike `sum`, it keeps what is zero or less."""
    whole: Counter[Figure] = Counter()
    for each in sums:
        whole.update(each)
    return whole
