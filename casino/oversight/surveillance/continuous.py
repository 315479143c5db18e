"""The surveillance that runs by itself. It reads each round once, and remembers the scores."""

from collections.abc import Hashable, Iterable, Iterator
from datetime import timedelta
from itertools import compress, groupby, islice
from operator import attrgetter
from typing import Generic, TypeVar

import msgspec
from django.db.models import Max, QuerySet
from django.utils import timezone
from msgspec import Struct
from msgspec.structs import astuple

from casino.floor.pit.models import Adjustment
from casino.floor.staff.access import SYSTEM
from casino.floor.tables.models import Round
from casino.floor.tables.record import round_id
from casino.floor.tables.state import TABLE, TableState
from casino.oversight.surveillance.alerts import raise_unless_open
from casino.oversight.surveillance.models import Memo
from casino.oversight.surveillance.play import Adjusted, Happening, Played
from casino.oversight.surveillance.projections import ALERTS
from casino.oversight.surveillance.reading import in_order, read_adjustments, read_rounds
from casino.oversight.surveillance.scores import Score, Subject
from casino.oversight.surveillance.scoring import Habits, Scorer, ShoeSoFar, subjects_of_results
from ledger.bulk import fetch_among, fetch_each, insert_many
from ledger.commands import command
from ledger.database import fetch, snapshot
from ledger.reading import read_streams

AT_ONCE = 5_000  # rounds and changes
ROUNDS_OF_A_TABLE = 250
LOOKS_BACK = timedelta(days=30)  # at a table that it has never scored
FEW_ROUNDS, TABLES_AT_ONCE = 20, 500  # tables that are no further behind share their queries

PROGRESS = '"table", round, adjustment, seq'
MOVED = (
    "SELECT t.id, h.seq FROM tables_table t JOIN ledger_head h ON h.stream = t.stream "
    'LEFT JOIN surveillance_progress p ON p."table" = t.id WHERE h.seq <> COALESCE(p.seq, 0)'
)

K = TypeVar("K", bound=Hashable)
V = TypeVar("V", bound=Struct)


class Remembered(dict[K, V], Generic[K, V]):
    """Memos of one shape, each read when it is first wanted."""

    def __init__(self, name: str, shape: type[V]) -> None:
        self.name, self.shape = name, shape

    def __missing__(self, key: K) -> V:
        self.recall([key])
        return self[key]

    def recall(self, keys: Iterable[K]) -> None:
        """Read many in one query."""
        wanted = {self._key(key): key for key in set(keys) if key not in self}
        rows = fetch_among("SELECT key, state FROM surveillance_memo", "key", wanted)
        states: dict[str, str] = dict(rows)
        for name, key in wanted.items():
            state = states.get(name)
            self[key] = msgspec.json.decode(state, type=self.shape) if state else self.shape()

    def save(self) -> None:
        insert_many(
            "surveillance_memo (key, shift, state)",
            [
                (self._key(key), getattr(state, "shift", None), msgspec.json.encode(state).decode())
                for key, state in self.items()
            ],
            "ON CONFLICT (key) DO UPDATE SET shift = excluded.shift, state = excluded.state",
        )

    def _key(self, key: K) -> str:
        return f"{self.name} {msgspec.json.encode(key).decode()}"


class Scored(Struct):
    """A table's `Progress`."""

    table: int
    round: int
    adjustment: int
    seq: int


def has_new_play() -> bool:
    """Whether any table has moved since it was last looked at."""
    return bool(fetch(f"{MOVED} LIMIT 1"))


