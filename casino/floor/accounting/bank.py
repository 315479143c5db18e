"""The cage and its vault as one bank of cash and chips, which the owner funds and two count."""

import msgspec
from django.db.models import Sum
from msgspec import Struct

from casino.core.accounts import CHIPS_OUTSTANDING, OVER_AND_SHORT, OWNER, VAULT
from casino.core.refusals import Invalid
from casino.floor.accounting.events import CageCounted, CageFunded, Figures, Stock
from casino.floor.accounting.holdings import STOCKS, Gains, bank_gains
from casino.floor.accounting.models import CageMove, CageOpening
from casino.floor.accounting.projections import voucher_id
from casino.floor.cage.projections import CAGE
from casino.floor.staff.access import Actor, Right
from casino.floor.staff.countersign import require_second, require_second_by_policy
from casino.floor.tables.counts import Count, denominations, total
from casino.floor.tables.models import Table
from casino.floor.tables.state import TABLE
from ledger.commands import Writer, command, move
from ledger.database import fetch, snapshot
from ledger.errors import Overdrawn
from ledger.events import Posting
from ledger.reading import read_streams
from ledger.streams import NoState


class CageView(Struct):
    """What the cage and its vault should hold. Boxes that are not yet counted are no part of it.

    Until one is `opened` by a funding or a count, its figure is only what has come and gone.
    """

    cash: int
    chips: int
    opened: list[Stock]


class CageCountView(Struct):
    """Each difference is over, or short if negative. A count that `opens` a figure has none."""

    voucher: int
    cash: int
    chips: int
    cash_over_short: int
    chips_over_short: int
    over_short: int
    opens: list[Stock]


def see_cage(*, actor: Actor) -> CageView:
    actor.require(Right.SEE_CAGE)
    with snapshot():
        return CageView(**holdings(), opened=_opened())


def fund_cage(*, actor: Actor, cash: int | None = None, chips: int | None = None) -> CageView:
    actor.require(Right.FUND_CAGE)
    given = {"cash": cash, "chips": chips}
    figures = {stock: amount for stock, amount in given.items() if amount is not None}
    with command(actor) as doing:
        cage, (held, through), opened = doing.lock(CAGE), _holdings_through(), _opened()
        opens = [stock for stock in STOCKS if stock in figures and stock not in opened]
        if not (opens or any(figures.values())):
            raise Invalid("invalid_field", "Give some `cash` or `chips`.", field="cash")
        for stock, amount in figures.items():
            held_now = held[stock] if stock in opened else 0
            if amount < 0 and held_now + amount < 0:
                raise Overdrawn(f"cage's {stock}", -(held_now + amount))
        funded = CageFunded(figures=figures, expected=held, opens=opens, through=through)
        gains = bank_gains(funded)
        if min(gains.values()) < 0:
            require_second_by_policy(actor, "take cash or chips out of the cage's bank")
        _append(cage, funded)
    now = {stock: held[stock] + gains[stock, "owner"] for stock in STOCKS}
    return CageView(**now, opened=sorted({*opened, *opens}))


def count_cage(*, actor: Actor, cash: Count, chips: Count) -> CageCountView:
    actor.require(Right.MOVE_CASH)
    require_second(actor, "count the cage")
    with command(actor) as doing:
        cage = doing.lock(CAGE)
        counted = _counted(cash, chips)
        _append(cage, counted)
        return _count_view(voucher_id(cage, cage.seq), counted)


def try_count(*, actor: Actor, cash: Count, chips: Count) -> CageCountView:
    """How a count would come out. Nothing is recorded."""
    actor.require(Right.MOVE_CASH)
    return _count_view(0, _counted(cash, chips))


def bank_postings(gains: Gains) -> list[Posting]:
    """Cash that is over does not excuse chips that are short, so each has its own posting."""
    sources = {"owner": OWNER, "over_short": OVER_AND_SHORT}
    return [
        each for (_, way), gained in gains.items() for each in move(sources[way], VAULT, gained)
    ]


def _counted(cash: Count, chips: Count) -> CageCounted:
    (held, through), opened = _holdings_through(), _opened()
    return CageCounted(
        figures={"cash": total(cash, "cash"), "chips": total(chips, "chips")},
        expected=held,
        through=through,
        opens=[stock for stock in STOCKS if stock not in opened],
        notes=denominations(cash),
        chips=denominations(chips),
    )


def _append(cage: Writer[NoState], data: CageFunded | CageCounted) -> None:
    if "chips" in data.opens:
        data.chips_brought_forward = _chips_never_issued(cage)
    brought_forward = move(OWNER, CHIPS_OUTSTANDING, data.chips_brought_forward)
    cage.append(data, bank_postings(bank_gains(data)) + brought_forward)


def _chips_never_issued(cage: Writer[NoState]) -> int:
    """How far chips outstanding is below zero. An open unrecorded table may yet account for it."""
    tables = read_streams(TABLE, list(Table.objects.values_list("id", flat=True)))
    if any(table.state.unrecorded and table.state.is_open for table in tables):
        return 0
    at_tables = sum(table.balance(CHIPS_OUTSTANDING) for table in tables)
    return max(-(cage.balance(CHIPS_OUTSTANDING) + at_tables), 0)


def _count_view(voucher: int, counted: CageCounted) -> CageCountView:
    gains = bank_gains(counted)
    cash, chips = (gains[stock, "over_short"] for stock in STOCKS)
    return CageCountView(
        voucher=voucher,
        **counted.figures,
        cash_over_short=cash,
        chips_over_short=chips,
        over_short=cash + chips,
        opens=counted.opens,
    )


def _opened() -> list[Stock]:
    return msgspec.convert(sorted(CageOpening.objects.values_list("stock", flat=True)), list[Stock])


def holdings(before_shift: int | None = None) -> Figures:
    """As they stand, or as they stood when a shift opened."""
    moves = CageMove.objects.filter(**{"shift__lt": before_shift} if before_shift else {})
    sums = moves.aggregate(*(Sum(stock) for stock in STOCKS))
    return {stock: sums[f"{stock}__sum"] or 0 for stock in STOCKS}


def _holdings_through() -> tuple[Figures, dict[str, int]]:
    """With how far each stream had got, for the audit. One query, since tables play on."""
    rows = fetch(
        "SELECT stream, max(seq), sum(cash), sum(chips) FROM accounting_cagemove GROUP BY stream"
    )
    held = {"cash": int(sum(row[2] for row in rows)), "chips": int(sum(row[3] for row in rows))}
    return held, {stream: seq for stream, seq, *_ in rows}
