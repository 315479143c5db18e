"""How much is measured: a full run, or with QUICK=1 a short one."""

import os

QUICK = os.environ.get("QUICK", "") not in ("", "0")


def size(full, quick):
    return quick if QUICK else full


TURNS = size(7, 3)  # of each pair; the median ratio counts
SHORT_HISTORY = size(50_000, 5_000)  # events
LONG_HISTORY = 10 * SHORT_HISTORY
