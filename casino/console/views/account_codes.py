"""The company's own codes for the journal's accounts."""

from typing import Any, get_args

from casino.console.actions import action
from casino.console.edits import Edit
from casino.console.fields import Line
from casino.core.labels import words
from casino.floor.staff.access import Right
from casino.floor.tables.models import Table
from casino.reports.account_codes import account_codes, set_account_codes
from casino.reports.events import AccountCode, JournalAccount
from casino.reports.projections import REPORTS
from games.unrecorded import game_name


@action("account-codes", Right.SET_ACCOUNT_CODES)
class SetAccountCodes(Edit):
    """A game with no code takes that of gaming revenue. Stored journals stay as they are."""

    kept_in = REPORTS
    wide = True
    done = "The account codes are set."

    def prepare(self) -> None:
        games = {*Table.objects.values_list("game", flat=True)}
        games |= {each.game for each in account_codes() if each.game}
        self.accounts: dict[str, tuple[JournalAccount, str | None]] = {
            **{account: (account, None) for account in get_args(JournalAccount)},
            **{f"game_{game}": ("gaming_revenue", game) for game in sorted(games)},
        }
        for name, (account, game) in self.accounts.items():
            label = f"Revenue of {game_name(game)}" if game else words(account)
            self.fields[name] = Line(required=False, label=label)

    def current(self) -> dict[str, Any]:
        codes = {(each.account, each.game): each.code for each in account_codes()}
        return {name: codes[account] for name, account in self.accounts.items() if account in codes}

    def perform(self, **given: Any) -> None:
        codes = [
            AccountCode(account=account, game=game, code=given[name])
            for name, (account, game) in self.accounts.items()
            if given[name]
        ]
        set_account_codes(actor=given["actor"], codes=codes)
