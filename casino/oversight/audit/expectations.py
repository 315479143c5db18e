"""What a count of a box or of the cage says that it should have found, held to other streams.

Rows give the answer quickly. They may be what is wrong, so only the events can accuse a count.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from django.db.models import Max, Sum

from casino.floor.accounting.events import (
    BoxCounted,
    BoxReversed,
    CageCounted,
    CageEntry,
    CageFunded,
    Figures,
    TableReversed,
)
from casino.floor.accounting.holdings import STOCKS, cage_gains, drop_from_wallets
from casino.floor.accounting.models import Box, CageMove, Voucher
from casino.floor.tables.events import PartClosed
from casino.floor.tables.record import table_and_number
from casino.floor.tables.round_events import of_a_round
from casino.floor.tables.state import TABLE
from casino.oversight.audit.findings import (
    MALFORMED,
    FindingKind,
    Findings,
    differences,
    finding_at,
)
from ledger.errors import Damaged
from ledger.events import MAX_INTEGER, Event, holds, parse_event
from ledger.reading import read_event, stored_batches

Held = dict[str, int]  # a box's `expected` and `from_wallets`


def check_expected(event: Event, findings: Findings) -> None:
    """Damage to the events that it rests on is told by the audit of their own stream."""
    if not isinstance(data := event.data, BoxCounted | BoxReversed | CageEntry):
        return
    with suppress(Damaged):
        due, stated = _of_cage(event, data) if isinstance(data, CageEntry) else _of_box(data)
        if due != stated:
            what = f"this {event.type} expects other than the ledger had"
            sides = differences(due, stated)
            findings.add(finding_at(event, FindingKind.WRONG_POSTINGS, what, *sides))


def _of_box(data: BoxCounted | BoxReversed) -> tuple[Held, Held]:
    count = data.count if isinstance(data, BoxReversed) else data
    stated = {"expected": count.expected}
    if isinstance(data, BoxCounted):
        stated["from_wallets"] = data.from_wallets
    if Box.objects.filter(id=count.box, for_count_room=True, **stated).exists():
        return stated, stated
    as_counted, *since = ({key: each[key] for key in stated} for each in _box_history(count.box))
    # A count may be put right before or after a buy-in is.
    return stated if isinstance(data, BoxReversed) and stated in since else as_counted, stated


def _box_history(box: int) -> list[Held]:
    """What it should have held when it was counted, and after each later reversal of a buy-in."""
    table, opened = table_and_number(box)
    history: list[Held] = []
    from_wallets = 0
    for event in _outside_rounds(TABLE.id(table), opened - 1):
        from_wallets = drop_from_wallets(from_wallets, event)
        if holds(event, PartClosed) and not history:
            history = [{"expected": event.data.drop - from_wallets, "from_wallets": from_wallets}]
        elif holds(event, TableReversed) and history and event.data.part == box:
            data, held = event.data, history[-1].copy()
            if data.in_cash or data.from_wallet:
                held["expected" if data.in_cash else "from_wallets"] += data.change("amount")
                history = [held] if data.box == "count_room" else [*history, held]
    return history or [{"expected": 0, "from_wallets": 0}]


def _of_cage(event: Event, data: CageEntry) -> tuple[Mapping[str, Any], Mapping[str, Any]]:
    before = _entry_before(event)
    start = before.through if before and before.through is not None else None
    if data.through is None:  # as before entries said what they took in
        return ({}, {}) if start is None else ({"through": "each stream's seq"}, {"through": None})
    through = {**data.through, event.stream: event.seq - 1}
    if back := {id: seq for id, seq in (start or {}).items() if through.get(id, 0) < seq}:
        return back, {id: through.get(id, 0) for id in back}
    with suppress(*MALFORMED):
        if data.expected == _by_rows(before, through):
            return {}, {}
    return _by_events(through), data.expected


def _entry_before(event: Event) -> CageEntry | None:
    entries = Voucher.objects.filter(id__lt=event.seq, type__in=(CageFunded.type, CageCounted.type))
    seq = entries.aggregate(last=Max("id"))["last"]
    found = read_event(event.stream, seq) if seq else None
    return found.data if found and isinstance(found.data, CageEntry) else None


def _by_rows(before: CageEntry | None, through: dict[str, int]) -> Figures:
    """On from the entry before, so that the work does not grow with history."""
    held: Figures = dict.fromkeys(STOCKS, 0)
    start: dict[str, int] = {}
    if before and before.through is not None:
        held, start = {stock: before.expected[stock] for stock in STOCKS}, before.through
    for stream, seq in through.items():
        if seq > (after := start.get(stream, 0)):
            moves = CageMove.objects.filter(stream=stream, seq__gt=after, seq__lte=seq)
            sums = moves.aggregate(*(Sum(stock) for stock in STOCKS))
            held = {stock: held[stock] + (sums[f"{stock}__sum"] or 0) for stock in STOCKS}
    return held


def _by_events(through: dict[str, int]) -> Figures:
    held: Counter[str] = Counter()
    for stream, seq in through.items():
        from_wallets = 0
        for event in _outside_rounds(stream, 0, seq):
            from_wallets = drop_from_wallets(from_wallets, event)
            if event.postings:
                for (stock, _), gained in cage_gains(event, from_wallets).items():
                    held[stock] += gained
    return {stock: held[stock] for stock in STOCKS}


def _outside_rounds(stream: str, after: int, through: int = MAX_INTEGER) -> Iterator[Event]:
    for batch in stored_batches(stream, after, through):
        for _, text, *_ in batch:
            if not of_a_round(event := parse_event(text)):
                yield event
