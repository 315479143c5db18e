"""Adding and finding players."""

from collections.abc import Iterable
from datetime import date, datetime

from django.db.models import Exists, OuterRef, Q, QuerySet
from msgspec import UNSET, Struct, UnsetType

from casino.core.refusals import Conflict, Invalid, NotFound
from casino.core.spelling import card_key, fold, name_key
from casino.floor.cage.details import Person
from casino.floor.cage.events import DetailsChanged, PlayerAdded, PlayerRenamed
from casino.floor.cage.look_alikes import LookAlike, find_look_alikes
from casino.floor.cage.models import Exclusion, Player, PlayerDetails
from casino.floor.cage.projections import CAGE
from casino.floor.staff.access import Actor, Right
from casino.floor.staff.countersign import require_second_by_policy
from casino.floor.staff.members import Credential
from casino.floor.staff.projections import STAFF
from casino.floor.staff.tokens import issue_token
from ledger.commands import Writer, command
from ledger.database import MAX_PARAMETERS
from ledger.event_types import EventData
from ledger.models import Wallet
from ledger.rows import next_id
from ledger.streams import NoState


class PlayerView(Struct):
    """`excluded` is `barred`, `self_excluded` or null. A `walk_up` has no wallet or token."""

    id: int
    name: str
    balance: int
    excluded: str | None
    walk_up: bool
    description: str | None
    card_number: str | None
    birth_date: date | None


class NewPlayer(Credential):
    """The token is never shown again. `look_alikes` is there if they may be a player already."""

    look_alikes: list[LookAlike] | UnsetType = UNSET


def add_player(
    *, actor: Actor, name: str, card_number: str | None = None, birth_date: date | None = None
) -> NewPlayer:
    actor.require(Right.ADD_PLAYERS)
    alike = find_look_alikes(actor=actor, name=name, card_number=card_number, birth_date=birth_date)
    excluded = tuple(one.id for one in alike if one.excluded)
    # Programs that send only a name have always had just an id and a token for a namesake.
    warned = alike and (excluded or card_number or birth_date)
    with command(actor) as doing:
        cage, staff = doing.lock(CAGE), doing.lock(STAFF)
        id = next_id(Player)
        _store(id, Person.of(name, card_number, birth_date))
        cage.append(PlayerAdded(id, like_excluded=excluded))
        return NewPlayer(id, issue_token(staff, player=id), alike if warned else UNSET)


def add_walk_up(cage: Writer[NoState], description: str | None) -> int:
    id = next_id(Player)
    if description:
        PlayerDetails.objects.create(
            id=id, name="", description=description, folded_description=fold(description)
        )
    cage.append(PlayerAdded(id, walk_up=True))
    return id


def change_details(
    *,
    actor: Actor,
    player: int,
    name: str | UnsetType = UNSET,
    card_number: str | UnsetType | None = UNSET,
    birth_date: date | UnsetType | None = UNSET,
) -> PlayerView:
    """The events say who changed what and when. They hold no details, which can be erased."""
    actor.require(Right.ADD_PLAYERS)
    with command(actor) as doing:
        cage, found = doing.lock(CAGE), find_player(player)
        old = PlayerDetails.person(player)
        new = Person.of(
            old.name if name is UNSET else name,
            old.card_number if card_number is UNSET else card_number,
            old.birth_date if birth_date is UNSET else birth_date,
        )
        if new != old and not new.name:
            raise Invalid("invalid_field", "{:Player} needs a name first.", player, field="name")
        if old.is_disguised_by(new) and Exclusion.in_force([player]):
            require_second_by_policy(actor, "change the details of an excluded player")
        if new != old:
            _store(player, new)
        for change in changes_to(player, old, new):
            cage.append(change)
        return player_views([found])[0]


def changes_to(player: int, old: Person, new: Person) -> list[EventData]:
    events: list[EventData] = [PlayerRenamed(player)] if new.name != old.name else []
    others = ("card_number", "birth_date")
    changed = tuple(each for each in others if getattr(old, each) != getattr(new, each))
    return [*events, DetailsChanged(player, changed)] if changed else events


