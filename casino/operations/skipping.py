"""Passing over the ids that may have been given out between a backup and its restore.

Evidence, printed slips and other systems still hold those, and they must name nothing new.
"""

from datetime import datetime

from casino.floor.cage.models import Exclusion, Player
from casino.floor.pit.models import Slip
from casino.floor.staff.models import Member
from casino.floor.tables.models import Table
from casino.floor.tables.record import ROUNDS_A_TABLE
from casino.oversight.checkpoints.copies import copied_size
from casino.oversight.checkpoints.signed_records import LogStart
from casino.oversight.disputes.models import Dispute
from ledger.models import Projection
from ledger.rows import next_id

LEAST_ROUNDS = 1_000_000
ROUNDS_A_SECOND = 10  # more than any table plays
MOST_ROUNDS = ROUNDS_A_TABLE // 10  # so that a very old backup leaves numbers to play with
RARER = 1_000  # than rounds are tables, slips and the like


def rounds_to_skip(log: LogStart, taken_at: datetime, now: datetime) -> int:
    """It grows with the backup's age, so that a second restore of it passes what the first began.

    Each log that was lost may have begun with a restore, and skipped as many itself.
    """
    age = max(int((now - taken_at).total_seconds()), 0)
    guess = LEAST_ROUNDS * (1 + len(log.lost)) + ROUNDS_A_SECOND * age
    return min(guess, MOST_ROUNDS) + _most_lost(log)


def ids_to_skip(log: LogStart, rounds: int) -> dict[str, tuple[int, int]]:
    """The first and last of each kind."""
    few = rounds // RARER + _most_lost(log)
    counts: dict[type[Projection], int] = {Table: few, Slip: few, Dispute: few}
    # A floor that has only moved to another database numbers its people on as before.
    if log.lost or not (log.follows and copied_size(log.follows)):
        counts |= {Player: rounds, Member: few, Exclusion: few}  # players come in whole lists
    return {
        str(model._meta.model_name): (first := next_id(model), first + count - 1)
        for model, count in counts.items()
    }


def _most_lost(log: LogStart) -> int:
    """Of any one stream's events, each of which took an id at most."""
    return sum(
        max((last - first + 1 for first, last in loss.events.values()), default=loss.size)
        for loss in log.lost
    )
