"""One command is one transaction: lock, decide, append in one INSERT, update the projections.

Locks are taken here and nowhere else: streams in order of id, and then wallets in order of id.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any, Protocol, TypeVar

from django.db import transaction
from msgspec.structs import replace

from ledger.database import execute_last, insert, inserts
from ledger.errors import NoSuchStream, Overdrawn, UnreadableHead
from ledger.event_types import Data
from ledger.events import (
    FORMAT,
    Event,
    Opening,
    Posting,
    canonical,
    link,
    parse_event,
    require_plain,
)
from ledger.locks import HEAD_ROW, WALLET_ROW, lock_row
from ledger.models import StoredEvent
from ledger.rows import Rows
from ledger.secrecy import conceal
from ledger.streams import ROOT, WALLET, S, Stream, StreamKind, wallet_of

D = TypeVar("D", bound=Data)

HEAD = "seq, hash, shift, balances, state"
_SHIFT_AND_HEAD = f"(SELECT shift FROM ledger_head WHERE stream = '{ROOT}'), {HEAD}"


def move(source: str, to: str, amount: int) -> list[Posting]:
    """The postings for an amount that may be nothing, or may go the other way."""
    if amount < 0:
        return [Posting(to, source, -amount)]
    return [Posting(source, to, amount)] if amount else []


class Author(Protocol):
    """Who gives a command, and who countersigns it, as its events name them."""

    @property
    def ref(self) -> str: ...

    @property
    def countersigned_by(self) -> str | None: ...


class Writer(Stream[S]):
    """A stream that a command has locked. Its state follows each event that is appended."""

    def __init__(self, kind: StreamKind[S], id: str, command: "Command") -> None:
        super().__init__(kind, id, command.rows)
        self.command = command
        self.current_shift = 0  # the floor's, which this stream may not have reached yet

    def append(
        self,
        data: D,
        postings: Iterable[Posting] = (),
        *,
        secret: object = None,
        opens: Iterable[Opening] = (),
    ) -> Event[D]:
        """`opens` takes what `reveal` gives for earlier events of this stream."""
        require_plain(data)
        command = self.command
        event = Event(
            FORMAT, self.id, self.seq + 1, data.type, command.at, self.shift, command.actor, data,
            countersigned_by=command.countersigned_by,
            postings=tuple([command.enter(posting) for posting in postings]),
            opens=tuple(opens),
        )  # fmt: skip
        encrypted = None if secret is None else conceal(event, secret)
        text = canonical(event)
        # Read back, so that nothing is stored that could not be read, or would be read otherwise.
        stored: Event[Any] = parse_event(text, link(self.hash, text), encrypted)
        command.events.append(stored)
        self.apply(stored)
        return stored


class Command:
    def __init__(self, author: Author) -> None:
        self.actor, self.countersigned_by = author.ref, author.countersigned_by
        self.at = datetime.now(UTC)
        self.events: list[Event] = []
        self.rows = Rows()
        self._streams: list[tuple[Writer[Any], int]] = []  # each with its seq when it was locked
        self._wallets: dict[int, tuple[int, int]] = {}  # balance and number of entries
        self._last_lock: tuple[int, str, int] = (0, "", 0)

    def lock(self, kind: StreamKind[S], number: int = 0, *, create: bool = False) -> Writer[S]:
        self._keep_order((0, kind.name, number))
        stream = Writer(kind, kind.id(number), self)
        if create:
            insert(
                f"ledger_head (stream, {HEAD})",
                [(stream.id, *stream.head())],
                "ON CONFLICT DO NOTHING",
            )
        found = lock_row(stream.id, _SHIFT_AND_HEAD, HEAD_ROW, stream.id)
        if not found:
            lost = StoredEvent.objects.filter(stream=stream.id).exists()
            raise (UnreadableHead if lost else NoSuchStream)(stream.id)
        current_shift, *head = found[0]
        stream.load(*head)
        stream.current_shift = max(current_shift or 0, stream.shift)
        self._streams.append((stream, stream.seq))
        self.at = datetime.now(UTC)  # after any wait, so that a stream's times keep their order
        return stream

    def enter(self, posting: Posting) -> Posting:
        """Check a posting, and give it its number if it touches a wallet."""
        if type(posting.amount) is not int or posting.amount <= 0:
            raise ValueError(f"A posting's amount is a positive whole number: {posting}.")
        require_plain(posting.amount)
        if (touched := wallet_of(posting)) is None:
            return posting
        wallet, gain = touched
        balance, entries = self._wallets.get(wallet) or self._lock_wallet(wallet)
        if balance + gain < 0:
            raise Overdrawn(f"{WALLET}{wallet}", -(balance + gain))
        require_plain(balance + gain)
        self._wallets[wallet] = balance + gain, entries + 1
        return replace(posting, entry=entries + 1)

    def lock_wallets(self, wallets: Iterable[int]) -> None:
        """So that commands about one player take turns, whichever streams they are in."""
        for wallet in sorted(set(wallets) - self._wallets.keys()):
            self._wallets[wallet] = self._lock_wallet(wallet)

    def wallet_balance(self, wallet: int) -> int:
        """What a wallet holds, which no other command can lessen until this one ends."""
        if wallet in self._wallets:
            return self._wallets[wallet][0]
        found = lock_row(f"{WALLET}{wallet}", "balance", WALLET_ROW, wallet)
        return int(found[0][0]) if found else 0

    def write(self) -> None:
        writes = inserts(
            "ledger_event (stream, seq, text, hash, encrypted)",
            [(each.stream, each.seq, each.text, each.hash, each.encrypted) for each in self.events],
        )
        for stream, locked_at in self._streams:
            if stream.seq != locked_at:
                require_plain(stream.balances)
                sql = f"UPDATE ledger_head SET ({HEAD}) = (%s, %s, %s, %s, %s) WHERE stream = %s"
                writes.append((sql, [*stream.head(), stream.id]))
        for wallet, totals in self._wallets.items():
            if totals == (0, 0):  # its row was made only to be locked
                writes.append(("DELETE FROM ledger_wallet WHERE id = %s", [wallet]))
            else:
                sql = "UPDATE ledger_wallet SET (balance, entries) = (%s, %s) WHERE id = %s"
                writes.append((sql, [*totals, wallet]))
        execute_last(writes + self.rows.upserts())
        self._streams.clear()  # they point back here, and would wait for the garbage collector

    def _lock_wallet(self, wallet: int) -> tuple[int, int]:
        self._keep_order((1, WALLET, wallet))
        # The update changes nothing. It locks the row, whether it is new or not.
        upsert = (
            "INSERT INTO ledger_wallet (id, balance, entries) VALUES (%s, 0, 0) "
            "ON CONFLICT (id) DO UPDATE SET entries = ledger_wallet.entries "
            "RETURNING balance, entries"
        )
        [(balance, entries)] = lock_row(
            f"{WALLET}{wallet}", "balance, entries", WALLET_ROW, wallet, upsert=upsert
        )
        return balance, entries

    def _keep_order(self, lock: tuple[int, str, int]) -> None:
        if lock <= self._last_lock:
            raise RuntimeError(f"Locking {lock[1:]} after {self._last_lock[1:]} could deadlock.")
        self._last_lock = lock


@contextmanager
def command(author: Author) -> Iterator[Command]:
    """Nothing is written until the block ends, and nothing at all if it raises."""
    with transaction.atomic(savepoint=False):
        started = Command(author)
        yield started
        started.write()
