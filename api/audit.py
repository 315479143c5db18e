from datetime import datetime
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from api.endpoint import Endpoint, operation
from api.paging import Cursor, Limit, Page, Paging, page_of
from api.parsing import Input, fields
from api.rounds import ActionList, CardList, plain
from api.routes import route
from casino.core.inputs import AmountOrZero, Id, ShiftId
from casino.core.refusals import Invalid
from casino.floor.staff.access import Actor, Right
from casino.oversight.audit.continuous import AuditStatus, audit_status
from casino.oversight.audit.recording import FindingView, list_findings
from casino.oversight.audit.rounds import RoundAudit, audit_round
from casino.oversight.audit.search import RoundSummary, search_rounds
from casino.oversight.audit.what_if import WhatIf, what_if
from games.driver import Status
from games.registry import GAMES

Moment = Annotated[datetime, Meta(tz=True, examples=["2026-03-01T18:00:00Z"])]

PlayedGame = Annotated[str, Meta(extra_json_schema={"enum": list(GAMES)})]


class RoundFilters(Input, frozen=True):
    """A stake is all that was wagered in the round or, with a `player`, all that they wagered."""

    table: Id | None = None
    player: Id | None = None
    dealer: Id | None = None
    game: PlayedGame | None = None
    status: Status | None = None
    corrected: bool | None = None
    shift: ShiftId | None = None
    from_shift: ShiftId | None = None
    to_shift: ShiftId | None = None
    since: Moment | None = None
    until: Moment | None = None
    min_stake: AmountOrZero | None = None
    max_stake: AmountOrZero | None = None

    def __post_init__(self) -> None:
        for name, moment in (("since", self.since), ("until", self.until)):
            if moment and not 1 < moment.year < 9999:  # beyond these, it may have no time in UTC
                raise Invalid("invalid_field", f"`{name}` is out of range.", field=name)


class RoundSearch(RoundFilters, frozen=True):
    after: Cursor = 0
    limit: Limit = 100


class Supposition(Input, frozen=True):
    """Each replaces the round's own. In `cards`, a `??` keeps the card that was there."""

    cards: CardList | None = None
    actions: ActionList | None = None


class FindingSearch(Paging, frozen=True):
    shift: ShiftId | None = None
    table: Id | None = None
    round: Id | None = None


class Rounds(Endpoint):
    @operation(Right.AUDIT_ROUNDS)
    def get(self, actor: Actor, query: RoundSearch) -> Page[RoundSummary]:
        """Find rounds, newest first. A player finds only their own."""
        found = search_rounds(actor=actor, **fields(replace(query, limit=query.limit + 1)))
        return page_of(found, Paging(limit=query.limit), lambda round: round.id)


class AuditOfRound(Endpoint):
    @operation(Right.AUDIT_ROUNDS, heavy=True)
    def get(self, actor: Actor, round: int) -> RoundAudit:
        """Check a round's chain, cards and money, and tell the hand in words."""
        return audit_round(actor=actor, round=round)


class WhatIfs(Endpoint):
    @operation(Right.AUDIT_ROUNDS, example={"cards": "6H ?? ?? ??"}, heavy=True)
    def post(self, actor: Actor, round: int, body: Supposition) -> WhatIf:
        """Replay a round with a card or an answer changed, and see each seat's difference.

        Nothing is changed. There is no shoe, so give any further card that the hand would need.
        """
        return what_if(actor=actor, round=round, cards=body.cards, actions=plain(body.actions))


class FindingsOnRecord(Endpoint):
    @operation(Right.SEE_FINDINGS)
    def get(self, actor: Actor, query: FindingSearch) -> Page[FindingView]:
        """List what audits have found, oldest first."""
        found = list_findings(actor=actor, **fields(replace(query, limit=query.limit + 1)))
        return page_of(found, query, lambda finding: finding.id)


class LatestAudit(Endpoint):
    @operation(Right.SEE_FINDINGS)
    def get(self, actor: Actor) -> AuditStatus:
        """See how far the audit that runs by itself has got, and its verdict."""
        return audit_status(actor=actor)


routes = [
    route("audit", LatestAudit),
    route("rounds", Rounds),
    route("rounds/<id:round>/audit", AuditOfRound),
    route("rounds/<id:round>/what-if", WhatIfs),
    route("findings", FindingsOnRecord),
]
