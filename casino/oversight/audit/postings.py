"""What each event outside a round must post, given its data and its stream as it stood.

This restates the chart in docs/ledger.md on purpose: an audit that called the commands' own code
could not catch a mistake in it. An event that is not listed here may move nothing.
"""

from collections.abc import Iterable
from datetime import datetime
from fractions import Fraction
from functools import partial
from math import floor
from typing import Any

from msgspec.structs import replace

from casino.core.accounts import (
    BOXES,
    CHIPS_OUTSTANDING,
    DROP,
    FLOAT,
    OTHER_TENDERS,
    OUTSIDE,
    OVER_AND_SHORT,
    OWNER,
    POT,
    TIPS,
    TRANSFERS_OUT,
    VAULT,
    stack,
    wallet,
)
from casino.floor.accounting.events import BoxCounted, CageCounted, CageFunded, Reversed
from casino.floor.cage.events import CashDeposited, CashWithdrawn, ChipsRedeemed, Tender
from casino.floor.pit.events import (
    CreditReceived,
    FillReceived,
    MispayPosted,
    MispayRecovered,
    RulingPosted,
)
from casino.floor.tables.events import (
    PartClosed,
    PartOpened,
    PotShared,
    SeatBoughtIn,
    SeatCounted,
    SeatLeft,
    SeatRated,
    TableClosed,
    TableOpened,
    TipGiven,
)
from casino.floor.tables.state import TableState
from casino.oversight.audit.expectations import check_expected
from casino.oversight.audit.findings import FindingKind, Findings, differences, finding_at, in_words
from casino.oversight.audit.reversals import (
    Move,
    box_difference,
    reversal_as_settled,
    reversal_moves,
)
from ledger.commands import move
from ledger.event_types import Data
from ledger.events import Event, Posting
from ledger.streams import Stream, wallet_of

NEED_TWO = (BoxCounted, CageCounted, Reversed)


def check_postings(stream: Stream[Any], event: Event, findings: Findings) -> None:
    """Call it before the event is applied."""
    data, kind = event.data, FindingKind.WRONG_POSTINGS
    if (settled := _as_settled(stream, data, event.at)) != data:
        what = f"{event.type} does not agree with its stream as it stood"
        findings.add(finding_at(event, kind, what, *differences(settled, data)))
    check_expected(event, findings)
    if isinstance(data, NEED_TWO) and not event.countersigned_by:
        what = f"nobody countersigned this {event.type}"
        findings.add(finding_at(event, kind, what, "a second person", "none"))
    due = [posting for each in _moves(stream, data) for posting in move(*each)]
    if _in_order(due) != _in_order(event.postings):
        what = f"the postings are not those of this {event.type}"
        findings.add(finding_at(event, kind, what, in_words(due), in_words(event.postings)))
    elif any((each.entry is None) != (wallet_of(each) is None) for each in event.postings):
        what = "a posting is numbered if it touches a wallet, and only then"
        findings.add(finding_at(event, kind, what, "that", event.postings))


