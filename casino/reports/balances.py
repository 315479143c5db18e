"""What the house owes, and the trial balance."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any

from django.db.models import OuterRef, Subquery, Sum
from msgspec import Struct

from casino.core.accounts import CHART, OPTIONAL, WALLETS, Owner, by_kind
from casino.floor.accounting.projections import COUNT_ROOM
from casino.reports.figures import Figure, account_figure, journal_figure
from casino.reports.links import Links, links
from casino.reports.models import Entry, Standing
from ledger.commands import HEAD
from ledger.models import Head, Wallet
from ledger.streams import Stream, kind_of


class Owed(Struct):
    """As the period ended. `stacks` includes stakes that are still to be decided."""

    wallets: int
    stacks: int
    pots: int
    chips_outstanding: int
    total: int
    links: Links


class AccountLine(Struct):
    """A balance above zero is a credit, and one below is a debit."""

    account: str
    opening: int
    change: int
    closing: int
    links: Links


class TrialBalance(Struct):
    rows: list[AccountLine]
    debits: int
    credits: int


def trial_balance(shifts: tuple[int, int], tables: Collection[Stream[Any]]) -> TrialBalance:
    first, last = shifts
    opening, closing = balances_after(first - 1, tables), balances_after(last, tables)
    rows = [
        AccountLine(
            account,
            opening[account],
            closing[account] - opening[account],
            closing[account],
            balance_links(account_figure(account), shifts)
            | links({"change": account_figure(account)}, shifts),
        )
        for account in CHART
        if opening[account] or closing[account] or account not in OPTIONAL
    ]
    debits = sum(max(-balance, 0) for balance in closing.values())
    return TrialBalance(rows, debits, sum(max(balance, 0) for balance in closing.values()))


def owed(balance: TrialBalance) -> Owed:
    lines = {line.account: line for line in balance.rows if CHART[line.account] is Owner.PLAYERS}
    amounts = {kind: line.closing for kind, line in lines.items()}
    behind = {kind: line.links["closing"] for kind, line in lines.items()}
    return Owed(**amounts, total=sum(amounts.values()), links=behind)


def balance_links(account: Figure, shifts: tuple[int, int], **about: int) -> dict[str, str]:
    first, last = shifts
    earlier = links({"opening": account}, (1, first - 1), **about) if first > 1 else {}
    return earlier | links({"closing": account}, (1, last), **about)


def balances_after(shift: int, tables: Collection[Stream[Any]]) -> Counter[str]:
    """Each stream's accounts as it left the shift, or as they stand if it has not.

    Wallets are reckoned back from their own balances, so a trial balance that sums to zero
    says that they agree with the streams. So is the count room, whose events fall in the shifts
    of their boxes.
    """
    balances: Counter[str] = Counter()
    for stream, then in _streams(shift, [table for table in tables if table.damaged]):
        as_it_stands = stream.shift <= shift or stream.id == COUNT_ROOM.id()
        balances.update(by_kind(stream.balances) if as_it_stands else then or {})
    kinds = {journal_figure(kind).value: kind for kind in CHART}
    later = Entry.objects.filter(stream=COUNT_ROOM.id(), shift__gt=shift, figure__in=kinds)
    for figure, gained in later.values_list("figure").annotate(Sum("amount")):
        balances[kinds[figure]] -= gained
    since = Entry.objects.filter(shift__gt=shift, figure=account_figure(WALLETS).value)
    balances[WALLETS] = (
        Wallet.objects.aggregate(sum=Sum("balance", default=0))["sum"]
        - since.aggregate(sum=Sum("amount", default=0))["sum"]
    )
    return balances


def _streams(
    shift: int, damaged: Collection[Stream[Any]]
) -> Iterator[tuple[Stream[Any], dict[str, int] | None]]:
    """Each as it stands, with its balances as it last left a shift that is no later than this."""
    left = (
        Standing.objects.filter(shift__lte=shift)
        .order_by("-shift")
        .values_list("balances", flat=True)
    )
    heads = Head.objects.exclude(stream__in=[table.id for table in damaged])
    as_left = Subquery(left.filter(stream=OuterRef("stream"))[:1])
    for id, then, *head in heads.values_list("stream", as_left, *HEAD.split(", ")):
        stream = Stream(kind_of(id), id)
        stream.load(*head)
        yield stream, then
    for table in damaged:
        yield table, left.filter(stream=table.id).first()
