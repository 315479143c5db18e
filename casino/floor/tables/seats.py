"""Seats: sitting down, buying in, and what leaving does to the stack, the pot and the bank."""

from collections.abc import Mapping

from casino.core.accounts import (
    CHIPS_OUTSTANDING,
    DROP,
    FLOAT,
    OUTSIDE,
    POT,
    TRANSFERS_OUT,
    stack,
    wallet,
)
from casino.core.refusals import Conflict, Forbidden, Invalid
from casino.floor.cage.exclusions import require_not_excluded
from casino.floor.cage.limits import hold_to_limit
from casino.floor.cage.players import add_walk_up, find_player, no_wallet
from casino.floor.cage.projections import CAGE
from casino.floor.staff.access import PLAYER, Actor, Right
from casino.floor.tables.checks import own_seat, require_open, require_own_table
from casino.floor.tables.events import (
    Destination,
    PotShared,
    SeatBoughtIn,
    SeatLeft,
    SeatTaken,
    Source,
)
from casino.floor.tables.parts import LockedTable, at_table, lock_table
from casino.floor.tables.state import Seat, TableState
from casino.floor.tables.table_view import TableView, table_view
from games import pots
from games.script import Carried
from ledger.commands import Command, command, move
from ledger.streams import Stream


def take_seat(
    *,
    actor: Actor,
    table: int,
    seat: int,
    buy_in: int,
    player: int | None = None,
    source: Source = "wallet",
    description: str | None = None,
) -> TableView:
    """With no `player` it is a walk-up, who gets a number of their own."""
    actor.require(Right.SEAT_PLAYERS)
    with command(actor) as doing:
        if player is None:
            player, walk_up = _new_walk_up(actor, doing, source, description), True
        elif description is not None:
            detail = "A `description` is for a new walk-up. Leave out either it or the `player`."
            raise Invalid("invalid_field", detail, field="description")
        else:
            actor.require_own(player, "place")
            walk_up = find_player(player, field="player").walk_up
        locked = lock_table(doing, table)
        state = locked.state
        require_open(state)
        require_own_table(actor, state)
        if walk_up and state.virtual:
            raise Conflict("virtual_table", "A walk-up has no token to play a virtual table with.")
        if not 1 <= seat <= (most := state.game.seats(state.rules)[1]):
            raise Invalid("no_such_seat", f"This table has seats 1 to {most}.", field="seat")
        if seat in state.seats:
            raise Conflict("seat_taken", f"Seat {seat} is taken.", field="seat")
        if (held := state.seat_of(player)) and not state.several_seats:
            raise Conflict("already_seated", f"That player is in seat {held}.", field="player")
        locked.append(SeatTaken(seat, player, walk_up))
        _buy_chips(actor, locked, seat, buy_in, source)
        return table_view(locked)


def buy_in(
    *, actor: Actor, table: int, seat: int, amount: int, source: Source = "wallet"
) -> TableView:
    """In mid-round it is paid at once, and counts from the next round."""
    actor.require(Right.SEAT_PLAYERS)
    with at_table(actor, table) as locked:
        require_own_table(actor, locked.state)
        if own_seat(actor, locked.state, seat).leaving_to:
            raise Conflict("seat_leaving", f"Seat {seat} leaves when this round ends.")
        _buy_chips(actor, locked, seat, amount, source)
        return table_view(locked)


def require_means(actor: Actor, seat: Seat, means: Source | Destination) -> None:
    if actor.role is PLAYER and means != "wallet":
        raise Forbidden("Only staff take or hand over cash and chips. Use your wallet.")
    if seat.walk_up and means == "wallet":
        raise no_wallet(seat.player)


def see_to_absent_seats(table: LockedTable) -> None:
    """Between rounds: sitting out may forfeit a pot, and whoever asked to leave is let go."""
    state = table.state
    absent = {number: seat for number, seat in sorted(state.seats.items()) if seat.absent}
    for number, seat in absent.items():
        if seat.sitting_out:
            _share(table, *pots.sit_out(state.game.pot, table.balance(POT), state.carried, number))
    let_go(table, {number: seat.leaving_to for number, seat in absent.items() if seat.leaving_to})


def let_go(table: LockedTable, leaving: Mapping[int, Destination]) -> None:
    state = table.state
    # In order of player, which is the order in which wallets are locked.
    for seat in sorted(leaving, key=lambda seat: state.seats[seat].player):
        staying = state.seats.keys() - {seat}
        shares, carried = pots.leave(
            state.game.pot, table.balance(POT), state.carried, seat, staying
        )
        _share(table, shares, carried)
        player, amount = state.seats[seat].player, table.balance(stack(seat))
        if leaving[seat] == "chips":
            postings = move(stack(seat), CHIPS_OUTSTANDING, amount)
        else:
            postings = move(stack(seat), FLOAT, amount)
            postings += move(TRANSFERS_OUT, wallet(player), amount)
        table.append(SeatLeft(seat, player, amount, leaving[seat], carried), postings)


def share_pot(table: LockedTable) -> None:
    _share(table, *pots.end_game(table.state.game.pot, table.balance(POT), table.state.carried))


def tray_at_closing(table: Stream[TableState]) -> int:
    """What the tray will hold once the pot is shared and patrons have left to their wallets."""
    state = table.state
    shares, _ = pots.end_game(state.game.pot, table.balance(POT), state.carried)
    return table.balance(FLOAT) + sum(
        table.balance(stack(number)) + shares.get(number, 0)
        for number, seat in state.seats.items()
        if seat.usual_destination == "wallet"
    )


def _new_walk_up(actor: Actor, doing: Command, source: Source, description: str | None) -> int:
    if source == "wallet":
        detail = "Name the `player` whose wallet pays. A walk-up's `source` is cash or chips."
        raise Invalid("invalid_field", detail, field="player")
    if actor.role is PLAYER:
        raise Forbidden("Only staff seat a walk-up.")
    return add_walk_up(doing.lock(CAGE), description)


def _share(table: LockedTable, shares: pots.Shares, carried: Carried) -> None:
    if shares:
        shared = PotShared({str(seat): amount for seat, amount in shares.items()}, carried)
        postings = [each for seat in shares for each in move(POT, stack(seat), shares[seat])]
        table.append(shared, postings)


def _buy_chips(actor: Actor, table: LockedTable, seat: int, amount: int, source: Source) -> None:
    require_means(actor, table.state.seats[seat], source)
    player = table.state.seats[seat].player
    require_not_excluded(player)
    hold_to_limit(table.command, actor, {player: amount}, "bought")
    may_know = actor.may(Right.SEE_WALLET)
    if source == "wallet" and not may_know and table.command.wallet_balance(player) < amount:
        raise Conflict("insufficient_funds", "The wallet does not cover that.")
    if source == "chips":
        postings = move(CHIPS_OUTSTANDING, stack(seat), amount)
    else:
        paid_from = OUTSIDE if source == "cash" else wallet(player)
        postings = move(paid_from, DROP, amount) + move(FLOAT, stack(seat), amount)
    table.append(SeatBoughtIn(seat, player, amount, source), postings)
