"""Bots play every game over HTTP while processes are killed, disks fill up and clocks are set.

The seed fixes the faults and the bots' choices. The cards and the timing differ from run to run.
The exit status is 1 if anything was lost, repeated or left undone.
"""

import shutil
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from random import Random
from statistics import median

from tests.soak import reckoning
from tests.soak.book import Book
from tests.soak.client import Client
from tests.soak.crowd import Crowd
from tests.soak.deployments import Compose, OneMachine
from tests.soak.faults import Faults
from tests.soak.plants import PLANTS
from tests.support.services import tidy_up_on_signals

DEPLOYMENTS = {"postgresql": Compose, "sqlite": OneMachine}
PROBLEMS_SHOWN = 40


def soak(deployment, book, args):
    rng = Random(args.seed)
    token = deployment.open()
    manager = Client(deployment.ports, book, 1, token)
    crowd = Crowd(manager, rng)
    faults = Faults(deployment, crowd, rng, args.only)
    if args.plant:
        PLANTS[args.plant](deployment)
    with crowd:
        faults.run(args.seconds, args.kills)
        deployment.wait_until_serving()
    if waits := faults.watch.waits_for_503:
        book.counts["ms to a 503, median"] = round(median(waits) * 1000)
        book.counts["ms to a 503, slowest"] = round(max(waits) * 1000)
    if not book.problems:
        crowd.office.count_the_cage()
        crowd.pit_boss.end_shift()
        reckoning.check_books(manager)
    reckoning.check_money(deployment, manager)
    if not book.problems:  # or it might wait for what cannot come
        reckoning.check_jobs(deployment, manager)
    reckoning.check_stop(deployment, book)
    reckoning.check_ledger(deployment, book)


def report(book, folder):
    for what, count in sorted(book.counts.items()):
        print(f"{count:>10,}  {what}")
    for fault in book.skipped:
        print(f"SKIPPED: {fault}")
    for problem in book.problems[:PROBLEMS_SHOWN]:
        print(f"PROBLEM: {problem}")
    if book.problems:
        print(f"FAILED, with {len(book.problems):,} problems. The log is in {folder}.")
    else:
        print("Every command is in the ledger once, and every balance equals the book.")
        shutil.rmtree(folder)


def main():
    parser = ArgumentParser(prog="make soak", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--seconds", type=int, default=60, help="of faults; each comes at least once"
    )
    parser.add_argument(
        "--kills", type=int, default=0, help="then kill until each database has had so many"
    )
    parser.add_argument("--only", default="", help="the faults whose names hold these words")
    parser.add_argument("--database", choices=DEPLOYMENTS, help="(default: one after the other)")
    parser.add_argument("--plant", choices=PLANTS, help="a fault that must make the run fail")
    args = parser.parse_args()
    tidy_up_on_signals()
    failed = False
    for name in [args.database] if args.database else DEPLOYMENTS:
        book, folder = Book(), Path(tempfile.mkdtemp(prefix="casino-soak-"))
        with DEPLOYMENTS[name](folder) as deployment:
            print(f"On {deployment.name}, with seed {args.seed}, in {folder}", flush=True)
            soak(deployment, book, args)
        report(book, folder)
        failed |= bool(book.problems)
    return failed


sys.exit(main())
