"""The geometry of the reports' charts. Templates draw them as SVG."""

from collections.abc import Sequence
from itertools import accumulate

from django.utils import timezone
from msgspec import Struct
from msgspec.structs import replace

from casino.console.context import ViewContext, money
from casino.core.money import MINUS
from casino.documents.cells import number_text
from casino.oversight.surveillance.scores import ChartPoint, Sighting
from casino.reports.bank import BankRow
from casino.reports.series import WinSeries

LEFT, RIGHT, TOP, BOTTOM = 84, 610, 12, 188  # of the plot, in a view of 640 by 216
GRID_LINES = 4
MOST_LABELS = 6
BAR_LEFT, BAR_RIGHT = 150, 570
BAR_PITCH = 22, 48  # the least and the most
BARS_AT_AN_END = 20  # of a larger floor, only the highest and the lowest holds are drawn


class Label(Struct):
    at: int
    text: str


class WinChart(Struct):
    """Each line is a running total, as the `points` of a polyline."""

    win: str
    theoretical: str
    last_win: int
    last_theoretical: int
    grid: list[Label]
    times: list[Label]


class Bar(Struct):
    name: str
    text: str
    x: int
    y: int
    width: int
    below: bool


class HoldChart(Struct):
    bars: list[Bar]
    zero: int
    height: int
    left_out: int


class ChanceChart(Struct):
    """Running totals, as the `points` of two polylines and of the polygon that chance allows."""

    seen_is: str
    seen: str
    expected: str
    chance: str
    grid: list[Label]
    steps: list[Label]


# What each kind of alert adds up, and over what.
_COUNTED = {
    "results": ("Won", "rounds"),
    "favours": ("In the player's favour", "changes"),
    "cards": ("Came out, over what was expected", "shoes"),
    "counting": ("With the count", "changes of stake"),
}


def percent(basis_points: int | None) -> str:
    return "–" if basis_points is None else f"{basis_points / 100:.2f}%".replace("-", MINUS)


def win_chart(series: WinSeries) -> WinChart | None:
    if not any(
        point.rounds or point.ledger_win or point.theoretical_win for point in series.points
    ):
        return None
    win = [0, *accumulate(point.ledger_win for point in series.points)]
    theory = [0, *accumulate(point.theoretical_win or 0 for point in series.points)]
    marks = _round_marks(min(win + theory), max(win + theory))
    across = [_scale(index, 0, len(win) - 1, LEFT, RIGHT) for index in range(len(win))]

    def height(amount: int) -> int:
        return _scale(amount, marks[0], marks[-1], BOTTOM, TOP)

    def line(amounts: list[int]) -> str:
        return " ".join(f"{x},{height(each)}" for x, each in zip(across, amounts, strict=True))

    # What an hour or a day won is drawn from its start to the next one's.
    shape = "%d %b" if series.step == "day" else "%H:%M"
    starts = [max(point.at, series.period.opened_at) for point in series.points]
    times = [
        Label(x, timezone.localtime(at).strftime(shape))
        for x, at in zip(across, starts, strict=False)
    ]
    times = times[:: len(times) // MOST_LABELS + 1]
    times.append(Label(RIGHT, "End" if series.period.ended_at else "Now"))
    grid = [Label(height(mark), money(mark)) for mark in marks]
    return WinChart(line(win), line(theory), win[-1], theory[-1], grid, times)


def hold_chart(context: ViewContext, rows: Sequence[BankRow]) -> HoldChart | None:
    holds = sorted(((row.hold_bp, row.table) for row in rows if row.hold_bp), reverse=True)
    if not holds:
        return None
    left_out = len(holds[BARS_AT_AN_END:-BARS_AT_AN_END])
    del holds[BARS_AT_AN_END:-BARS_AT_AN_END]
    low, high = min(holds[-1][0], 0), max(holds[0][0], 0)
    zero = _scale(0, low, high, BAR_LEFT, BAR_RIGHT)
    bars, pitch = [], min(max(BOTTOM // len(holds), BAR_PITCH[0]), BAR_PITCH[1])
    for index, (hold, table) in enumerate(holds):
        end = _scale(hold, low, high, BAR_LEFT, BAR_RIGHT)
        name, text = context.name("table", table), percent(hold)
        bars.append(
            Bar(name, text, min(zero, end), index * pitch + pitch // 2, abs(end - zero), hold < 0)
        )
    return HoldChart(bars, zero, len(bars) * pitch, left_out)


def chance_chart(sighting: Sighting) -> ChanceChart:
    points = [ChartPoint(0, 0, 0, 0, 0), *sighting.chart]
    if sighting.kind == "cards":  # beside the totals, the difference would be too small to see
        points = [replace(each, seen=each.seen - each.expected, expected=0) for each in points]
    seen, expected = [each.seen for each in points], [each.expected for each in points]
    above = [each.expected + each.spread for each in points]
    below = [each.expected - each.spread for each in points]
    if sighting.kind in ("favours", "counting"):
        below = [max(each, 0) for each in below]
    marks = _round_marks(min(seen + below), max(seen + above))
    across = [_scale(each.steps, 0, points[-1].steps, LEFT, RIGHT) for each in points]

    def height(amount: int) -> int:
        return _scale(amount, marks[0], marks[-1], BOTTOM, TOP)

    def line(amounts: list[int]) -> list[str]:
        return [f"{x},{height(each)}" for x, each in zip(across, amounts, strict=True)]

    seen_is, unit = _COUNTED[sighting.kind]
    text = money if sighting.kind == "results" else number_text
    return ChanceChart(
        seen_is,
        " ".join(line(seen)),
        " ".join(line(expected)),
        " ".join(line(above) + line(below)[::-1]),
        [Label(height(mark), text(mark)) for mark in marks],
        [Label(LEFT, "0"), Label(RIGHT, f"{points[-1].steps:,} {unit}")],
    )


def _scale(value: int, low: int, high: int, start: int, end: int) -> int:
    return start + (value - low) * (end - start) // (high - low)


def _round_marks(low: int, high: int) -> list[int]:
    """Round figures that take in both."""
    steps = (digit * 10**power for power in range(20) for digit in (1, 2, 5))
    step = next(step for step in steps if step * GRID_LINES >= high - low)
    return list(range(low // step * step, max(high, low + 1) + step, step))
