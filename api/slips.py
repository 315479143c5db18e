from django.http import HttpResponse

from api.endpoint import Endpoint, operation
from api.paging import Page, Paging, page
from api.parsing import Input, Reasoned, fields
from api.routes import route
from casino.core.inputs import Amount, Id
from casino.documents.downloads import send
from casino.floor.pit import slips
from casino.floor.pit.events import SlipKind
from casino.floor.pit.printed_slips import print_slip
from casino.floor.pit.slips import SlipStatus, SlipView
from casino.floor.staff.access import Actor, Right
from casino.floor.tables.counts import Piles


class NewSlip(Input, frozen=True):
    """A fill brings chips from the vault to a table, and a credit takes them back.

    `amount` is a total, or so many of each denomination.
    """

    table: Id
    kind: SlipKind
    amount: Amount | Piles


class SlipSearch(Paging, frozen=True):
    table: Id | None = None
    shift: Id | None = None
    status: SlipStatus | None = None


class Slips(Endpoint):
    @operation(Right.SEE_SLIPS)
    def get(self, actor: Actor, query: SlipSearch) -> Page[SlipView]:
        """List slips, in order of number."""
        return page(slips.search_slips(actor=actor, **query.filters), query, slips.slip_views)

    @operation(
        Right.HANDLE_SLIPS, status=201, example={"table": 1, "kind": "fill", "amount": 1_000_000}
    )
    def post(self, actor: Actor, body: NewSlip) -> SlipView:
        """Ask for a fill or a credit."""
        return slips.request_slip(actor=actor, **fields(body))


class OneSlip(Endpoint):
    @operation(Right.SEE_SLIPS)
    def get(self, actor: Actor, slip: int) -> SlipView:
        """See a slip, and who has signed it."""
        return slips.see_slip(actor=actor, slip=slip)


class PrintedSlip(Endpoint):
    @operation(Right.SEE_SLIPS, downloads=("application/pdf",), heavy=True)
    def get(self, actor: Actor, slip: int) -> HttpResponse:
        """Print a slip, with a line for each of its three signers."""
        return send(print_slip(actor=actor, slip=slip))


class IssueSlip(Endpoint):
    @operation(Right.ISSUE_SLIPS)
    def post(self, actor: Actor, slip: int) -> SlipView:
        """Issue, at the cage, a slip that someone else asked for."""
        return slips.issue_slip(actor=actor, slip=slip)


class ReceiveSlip(Endpoint):
    @operation(Right.HANDLE_SLIPS)
    def post(self, actor: Actor, slip: int) -> SlipView:
        """Receive a slip at its table, as its third signer. This moves the chips."""
        return slips.receive_slip(actor=actor, slip=slip)


class VoidSlip(Endpoint):
    @operation(Right.VOID_SLIPS, example={"reason": "Made out for the wrong table."})
    def post(self, actor: Actor, slip: int, body: Reasoned) -> SlipView:
        """Void a slip that has not been received. It keeps its number."""
        return slips.void_slip(actor=actor, slip=slip, reason=body.reason)


routes = [
    route("slips", Slips),
    route("slips/<id:slip>", OneSlip),
    route("slips/<id:slip>/pdf", PrintedSlip),
    route("slips/<id:slip>/issue", IssueSlip),
    route("slips/<id:slip>/receive", ReceiveSlip),
    route("slips/<id:slip>/void", VoidSlip),
]
