"""Players at a table, and the dealer who has it."""

from functools import cached_property
from typing import Any

from casino.console.actions import Action, Done, action
from casino.console.cash import cash_notice, cash_question
from casino.console.context import ViewContext, money
from casino.console.fields import Line, Money, OneOf, Options, Pick, Player
from casino.core.inputs import AmountOrZero
from casino.floor.pit import dealers
from casino.floor.staff.access import DEALER, Right
from casino.floor.staff.members import able_to_deal
from casino.floor.tables import absence, seats
from casino.floor.tables.events import Destination, Source
from casino.floor.tables.models import Table
from casino.floor.tables.table_view import SeatView, TableView, see_table

SEAT = "tables/<id:table>/seats/<id:seat>"
WITHOUT_A_WALLET = ("cash", "chips")


def free_dealers(context: ViewContext) -> Options:
    """Dealers first, and then the others who may deal."""
    busy = Table.objects.filter(dealer__isnull=False).values("dealer")
    free = able_to_deal().exclude(id__in=busy)
    if context.actor.role is DEALER:
        free = free.filter(id=context.actor.id)
    in_order = sorted(free, key=lambda each: (each.role != DEALER, context.members[each.id]))
    return {each.id: f"{context.members[each.id]} ({each.role})" for each in in_order}


@action(SEAT, Right.SEAT_PLAYERS, seats.take_seat)
class SeatPlayer(Action):
    player = Player()
    buy_in = Money(label="Buy-in")
    source = OneOf(Source, label="Paid with")
    done = "Seat {seat} is in for {buy_in}."

    def confirmation(self, **given: Any) -> str | None:
        in_cash = given["source"] == "cash"
        return cash_question(self.context, given["player"], given["buy_in"]) if in_cash else None


@action(f"{SEAT}/walk-up", Right.SEAT_PLAYERS)
class SeatWalkUp(Action):
    """They get a number of their own, and no wallet. Give them the number for the cage."""

    title = "Seat a walk-up"
    buy_in = Money(label="Buy-in")
    source = OneOf(WITHOUT_A_WALLET, label="Paid with")
    description = Line(required=False, help_text="By which the pit and the cage will know them.")

    def perform(self, **given: Any) -> Done:
        seated = seats.take_seat(**given).seats
        [player] = [each.player for each in seated if each.seat == given["seat"]]
        return Done(f"Walk-up {player} is in for {money(given['buy_in'])}.")


class AtASeat(Action):
    @cached_property
    def table(self) -> TableView:
        return see_table(actor=self.context.actor, table=self.ids["table"])

    @property
    def seat(self) -> SeatView | None:
        return next((each for each in self.table.seats if each.seat == self.ids["seat"]), None)

    @property
    def about(self) -> str:
        who = f", {self.context.name('player', self.seat.player)}" if self.seat else ""
        return super().about + who


@action(f"{SEAT}/buy-in", Right.SEAT_PLAYERS, seats.buy_in)
class BuyIn(AtASeat):
    """In mid-round the chips count from the next round."""

    amount = Money()
    source = OneOf(Source, label="Paid with")
    done = "Seat {seat} has bought {amount} more."

    @property
    def notice(self) -> str:
        return cash_notice(self.context, self.seat.player) if self.seat else ""

    def prepare(self) -> None:
        if self.seat and self.seat.walk_up:
            self.fields["source"] = OneOf(WITHOUT_A_WALLET, label="Paid with")


@action(f"{SEAT}/tip", Right.SEAT_PLAYERS, dealers.tip_dealer)
class TipDealer(Action):
    amount = Money()
    done = "Seat {seat} has tipped {amount}."


@action(f"{SEAT}/sit-out", Right.SEAT_PLAYERS)
class SitOut(Action):
    at_once = True
    done = "Seat {seat} sits out from the next round."

    def perform(self, **given: Any) -> None:
        absence.sit_out(sitting_out=True, **given)


@action(f"{SEAT}/sit-in", Right.SEAT_PLAYERS)
class SitIn(Action):
    at_once = True
    done = "Seat {seat} is back in from the next round."

    def perform(self, **given: Any) -> None:
        absence.sit_out(sitting_out=False, **given)


@action(f"{SEAT}/leave", Right.SEAT_PLAYERS, absence.leave_seat)
class LeaveSeat(AtASeat):
    """A seat that is in a round is let go when that round ends."""

    to = OneOf(Destination, label="The stack goes as")
    done = "Seat {seat} leaves."

    def prepare(self) -> None:
        if self.seat and self.seat.walk_up:
            self.fields["to"] = OneOf(["chips"], label="The stack goes as")
        if self.table.cards == "unrecorded":
            self.explanation = "Count the chips in front of the player, and rate their play."
            self.fields = {
                "amount": Money(AmountOrZero, label="Leaves with"),
                "average_bet": Money(required=False, help_text="Without it, they are not rated."),
                **self.fields,
            }

    def confirmation(self, **given: Any) -> str | None:
        """No round stands behind a win here, so a slip of the finger would be paid."""
        if self.seat and (won := given.get("amount", 0) - self.seat.stack) > 0:
            return f"The player is in for {money(self.seat.stack)}, and so has won {money(won)}."
        return None


@action("tables/<id:table>/tap-on", Right.DEAL, dealers.tap_on)
class TapOn(Action):
    """Whoever has the table is relieved."""

    dealer = Pick(free_dealers, blank="")
    done = "The table has changed hands."


@action("tables/<id:table>/tap-off", Right.DEAL, dealers.tap_off)
class TapOff(Action):
    """The table stays open, and no round starts until a dealer taps on."""

    done = "The dealer has tapped off."
