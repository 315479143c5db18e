"""The bank report: each table's win, reckoned once by its counts and once by its rounds."""

from itertools import groupby

from msgspec import UNSET, Struct, UnsetType

from casino.reports.balances import Owed, TrialBalance, owed, trial_balance
from casino.reports.bank_columns import TABLE_COLUMNS, table_figures
from casino.reports.books import Books
from casino.reports.cage import CageBank, cage_bank
from casino.reports.cashiers import Cashiers, cashiers
from casino.reports.counting import uncounted
from casino.reports.estimates import Estimate, estimates
from casino.reports.figures import Figure, added
from casino.reports.links import Links, links
from casino.reports.report import Heading, Report, in_use


class BankFigures(Struct, kw_only=True):
    """`hold_bp` is null with no drop, and `theoretical_win` where the house does not bank."""

    opener: int
    fills: int
    credits: int
    drop: int
    transfers_out: int
    closer: int
    count_win: int
    ledger_win: int
    over_short: int
    rounds: int
    wagered: int
    hold_bp: int | None
    theoretical_win: int | None
    collection: int | UnsetType = UNSET  # a part of the win


class BankRow(BankFigures):
    """It has a tray and a box for each part of a shift. `over_short` is silent on the uncounted."""

    table: int
    game: str
    links: Links
    uncounted_trays: int | UnsetType = UNSET
    uncounted_boxes: int | UnsetType = UNSET


class GameSubtotal(BankFigures):
    game: str


class BankReport(Report):
    """`links` are those of the totals."""

    rows: list[BankRow]
    games: list[GameSubtotal]
    totals: BankFigures
    links: Links
    cage: Cashiers
    owed: Owed
    trial_balance: TrialBalance
    estimates: list[Estimate] | UnsetType = UNSET
    cage_bank: CageBank | UnsetType = UNSET


def bank_report(heading: Heading, books: Books) -> BankReport:
    sums = {
        table: each for (table,), each in books.tally(["table"], TABLE_COLUMNS.values()).items()
    }
    for table in books.edges:
        sums[table].setdefault(Figure.THEORETICAL_WIN, 0)
    game_of = {table: books.tables[table].state.game_id for table in sums}
    tables = sorted(sums, key=lambda table: (game_of[table], table))
    balance = trial_balance(books.shifts, books.tables.values())
    columns = in_use(
        TABLE_COLUMNS, collected=any(each[Figure.COLLECTION] for each in sums.values())
    )
    not_counted = uncounted(books.shifts)
    return BankReport(
        *heading,
        rows=[
            BankRow(
                table,
                game_of[table],
                links(columns, books.shifts, table=table),
                not_counted[table]["trays"],
                not_counted[table]["boxes"],
                **table_figures(columns, sums[table]),
            )
            for table in tables
        ],
        games=[
            GameSubtotal(game, **table_figures(columns, added([sums[table] for table in playing])))
            for game, playing in groupby(tables, game_of.__getitem__)
        ],
        totals=BankFigures(**table_figures(columns, added(sums.values()))),
        links=links(columns, books.shifts),
        cage=cashiers(books),
        owed=owed(balance),
        trial_balance=balance,
        cage_bank=cage_bank(books),
        estimates=estimates(books.shifts, "table", sums, {"theoretical_win": Figure.RATINGS}),
    )
