"""Check every chain, shoe, round and balance. Play goes on meanwhile.

The exit status is 1 if anything is wrong. Nothing is changed.
"""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from datetime import date
from itertools import chain
from pathlib import Path

import msgspec

from casino.cli.commands import ALL_WELL, FOUND_WRONG
from casino.cli.commands.serve import up_to
from casino.oversight.checkpoints.kept import read_kept
from casino.runtime.progress import progress_bar


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--table", type=_id, metavar="ID", help="only this table")
    parser.add_argument("--shift", type=_id, metavar="ID", help="only the rounds of this shift")
    for flag, name in (("--from", "first"), ("--to", "last")):
        parser.add_argument(
            flag, dest=f"{name}_day", type=_day, metavar="DAY", help=f"the {name} gaming day"
        )
    parser.add_argument(
        "--checkpoint",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="a signed checkpoint that was kept elsewhere; may be given more than once",
    )
    parser.add_argument(
        "--processes",
        type=up_to(256),
        metavar="N",
        help="how many share the tables; by default one for each core, up to 8",
    )


def run(args: Namespace) -> int:
    checkpoints = [read_kept(path) for path in args.checkpoint]
    from casino.operations.startup import start

    found_in_upgrading = start(despite_damage=True)
    from casino.oversight.audit.full import audit_floor
    from casino.reports.archive import altered_reports

    with progress_bar("Auditing") as progress:
        audit = audit_floor(
            table=args.table,
            shift=args.shift,
            first_day=args.first_day,
            last_day=args.last_day,
            checkpoints=checkpoints,
            extra_checks=chain(found_in_upgrading, altered_reports()),
            progress=progress,
            processes=args.processes,
        )
    if args.json:
        sys.stdout.buffer.write(msgspec.json.encode(audit) + b"\n")
    else:
        print(*audit.lines(), sep="\n")
    return FOUND_WRONG if audit.findings else ALL_WELL


def _id(text: str) -> int:
    if not (text.isascii() and text.isdigit() and 0 < len(text.lstrip("0")) < 10):
        raise ArgumentTypeError(f"{text[:20]!r} is not an id")
    return int(text)


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError(f"{text[:20]!r} is not a day such as 2026-03-01") from None
