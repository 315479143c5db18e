"""How much is measured: a full run, or with QUICK=1 a short one."""

import os

QUICK = os.environ.get("QUICK", "") not in ("", "0")


def size(full, quick):
    return quick if QUICK else full


SHORT_HISTORY, LONG_HISTORY = size((50_000, 500_000), (5_000, 25_000))  # events
