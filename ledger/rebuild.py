"""Make every projection again from the events, while commands wait."""

from django.db.models import Count, Max, Model, Sum

from ledger.commands import HEAD
from ledger.database import commands_held, execute, insert
from ledger.errors import Damaged
from ledger.events import link, parse_event
from ledger.models import Head, Wallet, WalletEntry
from ledger.reading import stored_batches, stream_ids
from ledger.rows import projections
from ledger.streams import Stream, kind_of


def rebuild() -> int:
    """Gives the number of events. It builds on no broken chain, which would bury the damage."""
    with commands_held():
        reached = dict(Head.objects.values_list("stream", "seq"))
        derived: list[type[Model]] = [*projections(), Head, Wallet]
        for model in derived:
            execute(f'DELETE FROM "{model._meta.db_table}"')
        rebuilt = {id: _rebuild_stream(id) for id in stream_ids()}
        for id, seq in reached.items():
            if rebuilt.get(id, 0) < seq:
                raise Damaged(f"{id} had reached event {seq}, and now ends at {rebuilt.get(id, 0)}")
        _rebuild_wallets()
    return sum(rebuilt.values())


def _rebuild_stream(id: str) -> int:
    stream = Stream(kind_of(id), id)
    for batch in stored_batches(id):
        for seq, text, hash, encrypted in batch:
            if seq != stream.seq + 1 or hash != link(stream.hash, text):
                raise Damaged(f"the chain of {id} is broken at event {stream.seq + 1}")
            stream.apply(parse_event(text, hash, encrypted))
        stream.rows.write()
    insert(f"ledger_head (stream, {HEAD})", [(id, *stream.head())])
    return stream.seq


def _rebuild_wallets() -> None:
    totals = WalletEntry.objects.values_list("wallet").annotate(
        Sum("amount"), Count("number"), Max("number")
    )
    wallets = []
    for wallet, balance, entries, last in totals:
        if entries != last or balance < 0:
            raise Damaged(f"wallet {wallet} has lost some of its {last} entries")
        wallets.append((wallet, balance, entries))
    insert("ledger_wallet (id, balance, entries)", wallets)
