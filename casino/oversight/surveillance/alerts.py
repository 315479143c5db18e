"""Raising, seeing and closing alerts. To anyone who had a hand in one, it does not exist."""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import islice
from typing import Any, Literal
from urllib.parse import urlencode

import msgspec
from django.db import transaction
from django.db.models import Max
from msgspec.structs import asdict

from casino.core.inputs import given
from casino.core.money import Currency
from casino.core.refusals import Conflict, NotFound
from casino.floor.shifts.founding import floor_currency
from casino.floor.staff.access import Actor, Right
from casino.oversight.surveillance.events import AlertClosed, AlertRaised
from casino.oversight.surveillance.models import Alert
from casino.oversight.surveillance.projections import ALERTS
from casino.oversight.surveillance.scores import Sighting
from casino.oversight.surveillance.wording import sentence
from ledger.commands import Writer, command
from ledger.errors import Damaged
from ledger.reading import read_event
from ledger.secrecy import reveal
from ledger.streams import NoState

AlertStatus = Literal["open", "closed"]

ID_STEPS = 10**6


class Described(Sighting, frozen=True, kw_only=True):
    """A reason to look, and no finding of guilt. `rounds` is the search that lists its rounds.

    Chance gives as much at most once in `once_in` shifts. `staff` had a hand in it, and are never
    shown it. Each point of `chart` has running totals: minor units of results, or else counts.
    """

    detail: str
    rounds: str


class AlertView(Described, frozen=True, kw_only=True):
    """An alert that the job raised. It needs attention until somebody closes it with a note."""

    id: int
    status: AlertStatus
    shift: int
    raised_at: datetime
    closed_by: int | None
    closed_at: datetime | None
    note: str | None


def raise_unless_open(alerts: Writer[NoState], sightings: list[Sighting]) -> None:
    if not sightings:
        return
    already = {seen.about for _, seen, _ in _opened(Alert.objects.filter(closed_at=None))}
    id = Alert.objects.aggregate(last=Max("id", default=0))["last"]
    for each in sightings:
        if each.about not in already:
            id += 1 + secrets.randbelow(ID_STEPS)  # a gap in a list would tell of a hidden alert
            alerts.append(AlertRaised(id), secret=msgspec.json.decode(msgspec.json.encode(each)))


def list_alerts(
    *, actor: Actor, status: AlertStatus | None = None, after: int = 0, limit: int = 100
) -> list[AlertView]:
    """Oldest first."""
    actor.require(Right.SEE_ALERTS)
    rows = Alert.objects.filter(id__gt=after).order_by("id")
    if status:
        rows = rows.filter(closed_at__isnull=status == "open")
    return list(islice(_views(actor, rows), limit))


def see_alert(*, actor: Actor, alert: int) -> AlertView:
    actor.require(Right.SEE_ALERTS)
    for view in _views(actor, Alert.objects.filter(id=alert)):
        return view
    raise NotFound("alert", alert)


@transaction.atomic(savepoint=False)  # so that its reply is read before the commit
def close_alert(*, actor: Actor, alert: int, note: str) -> AlertView:
    actor.require(Right.CLOSE_ALERTS)
    with command(actor) as doing:
        alerts = doing.lock(ALERTS)
        if see_alert(actor=actor, alert=alert).status == "closed":
            raise Conflict("alert_closed", "This alert has been closed already.")
        alerts.append(AlertClosed(alert, actor.id), secret=note)
    return see_alert(actor=actor, alert=alert)


def describe(seen: Sighting, currency: Currency) -> Described:
    rounds = f"/api/v1/rounds?{urlencode(rounds_of(seen))}"
    return Described(**asdict(seen), detail=sentence(seen, currency), rounds=rounds)


def rounds_of(seen: Sighting) -> dict[str, object]:
    """As a search for rounds. Favours may come long after theirs, which the chart names."""
    if seen.kind == "favours":
        return {"player": seen.player}
    times = {"since": seen.since, "until": seen.until + timedelta(microseconds=1)}
    game = "blackjack" if seen.kind == "counting" else None
    return given(player=seen.player, dealer=seen.member, table=seen.table, game=game) | {
        key: moment.isoformat() for key, moment in times.items()
    }


def _views(actor: Actor, rows: Iterable[Alert]) -> Iterator[AlertView]:
    for row, seen, note in _opened(rows):
        if actor.id not in seen.staff:
            yield AlertView(
                **asdict(describe(seen, floor_currency())),
                id=row.id,
                status="closed" if row.closed_at else "open",
                shift=row.shift,
                raised_at=row.raised_at,
                closed_by=row.closed_by,
                closed_at=row.closed_at,
                note=note,
            )


def _opened(rows: Iterable[Alert]) -> Iterator[tuple[Alert, Sighting, str | None]]:
    """Each with what it says and its note. One that is damaged is the audit's to report."""
    for row in rows:
        with suppress(Damaged):
            seen = msgspec.convert(_secret(row.raised_seq), Sighting)
            yield row, seen, _secret(row.seq) if row.closed_at else None


def _secret(seq: int) -> Any:
    if (event := read_event(ALERTS.id(), seq)) is None:
        raise Damaged(f"event {seq} of the alerts is lost")
    return reveal(event).value
