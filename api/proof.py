from typing import Annotated

from django.http import FileResponse, HttpResponse
from msgspec import Meta

from api.endpoint import Endpoint, operation
from api.paging import Page, Paging, page_of
from api.parsing import Input, fields
from api.routes import route
from casino.core.inputs import MAX_NAME, Id
from casino.documents.downloads import MEDIA_TYPES, send, send_written
from casino.floor.staff.access import Actor, Right
from casino.oversight.checkpoints import proofs
from casino.oversight.checkpoints.cosigning import (
    CosignatureView,
    WitnessView,
    add_cosignature,
    cosigned_note,
    list_witnesses,
)
from casino.oversight.checkpoints.kept import MAX_BYTES
from casino.oversight.checkpoints.keys import KeyView, public_keys
from casino.oversight.checkpoints.logs import current_log
from casino.oversight.checkpoints.proofs import CheckpointView, Consistency
from casino.oversight.evidence.dossier import dossier_file
from casino.oversight.evidence.file import Evidence
from casino.oversight.evidence.gathering import evidence_file
from casino.reports.evidence.gathering import shift_evidence
from ledger.events import MAX_INTEGER

PLAIN_TEXT = "text/plain; charset=utf-8"

LogNumber = Annotated[
    int, Meta(ge=1, le=1_000_000, description="Each restore starts a log. The latest by default.")
]


class WhichLog(Input, frozen=True):
    log: LogNumber | None = None


class CheckpointPaging(Paging, frozen=True, kw_only=True):
    log: LogNumber | None = None


class TwoSizes(Input, frozen=True):
    old: Annotated[int, Meta(ge=0, le=MAX_INTEGER, examples=[1])]
    new: Id | None = None
    log: LogNumber | None = None


class NewCosignature(Input, frozen=True):
    """`note` is a checkpoint with the witness's line added (c2sp.org/tlog-cosignature)."""

    key: Annotated[str, Meta(max_length=MAX_NAME + 100)]
    note: Annotated[str, Meta(max_length=MAX_BYTES)]


class Checkpoints(Endpoint):
    @operation(Right.SEE_CHECKPOINTS)
    def get(self, actor: Actor, query: CheckpointPaging) -> Page[CheckpointView]:
        """List a log's signed checkpoints, in order of size."""
        rows = proofs.checkpoints_of(query.log).filter(size__gt=query.after)[: query.limit + 1]
        return page_of([proofs.checkpoint_view(row) for row in rows], query, lambda c: c.size)


class LatestCheckpoint(Endpoint):
    @operation(Right.SEE_CHECKPOINTS)
    def get(self, actor: Actor, query: WhichLog) -> CheckpointView:
        """The latest signed checkpoint. Keep its `note` where the floor cannot reach it."""
        return proofs.last_checkpoint_of(query.log)


class LatestNote(Endpoint):
    @operation(Right.SEE_CHECKPOINTS, downloads=(PLAIN_TEXT,))
    def get(self, actor: Actor) -> HttpResponse:
        """The latest checkpoint as a bare signed note, with any cosignatures."""
        note = cosigned_note(proofs.first_or_latest_checkpoint())
        return HttpResponse(note, content_type=PLAIN_TEXT, headers={"Cache-Control": "no-store"})


class Cosignatures(Endpoint):
    @operation(
        Right.COSIGN,
        status=201,
        example={"key": "NAME+ID+KEY", "note": "ORIGIN\nSIZE\nROOT\n\n— NAME SIGNATURE\n"},
    )
    def post(self, actor: Actor, body: NewCosignature) -> CosignatureView:
        """Hand back a witness's cosignature of a checkpoint. Evidence then carries it."""
        return add_cosignature(actor=actor, **fields(body))


class Witnesses(Endpoint):
    @operation(Right.SEE_METRICS)
    def get(self, actor: Actor) -> Page[WitnessView]:
        """Each witness, and how far it has cosigned."""
        return Page(list_witnesses(actor=actor))


class OneCheckpoint(Endpoint):
    @operation(Right.SEE_CHECKPOINTS)
    def get(self, actor: Actor, size: int, query: WhichLog) -> CheckpointView:
        """An earlier checkpoint, by its size."""
        return proofs.find_checkpoint(size=size, log=query.log)


class ConsistencyProof(Endpoint):
    @operation(Right.SEE_CHECKPOINTS)
    def get(self, actor: Actor, query: TwoSizes) -> Consistency:
        """Prove that the log has only grown between two sizes (RFC 9162, section 2.1.4)."""
        return proofs.prove_consistency(**fields(query))


class PublicKeys(Endpoint):
    @operation(Right.SEE_CHECKPOINTS)
    def get(self, actor: Actor) -> Page[KeyView]:
        """Every public key that has signed checkpoints, the newest first."""
        current_log()  # a new floor makes its key on first need
        return Page(public_keys())


class EvidenceOfRound(Endpoint):
    @operation(Right.SEE_EVIDENCE, heavy=True)
    def get(self, actor: Actor, round: int) -> Evidence | HttpResponse:
        """The file that proves an ended round to `casino verify`. For staff and its players."""
        return send(evidence_file(actor=actor, round=round))


class EvidenceOfShift(Endpoint):
    @operation(Right.SEE_SHIFT_EVIDENCE, downloads=(MEDIA_TYPES["jsonl"],), heavy=True)
    def get(self, actor: Actor, shift: int) -> FileResponse:
        """The file that proves a whole shift to `casino verify`, once its reports are stored."""
        return send_written(*shift_evidence(actor=actor, shift=shift))


class DossierCopy(Input, frozen=True):
    player: (
        Annotated[Id, Meta(description="Make this player's copy, with no private notes.")] | None
    ) = None


class DossierOfRound(Endpoint):
    @operation(Right.SEE_EVIDENCE, downloads=(MEDIA_TYPES["pdf"],), heavy=True)
    def get(self, actor: Actor, round: int, query: DossierCopy) -> HttpResponse:
        """An ended round's cards, steps, money and disputes as a PDF, its evidence attached."""
        return send(dossier_file(actor=actor, round=round, player=query.player))


routes = [
    route("rounds/<id:round>/evidence", EvidenceOfRound),
    route("rounds/<id:round>/dossier", DossierOfRound),
    route("shifts/<id:shift>/evidence", EvidenceOfShift),
    route("checkpoint", LatestNote),
    route("checkpoints", Checkpoints),
    route("checkpoints/cosignatures", Cosignatures),
    route("checkpoints/witnesses", Witnesses),
    route("checkpoints/latest", LatestCheckpoint),
    route("checkpoints/keys", PublicKeys),
    route("checkpoints/consistency", ConsistencyProof),
    route("checkpoints/<id:size>", OneCheckpoint),
]
