"""A shift's events added up by the reports' own definitions, and held against its bank report."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import Any

import msgspec
from msgspec import Struct

from casino.floor.accounting.events import Stock
from casino.floor.accounting.holdings import STOCKS, cage_gains, drop_from_wallets, falls_in
from casino.floor.tables.round_events import AnyEnding, of_a_round
from casino.oversight.audit.findings import MALFORMED, words
from casino.reports.bank_columns import CASHIER_COLUMNS, TABLE_COLUMNS, stock_columns, table_figures
from casino.reports.figures import Figure, added, cage_figure, columns_of, total
from casino.reports.journal import cashier_of, figures_of, table_of_event, tray_figures
from ledger.events import Event

Row = dict[str, Any]


class _Rows(Struct):
    rows: list[Row]


class _Cashiers(_Rows):
    totals: Row


class _Bank(_Rows):
    """As much of the stored report as follows from one shift's events."""

    games: list[Row]
    totals: Row
    cage: _Cashiers
    cage_bank: _Rows | None = None  # the first release had none


class Reckoning:
    def __init__(self, shift: int) -> None:
        self.shift = shift
        self._all: Counter[Figure] = Counter()
        self._tables: defaultdict[int, Counter[Figure]] = defaultdict(Counter)
        self._cashiers: defaultdict[int, Counter[Figure]] = defaultdict(Counter)
        self._from_wallets = 0  # of the drop of the table that is being read

    @property
    def ledger_win(self) -> int:
        return total(self._all, Figure.LEDGER_WIN)

    def add(self, event: Event) -> None:
        if of_a_round(event) or falls_in(event) != self.shift:
            return
        self._from_wallets = drop_from_wallets(self._from_wallets, event)
        figures = added([Counter(tray_figures(event))])
        for posting in event.postings:
            figures.update(figures_of(event, posting))
        if event.postings:
            for (stock, way), amount in cage_gains(event, self._from_wallets).items():
                figures[cage_figure(stock, way)] += amount
        self._enter(figures, table_of_event(event), cashier_of(event))

    def add_round(self, table: int, ending: AnyEnding) -> None:
        figures = {
            Figure.ROUNDS: int(ending.status == "settled"),
            Figure.WAGERED: ending.wagered,
            Figure.ROUND_WIN: ending.house_win,
            Figure.COLLECTION: ending.collected,
        }
        self._enter(figures, table, None)

    def compare(self, report: str, tables: Collection[int]) -> list[str]:
        """Each figure that the report misstates. `tables` are those whose events were given."""
        try:
            bank = msgspec.json.decode(report, type=_Bank)
            return [*self._compare_tables(bank, tables), *self._compare_cage(bank)]
        except (msgspec.DecodeError, *MALFORMED) as error:
            return [f"The stored bank report cannot be read: {words(error)}."]

    def _enter(self, figures: Mapping[Figure, int], table: int | None, cashier: int | None) -> None:
        self._all.update(figures)
        if table and figures:
            self._tables[table].update(figures)
        if cashier:
            self._cashiers[cashier].update(figures)

    def _compare_tables(self, bank: _Bank, given: Collection[int]) -> Iterator[str]:
        rows = {row["table"]: row for row in bank.rows}
        for table in sorted(rows.keys() | self._tables.keys()):
            if table in given or table in self._tables:  # by a recount of its box, say
                yield from _misstated(f"table {table}", rows.get(table, {}), self._of([table]))
            else:
                yield f"Table {table} is in the bank report, and its events are not in the file."
        for game in bank.games:
            playing = [table for table, row in rows.items() if row["game"] == game["game"]]
            yield from _misstated(words(game["game"]), game, self._of(playing))
        yield from _misstated("all tables", bank.totals, self._of(list(self._tables)))

    def _compare_cage(self, bank: _Bank) -> Iterator[str]:
        rows = {row["cashier"]: row for row in bank.cage.rows}
        for cashier in sorted(rows.keys() | self._cashiers.keys()):
            due = columns_of(self._cashiers[cashier], CASHIER_COLUMNS)
            yield from _misstated(f"cashier {cashier}", rows.get(cashier, {}), due)
        yield from _misstated("the cage", bank.cage.totals, columns_of(self._all, CASHIER_COLUMNS))
        if bank.cage_bank:
            lines = {row["stock"]: row for row in bank.cage_bank.rows}
            for stock in STOCKS:
                due = self._of_stock(stock, lines[stock]["opening"])
                yield from _misstated(f"the cage's {stock}", lines[stock], due)

    def _of(self, tables: list[int]) -> Row:
        figures = table_figures(TABLE_COLUMNS, added([self._tables[table] for table in tables]))
        del figures["theoretical_win"]
        return figures

    def _of_stock(self, stock: Stock, opening: int) -> dict[str, int]:
        closing = opening + total(self._all, cage_figure(stock))
        return columns_of(self._all, stock_columns(stock)) | {"closing": closing}


def _misstated(whose: str, stated: Row, due: Row) -> Iterator[str]:
    """A row or a column that the report leaves out must have nothing in it."""
    for column, figure in due.items():
        if stated.get(column) != figure and (column in stated or figure):
            yield (
                f"The bank report gives {column} of {whose} as {words(stated.get(column))}, "
                f"and the events give {words(figure)}."
            )
