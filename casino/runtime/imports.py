"""Keeping a user's `api.py` or `games.py` from being imported in place of our package."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


@contextmanager
def ignoring_working_directory() -> Iterator[None]:
    """`python -m`, Celery and WSGI servers put it first on the path. The block leaves no trace."""
    before = sys.path.copy()
    sys.path[:] = [entry for entry in before if not _is_working_directory(entry)]
    try:
        yield
    finally:
        sys.path[:] = before


def import_own_packages() -> None:
    """For another program that loads ours, and may need its working directory afterwards."""
    with ignoring_working_directory():
        for package in ("api", "games", "ledger"):
            import_module(package)


def _is_working_directory(entry: str) -> bool:
    try:
        return Path(entry).resolve() == Path.cwd() != ROOT
    except FileNotFoundError:  # it has been removed
        return False
