"""A stream, and how each event moves it on.

Commands, `rebuild` and the audit all apply events through `Stream.apply`, so they cannot differ.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, Generic, TypeVar, get_args, get_type_hints

import msgspec
from msgspec import Struct

from ledger.errors import NoSuchStream, Overdrawn, UnreadableHead
from ledger.events import GENESIS, Event, Posting, canonical
from ledger.models import Projection, WalletEntry
from ledger.rows import P, Rows

S = TypeVar("S", bound=Struct)
H = TypeVar("H", bound=Callable[[Any, Event[Any]], None])

ROOT = "floor"  # the first stream; its shift is the floor's current one
WALLET = "wallet:"
KINDS: dict[str, "StreamKind[Any]"] = {}

_decode_balances = msgspec.json.Decoder(dict[str, int]).decode


class NoState(Struct):
    """For a stream whose commands decide by its projection rows."""


class StreamKind(Generic[S]):
    """What a kind of stream keeps, and the handlers that keep it.

    A handler may depend only on the event, its stream's state and its stream's own rows.
    """

    def __init__(
        self,
        name: str,
        state: type[S],
        *,
        numbered: bool = False,
        guarded: tuple[str, ...] = (),
        begun: Callable[[S], bool] = lambda state: True,
    ) -> None:
        """`guarded` holds the beginnings of the names of accounts that never go below zero.

        `begun` holds for every state after the first event. Any JSON object would pass for a blank.
        """
        self.name = name
        self.state = state
        self.numbered = numbered
        self.guarded = guarded
        self.begun = begun
        self.decode_state = msgspec.json.Decoder(state).decode
        self.handlers: dict[type, list[Handler[S]]] = defaultdict(list)
        self.posting_handlers: list[tuple[Handler[S], frozenset[type]]] = []
        KINDS[name] = self

    def id(self, number: int = 0) -> str:
        return f"{self.name}-{number}" if self.numbered else self.name

    def on(self, handler: H) -> H:
        """Add a handler of the events that its annotation names, as in `event: Event[A | B]`.

        Handlers run in the order they were added, which is that of the apps' layers.
        """
        for shape in _handled_by(handler):
            self.handlers[shape].append(handler)
        return handler

    def before(self, handler: H) -> H:
        """The same, for a handler that needs the state as the event found it."""
        for shape in _handled_by(handler):
            self.handlers[shape].insert(0, handler)
        return handler

    def on_postings(self, handler: "Handler[S]", *, besides: Any = None) -> "Handler[S]":
        """Add a handler of every event that moves money, `besides` those of a union of types.

        It runs after the others.
        """
        self.posting_handlers.append((handler, frozenset(_members(besides))))
        return handler


def _handled_by(handler: Callable[..., None]) -> tuple[type, ...]:
    [handled] = get_args(get_type_hints(handler)["event"])
    return _members(handled)


def _members(union: Any) -> tuple[type, ...]:
    return get_args(union) or (union,)


def offices() -> list[str]:
    """The kinds of which there is one stream, in the order in which they are locked."""
    return sorted(name for name, kind in KINDS.items() if not kind.numbered)


def kind_of(stream_id: str) -> StreamKind[Any]:
    try:
        return KINDS[stream_id.partition("-")[0]]
    except KeyError:
        raise NoSuchStream(stream_id) from None


def wallet_of(posting: Posting) -> tuple[int, int] | None:
    """The wallet that a posting touches, and what that wallet gains."""
    if posting.to.startswith(WALLET):
        return int(posting.to.removeprefix(WALLET)), posting.amount
    if posting.source.startswith(WALLET):
        return int(posting.source.removeprefix(WALLET)), -posting.amount
    return None


class Stream(Generic[S]):
    damaged = False  # its head cannot be read, so it was recovered from its events

    def __init__(self, kind: StreamKind[S], id: str, rows: Rows | None = None) -> None:
        """A stream with no events yet."""
        self.kind = kind
        self.id = id
        self.rows = Rows() if rows is None else rows
        self.seq = 0
        self.hash = GENESIS
        self.shift = 0
        self.balances: dict[str, int] = {}  # of its own accounts, with zeros left out
        self.state = kind.state()

    def load(self, seq: int, hash: str, shift: int, balances: str, state: str) -> None:
        """Pick up from a stored head."""
        self.seq, self.hash, self.shift = seq, hash, shift
        try:
            self.balances = _decode_balances(balances)
            self.state = self.kind.decode_state(state)
        except (ValueError, TypeError, RecursionError):
            raise UnreadableHead(self.id) from None
        if (
            type(seq) is not int
            or type(shift) is not int
            or (seq and not self.kind.begun(self.state))
        ):
            raise UnreadableHead(self.id)

    def head(self) -> tuple[int, str, int, str, str]:
        state = canonical(msgspec.to_builtins(self.state, str_keys=True))
        return self.seq, self.hash, self.shift, canonical(self.balances), state

    def balance(self, account: str) -> int:
        return self.balances.get(account, 0)

    def apply(self, event: Event) -> None:
        self.seq, self.hash, self.shift = event.seq, event.hash, event.shift
        shape = type(event.data)
        if event.postings:
            self._post(event)
        for handler in self.kind.handlers.get(shape, ()):
            handler(self, event)
        if event.postings:
            for handler, besides in self.kind.posting_handlers:
                if shape not in besides:
                    handler(self, event)

    def put(self, row: Projection) -> None:
        row.stream, row.seq = self.id, self.seq
        self.rows.put(row)

    def change(self, model: type[P], pk: Any, /, **fields: Any) -> P:
        """Put a row again with some fields changed. It may cost a query, which `put` never does."""
        row = self.rows.get(model, pk)
        for name, value in fields.items():
            setattr(row, name, value)
        self.put(row)
        return row

    def _post(self, event: Event) -> None:
        balances = self.balances
        for posting in event.postings:
            for account, gain in ((posting.source, -posting.amount), (posting.to, posting.amount)):
                if posting.entry is not None and account.startswith(WALLET):
                    self._enter_in_wallet(account, gain, posting, event)
                elif balance := balances.get(account, 0) + gain:
                    balances[account] = balance
                else:
                    balances.pop(account, None)
        for posting in event.postings:  # an event is one step, so only where it ends counts
            balance = balances.get(posting.source, 0)
            if balance < 0 and posting.source.startswith(self.kind.guarded):
                raise Overdrawn(posting.source, -balance)

    def _enter_in_wallet(self, account: str, gain: int, posting: Posting, event: Event) -> None:
        self.put(
            WalletEntry(
                wallet=int(account.removeprefix(WALLET)),
                number=posting.entry or 0,
                amount=gain,
                other_account=posting.source if gain > 0 else posting.to,
                type=event.type,
                shift=event.shift,
                at=event.at,
            )
        )


Handler = Callable[[Stream[S], Event[Any]], None]
