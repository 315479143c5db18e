"""Choose between whole readings of a file by the file's own evidence, or decline to.

A reading is never chosen row by row, nor for making one row come right: it must explain several
rows that its rival cannot, and three times as many as the other way about.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from casino.checklog.judge import Judge

T = TypeVar("T")
Outcome = tuple[str, ...]  # the kinds of fault in a row

AMPLE = 60  # rows on which readings differ, between looks at the score
ENOUGH = 1200  # such rows, after which more would not help


def choose(
    judges: Mapping[T, Judge],
    rows: Iterable[list[str]],
    *,
    margin: int,
    is_usual: Callable[[T], bool] = lambda reading: True,
) -> list[T]:
    """The one reading that the rows bear out, or else those between which they do not decide."""
    readings = list(judges)
    if len(readings) == 1:
        return readings
    tally: Counter[tuple[Outcome, ...]] = Counter()

    def score(one: int, other: int) -> tuple[int, int, int]:
        wins = losses = differences = 0
        for outcomes, count in tally.items():
            wins += count * (not outcomes[one] and bool(outcomes[other]))
            losses += count * (not outcomes[other] and bool(outcomes[one]))
            differences += count * (outcomes[one] != outcomes[other])
        return wins, losses, differences

    def routs(one: int, other: int) -> bool:
        wins, losses, _ = score(one, other)
        return wins >= 3 * losses + margin

    def beats(one: int, other: int) -> bool:
        wins, losses, differences = score(one, other)
        if is_usual(readings[one]) and not is_usual(readings[other]):
            return wins > losses or not losses
        return routs(one, other) or (not differences and one < other)

    def best(test: Callable[[int, int], bool]) -> list[T]:
        places = range(len(readings))
        return [readings[a] for a in places if all(test(a, b) for b in places if b != a)][:1]

    for cells in rows:
        outcomes = tuple(
            [tuple([kind for kind, _ in judge(cells).faults]) for judge in judges.values()]
        )
        if len(set(outcomes)) > 1:
            tally[outcomes] += 1
            if tally.total() % AMPLE == 0 and (best(routs) or tally.total() >= ENOUGH):
                break
    places = range(len(readings))
    unbeaten = [readings[a] for a in places if not any(beats(b, a) for b in places if b != a)]
    return best(routs) or best(beats) or (unbeaten if len(unbeaten) > 1 else readings)
