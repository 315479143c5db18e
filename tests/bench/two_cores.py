"""`casino audit` of many tables, allowed two cores and allowed one. It needs Linux."""

import os
import resource
import subprocess
import sys
import time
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
    cores = sorted(os.sched_getaffinity(0))[:2]
    with new_floor(server, "--no-worker") as floor:
        tables = open_tables(floor, TABLES)
        start_up = audit(floor, cores)
        floor.inside(history.deal_at_each, [table.id for table in tables], EVENTS_A_TABLE)
        turns = [(audit(floor, cores[:1]), audit(floor, cores)) for _ in range(size(5, 3))]
        if not QUICK:
            yield "audit_two_cores_mb", peak_megabytes("audit", "--processes=2", env=floor.home.env)
    assert len({run.said for turn in turns for run in turn}) == 1
    yield "audit_two_cores", median(one.wall / two.wall for one, two in turns)
    yield "audit_one_core_seconds", median(one.wall for one, _ in turns)
    yield "audit_two_cores_seconds", median(two.wall for _, two in turns)
    yield "audit_start_up_seconds", start_up.wall
    # Above 1 where the cores slow each other, as two threads of one physical core do.
    yield "audit_two_cores_processor", median(two.processor / one.processor for one, two in turns)


class Run(NamedTuple):
    said: bytes
    wall: float
    processor: float


def audit(floor, cores):
    """With no flag, so that it finds out for itself how many cores it has."""
    command = ["taskset", "--cpu-list", ",".join(map(str, cores)), sys.executable, MANAGE, "audit"]
    wall, processor = time.perf_counter(), childrens_time()
    said = subprocess.check_output(command, env=floor.home.env)
    return Run(said, time.perf_counter() - wall, childrens_time() - processor)


def childrens_time():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