def new_player_token(
    *, actor: Actor, player: int, expires_at: datetime | None = None
) -> Credential:
    # A token acts for a seat and sees its cards, so only a manager may make a second one.
    actor.require(Right.MANAGE_STAFF)
    require_second_by_policy(actor, "issue a player another token")
    if find_player(player).walk_up:
        raise no_wallet(player)
    with command(actor) as doing:
        token = issue_token(doing.lock(STAFF), player=player, expires_at=expires_at)
        return Credential(player, token)


def find_player(id: int, *, field: str | None = None) -> Player:
    player = Player.objects.filter(id=id).first()
    if player is None:
        raise NotFound("player", id, field=field)
    return player


def no_wallet(walk_up: int) -> Conflict:
    detail = "{:Player} is a walk-up, with no wallet or token. Use cash or chips."
    return Conflict("no_wallet", detail, walk_up)


def see_player(*, actor: Actor, player: int) -> PlayerView:
    actor.require(Right.SEE_WALLET)
    actor.require_own(player, "wallet")
    return player_views([find_player(player)])[0]


def search_players(
    *, actor: Actor, name: str | None = None, card_number: str | None = None, walk_up: bool = False
) -> QuerySet[Player]:
    """Patrons, or else walk-ups, who are found by their descriptions too."""
    actor.require(Right.SEE_PLAYERS)
    players = Player.objects.filter(walk_up=walk_up)
    if name:
        players = players.filter(id__in=PlayerDetails.objects.filter(named(name)).values("id"))
    if card_number:
        holders = PlayerDetails.objects.filter(card_key=card_key(card_number))
        players = players.filter(id__in=holders.values("id"))
    return players


def named(text: str) -> Q:
    """Details with this in their name or description, or with all these words as their name."""
    if not (part := fold(text)):
        return Q(pk__in=[])
    return (
        Q(folded_name__contains=part)
        | Q(folded_description__contains=part)
        | Q(name_key=name_key(text))
    )


def player_views(players: Iterable[Player]) -> list[PlayerView]:
    found = {player.id: player for player in players}
    names, wallets = player_names(found), Wallet.objects.in_bulk(found)
    excluded = Exclusion.in_force(found)
    details = PlayerDetails.objects.in_bulk(found)
    blank = PlayerDetails()
    return [
        PlayerView(
            id=id,
            name=names[id],
            balance=wallets[id].balance if id in wallets else 0,
            excluded=excluded.get(id),
            walk_up=player.walk_up,
            description=details.get(id, blank).description,
            card_number=details.get(id, blank).card_number,
            birth_date=details.get(id, blank).birth_date,
        )
        for id, player in found.items()
    ]


def descriptions(ids: Iterable[int]) -> dict[int, str | None]:
    return dict(PlayerDetails.objects.filter(id__in=ids).values_list("id", "description"))


def player_names(ids: Iterable[int]) -> dict[int, str]:
    wanted = sorted(set(ids))
    names: dict[int, str] = {}
    for first in range(0, len(wanted), MAX_PARAMETERS):
        some = wanted[first : first + MAX_PARAMETERS]
        details = PlayerDetails.objects.filter(id__in=some).values_list("id", "name")
        named = {id: name for id, name in details if name}
        unnamed = {id: f"Player {id}" for id in some if id not in named}
        walk_ups = Player.objects.filter(walk_up=True, id__in=unnamed).values_list("id", flat=True)
        names |= unnamed | {id: f"Walk-up {id}" for id in walk_ups} | named
    return names


def player_labels(ids: Iterable[int]) -> dict[int, str]:
    """Names, each with its number if another player has that name too."""
    names = player_names(ids)
    namesakes = PlayerDetails.objects.filter(name_key=OuterRef("name_key")).exclude(
        id=OuterRef("id")
    )
    shared = PlayerDetails.objects.filter(Exists(namesakes)).exclude(name="").in_bulk(names)
    return names | {id: f"{names[id]} #{id}" for id in shared}


def _store(player: int, person: Person) -> None:
    others = PlayerDetails.objects.exclude(id=player)
    if person.card_key and (holder := others.filter(card_key=person.card_key).first()):
        kind = Exclusion.in_force([holder.id]).get(holder.id)
        detail = f"That card belongs to {player_in_words(holder.id, kind)}."
        raise Conflict("card_taken", detail, field="card_number")
    PlayerDetails.store({player: person})


def player_in_words(id: int, excluded: str | None) -> str:
    return f"player {id}" + (f", who is {excluded.replace('_', '-')}" if excluded else "")
