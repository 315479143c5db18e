from datetime import UTC, datetime

from casino.console.charts import win_chart
from casino.reports.period import Period
from casino.reports.series import Point, WinSeries


def test_win_is_drawn_as_a_running_total_between_round_figures(floor):
    days = [datetime(2026, 3, day, 6, tzinfo=UTC) for day in (1, 2)]
    period = Period(1, 2, days[0].date(), days[1].date(), days[0], None)
    points = [Point(days[0], 9, 0, -10_000, 2_500), Point(days[1], 9, 0, 40_000, None)]
    chart = win_chart(WinSeries(period, "day", points))
    heights = {mark.text: mark.at for mark in chart.grid}
    assert list(heights) == ["−$100.00", "$0.00", "$100.00", "$200.00", "$300.00"]
    assert [mark.text for mark in chart.times] == ["01 Mar", "02 Mar", "Now"]
    corners = zip(chart.times, ("$0.00", "−$100.00", "$300.00"), strict=True)
    assert chart.win == " ".join(f"{time.at},{heights[won]}" for time, won in corners)
    assert (chart.last_win, chart.last_theoretical) == (30_000, 2_500)
