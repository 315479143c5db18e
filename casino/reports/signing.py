"""A supervisor and an auditor sign a shift's stored reports."""

from datetime import datetime
from typing import Literal, cast

from django.db import transaction
from msgspec import UNSET, Struct, UnsetType

from casino.core.refusals import Conflict, Forbidden, Invalid
from casino.floor.staff.access import MANAGER, Actor, Right
from casino.reports.archive import checked_file, recorded_hashes
from casino.reports.counting import Awaited, awaited, awaited_in_words
from casino.reports.events import ReportsSigned, Signer
from casino.reports.models import ReportSet, SignOff
from casino.reports.period import Asked, find_period
from casino.reports.projections import REPORTS
from ledger.commands import command


class SignOffView(Struct):
    role: Signer
    member: int
    at: datetime


class ShiftReports(Struct):
    """`files` has each stored file's SHA-256, and `hash` is that of `files` as canonical JSON."""

    shift: int
    status: Literal["provisional", "stored", "signed"]
    stored_at: datetime | None
    hash: str | None
    files: dict[str, str]
    signatures: list[SignOffView]
    waiting_for: list[Awaited] | UnsetType = UNSET


def shift_reports(*, actor: Actor, shift: int) -> ShiftReports:
    actor.require(Right.SEE_REPORTS)
    find_period(Asked(shift=shift))
    stored = ReportSet.objects.filter(id=shift).first()
    if stored is None:
        return ShiftReports(shift, "provisional", None, None, {}, [], awaited(shift) or UNSET)
    signed = sign_offs(shift)
    return ShiftReports(
        shift,
        "signed" if len(signed) == 2 else "stored",
        stored.stored_at,
        stored.hash,
        recorded_hashes(stored),
        signed,
    )


def sign_offs(shift: int) -> list[SignOffView]:
    rows = SignOff.objects.filter(shift=shift).order_by("seq")
    return [SignOffView(cast(Signer, row.role), row.member, row.at) for row in rows]


def sign_reports(*, actor: Actor, shift: int, role: Signer | None = None) -> ShiftReports:
    """A manager may stand in for either, and says which."""
    actor.require(Right.SIGN_REPORTS)
    if actor.role is MANAGER and role is None:
        raise Invalid("invalid_field", "Sign as `supervisor` or as `auditor`.", field="role")
    if actor.role is not MANAGER and role not in (None, actor.role):
        raise Forbidden(f"The {actor.role} role may not sign as {role}.")
    signs_as = role or cast(Signer, actor.role.value)
    reports = shift_reports(actor=actor, shift=shift)
    if reports.hash is None:
        raise Conflict(
            "reports_provisional",
            f"The reports of shift {shift} are stored, and can be signed, once it has closed."
            + (f" {awaited_in_words(reports.waiting_for)}" if reports.waiting_for else ""),
        )
    for name, hash in reports.files.items():
        checked_file(shift, name, hash)
    with transaction.atomic(savepoint=False):  # so that its reply is read before the commit
        with command(actor) as doing:
            stream = doing.lock(REPORTS)
            for earlier in sign_offs(shift):
                if earlier.role == signs_as:
                    raise Conflict(
                        "already_signed", f"Shift {shift} has its {signs_as}'s signature."
                    )
                if earlier.member == actor.id:
                    raise Conflict("same_signer", "The second signature must be another person's.")
            stream.append(ReportsSigned(shift, signs_as, actor.id, reports.hash))
        return shift_reports(actor=actor, shift=shift)
