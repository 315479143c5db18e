"""What every report has."""

from collections.abc import Mapping

from msgspec import UNSET, Struct, UnsetType

from casino.reports.counting import Awaited
from casino.reports.figures import Figure
from casino.reports.period import Period


class _Awaiting(Struct, kw_only=True):
    waiting_for: list[Awaited] | UnsetType = UNSET
    damaged_tables: list[int] | UnsetType = UNSET


class Report(_Awaiting):
    """It is provisional until the reports of each of its shifts are stored.

    `waiting_for` lists the tables and drop boxes that hold that back, if any do.
    `damaged_tables` had heads that could not be read, so their figures come from their events.
    """

    # A field that is added to any report is `X | UnsetType = UNSET`. A report that an earlier
    # version stored is then read, served and laid out with just the fields that it had.

    period: Period
    currency: str
    provisional: bool


Heading = tuple[Period, str, bool]


def in_use(columns: Mapping[str, Figure], *, collected: bool) -> dict[str, Figure]:
    """A period in which no collection was taken has no column for it."""
    return {key: figure for key, figure in columns.items() if collected or key != "collection"}
