"""Players at the cage: their wallets, statements and exclusions."""

import re
from datetime import timedelta
from typing import Any

from django.http import HttpResponse
from django.template.defaultfilters import pluralize
from django.utils import timezone

from casino.console.actions import Action, Done, action
from casino.console.cash import cash_notice
from casino.console.context import PageData, ViewContext
from casino.console.fields import Line, Money, Number, OneOf, Paragraph, Pick, shifts
from casino.console.forms import Search
from casino.console.pages import page
from casino.console.sheets import sheets
from casino.console.views.reports import PeriodSearch
from casino.documents.downloads import send
from casino.floor.cage import counter, exclusions, players
from casino.floor.cage.events import Tender
from casino.floor.cage.models import Player
from casino.floor.pit import leavers
from casino.floor.pit.errors import debts_of
from casino.floor.pit.shifts import current_shift
from casino.floor.staff.access import Right
from casino.operations.erasure import erase_player
from casino.reports import reading
from casino.reports.cash import cash_today
from casino.reports.period import Asked

PLAYER = "players/<id:player>"
SUGGESTED = 10
STATEMENT_DAYS = 30


class PlayerSearch(Search):
    player = Line(label="Name, number or card")
    walk_up = Pick({True: "Walk-ups"}, blank="Patrons", label="Among")

    def found(self) -> Any:
        text = self.filters.get("player", "")
        walk_up = self.filters.get("walk_up", False)
        named = players.search_players(actor=self.context.actor, name=text, walk_up=walk_up)
        if text:
            named |= players.search_players(actor=self.context.actor, card_number=text)
        number = re.fullmatch("#?([0-9]{1,15})", text)
        return named | Player.objects.filter(id=int(number[1])) if number else named


class StatementSearch(PeriodSearch):
    shift = Pick(shifts, blank=f"The last {STATEMENT_DAYS} days")

    def usual(self) -> Asked:
        today = current_shift(actor=self.context.actor).day
        return Asked(from_=today - timedelta(days=STATEMENT_DAYS - 1), to=today)


@page("players", Right.SEE_PLAYERS)
def players_page(context: ViewContext) -> PageData:
    search = PlayerSearch(context)
    return {"search": search, "players": search.listed(search.found(), players.player_views)}


@page("players/suggestions", Right.SEE_PLAYERS)
def suggestions_page(context: ViewContext) -> PageData:
    return {
        "players": players.player_views(PlayerSearch(context).found().order_by("id")[:SUGGESTED])
    }


@page(PLAYER, Right.SEE_WALLET)
def player_page(context: ViewContext, player: int) -> PageData | HttpResponse:
    who: dict[str, Any] = {"actor": context.actor, "player": player}
    search = StatementSearch(context)
    data = {
        "player": players.see_player(**who),
        "cash": cash_today(**who),
        "debts": debts_of(**who),
        "exclusions": exclusions.exclusion_views(
            exclusions.search_exclusions(**who).order_by("-id")
        ),
        "search": search,
        "now": timezone.now(),
    }
    if not search.errors:
        with search.taking_blame():
            if format := search.filters.get("format"):
                context.begin_heavy_work()
                return send(reading.statement_file(asked=search.asked, format=format, **who))
            document = reading.statement_document(reading.read_statement(asked=search.asked, **who))
            data |= {"document": document, "sheets": sheets(context, document)}
    return data


class AtTheCounter(Action):
    @property
    def notice(self) -> str:
        return cash_notice(self.context, self.ids["player"])


@action(f"{PLAYER}/deposit", Right.MOVE_CASH, counter.deposit)
class Deposit(AtTheCounter):
    """Take money into the wallet."""

    amount = Money()
    tender = OneOf(Tender)
    done = "{amount} is deposited."


@action(f"{PLAYER}/withdraw", Right.MOVE_CASH, counter.withdraw)
class Withdraw(AtTheCounter):
    """Pay money out of the wallet."""

    amount = Money()
    tender = OneOf(Tender)
    done = "{amount} is withdrawn."


@action(f"{PLAYER}/redeem", Right.MOVE_CASH, counter.redeem)
class RedeemChips(AtTheCounter):
    """Take in chips that were carried away from a table."""

    amount = Money()
    for_cash = OneOf({False: "To the wallet", True: "In cash"}, label="Paid")
    done = "{amount} in chips is redeemed."

    def prepare(self) -> None:
        if players.find_player(self.ids["player"]).walk_up:
            self.fields["for_cash"] = OneOf({True: "In cash"}, label="Paid")


@action(f"{PLAYER}/bar", Right.BAR_PLAYERS, leavers.bar_player)
class BarPlayer(Action):
    """They may not play or deposit until it is lifted. They can still take their money."""

    reason = Paragraph()
    grave = True
    done = "The player is barred."


@action(f"{PLAYER}/self-exclude", Right.SELF_EXCLUDE)
class SelfExclude(Action):
    """At the player's own wish. Nobody can lift it until so many days have passed."""

    days = Number(exclusions.Days)
    grave = True

    def perform(self, **given: Any) -> Done:
        days, until = given["days"], leavers.self_exclude(**given).ends_at
        said = "The player is excluded for {} day{}, until {:moment}."
        return Done(self.terms.say(said, days, pluralize(days), until))


@action("exclusions/<id:exclusion>/lift", Right.BAR_PLAYERS, exclusions.lift_exclusion)
class LiftExclusion(Action):
    reason = Paragraph()
    done = "The exclusion is lifted."


@action(f"{PLAYER}/erase", Right.ERASE_PLAYERS, erase_player)
class EraseDetails(Action):
    """Name, card and birth date go for good. The wallet and hands stay, under their number.

    Signed reports and typed notes are not reached.
    """

    grave = True
    done = "The player's details are erased."
