"""Making, changing, opening, closing and retiring tables."""

from typing import Any

import msgspec
from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from casino.core.accounts import FLOAT, POT, VAULT
from casino.core.refusals import Conflict, Invalid
from casino.floor.cage.limits import hold_count_to_limit
from casino.floor.shifts.projections import FLOOR
from casino.floor.shoes.events import Retirement
from casino.floor.shoes.handling import retire
from casino.floor.staff.access import Actor, Right
from casino.floor.staff.members import find_member
from casino.floor.tables.checks import require_between_rounds, require_open
from casino.floor.tables.counts import Count, total
from casino.floor.tables.events import (
    Cards,
    TableChanged,
    TableClosed,
    TableCreated,
    TableOpened,
    TableReinstated,
    TableRetired,
    TableSettings,
)
from casino.floor.tables.models import Table
from casino.floor.tables.parts import LockedTable, at_table, close_part, open_part
from casino.floor.tables.seats import let_go, share_pot
from casino.floor.tables.shoe_changes import have_shoe_ready
from casino.floor.tables.state import TABLE, TableState, table_game
from casino.floor.tables.table_view import TableView, table_view
from games.game import Game
from ledger.commands import command, move
from ledger.rows import next_id


def create_table(
    *,
    actor: Actor,
    name: str,
    game: str,
    rules: dict[str, Any] | None = None,
    cards: Cards = "virtual",
    time_limit: int | None = None,
    players_shuffle: bool | None = None,
    needs_count: bool = False,
    low_float: int = 0,
    several_seats: bool = False,
    betting_seconds: int | None = None,
    next_round_seconds: int | None = None,
) -> TableView:
    actor.require(Right.RUN_TABLES)
    played = table_game(game, cards)
    if players_shuffle is None:
        players_shuffle = played.players_shuffle and cards == "virtual"
    options = msgspec.to_builtins(played.parse_rules(rules or {}))
    with command(actor) as doing:
        floor = doing.lock(FLOOR)  # guards the numbering of tables
        id = next_id(Table)
        table = doing.lock(TABLE, id, create=True)
        table.shift = floor.shift
        created = TableCreated(
            table=id,
            name=name,
            game=game,
            version=played.version,
            rules=options,
            cards=cards,
            time_limit=time_limit,
            players_shuffle=_may_shuffle(cards, players_shuffle),
            needs_count=needs_count or cards == "unrecorded",
            low_float=low_float,
            several_seats=_may_share(played, several_seats),
            betting_seconds=betting_seconds,
            next_round_seconds=next_round_seconds,
        )
        _require_timeable(played, cards, created)
        table.append(created)
        return table_view(table)


def change_table(
    *,
    actor: Actor,
    table: int,
    name: str | UnsetType = UNSET,
    rules: dict[str, Any] | UnsetType = UNSET,
    time_limit: int | UnsetType | None = UNSET,
    players_shuffle: bool | UnsetType = UNSET,
    needs_count: bool | UnsetType = UNSET,
    low_float: int | UnsetType = UNSET,
    several_seats: bool | UnsetType = UNSET,
    betting_seconds: int | UnsetType | None = UNSET,
    next_round_seconds: int | UnsetType | None = UNSET,
    version: int | UnsetType = UNSET,
) -> TableView:
    """Of the rules, only the limits and the house's terms may change: another needs a new table.

    One that starts its own rounds can be told to stop in mid-round, or a short pause would leave
    nobody the time to close it.
    """
    actor.require(Right.RUN_TABLES)
    with at_table(actor, table) as locked:
        state = locked.state
        stops = next_round_seconds is None and state.next_round_seconds is not None
        if not stops or version is not UNSET:
            require_between_rounds(state)
        game = state.game if version is UNSET else table_game(state.game_id, state.cards, version)
        if needs_count is False and state.unrecorded:
            detail = "An unrecorded table must be counted, since its count is its win."
            raise Invalid("invalid_field", detail, field="needs_count")
        options = _changed_options(state, game, {} if rules is UNSET else rules)
        _require_room(state, game, options)
        new_version = game.version != state.version
        if new_version:
            _clear_for_new_version(locked)
        shuffle = state.players_shuffle if players_shuffle is UNSET else players_shuffle
        several = state.several_seats if several_seats is UNSET else several_seats
        if not several and len({seat.player for seat in state.seats.values()}) < len(state.seats):
            detail = "A player holds several seats, and must first leave all but one."
            raise Conflict("already_seated", detail, field="several_seats")
        changed = TableChanged(
            name=state.name if name is UNSET else name,
            version=game.version,
            rules=options,
            time_limit=state.time_limit if time_limit is UNSET else time_limit,
            players_shuffle=_may_shuffle(state.cards, shuffle),
            needs_count=state.needs_count if needs_count is UNSET else needs_count,
            low_float=state.low_float if low_float is UNSET else low_float,
            several_seats=_may_share(game, several),
            betting_seconds=state.betting_seconds if betting_seconds is UNSET else betting_seconds,
            next_round_seconds=(
                state.next_round_seconds if next_round_seconds is UNSET else next_round_seconds
            ),
        )
        _require_timeable(game, state.cards, changed)
        if changed != replace(_settings(state), next_round_seconds=None):
            require_between_rounds(state)
        locked.append(changed)
        if new_version and state.is_open:
            have_shoe_ready(locked)
        return table_view(locked)


