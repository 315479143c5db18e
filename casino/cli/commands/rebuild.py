"""Make every projection again from the events. Play waits until it is done."""

from argparse import ArgumentParser, Namespace

from casino.cli.commands import ALL_WELL


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--table", type=int, help="only this table's head, if it cannot be read. Play goes on"
    )


def run(args: Namespace) -> int:
    from casino.operations.startup import start

    start()
    from casino.floor.tables.state import TABLE
    from ledger.rebuild import rebuild, rebuild_head

    if args.table is None:
        print(f"Rebuilt every projection from {rebuild():,} events.")
    elif rebuild_head(TABLE, args.table):
        print(f"Rebuilt the head of table {args.table} from its events.")
    else:
        print(f"The head of table {args.table} can be read, and is left as it is.")
    return ALL_WELL
