"""The floor's side of witnessing: it takes cosignatures, and hands them on with evidence."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Literal

from django.db import transaction
from django.utils import timezone
from msgspec import Struct

from casino.core.refusals import Conflict, Invalid
from casino.floor.staff.access import WITNESS, Actor, Right
from casino.floor.staff.models import Member
from casino.oversight.checkpoints.logs import start_of
from casino.oversight.checkpoints.models import Cosignature, Log, SignedCheckpoint, WitnessKey
from casino.oversight.checkpoints.proofs import CheckpointView, prove_consistency
from ledger.notes import BadNote, Checkpoint, PublicKey, cosigned_at, signed_only_by

KEYS_A_WITNESS = 5  # each adds to every evidence file
CLOCK_SKEW = timedelta(hours=1)
BEHIND_AFTER = timedelta(minutes=5)


class CosignatureView(Struct):
    """`at` is by the witness's own clock."""

    key: str
    log: int
    size: int
    at: datetime


class WitnessView(Struct):
    """`waiting_since` is when the floor signed the first checkpoint beyond `latest`."""

    member: int
    status: Literal["following", "behind", "silent"]
    latest: CosignatureView | None
    waiting_since: datetime | None


def add_cosignature(*, actor: Actor, key: str, note: str) -> CosignatureView:
    """A checkpoint keeps its first cosignature by each key, which says the most about its age."""
    actor.require(Right.COSIGN)
    try:
        witness = PublicKey.parse_witness(key)
    except BadNote as error:
        raise Invalid("invalid_field", f"The key cannot be read: {error}.", field="key") from None
    try:
        at, own = cosigned_at(note, witness), signed_only_by(note, witness)
        checkpoint = _own_checkpoint(note)
    except BadNote as error:
        detail = f"The note is not a checkpoint that this key cosigned: {error}."
        raise Invalid("bad_cosignature", detail, field="note") from None
    if at > timezone.now() + CLOCK_SKEW:
        detail = (
            f"The cosignature is dated {at:%Y-%m-%d %H:%M} UTC, and the floor's clock says "
            f"{timezone.now():%Y-%m-%d %H:%M}. Set the witness's clock, or the floor's."
        )
        raise Invalid("bad_cosignature", detail, field="note")
    with transaction.atomic():
        _, new = WitnessKey.objects.get_or_create(key=key, defaults={"member": actor.id})
        if new and WitnessKey.objects.filter(member=actor.id).count() > KEYS_A_WITNESS:
            detail = f"A witness may use {KEYS_A_WITNESS} keys. Ask for another witness's token."
            raise Conflict("too_many_keys", detail, field="key")
        row, _ = Cosignature.objects.get_or_create(
            key=key, log=checkpoint.log, size=checkpoint.size, defaults={"note": own, "at": at}
        )
    return _view(row)


def cosigned_note(checkpoint: CheckpointView) -> str:
    """With the floor's signatures first, and then each witness's."""
    rows = Cosignature.objects.filter(
        key__in=WitnessKey.objects.values("key"), log=checkpoint.log, size=checkpoint.size
    )
    notes = rows.order_by("key").values_list("note", flat=True)
    return checkpoint.note + "".join(note.rpartition("\n\n")[2] for note in notes)


def cosignatures_over(log: int, index: int, size: int) -> Iterator[tuple[Cosignature, list[str]]]:
    """Each key's first that covers an entry, and the proof that the log of `size` extends it."""
    for key in WitnessKey.objects.order_by("key").values_list("key", flat=True):
        covering = Cosignature.objects.filter(key=key, log=log, size__gt=index, size__lte=size)
        if row := covering.order_by("size").first():
            yield row, prove_consistency(old=row.size, new=size, log=log).proof


def list_witnesses(*, actor: Actor) -> list[WitnessView]:
    """Each active member with the role."""
    actor.require(Right.SEE_METRICS)
    members = Member.objects.filter(role=WITNESS, active=True).order_by("id")
    return [_witness(member) for member in members.values_list("id", flat=True)]


def _witness(member: int) -> WitnessView:
    of_each_key = (
        Cosignature.objects.filter(key=key).order_by("log", "size").last()
        for key in WitnessKey.objects.filter(member=member).values_list("key", flat=True)
    )
    latest = max(filter(None, of_each_key), key=lambda row: (row.log, row.size), default=None)
    if latest is None:
        return WitnessView(member, "silent", None, None)
    signed = SignedCheckpoint.objects.order_by("log", "size")
    waiting = (
        signed.filter(log=latest.log, size__gt=latest.size).first()
        or signed.filter(log__gt=latest.log).first()
    )
    since = waiting.signed_at if waiting else None
    behind = since is not None and abs(timezone.now() - since) > BEHIND_AFTER
    return WitnessView(member, "behind" if behind else "following", _view(latest), since)


def _own_checkpoint(note: str) -> SignedCheckpoint:
    claim = Checkpoint.parse(note)
    logs = [row.id for row in Log.objects.all() if start_of(row).origin == claim.origin]
    row = SignedCheckpoint.objects.filter(log__in=logs, size=claim.size).first()
    if row is None or row.note.rpartition("\n\n")[0] != note.rpartition("\n\n")[0]:
        detail = "The floor has no such checkpoint. Cosign one that it serves, just as it is."
        raise Conflict("unknown_checkpoint", detail, field="note")
    return row


def _view(row: Cosignature) -> CosignatureView:
    return CosignatureView(row.key, row.log, row.size, row.at)
