"""What a table must be like, and who must be asking, before a command may go on."""

from casino.core.refusals import Conflict, Forbidden, NotFound
from casino.floor.staff.access import DEALER, DEVICE, MANAGER, PLAYER, SUPERVISOR, Actor, Right
from casino.floor.staff.countersign import current_policy
from casino.floor.tables.state import Seat, TableState


def require_open(table: TableState) -> None:
    if not table.is_open:
        raise Conflict("table_closed", "{:Table} is closed. Open it first.", table.id)


def require_between_rounds(table: TableState) -> None:
    if table.playing:
        raise still_playing(table.playing.id)


def still_playing(round: int) -> Conflict:
    return Conflict("round_in_progress", "{:Round} is being played. Wait for it to end.", round)


def require_recorded(table: TableState) -> None:
    if table.unrecorded:
        raise Conflict(
            "unrecorded_table", "{:Table} is unrecorded, so it has no rounds or shoes.", table.id
        )


def require_live(table: TableState, what: str) -> None:
    require_recorded(table)
    if not table.live:
        raise Conflict("virtual_table", f"Only at a live table can {what}.")


def require_dealer(actor: Actor, table: TableState) -> None:
    if not deals(actor, table):
        raise Forbidden("Only the dealer of {:table} may do that.", table.id)


def require_dealer_or_device(actor: Actor, table: TableState) -> None:
    if not enters_cards(actor, table):
        raise Forbidden("Only the dealer of {:table}, or its device, may do that.", table.id)


def require_own_table(actor: Actor, table: TableState) -> None:
    """For seating and unseating. With no limit in the policy, any dealer may."""
    elsewhere = actor.role is DEALER and not is_dealer(actor, table)
    if elsewhere and current_policy().countersign_above is not None:
        raise Forbidden("A dealer seats and unseats players only at their own table.")


def dealer_of(table: TableState) -> int:
    if table.dealer is None:
        raise Conflict("no_dealer", "{:Table} has no dealer. One must tap on first.", table.id)
    return table.dealer


def own_seat(actor: Actor, table: TableState, number: int) -> Seat:
    """A seat that is taken, and that is the actor's own if the actor is a player."""
    if number not in table.seats:
        raise NotFound("player in seat", number)
    actor.require_own(table.seats[number].player, "seat")
    return table.seats[number]


def deals(actor: Actor, table: TableState) -> bool:
    return actor.role is MANAGER or is_dealer(actor, table)


def is_dealer(actor: Actor, table: TableState) -> bool:
    return actor.may(Right.DEAL) and actor.id == table.dealer


def enters_cards(actor: Actor, table: TableState) -> bool:
    return actor.table == table.id if actor.role is DEVICE else deals(actor, table)


def answers_for(actor: Actor, table: TableState, player: int | None) -> bool:
    """Staff speak for a seat only at a real table, where they repeat what its player said."""
    if actor.role is PLAYER:
        return actor.id == player
    return not table.virtual and (actor.role is SUPERVISOR or deals(actor, table))
