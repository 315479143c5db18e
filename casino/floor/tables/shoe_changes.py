"""A table's shoes: keeping one ready, changing it, and the players' shuffle and cut."""

from casino.core.refusals import Conflict, Forbidden, Invalid
from casino.floor.shoes.events import CardAccepted, Retirement, ShoeCut, ShoeShuffled
from casino.floor.shoes.handling import open_live, open_virtual, prepare, retire
from casino.floor.shoes.state import Shoe
from casino.floor.staff.access import PLAYER, SUPERVISOR, SYSTEM, Actor, Right
from casino.floor.tables.checks import (
    require_between_rounds,
    require_dealer,
    require_live,
    require_open,
    require_recorded,
)
from casino.floor.tables.parts import LockedTable, at_table
from casino.floor.tables.state import is_past_cut_card
from casino.floor.tables.table_view import TableView, table_view
from games.cards import parse_card

MAX_PHRASES = 100  # players come and go, and every phrase is in every round's evidence


def have_shoe_ready(table: LockedTable) -> None:
    """A virtual shoe is only prepared here, so that players may shuffle it until its first use."""
    if table.state.live:
        shoe_for_round(table)
    elif table.state.virtual:
        prepare(table, table.state.pack)


def shoe_for_round(table: LockedTable) -> Shoe:
    state = table.state
    require_recorded(state)
    if state.live:
        return state.shoe or open_live(table, state.pack)
    if shoe := state.shoe:
        if not is_past_cut_card(table, shoe):
            return shoe
        retire(table, shoe, Retirement.USED_UP)
    return open_virtual(table, state.pack, burn=state.game.burn)


def prepare_next_shoe(table: int) -> None:
    with at_table(SYSTEM, table) as locked:
        if locked.state.is_open and locked.state.virtual:
            prepare(locked, locked.state.pack)


def change_shoe(*, actor: Actor, table: int) -> TableView:
    actor.require(Right.DEAL)
    with at_table(actor, table) as locked:
        state = locked.state
        require_recorded(state)
        require_open(state)
        if actor.role is not SUPERVISOR:
            require_dealer(actor, state)
        require_between_rounds(state)
        if shoe := state.shoe or state.next_shoe:
            retire(locked, shoe, Retirement.CHANGED)
        have_shoe_ready(locked)
        return table_view(locked)


def shuffle_shoe(*, actor: Actor, table: int, phrase: str) -> TableView:
    actor.require(Right.SHUFFLE)
    with at_table(actor, table) as locked:
        shoe, seat = _offered_shoe(actor, locked)
        if actor.id in shoe.shuffled_by or len(shoe.phrases) >= MAX_PHRASES:
            raise Conflict("already_shuffled", f"Shoe {shoe.number} takes no more of your phrases.")
        locked.append(ShoeShuffled(shoe.number, seat, actor.id, phrase))
        return table_view(locked)


def cut_shoe(*, actor: Actor, table: int, cards: int) -> TableView:
    """So many cards go from the top to the bottom, after all the shuffling."""
    actor.require(Right.SHUFFLE)
    with at_table(actor, table) as locked:
        shoe, seat = _offered_shoe(actor, locked)
        if shoe.cut:
            raise Conflict("already_cut", f"Shoe {shoe.number} has been cut.")
        if not 0 < cards < shoe.size:
            raise Invalid("invalid_field", f"Cut from 1 to {shoe.size - 1} cards.", field="cards")
        locked.append(ShoeCut(shoe.number, seat, actor.id, cards))
        return table_view(locked)


def accept_card(*, actor: Actor, table: int, card: str, reason: str) -> TableView:
    """Make room in a live shoe for a real card that an earlier misread rules out, and flag it."""
    actor.require(Right.MEND_ROUNDS)
    with at_table(actor, table) as locked:
        require_open(locked.state)
        require_live(locked.state, "a card be misread")
        parse_card(card)
        shoe = locked.state.shoe
        if shoe is None or not shoe.seen.get(card):
            raise Conflict(
                "card_not_seen",
                f"No earlier round of this shoe had a {card}. If one was misread in this round, "
                "take that card back.",
                field="card",
            )
        locked.append(CardAccepted(shoe.number, card, reason))
        return table_view(locked)


def _offered_shoe(actor: Actor, table: LockedTable) -> tuple[Shoe, int]:
    state = table.state
    seat = state.seat_of(actor.id) if actor.role is PLAYER else None
    if seat is None:
        raise Forbidden("Only a player seated at {:table} may shuffle or cut its shoe.", state.id)
    if not state.players_shuffle:
        raise Conflict("not_offered", "{:Table} does not let players shuffle or cut.", state.id)
    return prepare(table, state.pack), seat