def _moves(stream: Stream[Any], data: Data) -> list[Move]:
    match data:
        case CashDeposited():
            return [(_paid_in(data.tender), wallet(data.player), data.amount)]
        case CashWithdrawn():
            return [(wallet(data.player), _paid_in(data.tender), data.amount)]
        case ChipsRedeemed():
            to = OUTSIDE if data.for_cash else wallet(data.player)
            return [(CHIPS_OUTSTANDING, to, data.amount)]
        case TableOpened():
            return [(VAULT, FLOAT, data.float)]
        case TableClosed():
            return [(FLOAT, VAULT, data.float)]
        case SeatBoughtIn(source="chips"):
            return [(CHIPS_OUTSTANDING, stack(data.seat), data.amount)]
        case SeatBoughtIn():
            payer = OUTSIDE if data.source == "cash" else wallet(data.player)
            return [(payer, DROP, data.amount), (FLOAT, stack(data.seat), data.amount)]
        case SeatLeft(to="chips"):
            return [(stack(data.seat), CHIPS_OUTSTANDING, data.amount)]
        case SeatLeft():
            return [
                (stack(data.seat), FLOAT, data.amount),
                (TRANSFERS_OUT, wallet(data.player), data.amount),
            ]
        case PotShared():
            return [(POT, stack(int(seat)), share) for seat, share in data.shares.items()]
        case SeatCounted() if stream.state.unrecorded:
            return [(FLOAT, stack(data.seat), data.won)]
        case PartClosed():
            goes_to = BOXES if data.count_room else VAULT
            return [*_count_differences(stream, data), (DROP, goes_to, data.drop)]
        case BoxCounted():
            over = data.cash - data.expected
            difference = box_difference(BOXES, 0, over, unrecorded=data.unrecorded)
            return [*difference, (BOXES, VAULT, data.cash + data.from_wallets)]
        case CageFunded() | CageCounted():
            stocks = [_cage_move(data, stock) for stock in data.figures]
            return [*stocks, (OWNER, CHIPS_OUTSTANDING, data.chips_brought_forward)]
        case Reversed():
            return reversal_moves(stream, data, partial(_moves, stream))
        case FillReceived():
            return [(VAULT, FLOAT, data.amount)]
        case CreditReceived():
            return [(FLOAT, VAULT, data.amount)]
        case TipGiven():
            return [(stack(data.seat), TIPS, data.amount)]
        case MispayPosted() | MispayRecovered():
            return [(FLOAT, stack(stream.state.seat_of(data.player, data.seat)), data.amount)]
        case RulingPosted(in_chips=True):
            filled = 0 if stream.state.is_open else data.amount
            return [(VAULT, FLOAT, filled), (FLOAT, CHIPS_OUTSTANDING, data.amount)]
        case RulingPosted():
            return [(TRANSFERS_OUT, wallet(data.player), data.amount)]
    return []


def _cage_move(data: CageFunded | CageCounted, stock: str) -> Move:
    if stock in data.opens:
        return OWNER, VAULT, data.figures[stock] - data.expected[stock]
    if isinstance(data, CageFunded):
        return OWNER, VAULT, data.figures[stock]
    return OVER_AND_SHORT, VAULT, data.figures[stock] - data.expected[stock]


def _paid_in(tender: Tender) -> str:
    return OUTSIDE if tender == "cash" else OTHER_TENDERS


def _count_differences(table: Stream[TableState], data: PartClosed) -> list[Move]:
    tray, box = (data.closer or 0) - table.balance(FLOAT), data.drop - table.balance(DROP)
    unrecorded = table.state.unrecorded
    return [
        (CHIPS_OUTSTANDING if unrecorded else OVER_AND_SHORT, FLOAT, tray),
        *box_difference(DROP, 0, box, unrecorded=unrecorded),
    ]


def _as_settled(table: Stream[TableState], data: Data, at: datetime) -> Data:
    """The data, with the figures that a table's earlier events have already settled."""
    match data:
        case TableClosed():
            return replace(data, float=table.balance(FLOAT))
        case PartOpened():
            return replace(data, opener=table.balance(FLOAT) if table.state.is_open else None)
        case PartClosed():
            tray, box = table.balance(FLOAT), table.balance(DROP)
            differing = _count_differences(table, data)
            return replace(
                data,
                closer=data.closer if data.counted or data.closer is None else tray,
                drop=data.drop if data.counted_drop else box,
                over_short=sum(over for source, _, over in differing if source == OVER_AND_SHORT),
            )
        case Reversed():
            return reversal_as_settled(table, data)
        case SeatBoughtIn() | TipGiven():
            return replace(data, player=table.state.seats[data.seat].player)
        case SeatCounted():
            won = data.amount - table.balance(stack(data.seat))
            return replace(data, player=table.state.seats[data.seat].player, won=won)
        case SeatRated():
            sat, options = table.state.seats[data.seat], table.state.full_options
            seconds = sat.seconds_until(at)
            wagered = Fraction(data.average_bet * options["rounds_an_hour"] * seconds, 3_600)
            win = floor(wagered * Fraction(options["edge_bp"], 10_000) + Fraction(1, 2))
            return replace(data, player=sat.player, seconds=seconds, theoretical_win=win)
        case SeatLeft():
            player = table.state.seats[data.seat].player
            return replace(data, player=player, amount=table.balance(stack(data.seat)))
    return data


def _in_order(postings: Iterable[Posting]) -> list[Move]:
    return sorted((each.source, each.to, each.amount) for each in postings)
