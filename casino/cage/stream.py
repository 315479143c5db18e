"""The cage stream."""

from casino.cage.models import Player
from ledger.events import Event
from ledger.streams import NoState, Stream, StreamKind

CAGE = StreamKind("cage", NoState)


@CAGE.on("player.added")
def _player_added(cage: Stream[NoState], event: Event) -> None:
    cage.put(Player(id=event.data["player"], joined_at=event.at))