def open_table(*, actor: Actor, table: int, float: Count, dealer: int) -> TableView:
    actor.require(Right.RUN_TABLES)
    opener = total(float, "float")
    with command(actor) as doing:
        doing.lock(FLOOR)  # so that the shift cannot end, nor the dealer go elsewhere, meanwhile
        locked = doing.lock(TABLE, table)
        if locked.state.is_open:
            raise Conflict("table_open", "{:Table} is open already.", table)
        if locked.state.retired:
            raise Conflict("table_retired", "{:Table} is retired. Reinstate it first.", table)
        require_free_dealer(dealer)
        locked.shift = locked.current_shift
        locked.append(TableOpened(dealer, opener), move(VAULT, FLOAT, opener))
        open_part(locked, float)
        have_shoe_ready(locked)
        return table_view(locked)


def close_table(
    *, actor: Actor, table: int, counted: Count | None = None, counted_drop: Count | None = None
) -> TableView:
    """Patrons leave to their wallets and walk-ups with chips. `counted` is the tray after that."""
    actor.require(Right.RUN_TABLES)
    with at_table(actor, table) as locked:
        state = locked.state
        require_open(state)
        require_between_rounds(state)
        share_pot(locked)
        if state.unrecorded and state.seats:
            detail = "Unseat each player first, with the amount that they leave with."
            raise Conflict("players_seated", detail)
        let_go(locked, {number: seat.usual_destination for number, seat in state.seats.items()})
        if state.shoe:
            retire(locked, state.shoe, Retirement.TABLE_CLOSED)
        hold_count_to_limit(actor, close_part(locked, counted=counted, counted_drop=counted_drop))
        closer = locked.balance(FLOAT)
        locked.append(TableClosed(closer), move(FLOAT, VAULT, closer))
        return table_view(locked)


def count_table(
    *, actor: Actor, table: int, counted: Count, counted_drop: Count | None = None
) -> TableView:
    """At the change of shift, one count is the old part's closer and the new part's opener."""
    actor.require(Right.RUN_TABLES)
    with command(actor) as doing:
        locked = doing.lock(TABLE, table)  # not rolled over first, which would leave it uncounted
        require_open(locked.state)
        require_between_rounds(locked.state)
        if locked.shift == locked.current_shift:
            raise Conflict(
                "no_count_due",
                "{:Table} is in the open shift. With `needs_count` set, it will wait to be counted "
                "when that shift ends.",
                table,
            )
        hold_count_to_limit(actor, close_part(locked, counted=counted, counted_drop=counted_drop))
        open_part(locked, counted)
        return table_view(locked)


def end_game(*, actor: Actor, table: int) -> TableView:
    """Share out a carried pot, or give a bank back to its banker."""
    actor.require(Right.RUN_TABLES)
    with at_table(actor, table) as locked:
        require_open(locked.state)
        require_between_rounds(locked.state)
        share_pot(locked)
        return table_view(locked)


