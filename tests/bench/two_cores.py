"""`casino audit` of many tables, allowed two cores and allowed one. It needs Linux."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median
from typing import NamedTuple

from tests.bench import history
from tests.bench.floors import new_floor, open_tables
from tests.bench.memory import peak_megabytes
from tests.bench.sizes import QUICK, size
from tests.support.processes import MANAGE

TABLES = size(40, 20)
EVENTS_A_TABLE = size(25_000, 15_000)


def measure(server):
    first, second = sorted(os.sched_getaffinity(0))[:2]
    with new_floor(server, "--no-worker") as floor:
        tables = open_tables(floor, TABLES)
        start_up = min(audit(floor, [first, second]).seconds for _ in range(2))
        floor.inside(history.deal_at_each, [table.id for table in tables], EVENTS_A_TABLE)
        turns = [
            (audit(floor, [first]), audit(floor, [first, second]), audit(floor, [first], [second]))
            for _ in range(size(5, 3))
        ]
        if not QUICK:
            yield "audit_two_cores_mb", peak_megabytes("audit", "--processes=2", env=floor.home.env)
    assert len({said for turn in turns for run in turn for said in run.said}) == 1
    seconds = [[run.seconds for run in turn] for turn in turns]
    yield "audit_two_cores", median(one / two for one, two, _ in seconds)
    # Two audits that share nothing, at once. It is below 2 where the cores slow each other.
    yield "audit_two_cores_ceiling", median(2 * one / apart for one, _, apart in seconds)
    yield "audit_one_core_seconds", median(one for one, _, _ in seconds)
    yield "audit_two_cores_seconds", median(two for _, two, _ in seconds)
    yield "audit_start_up_seconds", start_up


class Run(NamedTuple):
    said: list[bytes]
    seconds: float


def audit(floor, *allowed):
    """One audit for each list of cores. With no flag, it finds out for itself how many it has."""

    def on(cores):
        pinned = ["taskset", "--cpu-list", ",".join(map(str, cores))]
        command = [*pinned, sys.executable, MANAGE, "audit"]
        return subprocess.check_output(command, env=floor.home.env)

    began = time.perf_counter()
    with ThreadPoolExecutor() as together:
        said = list(together.map(on, allowed))
    return Run(said, time.perf_counter() - began)
