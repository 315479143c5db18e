from datetime import UTC, datetime
from decimal import Decimal

import pytest

from casino.documents.cells import cell_text
from casino.documents.model import Kind


@pytest.mark.parametrize(
    ("cell", "kind", "text"),
    [
        (None, Kind.MONEY, ""),
        (0, Kind.MONEY, "$0.00"),
        (-100_050, Kind.MONEY, "−$1,000.50"),
        (12_345, Kind.COUNT, "12,345"),
        (12_345, Kind.TEXT, "12345"),
        (-5, Kind.PERCENT, "−0.05%"),
        (Decimal("61.50"), Kind.RATE, "61.50"),
        (90_905, Kind.DURATION, "25:15:05"),
        ("Total", Kind.TIME, "Total"),
        (datetime(2026, 1, 1, 3, tzinfo=UTC), Kind.TIME, "2025-12-31 19:00:00"),
        (datetime(2026, 11, 1, 8, 30, tzinfo=UTC), Kind.TIME, "2026-11-01 01:30:00 PDT"),
        (datetime(2026, 11, 1, 9, 30, tzinfo=UTC), Kind.TIME, "2026-11-01 01:30:00 PST"),
    ],
)
def test_a_cell_reads_as_its_kind(report, cell, kind, text):
    assert cell_text(cell, kind, report) == text


@pytest.mark.parametrize(
    ("cell", "kind"),
    [
        (25.5, Kind.MONEY),
        (Decimal("25.50"), Kind.MONEY),
        (-1, Kind.DURATION),
        (datetime.fromisoformat("2026-01-01"), Kind.TIME),
    ],
)
def test_a_cell_in_doubtful_units_is_never_shown(report, cell, kind):
    with pytest.raises(TypeError, match=f"A {kind} column cannot hold"):
        cell_text(cell, kind, report)
