"""A table's events, as one caller may see them: what is withheld is blanked, never left out."""

from datetime import datetime
from functools import cached_property
from typing import Any, get_args

import msgspec
from msgspec import Struct

from casino.floor.shoes.events import AnyShoeEvent
from casino.floor.staff.access import MACHINES, PLAYER, Actor, Role
from casino.floor.tables.events import (
    ClockSet,
    DealerTappedOff,
    DealerTappedOn,
    NumbersSkipped,
    PotShared,
    SeatBoughtIn,
    SeatLeaving,
    SeatLeft,
    SeatSatIn,
    SeatSatOut,
    SeatTaken,
    TableChanged,
    TableClosed,
    TableCreated,
    TableOpened,
    TableReinstated,
    TableRetired,
    TipGiven,
)
from casino.floor.tables.models import Round
from casino.floor.tables.round_events import RoundEvent, RoundStarted
from casino.floor.tables.state import TABLE
from games.facts import CardDealt, CardNamed
from games.script import DOWN
from ledger.events import Event, Posting, holds
from ledger.reading import read_event, read_events, read_stream
from ledger.secrecy import reveal

# What anyone standing at the table would see. The house's own business is for staff.
ON_VIEW = {
    *get_args(RoundEvent | AnyShoeEvent),
    *(TableCreated, TableChanged, TableOpened, TableClosed, DealerTappedOn, DealerTappedOff),
    *(SeatTaken, SeatBoughtIn, SeatSatOut, SeatSatIn, SeatLeaving, SeatLeft),
    *(TableRetired, TableReinstated, PotShared, ClockSet, TipGiven, NumbersSkipped),
}


class EventView(Struct):
    """`secret` is the salted hash of something hidden. Only staff get people and `postings`."""

    seq: int
    type: str
    at: datetime
    shift: int
    actor: str | None
    countersigned_by: str | None
    data: dict[str, Any]
    postings: tuple[Posting, ...] | None
    secret: str | None


def table_events(*, actor: Actor, table: int, after: int, limit: int) -> list[EventView]:
    actor.require_to_watch(table)
    through = min(after + limit, read_stream(TABLE, table).seq)
    events = list(read_events(TABLE.id(table), after, through)) if after < through else []
    return Excerpt(events).seen_by(actor)


class Excerpt:
    """Some of a table's events, read once for any number of callers who may watch it."""

    def __init__(self, events: list[Event]) -> None:
        self.events = events

    def seen_by(self, actor: Actor) -> list[EventView]:
        owners = self._owners if actor.role is PLAYER else {}
        return [
            event_view(actor, event, own=owners.get(event.seq) == actor.id) for event in self.events
        ]

    def viewpoint(self, actor: Actor) -> Actor | Role:
        """Callers who share one are shown the same. It is their role, unless they have cards."""
        return actor if actor.role is PLAYER and actor.id in self._owners.values() else actor.role

    @cached_property
    def _owners(self) -> dict[int, int | None]:
        """The player who may look at each face-down card, by its event's `seq`."""
        cards = {
            event.seq: event.data
            for event in self.events
            if isinstance(event.data, CardDealt | CardNamed) and event.data.face is DOWN
        }
        seating = {round: self._players(round) for round in {c.round for c in cards.values()}}
        return {seq: seating[card.round].get(card.hand) for seq, card in cards.items()}

    def _players(self, round: int) -> dict[str, int]:
        started = read_event(self.events[0].stream, Round.objects.get(id=round).first_seq)
        return started.data.players if started and holds(started, RoundStarted) else {}


def event_view(actor: Actor, event: Event, *, own: bool = False) -> EventView:
    """`own` is for the event of a face-down card that this caller may look at."""
    staff = actor.role not in (PLAYER, *MACHINES)
    data = msgspec.to_builtins(event.data, order="sorted")
    if not (staff or type(event.data) in ON_VIEW):
        data = dict.fromkeys(data)
    if isinstance(event.data, CardDealt | CardNamed) and event.secret:
        data["card"] = reveal(event).value if own else None
    return EventView(
        seq=event.seq,
        type=event.type,
        at=event.at,
        shift=event.shift,
        actor=event.actor if staff else None,
        countersigned_by=event.countersigned_by if staff else None,
        data=data,
        postings=event.postings if staff else None,
        secret=event.secret,
    )
