"""Migrate, and serve the API and the console with a worker beside them, until stopped."""

import subprocess
import sys
from argparse import ArgumentParser, Namespace

from casino.commands import ALL_WELL


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--processes", type=int, default=1, help="web processes (default 1)")
    parser.add_argument("--threads", type=int, default=4, help="in each web process (default 4)")
    parser.add_argument("--no-worker", action="store_true", help="leave jobs to `casino worker`")


def run(args: Namespace) -> int:
    from casino.startup import start

    start(set_up=True)
    from django.db import connection
    from granian import Granian
    from granian.constants import Interfaces

    connection.close()  # a forked process must not share it
    server = Granian(
        "casino.wsgi:application",
        address=args.host,
        port=args.port,
        interface=Interfaces.WSGI,
        workers=args.processes,
        blocking_threads=args.threads,
        respawn_failed_workers=True,
        log_enabled=False,
    )
    command = [sys.executable, "-m", "casino", "worker"]
    worker = None if args.no_worker else subprocess.Popen(command)
    print(f"Serving on http://{args.host}:{args.port}", flush=True)
    try:
        server.serve()
    finally:
        if worker:
            worker.terminate()
            worker.wait()
    return ALL_WELL
