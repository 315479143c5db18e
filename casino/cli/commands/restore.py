"""Bring a floor back from a backup, into an empty database."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from casino.cli.commands import ALL_WELL
from ledger.errors import KeyTrouble

MAY_BE_LOST = """\
The restore cannot know which exclusions and revocations came after the backup. Any that did are
undone: a barred or self-excluded player can play, and a revoked token, a deactivated or demoted
member and an old password all work again. Enter them again before you open the floor."""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="as `casino backup` wrote it")
    parser.add_argument(
        "--checkpoint",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="a signed note from after the backup, so that the loss goes on record",
    )


def run(args: Namespace) -> int:
    import django

    from casino.oversight.checkpoints.kept import read_kept

    notes = [read_kept(path) for path in args.checkpoint]
    django.setup()
    from casino.operations.restoring import restore
    from casino.oversight.checkpoints.sealing import seal

    restored = restore(path=args.file, checkpoints=notes)
    manifest = restored.manifest
    print(f"Restored {manifest.events:,} events, as of {manifest.taken_at:%Y-%m-%d %H:%M:%S} UTC.")
    print(f"Rounds voided: {restored.voided}. Shoes retired: {restored.retired}.")
    firsts = ", ".join(f"{kind} {last + 1}" for kind, (_, last) in restored.skipped.items())
    print(f"So that no lost id is used again, each table skips {restored.rounds_skipped:,} rounds.")
    print(f"Other ids go on from {firsts}.")
    print(f"Checkpoints go on in a new log, {restored.log.origin}.")
    if restored.log.lost:
        print("Later checkpoints show that events were lost. `casino audit` says which.")
    print(MAY_BE_LOST)
    try:
        seal()
    except KeyTrouble as trouble:
        print(trouble)  # the floor is back all the same
    return ALL_WELL
