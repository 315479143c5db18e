from typing import Literal

from msgspec import Struct

from api.endpoint import Endpoint, operation
from api.paging import Page, Paging, page
from api.parsing import Input
from api.routes import route
from casino.cage import counter, players
from casino.cage.players import PlayerView
from casino.inputs import Amount, Name
from casino.staff.access import Actor, Right
from casino.staff.members import Credential


class NewPlayer(Input, frozen=True):
    name: Name


class PlayerSearch(Paging, frozen=True):
    name: Name | None = None


class Sum(Input, frozen=True):
    amount: Amount


class Redemption(Sum, frozen=True):
    to: Literal["wallet", "cash"] = "wallet"


class Balance(Struct):
    balance: int


class Players(Endpoint):
    @operation(Right.SEE_PLAYERS)
    def get(self, actor: Actor, query: PlayerSearch) -> Page[PlayerView]:
        """List players, or find them by a part of their name."""
        found = players.search_players(actor=actor, name=query.name)
        return page(found, query, players.player_views)

    @operation(Right.ADD_PLAYERS, status=201, example={"name": "Guest 12"})
    def post(self, actor: Actor, body: NewPlayer) -> Credential:
        """Add a player, with an empty wallet and a token that is shown only this once."""
        return players.add_player(actor=actor, name=body.name)


class OnePlayer(Endpoint):
    @operation(Right.SEE_WALLET)
    def get(self, actor: Actor, player: int) -> PlayerView:
        """See a player's wallet. A player sees only their own."""
        return players.see_player(actor=actor, player=player)


class PlayerTokens(Endpoint):
    @operation(Right.MANAGE_STAFF, status=201)
    def post(self, actor: Actor, player: int) -> Credential:
        """Issue another token to a player."""
        return players.new_player_token(actor=actor, player=player)


class Deposits(Endpoint):
    @operation(Right.MOVE_CASH, status=201, example={"amount": 50_000})
    def post(self, actor: Actor, player: int, body: Sum) -> Balance:
        """Take cash into a wallet."""
        return Balance(counter.deposit(actor=actor, player=player, amount=body.amount))


class Withdrawals(Endpoint):
    @operation(Right.MOVE_CASH, status=201, example={"amount": 20_000})
    def post(self, actor: Actor, player: int, body: Sum) -> Balance:
        """Pay cash out of a wallet."""
        return Balance(counter.withdraw(actor=actor, player=player, amount=body.amount))


class Redemptions(Endpoint):
    @operation(Right.MOVE_CASH, status=201, example={"amount": 7_500})
    def post(self, actor: Actor, player: int, body: Redemption) -> Balance:
        """Take in chips that a player carried away from a table."""
        cash = body.to == "cash"
        return Balance(
            counter.redeem(actor=actor, player=player, amount=body.amount, for_cash=cash)
        )


routes = [
    route("players", Players),
    route("players/<id:player>", OnePlayer),
    route("players/<id:player>/tokens", PlayerTokens),
    route("players/<id:player>/deposits", Deposits),
    route("players/<id:player>/withdrawals", Withdrawals),
    route("players/<id:player>/redemptions", Redemptions),
]
