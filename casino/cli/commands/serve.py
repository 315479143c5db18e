"""Migrate, and serve the API and the console with a worker beside them, until stopped."""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from functools import partial
from importlib import import_module
from ipaddress import ip_address

from casino.cli.commands import ALL_WELL

PORT = 8000


def up_to(most: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not 1 <= int(text) <= most:
            raise ArgumentTypeError(f"give a number from 1 to {most}")
        return int(text)

    return number


port_number = up_to(65_535)


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="the address to listen on (default 127.0.0.1)")
    add("--port", type=port_number, default=PORT, help=f"(default {PORT})")
    add("--processes", type=up_to(256), default=1, help="web processes (default 1)")
    add("--threads", type=up_to(256), default=8, help="in each web process (default 8)")
    add("--no-worker", action="store_true", help="leave jobs to `casino worker`")


def run(args: Namespace) -> int:
    from casino.operations.ports import free_address, is_listening
    from casino.operations.supervisor import supervise

    address = free_address(args.host, args.port)
    if not ip_address(address).is_loopback and not _is_named():
        os.environ["CASINO_HOSTS"] = "*"  # it was opened to a network whose names we cannot know

    def announce() -> bool:
        if listening := is_listening(address, args.port):
            host = f"[{args.host}]" if ":" in args.host else args.host
            print(f"Serving on http://{host}:{args.port}", flush=True)
        return listening

    # Loaded before forking, so that the processes share their counters, and one that is started
    # again needs no database.
    for module in ("casino.wsgi", "casino.urls"):
        import_module(module)
    from casino.operations.web import run_web
    from casino.operations.worker import run_worker

    sizes = {"processes": args.processes, "threads": args.threads}
    web = partial(run_web, address=address, port=args.port, **sizes)
    supervise({"web server": web} | ({} if args.no_worker else {"worker": run_worker}), announce)
    return ALL_WELL


def _is_named() -> bool:
    return any(os.environ.get(name, "").strip() for name in ("CASINO_URL", "CASINO_HOSTS"))
