"""`python -m tests.releases.keep N` keeps what this release stores and serves, in the folder N.

What is kept is never made again: every later release must open it. Its keys and its token were
made for the purpose, and guard nothing.
"""

import re
import sqlite3
import sys
import tarfile
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.processes import Home

RELEASES = Path(__file__).parent
KEPT = ("casino.sqlite3", "keys", "checkpoints", "backup.zip", "token", "shift-1.jsonl", "witness")


def keep(folder, scratch):
    printed = Home(scratch).run("demo", "--exit").stdout
    home = Home(scratch / "demo")
    (home.path / "token").write_text(re.search(r"Token: +(\S+)", printed)[1])
    [evidence] = home.path.glob("round-*.json")
    (folder / "evidence.json").write_bytes(evidence.read_bytes())
    assert home.run("backup", home.path / "backup.zip", "--with-keys").returncode == 0
    schema = home.run("spectacular", "--format", "openapi-json").stdout
    (folder / "openapi.json").write_text("".join(map(str.strip, schema.splitlines())) + "\n")
    with closing(sqlite3.connect(home.path / "casino.sqlite3")) as database:
        database.execute("VACUUM")
    with tarfile.open(folder / "floor.tar.xz", "w:xz") as archive:
        for name in KEPT:
            archive.add(home.path / name, name)


if __name__ == "__main__":
    (RELEASES / sys.argv[1]).mkdir()
    with TemporaryDirectory() as scratch:
        keep(RELEASES / sys.argv[1], Path(scratch) / "home")
