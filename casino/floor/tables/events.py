"""What a table's stream records between rounds. `round_events` has the rest."""

from typing import Any, Literal

from games.script import Carried
from ledger.event_types import EventData, TimeText, recorded_in

Cards = Literal["virtual", "live", "unrecorded"]
Source = Literal["wallet", "cash", "chips"]
Destination = Literal["wallet", "chips"]
Try = Literal["card", "answer", "take_back"]
Denominations = dict[str, int]  # how many there are of each


class TableSettings(EventData, kw_only=True):
    name: str
    rules: dict[str, Any]
    time_limit: int | None
    players_shuffle: bool
    needs_count: bool
    low_float: int
    version: int = 1  # of its game
    several_seats: bool = False  # for one player
    betting_seconds: int | None = None
    next_round_seconds: int | None = None


@recorded_in("table")
class TableCreated(TableSettings, kw_only=True):
    """A table was made."""

    type = "table.created"
    table: int
    game: str
    cards: Cards


@recorded_in("table")
class TableChanged(TableSettings):
    """A table's settings became these."""

    type = "table.changed"


@recorded_in("table")
class TableOpened(EventData):
    """A table opened, with this float from the vault."""

    type = "table.opened"
    dealer: int
    float: int


@recorded_in("table")
class TableClosed(EventData):
    """A table closed, and its float went back to the vault."""

    type = "table.closed"
    float: int


@recorded_in("table")
class TableRetired(EventData):
    """A closed table was taken off the floor."""

    type = "table.retired"


@recorded_in("table")
class TableReinstated(EventData):
    """A retired table was brought back."""

    type = "table.reinstated"


@recorded_in("table")
class PartOpened(EventData):
    """A table entered a shift. `opener` is null where a closed table is only posted to."""

    type = "part.opened"
    opener: int | None
    chips: Denominations | None


@recorded_in("table")
class PartClosed(EventData):
    """A table left a shift, with its tray and box as counted, or else as the ledger had them.

    With `count_room`, its box waits to be counted there.
    """

    type = "part.closed"
    closer: int | None
    drop: int
    counted: bool
    counted_drop: bool
    chips: Denominations | None
    notes: Denominations | None
    over_short: int
    count_room: bool = False


@recorded_in("table")
class DealerTappedOn(EventData):
    """A dealer took the table."""

    type = "dealer.tapped_on"
    dealer: int


@recorded_in("table")
class DealerTappedOff(EventData):
    """A dealer left the table."""

    type = "dealer.tapped_off"
    dealer: int


class SeatEvent(EventData):
    seat: int
    player: int


@recorded_in("table")
class SeatTaken(SeatEvent):
    """A player sat down."""

    type = "seat.taken"
    walk_up: bool = False


@recorded_in("table")
class SeatBoughtIn(SeatEvent):
    """A seat got chips."""

    type = "seat.bought_in"
    amount: int
    source: Source


@recorded_in("table")
class SeatSatOut(SeatEvent):
    """A seat sits out from the next round."""

    type = "seat.sat_out"


@recorded_in("table")
class SeatSatIn(SeatEvent):
    """A seat plays again from the next round."""

    type = "seat.sat_in"


@recorded_in("table")
class SeatLeaving(SeatEvent):
    """A seat leaves when the round ends."""

    type = "seat.leaving"
    to: Destination


@recorded_in("table")
class SeatCounted(SeatEvent):
    """Staff counted a seat's chips at an unrecorded table: `won` more than its stack had."""

    type = "seat.counted"
    amount: int
    won: int


@recorded_in("table")
class SeatRated(SeatEvent):
    """The pit rated a player's time at an unrecorded table."""

    type = "seat.rated"
    average_bet: int
    seconds: int
    theoretical_win: int


@recorded_in("table")
class SeatLeft(SeatEvent):
    """A player left, with their stack."""

    type = "seat.left"
    amount: int
    to: Destination
    carried: Carried


@recorded_in("table")
class TipGiven(EventData):
    """A seat tipped the dealer."""

    type = "tip.given"
    seat: int
    player: int
    dealer: int
    amount: int


@recorded_in("table")
class PotShared(EventData):
    """A carried pot was shared out, or a bank given back, by seat."""

    type = "pot.shared"
    shares: dict[str, int]
    carried: Carried


@recorded_in("table")
class HiddenCardsTried(EventData):
    """Someone other than its dealer did what could tell them a live round's face-down cards."""

    type = "hidden_cards.tried"
    round: int
    what: Try


@recorded_in("table")
class NumbersSkipped(EventData):
    """So many rounds' and shoes' numbers were passed over. `restore` is the floor's event's seq."""

    type = "numbers.skipped"
    restore: int
    count: int


@recorded_in("table")
class ClockSet(EventData):
    """These seats must answer by the deadline. With none, the betting closes then.

    With no deadline, the clock is stopped.
    """

    type = "clock.set"
    round: int
    seats: list[int]
    deadline: TimeText | None
