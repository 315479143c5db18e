"""Run a Celery worker, with a beat of its own, until stopped."""

import warnings
from argparse import ArgumentParser, Namespace

from casino.commands import ALL_WELL

THREADS = 4  # so that a long audit does not hold up a time-out


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--no-beat", action="store_true", help="leave the ticks to another process")


def run(args: Namespace) -> int:
    from casino.startup import start

    start(set_up=True)
    from celery.beat import EmbeddedService
    from celery.exceptions import SecurityWarning

    from casino.celery import app

    # Its warning about root is for the sake of pickle, which no message of ours may use.
    warnings.simplefilter("ignore", SecurityWarning)
    app.loader.import_default_modules()
    app.finalize()
    if not args.no_beat:
        # A thread, since the memory transport does not reach another process.
        EmbeddedService(app, thread=True, max_interval=1).start()
    worker = app.Worker(
        pool_cls="threads",
        concurrency=THREADS,
        prefetch_multiplier=0,
        quiet=True,
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
        redirect_stdouts=False,
    )
    worker.start()
    return ALL_WELL