def score_new_play() -> bool:
    """Safe to run twice, or twice at once. Says whether there may be more."""
    scores: Remembered[Subject, Score] = Remembered("score", Score)
    shoes: Remembered[int, ShoeSoFar] = Remembered("shoe", ShoeSoFar)
    players: Remembered[int, Habits] = Remembered("player", Habits)
    scorer = Scorer(scores, shoes, players)
    with snapshot():
        stored, moved = _stored_progress(), dict(fetch(MOVED))
        progress = {table: _progress(table, stored.get(table)) for table in moved}
        taken = list(islice(in_order(list(_new_play(progress))), AT_ONCE))
        played = [each for each in taken if isinstance(each, Played)]
        scores.recall(subject for each in played for subject in subjects_of_results(each))
        shoes.recall(each.table for each in played if each.terms.follows_shoe)
        players.recall(player for each in played for player in each.bets)
        for each in taken:
            scorer.add(each)
            if isinstance(each, Adjusted):
                progress[each.table].adjustment = each.adjustment
            else:
                progress[each.table].round = each.round
    if not (more := len(taken) == AT_ONCE):
        for table, seq in moved.items():
            progress[table].seq = seq
    with command(SYSTEM) as doing:
        alerts = doing.lock(ALERTS)
        if _stored_progress() != stored:
            return False
        scores.save()
        # The last shift too, since this one may have only just begun.
        sightings = scorer.sightings(Memo.objects.filter(shift__gte=alerts.shift - 1).count())
        raise_unless_open(alerts, sightings)
        raised = {each.about for each in sightings}
        for subject in scores:
            if subject.about in raised:  # so that a closed alert comes back only on new evidence
                scores[subject] = Score()
        for memos in (scores, shoes, players) if sightings else (shoes, players):
            memos.save()
        insert_many(
            f"surveillance_progress ({PROGRESS})",
            [astuple(each) for each in progress.values()],
            'ON CONFLICT ("table") DO UPDATE SET '
            "round = excluded.round, adjustment = excluded.adjustment, seq = excluded.seq",
        )
    return more


def _new_play(progress: dict[int, Scored]) -> Iterator[Iterable[Happening]]:
    tables = [each.state for each in read_streams(TABLE, sorted(progress))]
    few: dict[int, range] = {}
    for state in tables:
        if state.round:
            # A round is scored once, and so not while it could still be corrected or voided.
            last = state.round.id - bool(state.playing or state.can_mend(state.round.id))
            ids = range(progress[state.id].round + 1, last + 1)
            if len(ids) > FEW_ROUNDS:
                yield _many_rounds(state, ids)
            elif ids:
                few[state.id] = ids
    yield from _few_rounds([state for state in tables if state.id in few], few)
    later = [(each.adjustment + 1, _ids_of(each.table)[1]) for each in progress.values()]
    sql = "SELECT id FROM pit_adjustment WHERE id BETWEEN %s AND %s ORDER BY id LIMIT 1"
    for bounds in compress(later, fetch_each(sql, later)):
        adjustments = Adjustment.objects.filter(id__range=bounds).order_by("id")
        yield list(read_adjustments(adjustments[:AT_ONCE]))


def _few_rounds(tables: list[TableState], ids: dict[int, range]) -> Iterator[list[Played]]:
    """Each table's, read for many tables together."""
    for first in range(0, len(tables), TABLES_AT_ONCE):
        some = tables[first : first + TABLES_AT_ONCE]
        rounds = Round.objects.filter(id__in=[id for table in some for id in ids[table.id]])
        for _, its_own in groupby(_by_id(rounds, some), attrgetter("table")):
            yield list(its_own)


def _many_rounds(table: TableState, ids: range) -> Iterator[Played]:
    """Some at a time, since other tables' may come first."""
    rounds, after = Round.objects.filter(id__lte=ids[-1]).order_by("id"), ids[0] - 1
    # By the ids that there are, since a restore leaves a gap of millions.
    while some := list(
        rounds.filter(id__gt=after).values_list("id", flat=True)[:ROUNDS_OF_A_TABLE]
    ):
        yield from _by_id(Round.objects.filter(id__range=(some[0], some[-1])), [table])
        after = some[-1]


def _by_id(rounds: QuerySet[Round], tables: list[TableState]) -> list[Played]:
    """And not by time, since the clock may have gone back."""
    return sorted(read_rounds(rounds, tables), key=attrgetter("round"))


def _progress(table: int, stored: tuple[int, ...] | None) -> Scored:
    if stored:
        return Scored(*stored)
    ids, long_ago = _ids_of(table), timezone.now() - LOOKS_BACK
    old = (
        Round.objects.filter(id__range=ids, started_at__lt=long_ago),
        Adjustment.objects.filter(id__range=ids, at__lt=long_ago),
    )
    round, adjustment = (rows.aggregate(last=Max("id", default=ids[0]))["last"] for rows in old)
    return Scored(table, round, adjustment, 0)


def _stored_progress() -> dict[int, tuple[int, ...]]:
    return {row[0]: row for row in fetch(f"SELECT {PROGRESS} FROM surveillance_progress")}


def _ids_of(table: int) -> tuple[int, int]:
    """Those of its rounds and adjustments lie between these."""
    return round_id(table, 0), round_id(table + 1, 0) - 1
