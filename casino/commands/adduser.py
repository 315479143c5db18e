"""Add a member of staff, and print their API token."""

from argparse import ArgumentParser, Namespace

import msgspec

from casino.commands import ALL_WELL
from casino.inputs import MAX_NAME, Name
from casino.refusals import Invalid
from casino.staff.access import PLAYER, SYSTEM, Role
from games.strict_json import is_storable


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("name")
    parser.add_argument("--role", required=True, choices=[r.value for r in Role if r is not PLAYER])
    parser.add_argument("--table", type=int, help="the table at which a device enters cards")


def run(args: Namespace) -> int:
    from casino.startup import start

    _check_name(args.name)
    start(set_up=True)
    from casino.staff.members import add_member

    added = add_member(actor=SYSTEM, name=args.name, role=Role(args.role), table=args.table)
    print(f"Added {args.role} {added.id}. Their API token is shown only this once:")
    print(added.token)
    return ALL_WELL


def _check_name(name: str) -> None:
    try:
        if is_storable(name) and msgspec.convert(name, Name):
            return
    except msgspec.ValidationError:
        pass
    raise Invalid("invalid_field", f"A name is 1 to {MAX_NAME} characters of text, and not blank.")
