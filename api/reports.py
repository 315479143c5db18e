from typing import Annotated, Literal

from django.http import HttpResponse
from msgspec import Meta

from api.endpoint import Endpoint, operation
from api.paging import Page
from api.parsing import Input
from api.routes import route
from casino.documents.downloads import send
from casino.documents.formats import FORMATS
from casino.floor.staff.access import Actor, Right
from casino.reports import reading, signing
from casino.reports.account_codes import see_account_codes, set_account_codes
from casino.reports.bank import BankReport
from casino.reports.bankers import BankersReport
from casino.reports.cash import CashReport, CashToday, cash_today
from casino.reports.dealers import DealersReport
from casino.reports.entries import EntrySearch, EntryView, list_entries
from casino.reports.events import AccountCode, Signer
from casino.reports.exceptions import ExceptionsReport
from casino.reports.files import FileFormat
from casino.reports.general_journal import JournalReport
from casino.reports.kinds import KINDS
from casino.reports.period import Asked
from casino.reports.players import PlayersReport, Statement
from casino.reports.series import Step, WinSeries, win_series
from casino.reports.signing import ShiftReports
from casino.reports.surveillance import SurveillanceReport

FILES = tuple(format.media_type for format in FORMATS.values())

Kind = Annotated[str, Meta(extra_json_schema={"enum": list(KINDS)})]


class ReportQuery(Asked, frozen=True):
    format: Annotated[
        FileFormat, Meta(description="A generated client gets files from this route's `/file`.")
    ] = "json"


class FileQuery(Asked, frozen=True):
    format: Literal["csv", "xlsx", "pdf"] = "pdf"


class SeriesQuery(Asked, frozen=True):
    step: Step | None = None


class NewSignature(Input, frozen=True):
    """Only a manager need say in which role they sign."""

    role: Signer | None = None


class Coding(Input, frozen=True):
    codes: Annotated[list[AccountCode], Meta(max_length=1_000)]


class Bank(Endpoint):
    @operation(Right.SEE_REPORTS, downloads=FILES, heavy=True)
    def get(self, actor: Actor, query: ReportQuery) -> BankReport | HttpResponse:
        """Each table's counts and win, what the house owes, and the trial balance."""
        return _report(actor, "bank", query)


class BankSeries(Endpoint):
    @operation(Right.SEE_REPORTS, heavy=True)
    def get(self, actor: Actor, query: SeriesQuery) -> WinSeries:
        """Win against theoretical win, by hour, shift or gaming day."""
        return win_series(actor=actor, asked=query, step=query.step)


class DealersOfPeriod(Endpoint):
    @operation(Right.SEE_REPORTS, downloads=FILES, heavy=True)
    def get(self, actor: Actor, query: ReportQuery) -> DealersReport | HttpResponse:
        """Each dealer's time, rounds, win, errors and tips."""
        return _report(actor, "dealers", query)


class BankersOfPeriod(Endpoint):
    @operation(Right.SEE_REPORTS, downloads=FILES, heavy=True)
    def get(self, actor: Actor, query: ReportQuery) -> BankersReport | HttpResponse:
        """Each bank that a player held."""
        return _report(actor, "bankers", query)


class PlayersOfPeriod(Endpoint):
    @operation(Right.SEE_REPORTS, downloads=FILES, heavy=True)
    def get(self, actor: Actor, query: ReportQuery) -> PlayersReport | HttpResponse:
        """Each player's wallet from opening to closing balance, and their play."""
        return _report(actor, "players", query)


class ExceptionsOfPeriod(Endpoint):
    @operation(Right.SEE_REPORTS, downloads=FILES, heavy=True)
    def get(self, actor: Actor, query: ReportQuery) -> ExceptionsReport | HttpResponse:
        """Voids, adjustments, counts that differ, large cash, and all else to look into."""
        return _report(actor, "exceptions", query)


class CashLog(Endpoint):
    @operation(Right.SEE_REPORTS, downloads=FILES, heavy=True)
    def get(self, actor: Actor, query: ReportQuery) -> CashReport | HttpResponse:
        """Each cash movement of anyone whose gaming day reaches the policy's `cash_log_from`."""
        return _report(actor, "cash", query)


class PlayerCash(Endpoint):
    @operation(Right.SEE_CASH_TODAY)
    def get(self, actor: Actor, player: int) -> CashToday:
        """A player's cash in and out so far in the gaming day, to see before taking more."""
        return cash_today(actor=actor, player=player)


