from typing import Annotated, Any, Literal

from django.db import transaction
from msgspec import UNSET, Meta, UnsetType
from msgspec.structs import asdict

from api.endpoint import Endpoint, operation
from api.paging import Page, Paging, page, page_of
from api.parsing import Input, fields
from api.routes import route
from casino.core.inputs import AmountOrZero, GameName, Id, Name, given
from casino.floor.pit.slips import slips_on_the_way
from casino.floor.staff.access import Actor, Right
from casino.floor.tables import lifecycle
from casino.floor.tables.counts import Count
from casino.floor.tables.events import Cards
from casino.floor.tables.feed import EventView, table_events
from casino.floor.tables.state import BettingSeconds, NextRoundSeconds, TimeLimit
from casino.floor.tables.table_view import TableView, see_table, table_views, tables_on_view
from games.registry import GAMES

GameId = Annotated[
    GameName, Meta(extra_json_schema={"anyOf": [{"enum": list(GAMES)}, {"type": "string"}]})
]


class NewTable(Input, frozen=True):
    """`GET /games` describes each game's `rules`. `players_shuffle` follows the game's custom.

    A table that `needs_count` waits to be counted at each shift's end. One whose float is below
    `low_float` shows as needing a fill. `several_seats` lets one player take more than one, at a
    game in which no seat has hidden cards.

    With `betting_seconds` the betting closes by itself, at a game that the house banks. With
    `next_round_seconds` a virtual table starts its own rounds, while enough are seated to play.

    With `cards` as `unrecorded`, `game` is any short name, `rules` is `seats`, `edge_bp` and
    `rounds_an_hour`, and the table always needs a count.
    """

    name: Name
    game: GameId
    rules: dict[str, Any] = {}
    cards: Cards = "virtual"
    time_limit: TimeLimit | None = None
    players_shuffle: bool | None = None
    needs_count: bool = False
    low_float: AmountOrZero = 0
    several_seats: bool = False
    betting_seconds: BettingSeconds | None = None
    next_round_seconds: NextRoundSeconds | None = None


class TableChange(Input, frozen=True):
    """Of the `rules`, only the limits and the house's terms may change.

    Those are `min_bet`, `max_bet`, `unit`, `side_min_bet`, `side_max_bet`, `max_payout` and
    `collection`. All the rules of an unrecorded table may change.

    A table keeps its `version` of its game until this changes it, which also changes its shoe.
    In mid-round, the one change that can be made is `next_round_seconds` to null.
    """

    name: Name | UnsetType = UNSET
    rules: dict[str, Any] | UnsetType = UNSET
    time_limit: TimeLimit | UnsetType | None = UNSET
    players_shuffle: bool | UnsetType = UNSET
    needs_count: bool | UnsetType = UNSET
    low_float: AmountOrZero | UnsetType = UNSET
    several_seats: bool | UnsetType = UNSET
    betting_seconds: BettingSeconds | UnsetType | None = UNSET
    next_round_seconds: NextRoundSeconds | UnsetType | None = UNSET
    version: Id | UnsetType = UNSET


class TableSearch(Paging, frozen=True):
    status: Literal["open", "closed"] | None = None
    game: GameId | None = None
    retired: bool = False


class TableOpening(Input, frozen=True):
    """The `float` is a total, or a list by denomination."""

    float: Count
    dealer: Id


class TableClosing(Input, frozen=True):
    """`counted` is the tray once everyone has left. What is not counted is as the ledger has it."""

    counted: Count | None = None
    counted_drop: Count | None = None


class TableCount(Input, frozen=True):
    """The tray and the drop box, each as a total or as a list by denomination."""

    counted: Count
    counted_drop: Count | None = None


