"""What is recorded of the cage's bank and the count room, and of a sum that was mistyped."""

from typing import Literal

from msgspec import Struct

from casino.floor.tables.events import Denominations
from ledger.event_types import EventData, recorded_in

Stock = Literal["cash", "chips"]  # what the cage holds
Figures = dict[str, int]  # by the names of the fields in which they were entered


class CageEntry(EventData, kw_only=True):
    """The first entry to name the cash, or the chips, `opens` them: it sets their figure.

    `expected` is what the ledger had before, from each stream's events up to its seq in `through`.
    `chips_brought_forward` were in players' hands before the ledger began, as is known from their
    having been handed in since.
    """

    figures: Figures
    expected: Figures
    opens: list[Stock] = []
    chips_brought_forward: int = 0
    through: dict[str, int] | None = None


@recorded_in("cage")
class CageFunded(CageEntry, kw_only=True):
    """The owner put cash or chips into the cage, or drew them out if they are negative."""

    type = "cage.funded"


@recorded_in("cage")
class CageCounted(CageEntry, kw_only=True):
    """Two people counted the cage and its vault."""

    type = "cage.counted"
    notes: Denominations | None = None
    chips: Denominations | None = None


class OfABox(EventData, kw_only=True):
    """Its money falls in the shift `falls_in`. `dealers` has their seconds on its table."""

    box: int
    table: int
    falls_in: int
    unrecorded: bool = False
    dealers: dict[str, int] = {}
    expected: int


@recorded_in("count_room")
class BoxCounted(OfABox, kw_only=True):
    """Two counters counted a box's cash. Buy-ins `from_wallets` are in its drop, but not in it."""

    type = "box.counted"
    cash: int
    from_wallets: int
    notes: Denominations | None = None


class Undone(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """An earlier event of the same stream. `last_seq` is its own, or its latest reversal's."""

    seq: int
    last_seq: int
    type: str
    shift: int
    actor: str
    earlier_day: bool = False


class Reversed(EventData, kw_only=True):
    type = "entry.reversed"
    of: Undone
    reason: str
    before: Figures
    after: Figures

    def change(self, figure: str) -> int:
        return self.after.get(figure, 0) - self.before.get(figure, 0)


@recorded_in("cage")
class CageReversed(Reversed, kw_only=True):
    """A deposit, a withdrawal, a redemption or a count of the cage was put right."""

    player: int | None = None
    opens: list[Stock] = []


@recorded_in("count_room")
class BoxReversed(Reversed, kw_only=True):
    """A box's count was put right."""

    count: OfABox


# Where a mistake at a table lies by now: still there, in the vault, in a count that differed by
# it, or in a box that waits for the count room.
Lies = Literal["table", "vault", "count", "count_room"]
# Where a mistyped buy-in's chips are: `tray` is after they were counted at an unrecorded table.
ChipsIn = Literal["stack", "chips", "wallet", "tray"]


@recorded_in("table")
class TableReversed(Reversed, kw_only=True):
    """A buy-in, cash-out, opener or count was put right. `box_over` is how its box had stood."""

    part: int
    tray: Lies
    tray_change: int
    box: Lies
    box_over: int = 0
    player: int | None = None
    chips_in: ChipsIn | None = None
    from_wallet: bool = False
    in_cash: bool = False
    dealers: dict[str, int] = {}