class Journal(Endpoint):
    @operation(Right.SEE_REPORTS, downloads=FILES, heavy=True)
    def get(self, actor: Actor, query: ReportQuery) -> JournalReport | HttpResponse:
        """A balanced entry for each gaming day, to post to the company's general ledger."""
        return _report(actor, "journal", query)


class CodesOfAccounts(Endpoint):
    @operation(Right.SEE_REPORTS)
    def get(self, actor: Actor) -> Coding:
        """See the company's codes for the journal's accounts."""
        return Coding(see_account_codes(actor=actor))

    @operation(Right.SET_ACCOUNT_CODES, example={"codes": [{"account": "cash", "code": "1000"}]})
    def put(self, actor: Actor, body: Coding) -> Coding:
        """Replace the codes. Journals that are stored keep those that they had."""
        return Coding(set_account_codes(actor=actor, codes=body.codes))


class SurveillanceOfPeriod(Endpoint):
    @operation(Right.SEE_REPORTS, downloads=FILES, heavy=True)
    def get(self, actor: Actor, query: ReportQuery) -> SurveillanceReport | HttpResponse:
        """Results against what the bets should have given, and what chance hardly explains."""
        return _report(actor, "surveillance", query)


class PlayerStatement(Endpoint):
    @operation(Right.SEE_WALLET, downloads=FILES, heavy=True)
    def get(self, actor: Actor, player: int, query: ReportQuery) -> Statement | HttpResponse:
        """One player's wallet, line by line, and their play. A player sees only their own."""
        file = reading.statement_file(actor=actor, player=player, asked=query, format=query.format)
        return send(file, attached=query.format != "json")


class ReportFile(Endpoint):
    @operation(Right.SEE_REPORTS, downloads=FILES, heavy=True)
    def get(self, actor: Actor, kind: Kind, query: FileQuery) -> HttpResponse:
        """Any report as a file, for a generated client, which takes one type of reply a route."""
        return send(reading.report_file(actor=actor, kind=kind, asked=query, format=query.format))


class StatementFile(Endpoint):
    @operation(Right.SEE_WALLET, downloads=FILES, heavy=True)
    def get(self, actor: Actor, player: int, query: FileQuery) -> HttpResponse:
        """A player's statement as a file."""
        file = reading.statement_file(actor=actor, player=player, asked=query, format=query.format)
        return send(file)


class Entries(Endpoint):
    @operation(Right.SEE_WALLET, heavy=True)
    def get(self, actor: Actor, query: EntrySearch) -> Page[EntryView]:
        """List the rounds and events behind a figure: this is where a report's links lead.

        Players and cashiers may follow only the links of a statement.
        """
        found = list_entries(actor=actor, search=query)
        return Page(found.results, found.after)


class ReportsOfShift(Endpoint):
    @operation(Right.SEE_REPORTS)
    def get(self, actor: Actor, shift: int) -> ShiftReports:
        """See whether a shift's reports are stored, their hashes, and who has signed them."""
        return signing.shift_reports(actor=actor, shift=shift)


class Signatures(Endpoint):
    @operation(Right.SIGN_REPORTS, status=201, example={"role": "supervisor"})
    def post(self, actor: Actor, shift: int, body: NewSignature) -> ShiftReports:
        """Sign a shift's stored reports. It takes a supervisor, and another person as auditor."""
        return signing.sign_reports(actor=actor, shift=shift, role=body.role)


def _report(actor: Actor, kind: str, query: ReportQuery) -> HttpResponse:
    file = reading.report_file(actor=actor, kind=kind, asked=query, format=query.format)
    return send(file, attached=query.format != "json")


routes = [
    route("reports/bank", Bank),
    route("reports/bank/series", BankSeries),
    route("reports/dealers", DealersOfPeriod),
    route("reports/bankers", BankersOfPeriod),
    route("reports/players", PlayersOfPeriod),
    route("reports/exceptions", ExceptionsOfPeriod),
    route("reports/cash", CashLog),
    route("players/<id:player>/cash", PlayerCash),
    route("reports/journal", Journal),
    route("account-codes", CodesOfAccounts),
    route("reports/surveillance", SurveillanceOfPeriod),
    route("players/<id:player>/statement", PlayerStatement),
    route("reports/<str:kind>/file", ReportFile),
    route("players/<id:player>/statement/file", StatementFile),
    route("entries", Entries),
    route("shifts/<id:shift>/reports", ReportsOfShift),
    route("shifts/<id:shift>/signatures", Signatures),
]