class Tables(Endpoint):
    @operation(Right.WATCH)
    def get(self, actor: Actor, query: TableSearch) -> Page[TableView]:
        """List the tables that are in use, or else those that are retired. A display has one."""
        wanted = given(status=query.status, game=query.game, retired=query.retired)
        tables = tables_on_view(actor).filter(**wanted)
        return page(tables, query, table_views)

    @operation(
        Right.RUN_TABLES,
        status=201,
        example={"name": "Salon 1", "game": next(iter(GAMES)), "rules": {"min_bet": 500}},
    )
    def post(self, actor: Actor, body: NewTable) -> TableView:
        """Make a table. It starts closed."""
        return lifecycle.create_table(actor=actor, **fields(body))


class OneTable(Endpoint):
    @operation(Right.WATCH)
    def get(self, actor: Actor, table: int) -> TableView:
        """See a table."""
        return see_table(actor=actor, table=table)

    @operation(Right.RUN_TABLES, example={"rules": {"max_bet": 250_000}, "time_limit": 30})
    def patch(self, actor: Actor, table: int, body: TableChange) -> TableView:
        """Change a table's name, limits or settings, between rounds."""
        return lifecycle.change_table(actor=actor, table=table, **fields(body))


class OpenTable(Endpoint):
    @operation(Right.RUN_TABLES, example={"float": 5_000_000, "dealer": 2})
    def post(self, actor: Actor, table: int, body: TableOpening) -> TableView:
        """Open a table, with a float from the vault and a dealer who holds no other table."""
        return lifecycle.open_table(actor=actor, table=table, **fields(body))


class ClosedTable(TableView, kw_only=True):
    """`slips_on_the_way` cannot be received until it opens again. Void them if it will not."""

    slips_on_the_way: list[int]


class CloseTable(Endpoint):
    @operation(Right.RUN_TABLES, example={"counted": 4_987_500})
    def post(self, actor: Actor, table: int, body: TableClosing) -> ClosedTable:
        """Close a table. Any pot is shared, and whoever is seated leaves to their wallet.

        A walk-up leaves with chips. At an unrecorded table, everyone must have been unseated.
        """
        with transaction.atomic(savepoint=False):  # so that its reply is read before the commit
            closed = lifecycle.close_table(actor=actor, table=table, **fields(body))
            stranded = [slip.id for slip in slips_on_the_way(table)]
        return ClosedTable(**asdict(closed), slips_on_the_way=stranded)


class CountTable(Endpoint):
    @operation(Right.RUN_TABLES, example={"counted": [{"denomination": 2_500, "count": 400}]})
    def post(self, actor: Actor, table: int, body: TableCount) -> TableView:
        """Count a table whose shift has ended, which takes it into the open one."""
        return lifecycle.count_table(actor=actor, table=table, **fields(body))


class EndGame(Endpoint):
    @operation(Right.RUN_TABLES)
    def post(self, actor: Actor, table: int) -> TableView:
        """End the game: share a carried pot, or give a bank back to its banker."""
        return lifecycle.end_game(actor=actor, table=table)


class RetireTable(Endpoint):
    @operation(Right.RUN_TABLES)
    def post(self, actor: Actor, table: int) -> TableView:
        """Take a closed table off the floor. It stays in the reports."""
        return lifecycle.retire_table(actor=actor, table=table)


class ReinstateTable(Endpoint):
    @operation(Right.RUN_TABLES)
    def post(self, actor: Actor, table: int) -> TableView:
        """Bring a retired table back."""
        return lifecycle.reinstate_table(actor=actor, table=table)


class Events(Endpoint):
    @operation(Right.WATCH)
    def get(self, actor: Actor, table: int, query: Paging) -> Page[EventView]:
        """Follow a table's events, with no gaps. What the caller may not see is null."""
        events = table_events(actor=actor, table=table, after=query.after, limit=query.limit + 1)
        return page_of(events, query, lambda event: event.seq)


routes = [
    route("tables/<id:table>/events", Events),
    route("tables/<id:table>", OneTable),
    route("tables", Tables),
    route("tables/<id:table>/open", OpenTable),
    route("tables/<id:table>/close", CloseTable),
    route("tables/<id:table>/count", CountTable),
    route("tables/<id:table>/end-game", EndGame),
    route("tables/<id:table>/retire", RetireTable),
    route("tables/<id:table>/reinstate", ReinstateTable),
]
