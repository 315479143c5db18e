"""Adding to the log: each round's ending, and each head that has moved.

All the reading and hashing is done with no lock. Only the last short write is a transaction.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice

from django.db import transaction
from django.utils import timezone

from casino.floor.shifts.projections import FLOOR
from casino.floor.staff.access import Actor, Right
from casino.floor.tables.round_events import RoundSettled, RoundVoided
from casino.oversight.checkpoints.copies import copied_size, keep_copy
from casino.oversight.checkpoints.keys import add_key, sign_checkpoint
from casino.oversight.checkpoints.logs import current_log, floor_name, read_tip
from casino.oversight.checkpoints.models import SignedCheckpoint, StoredTip
from casino.oversight.checkpoints.signed_records import Heads, LogStart, Tip, sign
from casino.runtime.connections import AWAY
from ledger.bulk import insert_many
from ledger.commands import command
from ledger.database import fetch
from ledger.errors import Damaged
from ledger.events import GENESIS, canonical, link, type_of
from ledger.merkle import Frontier
from ledger.models import Head
from ledger.notes import Checkpoint, PublicKey, entry_hash
from ledger.reading import STRIDE, Stored, read_stretches, stored_batches

ENTRIES_A_CHECKPOINT = 2_000  # on SQLite, play waits while they are written
STREAMS_AT_ONCE = 100
ENDS_A_ROUND = (RoundSettled.type, RoundVoided.type)

Sealed = tuple[str, int, str]  # an event's stream, seq and hash


def seal() -> dict[str, str]:
    """Seal all that has happened so far. Gives the streams that it refused, each with the reason.

    One damaged stream does not leave the others unsealed. A damaged log raises `Damaged`.
    """
    log = current_log()
    goals = dict(fetch("SELECT stream, seq FROM ledger_head WHERE seq > 0"))
    refused: dict[str, str] = {}
    while True:
        tip = _trusted_tip(log)
        entries = list(islice(_unsealed(tip.heads, goals, refused), ENTRIES_A_CHECKPOINT))
        if not entries:
            # Never before the commit: a copy of what was rolled back would accuse the floor.
            transaction.on_commit(partial(keep_copy, tip))
            return refused
        _append(log, tip, entries)


def replace_key(*, actor: Actor) -> PublicKey:
    """The old key hands over to the new, unless it is lost. What it signed still verifies."""
    actor.require(Right.KEEP_LOG)
    current_log()
    with command(actor) as doing:
        key = add_key(doing.lock(FLOOR), floor_name())
    with suppress(Damaged, *AWAY):  # the key is replaced all the same, and the job seals too
        seal()
    return key


def _trusted_tip(log: LogStart) -> Tip:
    copied = copied_size(log.origin)  # first, since another sealer may be at work
    tip = read_tip(log)
    if tip.size < copied:
        raise Damaged(f"log {log.origin} had {copied} entries, and the database has {tip.size}")
    return tip


def _unsealed(sealed: Heads, goals: dict[str, int], refused: dict[str, str]) -> Iterator[Sealed]:
    for stream in sorted(sealed.keys() - goals.keys()):
        if not Head.objects.filter(stream=stream).exists():
            refused[stream] = f"{stream} was sealed, and is gone"
    moved = [
        (stream, *last, goal)
        for stream, goal in sorted(goals.items())
        if (last := sealed.get(stream, (0, GENESIS)))[0] != goal and stream not in refused
    ]
    for first in range(0, len(moved), STREAMS_AT_ONCE):
        some = moved[first : first + STREAMS_AT_ONCE]
        stretches = [(id, max(seq - 1, 0), max(seq, goal)) for id, seq, _, goal in some]
        for (stream, seq, hash, goal), start in zip(some, read_stretches(stretches), strict=True):
            try:
                yield from _follow(stream, seq, hash, goal, start)
            except Damaged as error:
                refused[stream] = str(error)


def _follow(stream: str, seq: int, hash: str, goal: int, start: list[Stored]) -> Iterator[Sealed]:
    """Only what is chained to the event that was sealed last is ever signed.

    `start` has that event, and the first few after it.
    """
    rest = stored_batches(stream, start[-1][0], goal) if len(start) == STRIDE else ()
    if seq and [(each[0], each[2]) for each in start[:1]] != [(seq, hash)]:
        raise Damaged(f"{stream} no longer holds event {seq} as it was sealed")
    for batch in chain([start[1:] if seq else start], rest):
        for stored_seq, text, stored_hash, _ in batch:
            seq, hash = seq + 1, link(hash, text)
            if (stored_seq, stored_hash) != (seq, hash):
                raise Damaged(f"the chain of {stream} is broken at event {seq}")
            if seq == goal or type_of(text) in ENDS_A_ROUND:
                yield stream, seq, hash
    if seq < goal:
        raise Damaged(f"{stream} had reached event {goal}, and now ends at {seq}")


def _append(log: LogStart, old: Tip, entries: list[Sealed]) -> None:
    """If another sealer got there first, nothing is written and the signature is never seen."""
    tree = Frontier(old.size, old.peaks)
    rows = []
    for index, entry in enumerate(entries, old.size):
        nodes = tree.append(entry_hash(*entry))
        rows.append((log.number, index, *entry, " ".join([node.hex() for node in nodes])))
    note = sign_checkpoint(Checkpoint(log.origin, tree.size, tree.root))
    heads = old.heads | {stream: (seq, hash) for stream, seq, hash in entries}
    new = Tip(log.origin, tree.size, note, tree.peaks, heads)
    unmoved = StoredTip.objects.filter(log=log.number, size=old.size)
    with transaction.atomic():
        if unmoved.update(size=new.size, signed=canonical(sign(new))):
            insert_many('checkpoints_entry (log, "index", stream, seq, hash, nodes)', rows)
            SignedCheckpoint.objects.create(
                log=log.number, size=new.size, note=note, signed_at=timezone.now()
            )
            transaction.on_commit(partial(keep_copy, new))
