"""What an event outside a round adds to each figure. It goes by the postings wherever it can."""

from collections import Counter
from collections.abc import Iterator

from casino.core.accounts import (
    BOXES,
    CHIPS_OUTSTANDING,
    DROP,
    FLOAT,
    OTHER_TENDERS,
    OUTSIDE,
    OVER_AND_SHORT,
    OWNER,
    POTS,
    STACKS,
    TIPS,
    TRANSFERS_OUT,
    VAULT,
    WALLETS,
    kind_of_account,
)
from casino.floor.accounting.events import BoxCounted, BoxReversed, Reversed, TableReversed
from casino.floor.staff.access import member_in
from casino.floor.tables.events import (
    PartClosed,
    PartOpened,
    SeatBoughtIn,
    SeatCounted,
    SeatLeft,
    TableClosed,
    TableOpened,
)
from casino.floor.tables.record import table_of_stream
from casino.reports.figures import Figure, journal_figure
from ledger.events import Event, Posting

# These trade chips for money at par. Anything else between house and player is an adjustment.
_TRADES = {SeatBoughtIn.type: Figure.BUY_INS, SeatLeft.type: Figure.CASH_OUTS}
# What these take from players is an unrecorded table's win.
COUNTS = (PartClosed.type, BoxCounted.type)
_OPENING_AND_CLOSING = (TableOpened.type, TableClosed.type)

_MOVES = {
    (OUTSIDE, WALLETS): Figure.DEPOSITS,
    (WALLETS, OUTSIDE): Figure.WITHDRAWALS,
    (OTHER_TENDERS, WALLETS): Figure.DEPOSITS,
    (WALLETS, OTHER_TENDERS): Figure.WITHDRAWALS,
    (CHIPS_OUTSTANDING, WALLETS): Figure.REDEMPTIONS,
    (CHIPS_OUTSTANDING, OUTSIDE): Figure.CHIPS_CASHED,
    (OWNER, CHIPS_OUTSTANDING): Figure.CHIPS_BROUGHT_FORWARD,
    (WALLETS, DROP): Figure.TO_TABLES,
    (STACKS, TIPS): Figure.TIPS,
    (POTS, STACKS): Figure.POT_SHARES,
}
_HOUSE_AND_PLAYER = ((FLOAT, STACKS), (FLOAT, CHIPS_OUTSTANDING), (TRANSFERS_OUT, WALLETS))


def figures_of(event: Event, posting: Posting) -> Counter[Figure]:
    """A reversal takes away just what the posting that it mirrors would have added."""
    source, to, amount = (
        kind_of_account(posting.source),
        kind_of_account(posting.to),
        posting.amount,
    )
    if isinstance(event.data, Reversed):
        source, to, amount = to, source, -amount
    figures: Counter[Figure] = Counter()
    for figure, sign in _signs(posted_as(event, posting), source, to):
        figures[figure] += sign * amount
    if isinstance(event.data, Reversed) and event.data.of.earlier_day:
        # Or it would hide as much of today's cash.
        del figures[Figure.CASH_IN], figures[Figure.CASH_OUT]
    return figures


def tray_figures(event: Event) -> dict[Figure, int]:
    """Openers and closers, which events state and do not post."""
    figures = {}
    match data := event.data:
        case PartOpened(opener=int(opener)):
            figures[Figure.OPENER] = opener
        case PartClosed(closer=int(closer)):
            figures[Figure.CLOSER] = closer
        case TableReversed():
            if opener := data.change("float"):
                figures[Figure.OPENER] = opener
            # A tray that is still on its table has its closer yet to come.
            if data.tray == "vault" and data.tray_change:
                figures[Figure.CLOSER] = data.tray_change
    return figures


def named_in(event: Event, what: str) -> int | None:
    """The id of the round, table, dealer or player that an event of any type is about."""
    about = event.data.count if isinstance(event.data, BoxReversed) else event.data
    return getattr(about, what, None)


def table_of_event(event: Event) -> int | None:
    """The table that it happened at or, in an office, the one that it is about."""
    return table_of_stream(event.stream) or named_in(event, "table")


def cashier_of(event: Event) -> int | None:
    """A reversal puts right the drawer in which the mistake was made."""
    actor = event.data.of.actor if isinstance(event.data, Reversed) else event.actor
    return member_in(actor) if event.stream == "cage" else None


def posted_as(event: Event, posting: Posting) -> str:
    """The type of its event or, in a reversal, of the event that it puts right."""
    data = event.data
    if not isinstance(data, TableReversed):
        return data.of.type if isinstance(data, Reversed) else event.type
    source, to = kind_of_account(posting.source), kind_of_account(posting.to)
    if to in (STACKS, TRANSFERS_OUT):
        return SeatCounted.type if data.chips_in == "tray" else SeatLeft.type
    if source == STACKS and data.of.type == SeatLeft.type:
        return SeatCounted.type
    if data.player and (source == STACKS or (source == DROP and to in (OUTSIDE, WALLETS))):
        return SeatBoughtIn.type
    return PartClosed.type


def _signs(type: str, source: str, to: str) -> Iterator[tuple[Figure, int]]:
    def gain(account: str) -> int:
        return (to == account) - (source == account)

    yield journal_figure(source), -1
    yield journal_figure(to), 1
    if (source, to) in _MOVES:
        yield _MOVES[source, to], 1
    yield Figure.TRANSFERS_OUT, -gain(TRANSFERS_OUT)
    if VAULT not in (source, to):  # to which a box is emptied, and whose count is no table's
        yield Figure.DROP, gain(DROP) + gain(BOXES)
        yield Figure.OVER_SHORT, -gain(OVER_AND_SHORT)
        place = Figure.TRAY_OVER_SHORT if FLOAT in (source, to) else Figure.BOX_OVER_SHORT
        yield place, -gain(OVER_AND_SHORT)
    if type in COUNTS:
        yield Figure.CASH_IN, -gain(OUTSIDE)
        yield Figure.TRAY_AND_BOX_WIN, -gain(OUTSIDE) - gain(CHIPS_OUTSTANDING)
        return
    yield Figure.CASH_IN, source == OUTSIDE
    yield Figure.CASH_OUT, to == OUTSIDE
    if {source, to} == {VAULT, FLOAT} and type not in _OPENING_AND_CLOSING:
        yield Figure.FILLS if to == FLOAT else Figure.CREDITS, 1
    if type in _TRADES:
        yield _TRADES[type], abs(gain(STACKS))
        yield Figure.FROM_TABLES, to == WALLETS
        return
    if type == SeatCounted.type:
        yield Figure.SEATS_WIN, gain(FLOAT)
        return
    for house, player in _HOUSE_AND_PLAYER:
        if {source, to} == {house, player}:
            yield Figure.ADJUSTMENTS, gain(house)
            yield Figure.RULINGS, gain(WALLETS)
