"""Finding a round, stepping through it, and what is handed to others about it."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import Annotated, Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.http import HttpResponse
from django.shortcuts import redirect
from msgspec import Meta

from casino.console.context import PageData, ViewContext
from casino.console.felt import round_felt
from casino.console.fields import Line, Money, Number, Pick, Player, labelled, shifts, staff, tables
from casino.console.forms import PAGE, Form, Listed, Search, page_of
from casino.console.notation import Answers, Cards
from casino.console.pages import page
from casino.console.views.corrections import as_entered
from casino.console.views.tables import GAME_NAMES
from casino.core.inputs import MAX_NAME, AmountOrZero, Id
from casino.core.refusals import Invalid
from casino.core.spelling import fold
from casino.documents.downloads import send
from casino.floor.pit.errors import error_views, search_errors
from casino.floor.staff.access import Right
from casino.floor.tables.models import Round, Table
from casino.floor.tables.record import ROUNDS_A_TABLE, round_id
from casino.floor.tables.round_view import find_record, see_round
from casino.floor.tables.state import TABLE
from casino.oversight.audit.recording import list_findings
from casino.oversight.audit.rounds import UNREADABLE, audit_round
from casino.oversight.audit.search import RoundSummary, search_rounds
from casino.oversight.audit.what_if import what_if
from casino.oversight.disputes.claims import players_of
from casino.oversight.disputes.dispute_view import dispute_views, search_disputes
from casino.oversight.disputes.models import Dispute
from casino.oversight.disputes.rulings import why_not_rule
from casino.oversight.evidence.dossier import dossier_file
from casino.oversight.evidence.gathering import evidence_file
from casino.runtime.paths import MAX_ID
from games.display import Display
from games.driver import Status
from games.narration import steps
from ledger.reading import read_stream
from ledger.secrecy import reveal

Place = Annotated[int, Meta(ge=0, le=MAX_ID)]


def _moment(label: str) -> forms.DateTimeField:
    first, last = (datetime(year, 1, 1, tzinfo=UTC) for year in (1970, 9999))
    wrong = "Give a year from 1970 to 9998."
    return forms.DateTimeField(
        label=label,
        widget=forms.TextInput({"type": "datetime-local"}),
        validators=[MinValueValidator(first, wrong), MaxValueValidator(last, wrong)],
    )


class RoundSearch(Search):
    round = Line(
        max_length=2 * MAX_NAME, widget=forms.TextInput({"placeholder": "Table 1 #2, or an id"})
    )
    table = Pick(tables)
    game = Pick(GAME_NAMES)
    player = Player()
    dealer = Pick(staff)
    shift = Pick(shifts)
    status = Pick({**labelled(Status), "corrected": "Corrected"})
    since = _moment("From")
    until = _moment("Until")
    min_stake = Money(AmountOrZero, label="Least wagered")
    max_stake = Money(AmountOrZero, label="Most wagered")
    ranges = {
        ("since", "until"): "This is before “From”.",
        ("min_stake", "max_stake"): "This is less than “Least wagered”.",
    }

    def clean(self) -> None:
        super().clean()
        if typed := self.cleaned_data.get("round"):
            try:
                self.cleaned_data["round"] = self._round(typed)
            except ValidationError as error:
                self.add_error("round", error)
        if until := self.cleaned_data.get("until"):
            self.cleaned_data["until"] = until + timedelta(minutes=1)  # to that minute's end

    def _round(self, typed: str) -> int:
        """By the name that pages show, by its number at the chosen table, or by its id."""
        if not (match := re.fullmatch(r"(?:(.*)#)?\s*([0-9]{1,15})", typed)):
            raise ValidationError("Give a table and a number, as in Table 1 #2, or an id.")
        name, number = fold(match[1] or ""), int(match[2])
        if number > ROUNDS_A_TABLE:
            ids = [number]
        elif name:
            named = [id for id, label in self.context.tables.items() if fold(label) == name]
            alike = [id for id, its in Table.objects.values_list("id", "name") if fold(its) == name]
            if not (named or alike):
                raise ValidationError("No table has that name.")
            ids = [round_id(table, number) for table in named or alike]
        else:
            chosen = self.cleaned_data.get("table")
            ids = [
                round_id(table, number) for table in ([chosen] if chosen else self.context.tables)
            ]
        match list(Round.objects.filter(id__in=ids).values_list("id", flat=True)[:2]):
            case [found]:
                return int(found)
            case []:
                raise ValidationError("There is no such round.")
        raise ValidationError("More than one table has such a round. Say which, as pages name it.")


class Stepping(Search):
    step = Number(Place)


class Copy(Search):
    player = Number(Id)

    @property
    def asked(self) -> dict[str, Any]:
        """A mistyped address must not give the staff's copy in place of a player's."""
        if self.errors:
            raise Invalid("invalid_field", "Give the number of the player whose copy it is.")
        return self.filters


class Supposition(Form):
    cards = Cards(
        required=False,
        help_text="In the order they left the shoe. Add any that the hand would go on to need.",
    )
    actions = Answers()


@page("rounds", Right.AUDIT_ROUNDS)
def rounds_page(context: ViewContext) -> PageData | HttpResponse:
    search = RoundSearch(context)
    filters, found = search.filters, Listed[RoundSummary]()
    if "round" in filters:
        return redirect("round", filters["round"])
    if filters.get("status") == "corrected":
        filters |= {"status": None, "corrected": True}
    if not search.errors:
        after = search.cleaned_data["after"] or 0
        found = page_of(
            search_rounds(actor=context.actor, played=True, after=after, limit=PAGE + 1, **filters)
        )
    player = filters.get("player")
    rows = [(round, _share(round, player)) for round in found.rows]
    return {"search": search, "rounds": found, "rows": rows, "player": player}


def _share(round: RoundSummary, player: int | None) -> tuple[int | None, int | None]:
    """What the player wagered and won, at all their seats; with no player, the table and house."""
    if player is None:
        return round.wagered, round.house_win
    if own := [seat for seat in round.seats if seat.player == player]:
        return sum(seat.wagered for seat in own), sum(seat.net for seat in own)
    return None, None  # it is still being played


@page("rounds/<id:round>", Right.AUDIT_ROUNDS)
def round_page(context: ViewContext, round: int) -> PageData:
    actor = context.actor
    audit = audit_round(actor=actor, round=round)
    last = len(audit.steps)
    step = min(Stepping(context).filters.get("step", last), last)
    data = {"id": round, "audit": audit, "step": step, "last": last}
    data |= {"findings": audit.findings, "players": sorted(set(players_of(round).values()))}
    if not audit.findings and actor.may(Right.SEE_FINDINGS):
        data["findings"] = list_findings(actor=actor, round=round)
    data["sentence"] = ["The round starts.", *audit.steps][step]
    with suppress(*UNREADABLE):  # a damaged round still has its findings to show
        view = see_round(actor=actor, round=round)
        context.look_up(view.players.values())
        lying = _lying_at(round, step) if audit.sheet and step < last else None
        felt = round_felt(view, lying)
        mendable = read_stream(TABLE, view.table).state.can_mend(round)
        data |= {"round": view, "felt": felt, "mendable": mendable}
    if actor.may(Right.DISPUTE):
        data["disputes"] = Listed(dispute_views(actor, search_disputes(actor=actor, round=round)))
    if actor.may(Right.SEE_PIT):
        data["errors"] = Listed(error_views(search_errors(actor=actor, round=round)))
    return data


@page("rounds/<id:round>/what-if", Right.AUDIT_ROUNDS, heavy=True)
def what_if_page(context: ViewContext, round: int) -> PageData:
    form = Supposition(context, context.request.GET or None, initial=as_entered(context, round))
    data: PageData = {"id": round, "form": form}
    if form.is_valid():
        with form.taking_blame():
            result = what_if(actor=context.actor, round=round, **form.cleaned_data)
            data["result"] = result
            data["rulings"] = [
                (dispute, result.net.get(str(dispute.seat), 0))
                for dispute in _to_rule(context, round)
            ]
            data["rows"] = [
                (who, *(each.get(who, 0) for each in (result.was, result.net, result.difference)))
                for who in sorted({*result.was, *result.net}, key=lambda who: who.zfill(2))
            ]
    return data


@page("rounds/<id:round>/evidence", Right.SEE_EVIDENCE, heavy=True)
def evidence_page(context: ViewContext, round: int) -> HttpResponse:
    return send(evidence_file(actor=context.actor, round=round))


@page("rounds/<id:round>/dossier", Right.SEE_EVIDENCE, heavy=True)
def dossier_page(context: ViewContext, round: int) -> HttpResponse:
    return send(dossier_file(actor=context.actor, round=round, **Copy(context).asked))


def _to_rule(context: ViewContext, round: int) -> list[Dispute]:
    """The round's open disputes on which this member may rule."""
    actor = context.actor
    if not actor.may(Right.RULE_ON_DISPUTES):
        return []
    waiting = search_disputes(actor=actor, round=round, status="open")[:PAGE]
    return [each for each in waiting if not why_not_rule(actor=actor, dispute=each.id)]


def _lying_at(round: int, step: int) -> Display | None:
    """The table after so many steps, as everyone saw it."""
    play = find_record(round)[1].replay(reveal)
    shown = Display(play)
    for _, lying in islice(steps(play), step):
        shown = lying
    return shown
