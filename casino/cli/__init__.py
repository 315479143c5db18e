"""The `casino` command."""

import argparse
import os
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper
from types import ModuleType
from typing import NoReturn

from casino.cli import commands
from casino.cli.errors import report
from casino.core.refusals import Invalid

INTERRUPTED, CUT_OFF = 130, 141  # as a shell gives for SIGINT and SIGPIPE
GIVE_VERDICTS = ("audit", "checklog", "verify", "witness")  # for which 0 says that all is well


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Invalid("usage", f"{message} (see `{self.prog} --help`)")


def main(argv: Sequence[str] | None = None) -> int:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "casino.settings")
    if isinstance(sys.stdout, TextIOWrapper):  # users' text may hold what a terminal cannot show
        sys.stdout.reconfigure(errors="backslashreplace")
    name, *arguments = (sys.argv[1:] if argv is None else argv) or ["--help"]
    try:
        return _run(name, arguments)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return CUT_OFF if name in GIVE_VERDICTS else commands.ALL_WELL
    except Exception as error:
        return report(error)


def _run(name: str, arguments: list[str]) -> int:
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    if name in ("-h", "--help", "help"):
        print("usage: casino COMMAND [--help]\n")
        for each in names:
            print(f"  {each:<14} {_summary(_load(each))}")
        return commands.ALL_WELL
    if name not in names:
        from casino.cli.django_commands import run_django_command

        return run_django_command(name, arguments)
    command = _load(name)
    parser = Parser(prog=f"casino {name}", description=command.__doc__)
    command.configure(parser)
    return int(command.run(parser.parse_args(arguments)))


def _load(name: str) -> ModuleType:
    return import_module(f"{commands.__name__}.{name}")


def _summary(command: ModuleType) -> str:
    return (command.__doc__ or "").partition("\n")[0]
