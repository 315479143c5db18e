"""Make every projection again from the events, while commands wait."""

from collections.abc import Callable

from django.db.models import Count, Max, Model, Sum

from ledger.commands import HEAD
from ledger.database import commands_held, execute, insert
from ledger.errors import Damaged
from ledger.events import parse_event
from ledger.models import Head, Wallet, WalletEntry
from ledger.reading import read_stream, stream_ids, whole_chain
from ledger.rows import projections
from ledger.streams import S, Stream, StreamKind, kind_of

Progress = Callable[[float], None]


def rebuild(progress: Progress | None = None) -> int:
    """Gives the number of events. It builds on no broken chain, which would bury the damage."""
    with commands_held():
        reached, done = _reached(), 0
        derived: list[type[Model]] = [*projections(), Head, Wallet]
        for model in derived:
            execute(f'DELETE FROM "{model._meta.db_table}"')
        for id, seq in reached.items():
            stream = Stream(kind_of(id), id)
            for batch in whole_chain(id, seq):
                for _, text, hash, encrypted in batch:
                    stream.apply(parse_event(text, hash, encrypted))
                stream.rows.write()
                done += len(batch)
                if progress:
                    progress(done / max(sum(reached.values()), done))
            insert(f"ledger_head (stream, {HEAD})", [(id, *stream.head())])
        _rebuild_wallets()
    return done


def rebuild_head(kind: StreamKind[S], number: int) -> bool:
    """Make one stream's head again if it cannot be read, while the others play on."""
    stream = read_stream(kind, number)
    if stream.damaged:
        insert(
            f"ledger_head (stream, {HEAD})",
            [(stream.id, *stream.head())],
            f"ON CONFLICT (stream) DO UPDATE SET ({HEAD}) = "
            "(excluded.seq, excluded.hash, excluded.shift, excluded.balances, excluded.state) "
            # It may have been put right meanwhile, and have played on.
            "WHERE ledger_head.seq <= excluded.seq",
        )
    return stream.damaged


def require_whole_chains() -> None:
    """It reads only what every release has had, so it can come before any migration."""
    for id, seq in _reached().items():
        for _ in whole_chain(id, seq):
            pass


def _reached() -> dict[str, int]:
    """Each stream, with the event at which its head stands."""
    return dict.fromkeys(stream_ids(), 0) | dict(Head.objects.values_list("stream", "seq"))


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
