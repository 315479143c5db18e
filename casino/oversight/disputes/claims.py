"""Raising a dispute, and adding notes to it."""

from django.db import transaction
from msgspec.structs import asdict

from casino.core.refusals import Conflict, NotFound
from casino.floor.pit.adjustments import player_at
from casino.floor.staff.access import PLAYER, Actor, Right
from casino.floor.tables.models import Round, RoundSeat
from casino.floor.tables.round_view import find_record
from casino.floor.tables.rounds import table_of
from casino.oversight.audit.recording import record_findings
from casino.oversight.audit.rounds import UNREADABLE, RoundAudit, audit_round
from casino.oversight.disputes.dispute_view import DisputeView, find_dispute, see_dispute
from casino.oversight.disputes.events import DisputeNoted, DisputeRaised
from casino.oversight.disputes.models import Dispute, Note
from casino.oversight.disputes.projections import DISPUTES
from ledger.commands import command
from ledger.rows import next_id

MOST_OPEN = 50  # raised by one player, so that nobody can bury the queue
MOST_NOTES = 200


class RaisedDispute(DisputeView):
    audit: RoundAudit


def raise_dispute(*, actor: Actor, round: int, seat: int, claim: str) -> RaisedDispute:
    """The round is audited, and whatever that finds goes on record."""
    actor.require(Right.DISPUTE)
    audit = audit_round(actor=actor, round=round)
    shift, dealer, player = _about(round, seat)
    actor.require_own(player, "seat")
    with transaction.atomic(savepoint=False):  # so that its reply is read before the commit
        with command(actor) as doing:
            record_findings(audit.findings, doing)
            disputes = doing.lock(DISPUTES)
            waiting = Dispute.objects.filter(status="open", raised_by=actor.ref)
            if actor.role is PLAYER and waiting.count() >= MOST_OPEN:
                raise Conflict(
                    "too_many_disputes", f"You have {MOST_OPEN} disputes open. Ask a supervisor."
                )
            id = next_id(Dispute)
            disputes.append(
                DisputeRaised(
                    dispute=id,
                    table=table_of(round),
                    round=round,
                    round_shift=shift,
                    dealer=dealer,
                    seat=seat,
                    player=player,
                    claim=claim,
                    verdict=audit.verdict,
                )
            )
        return RaisedDispute(**asdict(see_dispute(actor=actor, dispute=id)), audit=audit)


@transaction.atomic(savepoint=False)  # so that its reply is read before the commit
def add_note(*, actor: Actor, dispute: int, text: str, private: bool = True) -> DisputeView:
    """A note may follow the ruling too. The player sees it only if it is not private."""
    actor.require(Right.NOTE_DISPUTES)
    with command(actor) as doing:
        disputes = doing.lock(DISPUTES)
        if Note.objects.filter(dispute=find_dispute(actor, dispute).id).count() >= MOST_NOTES:
            raise Conflict("too_many_notes", f"A dispute may have at most {MOST_NOTES} notes.")
        disputes.append(DisputeNoted(dispute, actor.id, text, private))
    return see_dispute(actor=actor, dispute=dispute)


def players_of(round: int) -> dict[int, int]:
    """By seat. A round whose events are damaged is the very one that must be open to dispute."""
    try:
        return find_record(round)[1].players
    except UNREADABLE:
        return dict(RoundSeat.objects.filter(round=round).values_list("seat", "player"))


def _about(round: int, seat: int) -> tuple[int, int, int]:
    """The round's shift and dealer, and the seat's player."""
    try:
        record = find_record(round)[1]
        return record.started.shift, record.started.data.dealer, player_at(record, seat)
    except UNREADABLE:
        row = Round.objects.filter(id=round).first()
        player = players_of(round).get(seat)
        if row is None or player is None:
            raise NotFound(f"player in round {round} at seat", seat, field="seat") from None
        return row.shift, row.dealer, player
