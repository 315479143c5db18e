"""Gathering a round's evidence. It decrypts nothing, so it can hold only what is public."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import get_args

from casino.core.refusals import Forbidden
from casino.documents.downloads import Download
from casino.floor.shoes.events import ShoeMaking, ShoePrepared
from casino.floor.shoes.models import RetiredShoe
from casino.floor.staff.access import PLAYER, Actor, Right
from casino.floor.tables.checks import still_playing
from casino.floor.tables.models import Round
from casino.floor.tables.record import Record, table_of_stream
from casino.floor.tables.round_view import find_record
from casino.oversight.audit.findings import MALFORMED
from casino.oversight.checkpoints.cosigning import cosignatures_over
from casino.oversight.checkpoints.proofs import Sealed, prove_inclusion
from casino.oversight.evidence.file import FORMAT, Cosigned, Evidence, Proof, write_evidence
from ledger.errors import Damaged
from ledger.events import MAX_INTEGER, Event, Opening, holds, parse_event, type_of
from ledger.reading import read_event, stored_batches

SHOE_MAKING = {shape.type for shape in get_args(ShoeMaking)}


def evidence_file(*, actor: Actor, round: int) -> Download:
    """It seals the round first, if the job has not yet done so."""
    with ended_record(actor, round) as record:
        return Download(f"round-{round}.json", evidence_of(record))


@contextmanager
def ended_record(actor: Actor, round: int) -> Iterator[Record]:
    """Evidence is wanted most where events were tampered with, so that must be no crash."""
    actor.require(Right.SEE_EVIDENCE)
    try:
        yield _record(actor, round)
    except MALFORMED as error:
        raise Damaged(f"the events of round {round} cannot be made out") from error


def evidence_of(record: Record) -> bytes:
    making = _making(record)
    return write_evidence(
        Evidence(
            format=FORMAT,
            round=record.id,
            shoe=[json.loads(event.text) for event in making],
            events=[json.loads(event.text) for event in record.events],
            seed=opened_seed(making[0]),
            proof=_proof(record.events[-1]),
        )
    )


def cosignatures_of(sealed: Sealed) -> list[Cosigned]:
    last = max(each.index for each in sealed.inclusions)
    covering = cosignatures_over(sealed.log, last, sealed.size)
    return [Cosigned(row.key, row.note, proof) for row, proof in covering]


def opened_seed(prepared: Event, through: int = MAX_INTEGER) -> Opening | None:
    """If an event up to `through` opens it. The row only says where to look."""
    if not holds(prepared, ShoePrepared):
        return None
    table, number = table_of_stream(prepared.stream) or 0, prepared.data.shoe
    row = RetiredShoe.objects.filter(table=table, number=number, seq__lte=through).first()
    retired = read_event(prepared.stream, row.seq) if row else None
    opens = retired.opens if retired else ()
    return next((opening for opening in opens if opening.seq == prepared.seq), None)


def _record(actor: Actor, round: int) -> Record:
    _, record = find_record(round)
    if record.id != round:
        raise Damaged(f"the row of round {round} points to another")
    if actor.role is PLAYER and actor.id not in record.players.values():
        raise Forbidden("A player may have the evidence only of a round at which they sat.")
    if record.ending is None:
        raise still_playing(round)
    return record


def _making(record: Record) -> list[Event]:
    """The next shoe is prepared while this one is in use, so their events lie among each other."""
    started = record.started
    first = Round.objects.filter(id=record.id).values_list("shoe_seq", flat=True).first() or 0
    batches = stored_batches(started.stream, first - 1, started.seq)
    texts = (text for batch in batches for _, text, *_ in batch if type_of(text) in SHOE_MAKING)
    making: list[Event] = [
        event
        for event in map(parse_event, texts)
        if isinstance(event.data, ShoeMaking) and event.data.shoe == started.data.shoe
    ]
    if not making:
        raise Damaged(f"the shoe of round {record.id} has lost its events")
    return making


def _proof(ending: Event) -> Proof:
    sealed = prove_inclusion([(ending.stream, ending.seq)])
    [inclusion] = sealed.inclusions
    before = read_event(ending.stream, ending.seq - 1)
    if before is None:
        raise Damaged(f"{ending.stream} has lost event {ending.seq - 1}")
    return Proof(
        previous=before.hash,
        index=inclusion.index,
        path=inclusion.path,
        checkpoint=sealed.note,
        key=str(sealed.key),
        cosignatures=cosignatures_of(sealed),
    )
