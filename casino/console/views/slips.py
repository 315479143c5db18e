"""Fills and credits, from the table's asking to its receiving."""

from typing import Any

from django.http import HttpResponse

from casino.console.actions import Action, Done, action
from casino.console.context import PageData, ViewContext, money
from casino.console.fields import Counted, OneOf, Paragraph, Pick, labelled, shifts, tables
from casino.console.forms import Search
from casino.console.pages import events_in, page
from casino.documents.downloads import send
from casino.floor.cage.projections import CAGE
from casino.floor.pit import slips
from casino.floor.pit.events import SlipKind
from casino.floor.pit.printed_slips import print_slip
from casino.floor.staff.access import Right


class SlipSearch(Search):
    status = Pick(labelled(slips.SlipStatus))
    table = Pick(tables)
    shift = Pick(shifts)


@page("slips", Right.SEE_SLIPS, follows=lambda: events_in(CAGE.id()))
def slips_page(context: ViewContext) -> PageData:
    search = SlipSearch(context)
    found = slips.search_slips(actor=context.actor, **search.filters)
    return {"search": search, "slips": search.listed(found, slips.slip_views)}


@page("slips/<id:slip>/pdf", Right.SEE_SLIPS, heavy=True)
def printed_slip_page(context: ViewContext, slip: int) -> HttpResponse:
    return send(print_slip(actor=context.actor, slip=slip), attached=False)


@action("tables/<id:table>/slip", Right.HANDLE_SLIPS)
class RequestSlip(Action):
    """A fill brings chips from the vault, and a credit takes them back.

    The cage issues it, and a third person must receive it: you cannot.
    """

    kind = OneOf(SlipKind)
    amount = Counted()

    def perform(self, **given: Any) -> Done:
        slip = slips.request_slip(**given)
        asked = f"A {slip.kind} of {money(slip.amount)} is requested."
        return Done(f"{asked} Once it is issued, someone else must receive it.")


class OnSlip(Action):
    @property
    def about(self) -> str:
        """Nobody should sign without seeing what for."""
        slip = slips.see_slip(actor=self.context.actor, slip=self.ids["slip"])
        table = self.context.name("table", slip.table)
        return f"Slip {slip.id}: a {slip.kind} of {money(slip.amount)} for {table}"


@action("slips/<id:slip>/issue", Right.ISSUE_SLIPS, slips.issue_slip)
class IssueSlip(OnSlip):
    """You sign for the cage."""

    done = "Slip {slip} is issued. A third person must receive it at the table."


@action("slips/<id:slip>/receive", Right.HANDLE_SLIPS, slips.receive_slip)
class ReceiveSlip(OnSlip):
    """You sign for the table, and the chips move."""

    done = "Slip {slip} is received."


@action("slips/<id:slip>/void", Right.VOID_SLIPS, slips.void_slip)
class VoidSlip(OnSlip):
    """It keeps its number."""

    reason = Paragraph()
    grave = True
    done = "Slip {slip} is void."