def retire_table(*, actor: Actor, table: int) -> TableView:
    """It leaves the lists of tables, and stays in the reports."""
    actor.require(Right.RUN_TABLES)
    with at_table(actor, table) as locked:
        if locked.state.is_open:
            raise Conflict("table_open", "{:Table} is open. Close it first.", table)
        if not locked.state.retired:
            locked.append(TableRetired())
        return table_view(locked)


def reinstate_table(*, actor: Actor, table: int) -> TableView:
    actor.require(Right.RUN_TABLES)
    with at_table(actor, table) as locked:
        if locked.state.retired:
            locked.append(TableReinstated())
        return table_view(locked)


def require_free_dealer(dealer: int) -> None:
    """The caller holds the floor's lock, under which dealers come to tables."""
    member = find_member(dealer, field="dealer")
    if not (member.active and member.role in Right.DEAL.roles):
        raise Conflict("not_a_dealer", "{:Member} may not deal.", dealer, field="dealer")
    if held := Table.objects.filter(dealer=dealer).first():
        raise Conflict(
            "dealer_busy",
            "That dealer is at {:table}, and may hold only one table at a time.",
            held.id,
            field="dealer",
        )


def _settings(table: TableState) -> TableChanged:
    named = {name: getattr(table, name) for name in TableChanged.__struct_fields__}
    return replace(TableChanged(**named), rules=table.full_options)


def _require_timeable(game: Game[Any], cards: Cards, settings: TableSettings) -> None:
    if settings.next_round_seconds and cards != "virtual":
        detail = "Only a virtual table can start its own rounds."
        raise Invalid("invalid_field", detail, field="next_round_seconds")
    if settings.betting_seconds and cards == "unrecorded":
        raise Invalid(
            "invalid_field", "An unrecorded table has no rounds.", field="betting_seconds"
        )
    if settings.betting_seconds and not game.house_banks(game.parse_rules(settings.rules)):
        detail = f"At this table of {game.name} each seat bets in its turn. Set a `time_limit`."
        raise Invalid("invalid_field", detail, field="betting_seconds")


def _changed_options(table: TableState, game: Game[Any], changes: dict[str, Any]) -> dict[str, Any]:
    known = game.rules.__struct_fields__
    before = {option: value for option, value in table.full_options.items() if option in known}
    options: dict[str, Any] = msgspec.to_builtins(game.parse_rules(before | changes))
    for option, value in before.items():
        if not table.may_change(option) and options[option] != value:
            raise Invalid(
                "not_a_limit",
                f"Only the limits and the house's terms can change. For another `{option}`, make "
                "a new table.",
                field="rules",
            )
    return options


def _require_room(table: TableState, game: Game[Any], options: dict[str, Any]) -> None:
    if max(table.seats, default=0) > (most := game.seats(game.parse_rules(options))[1]):
        detail = f"That leaves seats 1 to {most}. The players beyond must leave first."
        raise Conflict("seat_taken", detail, field="rules" if game is table.game else "version")


def _clear_for_new_version(table: LockedTable) -> None:
    """Another version of a game may have another pack, or no use for the pot."""
    state = table.state
    if table.balance(POT):
        raise Conflict("pot_carried", "A pot is carried. End the game first.", field="version")
    for shoe in (state.shoe, state.next_shoe):
        if shoe:
            retire(table, shoe, Retirement.CHANGED)


def _may_share(game: Game[Any], several_seats: bool) -> bool:
    if several_seats and game.hides_seats_cards:
        detail = f"{game.name} deals cards face down to the seats, so a player may hold only one."
        raise Invalid("invalid_field", detail, field="several_seats")
    return several_seats


def _may_shuffle(cards: Cards, players_shuffle: bool) -> bool:
    if players_shuffle and cards != "virtual":
        raise Invalid(
            "invalid_field",
            "Only a virtual table's shoe can be shuffled by its players.",
            field="players_shuffle",
        )
    return players_shuffle
