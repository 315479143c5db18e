"""A game whose hands nobody records. All that is known of it is its name and the pit's figures."""

from functools import lru_cache
from typing import Annotated, Any

from msgspec import Meta

from games.errors import InvalidRules
from games.game import BASIS_POINTS, Game, Rules
from games.registry import GAMES
from games.script import Script
from games.sheet import MAX_SEAT

HOUR = 3_600

Seats = Annotated[int, Meta(ge=1, le=MAX_SEAT, description="How many players the pit can seat.")]
EdgeBp = Annotated[
    int, Meta(ge=0, le=BASIS_POINTS, description="The house's edge, for ratings. 0 if not known.")
]
Pace = Annotated[int, Meta(ge=1, le=HOUR, description="The usual pace of play, for ratings.")]


class UnrecordedRules(Rules, frozen=True):
    seats: Seats = 8
    edge_bp: EdgeBp = 0
    rounds_an_hour: Pace = 60

    def rating(self, average_bet: int, seconds: int) -> int:
        """The house's theoretical win, to the nearest minor unit."""
        above = average_bet * seconds * self.rounds_an_hour * self.edge_bp
        below = HOUR * BASIS_POINTS
        return (above + below // 2) // below


def game_name(id: str) -> str:
    """Of a game in the registry, or of any other, such as `sic_bo`."""
    return GAMES[id].name if id in GAMES else id[:1].upper() + id[1:].replace("_", " ")


@lru_cache(maxsize=256)
def unrecorded_game(id: str) -> Game[UnrecordedRules]:
    """It has seats and rules, and no pot or player's bank, so a table treats it like any other."""
    return Game(
        id=id,
        name=game_name(id),
        rules=UnrecordedRules,
        play=_no_rounds,
        seats=lambda rules: (1, rules.seats),
        entry=lambda rules, pot: 0,
        house_banks=lambda rules: True,
        hides_seats_cards=False,
    )


def _no_rounds(rules: UnrecordedRules, table: Any) -> Script:
    raise InvalidRules("An unrecorded game has no rounds to play.")
