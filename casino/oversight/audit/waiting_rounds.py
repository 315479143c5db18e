"""Rounds that wait to be replayed.

An audit is an eighth faster if the engine takes many rounds in a row, than if it changes places
with the stream's handlers at each one: the processor's caches do not hold the code of both.
"""

from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from django.db import DataError

from casino.oversight.audit.findings import MALFORMED, Findings, unfit
from casino.oversight.audit.replaying import RoundCheck, Seen
from games.errors import RuleError
from ledger.errors import Damaged
from ledger.events import Event

UNFIT = (Damaged, RuleError, ObjectDoesNotExist, DataError, *MALFORMED)


class WaitingRound:
    """Events that its check has yet to be given, and how the table stood when they came."""

    def __init__(self, check: RoundCheck) -> None:
        self.check = check
        self.events: list[Event[Any]] = []
        self.turns: dict[int, tuple[str | None, Seen]] = {}  # the digest and cards seen, by seq
        self.seen: Seen = None  # once the table had moved on from it

    def finish(self, findings: Findings) -> None:
        check = self.check
        for event in self.events:
            if event.seq not in self.turns:
                check.record.add(event)
                continue
            try:
                check.add(event, *self.turns[event.seq])
            except UNFIT as error:
                check.findings.append(unfit(event, error))
        try:
            check.finish(self.seen)
        except UNFIT as error:
            check.findings.append(unfit(check.record.events[-1], error))
        findings.extend(check.findings)
