"""Mending what went wrong at a table: voids, corrections, misreads and dealers' errors."""

from typing import Any

from casino.console.actions import Action, action
from casino.console.context import PageData, ViewContext
from casino.console.edits import Edit
from casino.console.fields import Money, OneOf, Paragraph, Pick, shifts, staff, tables
from casino.console.forms import Search
from casino.console.notation import Answers, Cards, spell_answers
from casino.console.pages import page
from casino.floor.pit import errors
from casino.floor.staff.access import Right
from casino.floor.tables import corrections, shoe_changes
from casino.floor.tables.round_view import find_record
from casino.floor.tables.rounds import table_of
from casino.floor.tables.state import TABLE
from casino.oversight.audit.rounds import audit_round
from casino.oversight.disputes.claims import players_of
from games.sheet import Sheet


def seat_in(context: ViewContext, round: int) -> Pick:
    players = players_of(round)
    seats = {seat: f"Seat {seat}: {context.name('player', id)}" for seat, id in players.items()}
    return Pick(dict(sorted(seats.items())), blank="Choose" if len(seats) > 1 else "")


def as_entered(context: ViewContext, round: int) -> dict[str, str]:
    """A round's public hand sheet, as its cards and answers would be typed."""
    sheet = audit_round(actor=context.actor, round=round).sheet
    return _as_typed(sheet) if sheet else {}


def _as_typed(sheet: Sheet) -> dict[str, str]:
    return {"cards": sheet.rounds[0].cards, "actions": spell_answers(sheet.rounds[0].actions)}


@action("rounds/<id:round>/void", Right.MEND_ROUNDS, corrections.void_round)
class VoidRound(Action):
    """Every chip goes back. The cards stay on record, and the void is listed as an exception."""

    reason = Paragraph()
    grave = True
    done = "The round is void."


@action("rounds/<id:round>/correct", Right.MEND_ROUNDS, corrections.correct_round)
class CorrectRound(Edit):
    """Settle it again by its right cards and answers. The original stays on record."""

    kept_in = TABLE
    cards = Cards()
    actions = Answers()
    reason = Paragraph()
    done = "The round is settled again."

    def current(self) -> dict[str, Any]:
        return _as_typed(find_record(self.ids["round"])[1].sheet())

    def stream_number(self) -> int:
        return table_of(self.ids["round"])


@action("tables/<id:table>/accept-card", Right.MEND_ROUNDS, shoe_changes.accept_card)
class AcceptCard(Action):
    """For a real card that an earlier misread makes look impossible. The shoe is flagged."""

    card = Cards()
    reason = Paragraph()
    done = "{card} can now be entered."


@action("rounds/<id:round>/mispay", Right.RECORD_ERRORS)
class RecordMispay(Action):
    """The seat's stack and the tray are brought into line with what really happened."""

    paid = OneOf({1: "Too much", -1: "Too little"}, label="The seat got")
    amount = Money(label="By")
    note = Paragraph(required=False)
    done = "A mispay of {amount} is on record."

    def prepare(self) -> None:
        self.fields = {"seat": seat_in(self.context, self.ids["round"]), **self.fields}

    def perform(self, **given: Any) -> None:
        given["amount"] *= given.pop("paid")
        errors.record_error(kind="mispay", **given)


@action("rounds/<id:round>/error", Right.RECORD_ERRORS, errors.record_error)
class RecordError(Action):
    """It counts against whoever dealt the round, and moves no chips."""

    kind = OneOf(("misdeal", "exposed_card"))
    note = Paragraph(required=False)
    done = "The error is on record."


@action("errors/<id:error>/recover", Right.RECORD_ERRORS, errors.recover_mispay)
class RecoverMispay(Action):
    """Reverse it at the table. What the stack cannot cover stays as owed."""

    done = "The mispay is reversed, as far as the stack goes."


@action("errors/<id:error>/write-off", Right.RECORD_ERRORS, errors.write_off_mispay)
class WriteOffMispay(Action):
    """Give up what is left of it. Nothing moves."""

    reason = Paragraph()
    grave = True
    done = "The mispay is written off."


class ErrorSearch(Search):
    table = Pick(tables)
    dealer = Pick(staff)
    shift = Pick(shifts)


@page("errors", Right.SEE_PIT)
def errors_page(context: ViewContext) -> PageData:
    search = ErrorSearch(context)
    found = errors.search_errors(actor=context.actor, **search.filters)
    return {"search": search, "errors": search.listed(found, errors.error_views)}
