"""The count room's stream, and the boxes, vouchers and cage's bank that other streams feed."""

from typing import Any

from casino.core.accounts import BOXES, DROP, OVER_AND_SHORT, VAULT
from casino.floor.accounting.events import (
    BoxCounted,
    BoxReversed,
    CageCounted,
    CageFunded,
    CageReversed,
    Figures,
    TableReversed,
)
from casino.floor.accounting.holdings import (
    STOCKS,
    Gains,
    cage_gains,
    drop_from_wallets,
    falls_in,
    gain,
)
from casino.floor.accounting.models import Box, BoxCount, CageMove, CageOpening, Voucher
from casino.floor.cage.events import CashDeposited, CashWithdrawn, ChipsRedeemed
from casino.floor.cage.projections import CAGE
from casino.floor.staff.access import member_in
from casino.floor.tables.events import PartClosed, PartOpened, SeatBoughtIn, SeatLeft, TableOpened
from casino.floor.tables.models import Part
from casino.floor.tables.projections import TableStream, row_id
from casino.floor.tables.round_events import RoundEvent
from casino.floor.tables.state import TABLE
from ledger.events import Event
from ledger.streams import NoState, Stream, StreamKind

COUNT_ROOM = StreamKind("count_room", NoState)


@TABLE.on
def _dropped(table: TableStream, event: Event[PartOpened | SeatBoughtIn | TableReversed]) -> None:
    table.state.drop_from_wallets = drop_from_wallets(table.state.drop_from_wallets, event)


@TABLE.on
def _bought_in(table: TableStream, event: Event[SeatBoughtIn]) -> None:
    data = event.data
    _put_voucher(table, event, {"amount": data.amount}, data.player, data.source)


@TABLE.on
def _left(table: TableStream, event: Event[SeatLeft]) -> None:
    if table.state.unrecorded:  # elsewhere nobody types the amount
        data = event.data
        _put_voucher(table, event, {"amount": data.amount}, data.player, data.to)


@TABLE.on
def _opened(table: TableStream, event: Event[TableOpened]) -> None:
    _put_voucher(table, event, {"float": event.data.float})


@TABLE.on
def _box_pulled(table: TableStream, event: Event[PartClosed]) -> None:
    data, from_wallets = event.data, table.state.drop_from_wallets
    if data.closer is None:
        return
    cash = data.drop - from_wallets
    table.put(
        Box(
            id=table.state.part,
            table=table.state.id,
            shift=event.shift,
            pulled_at=event.at,
            for_count_room=data.count_room,
            expected=cash - _box_over(event),
            found=cash if data.counted_drop else None,
            from_wallets=from_wallets,
        )
    )
    counted = {"counted": data.closer} if data.counted else {}
    if counted := counted | ({"counted_drop": data.drop} if data.counted_drop else {}):
        _put_voucher(table, event, counted)


def _box_over(event: Event[PartClosed]) -> int:
    return gain([each for each in event.postings if each.to not in (VAULT, BOXES)], DROP)


@TABLE.on
def _table_reversed(table: TableStream, event: Event[TableReversed]) -> None:
    data = event.data
    _change_voucher(table, event)
    table.state.end_mending()  # a correction might need the chips that this takes back
    if data.player is None:
        _restate_part(table, event)
    elif data.box != "table":
        box = table.change(Box, data.part)
        box.from_wallets += data.change("amount") if data.from_wallet else 0
        box.expected += data.change("amount") if data.in_cash else 0


def _restate_part(table: TableStream, event: Event[TableReversed]) -> None:
    data, after = event.data, event.data.after
    part = table.change(Part, data.part)
    if "float" in after:
        part.opener = after["float"]
        return
    part.closer = after.get("counted", part.closer)
    part.over_short -= gain(event.postings, OVER_AND_SHORT)
    if change := data.change("counted_drop"):
        box = table.change(Box, data.part)
        part.drop, box.found = after["counted_drop"], (box.found or 0) + change


@CAGE.on
def _over_the_counter(
    cage: Stream[NoState], event: Event[CashDeposited | CashWithdrawn | ChipsRedeemed]
) -> None:
    if isinstance(data := event.data, ChipsRedeemed):
        means = "cash" if data.for_cash else "wallet"
    else:
        means = data.tender
    _put_voucher(cage, event, {"amount": data.amount}, data.player, means)


@CAGE.on
def _funded_or_counted(cage: Stream[NoState], event: Event[CageFunded | CageCounted]) -> None:
    _put_voucher(cage, event, event.data.figures)
    for stock in event.data.opens:
        cage.put(CageOpening(stock=stock))


@CAGE.on
def _cage_reversed(cage: Stream[NoState], event: Event[CageReversed]) -> None:
    _change_voucher(cage, event)


@COUNT_ROOM.on
def _box_counted(room: Stream[NoState], event: Event[BoxCounted]) -> None:
    room.put(
        BoxCount(
            id=event.data.box,
            first_seq=event.seq,
            cash=event.data.cash,
            at=event.at,
            counted_by=member_in(event.actor),
            countersigned_by=member_in(event.countersigned_by),
        )
    )


@COUNT_ROOM.on
def _box_reversed(room: Stream[NoState], event: Event[BoxReversed]) -> None:
    room.change(BoxCount, event.data.count.box, cash=event.data.after["cash"])


def _cage_moved(stream: Stream[Any], event: Event) -> None:
    moved: Figures = dict.fromkeys(STOCKS, 0)
    for (stock, _), amount in gains_of(stream, event).items():
        moved[stock] += amount
    if any(moved.values()):
        stream.put(CageMove(shift=falls_in(event), **moved))


CAGE.on_postings(_cage_moved)
COUNT_ROOM.on_postings(_cage_moved)
TABLE.on_postings(_cage_moved, besides=RoundEvent)


def gains_of(stream: Stream[Any], event: Event) -> Gains:
    return cage_gains(event, stream.state.drop_from_wallets if stream.kind is TABLE else 0)


def _put_voucher(
    stream: Stream[Any],
    event: Event,
    figures: Figures,
    player: int | None = None,
    means: str | None = None,
) -> None:
    stream.put(
        Voucher(
            id=voucher_id(stream, event.seq),
            table=stream.state.id if stream.kind is TABLE else None,
            first_seq=event.seq,
            type=event.type,
            means=means,
            shift=event.shift,
            at=event.at,
            member=member_in(event.actor),
            player=player,
            entered=figures,
            figures=figures,
        )
    )


def _change_voucher(stream: Stream[Any], event: Event[CageReversed | TableReversed]) -> None:
    stream.change(Voucher, voucher_id(stream, event.data.of.seq), figures=event.data.after)


def voucher_id(stream: Stream[Any], seq: int) -> int:
    """The cage's are numbered as if it were table 0."""
    return row_id(stream.state.id if stream.kind is TABLE else 0, seq)
