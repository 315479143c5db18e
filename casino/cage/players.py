"""Adding and finding players."""

from collections.abc import Iterable

from django.db.models import QuerySet
from msgspec import Struct

from casino.cage.models import Player, PlayerDetails
from casino.cage.stream import CAGE
from casino.refusals import NotFound
from casino.staff.access import Actor, Right
from casino.staff.members import Credential
from casino.staff.stream import STAFF
from casino.staff.tokens import issue_token
from ledger.commands import command
from ledger.models import Wallet
from ledger.rows import next_id


class PlayerView(Struct):
    id: int
    name: str
    balance: int


def add_player(*, actor: Actor, name: str) -> Credential:
    actor.require(Right.ADD_PLAYERS)
    with command(actor.ref) as doing:
        cage, staff = doing.lock(CAGE), doing.lock(STAFF)
        id = next_id(Player)
        PlayerDetails.objects.create(id=id, name=name)
        cage.append("player.added", {"player": id})
        return Credential(id, issue_token(staff, player=id))


def new_player_token(*, actor: Actor, player: int) -> Credential:
    # A token acts for a seat and sees its cards, so only a manager may make a second one.
    actor.require(Right.MANAGE_STAFF)
    with command(actor.ref) as doing:
        return Credential(player, issue_token(doing.lock(STAFF), player=find_player(player).id))


def find_player(id: int, *, field: str | None = None) -> Player:
    player = Player.objects.filter(id=id).first()
    if player is None:
        raise NotFound("player", id, field=field)
    return player


def see_player(*, actor: Actor, player: int) -> PlayerView:
    actor.require(Right.SEE_WALLET)
    actor.require_own(player, "wallet")
    return player_views([find_player(player)])[0]


def search_players(*, actor: Actor, name: str | None = None) -> QuerySet[Player]:
    actor.require(Right.SEE_PLAYERS)
    if not name:
        return Player.objects.all()
    named = PlayerDetails.objects.filter(name__icontains=name)
    return Player.objects.filter(id__in=named.values("id"))


def player_views(players: Iterable[Player]) -> list[PlayerView]:
    ids = [player.id for player in players]
    names, wallets = player_names(ids), Wallet.objects.in_bulk(ids)
    return [PlayerView(id, names[id], wallets[id].balance if id in wallets else 0) for id in ids]


def player_names(ids: Iterable[int]) -> dict[int, str]:
    wanted = set(ids)
    known = PlayerDetails.objects.in_bulk(wanted)
    return {id: known[id].name if id in known else f"Player {id}" for id in wanted}
