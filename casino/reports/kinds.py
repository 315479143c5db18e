"""Each kind of report: how it is reckoned, how it is laid out, and what is said beneath it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from msgspec import UNSET

from casino.core.refusals import NotFound
from casino.documents.model import Section
from casino.floor.shifts.founding import floor_currency
from casino.reports import (
    bank,
    bankers,
    cash,
    dealers,
    exceptions,
    general_journal,
    layout,
    players,
    surveillance,
)
from casino.reports.books import Books
from casino.reports.counting import awaited
from casino.reports.period import Period
from casino.reports.report import Heading, Report

R = TypeVar("R", bound=Report)


@dataclass(frozen=True)
class ReportKind(Generic[R]):
    name: str
    title: str
    shape: type[R]
    reckon: Callable[[Heading, Books], R]
    sections: Callable[[R], list[Section]]
    notes: tuple[str, ...]
    # Gives a member's own copy, or the report itself if nothing in it is kept from them.
    withhold: Callable[[R, int], R] | None = None

    def report(self, period: Period, *, provisional: bool, **about: int) -> R:
        """Call it within a snapshot."""
        heading = period, floor_currency().code, provisional
        books = Books(period.shifts, **about)
        report = self.reckon(heading, books)
        report.damaged_tables = sorted(table.state.id for table in books.damaged) or UNSET
        if provisional and not about:  # a player is not told of the house's counts
            report.waiting_for = awaited(period.last_shift) or UNSET
        return report


_ONCE_IN = (
    "Once in: chance gives players such results at most once in so many shifts. 1 is nothing "
    "unusual, and on a large floor somebody reaches thousands every day."
)
_WALLET = (
    "Closing = opening + deposits − withdrawals + redemptions − to tables + from tables + rulings.",
    "Win is the player's: rounds, unrecorded play, shares of pots and adjustments, before tips. "
    "Chips that are in a pot or a bank count as lost until they come out.",
)

_KINDS: tuple[ReportKind[Any], ...] = (
    ReportKind(
        "bank",
        "Bank report",
        bank.BankReport,
        bank.bank_report,
        layout.bank_sections,
        (
            "Count win = closer + credits + drop − opener − fills − transfers out. Ledger win is "
            "what the house gained in rounds and by adjustments. Over / short is count win less "
            "ledger win, and hold is count win over drop.",
            "At an unrecorded table the count is the win, and only a box below its recorded "
            "buy-ins is short. Its theoretical win is the pit's estimate, from ratings.",
            "Openers and closers are added up over each table's parts of shifts. Theoretical win "
            "is blank where the house does not bank.",
            "A tray or a box that is marked as not counted is taken to be as the ledger has it, so "
            "nobody knows whether it was over or short.",
            "The cage's closing = opening + owner + counter + tables + over / short. A box's cash "
            "reaches it once the box is counted.",
            "In the trial balance, Outside is the cash that has come in and not gone out, Other "
            "tenders the rest of the money, and Owner what the cage was funded with. The other "
            "accounts say whose it is: the players', the house's (float, vault, drop, boxes and "
            "transfers out), the dealers' (tips), or missing (over and short). In its opening and "
            "change, a debit is below zero.",
        ),
    ),
    ReportKind(
        "dealers",
        "Dealers report",
        dealers.DealersReport,
        dealers.dealers_report,
        layout.dealers_sections,
        (
            "A round, and any later adjustment or dispute of it, belongs to whoever dealt it. The "
            "cost of errors is what the house lost by them, less what it recovered.",
            "An unrecorded table's win and ratings are shared among its dealers by their time on "
            "it, which is an estimate. That time is left out of rounds an hour.",
            _ONCE_IN,
        ),
        dealers.withhold,
    ),
    ReportKind(
        "bankers",
        "Bankers report",
        bankers.BankersReport,
        bankers.bankers_report,
        layout.bankers_sections,
        (
            "Carried forward = brought forward + put up + won − commission − taken out. A player "
            "who banks from a stack puts nothing up, and has one line for all turns at a table.",
        ),
    ),
    ReportKind(
        "players",
        "Players report",
        players.PlayersReport,
        players.players_report,
        layout.players_sections,
        (*_WALLET, "Theoretical win is the house's."),
    ),
    ReportKind(
        "exceptions",
        "Exceptions report",
        exceptions.ExceptionsReport,
        exceptions.exceptions_report,
        layout.exceptions_sections,
        (
            "A void's amount is the stakes that it returned, or the winnings that it took away if "
            "those are more. That of a correction, an adjustment or a count is what the house "
            "gained by it.",
        ),
    ),
    ReportKind(
        "cash",
        "Cash log",
        cash.CashReport,
        cash.cash_report,
        layout.cash_sections,
        (
            "Cash in is deposits and buy-ins in cash. Cash out is withdrawals in cash and chips "
            "that were cashed. Each is added up from the start of the gaming day, and the two are "
            "never netted. This is a log, and files nothing with any authority.",
        ),
    ),
    ReportKind(
        "journal",
        "Journal",
        general_journal.JournalReport,
        general_journal.journal_report,
        layout.journal_sections,
        (
            "Each gaming day is one balanced entry for the general ledger. Cash is that in the "
            "cage and in drop boxes. Gaming revenue is the bank report's ledger win.",
            "The house's own chips are worth nothing, and are in no account. It owes for the "
            "others: those outstanding, those in play on tables, and those counted as missing.",
        ),
    ),
    ReportKind(
        "surveillance",
        "Surveillance report",
        surveillance.SurveillanceReport,
        surveillance.surveillance_report,
        layout.surveillance_sections,
        (
            "It covers the games that the house banks. Expected and won are the players'. The "
            "total is the whole floor's, with each bet counted once.",
            _ONCE_IN,
            "An alert is a reason to look, and never a finding of guilt.",
        ),
        surveillance.withhold,
    ),
)
KINDS = {kind.name: kind for kind in _KINDS}

STATEMENT = ReportKind(
    "statement",
    "Statement",
    players.Statement,
    players.statement,
    layout.statement_sections,
    _WALLET,
)


def find_kind(name: str) -> ReportKind[Any]:
    if name not in KINDS:
        raise NotFound("report", f"{name[:40]!r}. The reports are {', '.join(KINDS)}")
    return KINDS[name]
