"""The processor time of other processes, as Linux counts it."""

import os
import time
from contextlib import suppress
from pathlib import Path

from tests.support.processes import living


def processor_time(pid):
    return time.clock_gettime(~pid << 3 | 2)  # Linux's clock_getcpuclockid, which Python lacks


def family_time(parents, without=()):
    """Of these and all that descend from them, including those that have ended."""
    family, parent_of, seconds = list(parents), living(), 0
    for pid in family:
        family += [each for each, its in parent_of.items() if its == pid and each not in without]
        with suppress(OSError):  # it has just ended, and so is counted in its parent
            fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
            ended = (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")
            seconds += processor_time(pid) + ended
    return seconds
