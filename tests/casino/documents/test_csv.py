import csv
from dataclasses import replace
from io import StringIO

import pytest

from casino.documents.formats import FORMATS


def names_in(document):
    text = StringIO(FORMATS["csv"].render(document).decode("utf-8-sig"), newline="")
    return [row["name"] for row in csv.DictReader(text)]


def test_a_report_is_keys_then_plain_figures_section_by_section(report):
    assert FORMATS["csv"].render(report).decode().split("\r\n") == [
        "\N{BYTE ORDER MARK}table,rounds,win,hold,pace,open,closed",
        "PB 1,1200,5500.00,18.33,47.5,25:15:05,2026-07-01 12:00:00-07:00",
        "PB 2,,-25.50,,,,",
        "Total,1200,5474.50,,,,",
        "",
        "Owed",
        "account,balance",
        "Wallets,1.00",
        "",
    ]


def test_provisional_totals_say_so(report):
    assert b"Total (provisional),1200" in FORMATS["csv"].render(replace(report, provisional=True))


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "\tx", "\rx", " =1", "＝1"])
def test_text_that_looks_like_a_formula_gets_a_leading_quote(listing, name):
    assert names_in(listing([name])) == [f"'{name}"]


def test_other_text_is_unchanged(listing, awkward_names):
    names = [name for name in awkward_names if name != "=1+1"] + ["two\nlines"]
    assert names_in(listing(names)) == names
