"""What went over the cage's counter, by cashier."""

from msgspec import Struct

from casino.reports.books import Books, added
from casino.reports.figures import Figure
from casino.reports.links import Links, links, named
from casino.reports.report import columns_of

COLUMNS = named(
    *(Figure.DEPOSITS, Figure.WITHDRAWALS, Figure.REDEMPTIONS),
    *(Figure.CHIPS_CASHED, Figure.NET_CASH),
)


class CashierFigures(Struct, kw_only=True):
    """Chips are `redemptions` if they went to a wallet. `net_cash` is what the drawer gained."""

    deposits: int
    withdrawals: int
    redemptions: int
    chips_cashed: int
    net_cash: int


class CashierRow(CashierFigures):
    cashier: int
    links: Links


class Cashiers(Struct):
    """`links` are those of the totals."""

    rows: list[CashierRow]
    totals: CashierFigures
    links: Links


def cashiers(books: Books) -> Cashiers:
    sums = books.tally(["cashier"], COLUMNS.values())
    rows = [
        CashierRow(id, links(COLUMNS, books.shifts, cashier=id), **columns_of(sums[id,], COLUMNS))
        for id in sorted(id for (id,) in sums if id)
    ]
    totals = CashierFigures(**columns_of(added(sums.values()), COLUMNS))
    return Cashiers(rows, totals, links(COLUMNS, books.shifts))
