"""The bank report's columns. Nothing here needs Django, so a verifier reckons them the same way."""

from typing import Any

from casino.floor.accounting.events import Stock
from casino.floor.accounting.holdings import WAYS
from casino.reports.figures import Figure, Sums, cage_figure, columns_of, ratio, total_if_known
from casino.reports.links import named
from games.game import BASIS_POINTS

TABLE_COLUMNS = named(
    *(Figure.OPENER, Figure.FILLS, Figure.CREDITS, Figure.DROP, Figure.TRANSFERS_OUT),
    *(Figure.CLOSER, Figure.COUNT_WIN, Figure.LEDGER_WIN, Figure.OVER_SHORT),
    *(Figure.ROUNDS, Figure.WAGERED, Figure.THEORETICAL_WIN, Figure.COLLECTION),
)
CASHIER_COLUMNS = named(
    *(Figure.DEPOSITS, Figure.WITHDRAWALS, Figure.REDEMPTIONS),
    *(Figure.CHIPS_CASHED, Figure.OTHER_TENDERS, Figure.NET_CASH),
)


def stock_columns(stock: Stock) -> dict[str, Figure]:
    return {way: cage_figure(stock, way) for way in WAYS}


def table_figures(columns: dict[str, Figure], sums: Sums) -> dict[str, Any]:
    figures = columns_of(sums, columns)
    return figures | {
        # Not the counts' own word for it: a difference that nobody recorded must show too.
        "over_short": figures["count_win"] - figures["ledger_win"],
        "hold_bp": ratio(figures["count_win"] * BASIS_POINTS, figures["drop"]),
        "theoretical_win": total_if_known(sums, Figure.THEORETICAL_WIN),
    }
