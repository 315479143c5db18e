"""A finding as the console words it: in the currency, and on the casino's clocks.

What went on record is text in minor units and UTC. Only what is surely a sum or a time is changed.
"""

import json
import re
from contextlib import suppress
from datetime import datetime

from django.utils import timezone

from casino.console.context import money
from casino.documents.cells import time_text
from casino.oversight.audit.findings import Finding
from casino.oversight.audit.recording import FindingView

# Every whole number under one of these keys is a sum of money.
SUMS = re.compile(
    "amount|average_bet|balance of .*|balances|cash|chips|closer|collect(ed|ion)|commission|drop"
    "|expected|figures|float|from_wallets|house_win|net|opener|over_short|pot|shares|stakes?"
    "|theoretical_win|wagered|won"
)
SUM_IN_WORDS = re.compile(r"(?:^|(?<=, ))-?[0-9]{1,16}(?= from \S+ to | after entry )")
MOMENT = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?(Z|\+00:00)")


def finding_text(finding: Finding | FindingView) -> str:
    sides = " Expected {}; found {}."
    said = finding.detail.removesuffix(sides.format(finding.expected, finding.found))
    if said == finding.detail:
        return said
    shown = _side(finding.expected), _side(finding.found)
    # Times that differ by seconds would otherwise look the same.
    return finding.detail if shown[0] == shown[1] else said + sides.format(*shown)


def _side(text: str) -> str:
    with suppress(RecursionError, ValueError):
        if isinstance(value := json.loads(text), dict):
            text = _fields(value, is_sum=False)
    text = SUM_IN_WORDS.sub(lambda found: money(int(found[0])), text)
    return MOMENT.sub(_local, text)


def _fields(fields: dict[str, object], *, is_sum: bool) -> str:
    said = (
        f"{key} {_value(value, is_sum=is_sum or bool(SUMS.fullmatch(key)))}"
        for key, value in fields.items()
    )
    return ", ".join(said) or "nothing"


def _value(value: object, *, is_sum: bool) -> str:
    if isinstance(value, dict):
        return f"({_fields(value, is_sum=is_sum)})"
    if is_sum and type(value) is int:
        return money(value)
    return "none" if value is None else json.dumps(value, ensure_ascii=False)


def _local(found: re.Match[str]) -> str:
    try:
        return time_text(datetime.fromisoformat(found[0]), timezone.get_current_timezone())
    except (OverflowError, ValueError):
        return found[0]
