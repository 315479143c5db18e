"""The first release's floor, under a copy of the code that has grown in each way that it may."""

import json
import random
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.releases.test_stored import assert_clean, play_on, unpack
from tests.support.floor import Caller
from tests.support.processes import Home, copy_of_the_code, eventually

pytestmark = pytest.mark.processes

RELEASE = Path(__file__).parent / "1"
END = r"\Z"
# In each file, what to put after the first match of a pattern.
CHANGES = {
    "a version 2 of a game, and a house game with no edges": {
        "games/registry.py": {
            r"from typing import Any\n": "from dataclasses import replace\n",
            r"speculation.GAME,\n": """
                replace(punto_banco.GAME, version=2, burn=None),
                replace(yablon.GAME, id="red_dog", name="Red Dog", edges=None),
            """,
        }
    },
    "a new option": {"games/rulebook/yablon.py": {r"decks: Decks = 8\n": "    spare: Decks = 1\n"}},
    "a new kind of stream": {
        "casino/floor/cage/projections.py": {END: 'StreamKind("cloakroom", NoState)\n'}
    },
    "a field of a table's state": {
        "casino/floor/tables/state.py": {r"class TableState.*\n": "    taps: int = 0\n"},
        "casino/floor/tables/projections/table.py": {
            END: "@TABLE.on\ndef _count(table, event: Event[DealerTappedOn]):\n"
            "    table.state.taps += 1\n"
        },
    },
    "a key of a round's outcome": {
        "casino/floor/tables/round_events.py": {
            r"from games.facts .*\n": "from msgspec import UNSET, UnsetType\n",
            r"ADDED_IN.* = \{": '"answers": 9, ',
            r"    version: int = 1\n": "    answers: int | UnsetType = UNSET\n",
        },
        "casino/floor/tables/record.py": {r"= Outcome\(\n": "answers=len(play.actions),\n"},
    },
    "a reworded incident": {"casino/reports/incidents.py": {'"tray_short": "': "Alas. "}},
    "a column of a report": {
        "casino/reports/dealers.py": {
            r"from typing .*\n": "from msgspec import UNSET, UnsetType\n",
            r"    tips: int\n": "    minutes: int | UnsetType = UNSET\n",
            r"return figures \| \{\n": '"minutes": figures["seconds_on_table"] // 60,\n',
        },
        "casino/reports/layout.py": {r'_counts\("rounds rounds_an_hour': " minutes"},
    },
}
OLD_REPORTS_LAID_OUT = """
from casino.floor.staff.access import SYSTEM
from casino.reports.kinds import KINDS
from casino.reports.period import Asked
from casino.reports.reading import read_report, report_document
for shift in (1, 2):
    for kind in KINDS:
        report = read_report(actor=SYSTEM, kind=kind, asked=Asked(shift=shift))
        sections = report_document(kind=kind, report=report).sections
        lines = [line for section in sections for line in section.lines()]
        print(shift, kind, any(each.key == "minutes" for each in sections[0].columns))
"""


def grown(folder):
    manage = copy_of_the_code(folder)
    for files in CHANGES.values():
        for name, insertions in files.items():
            text = (folder / name).read_text()
            for pattern, addition in insertions.items():
                at = re.search(pattern, text).end()
                text = text[:at] + addition + text[at:]
            (folder / name).write_text(text)
    return manage


def query(home, sql):
    with closing(sqlite3.connect(home.path / "casino.sqlite3")) as database, database:
        return database.execute(sql).fetchall()


def test_a_released_floor_takes_every_kind_of_change(tmp_path):
    with Home(unpack(RELEASE, tmp_path / "home")) as home:
        home.manage = grown(tmp_path / "code")
        stored = dict(query(home, "SELECT name, content FROM reports_reportfile WHERE shift = 1"))
        upgraded = home.run("migrate")
        assert "Upgrading: 100%" in upgraded.stderr
        assert "Found" not in upgraded.stderr
        assert home.run("migrate").stderr == ""
        rounds = assert_clean(home)

        floor = home.serve()
        manager, rng = (
            Caller(floor.transport, 1, (home.path / "token").read_text()),
            random.Random(1),
        )
        assert any(table["round"] for table in manager.every("/tables"))
        tables = play_on(floor, rng)
        old = next(t for t in tables if (t["game"], t["cards"]) == ("punto_banco", "virtual"))
        assert manager.get(f"/tables/{old['id']}")["version"] == 1
        assert manager.patch(f"/tables/{old['id']}", version=2)["version"] == 2
        assert floor.table(seats=1).see()["version"] == 2
        red_dog = floor.table("red_dog")
        red_dog.play(rng)
        assert any(event["data"].get("answers") for event in red_dog.events())
        played = len(tables) + 1 + len(play_on(floor, rng))

        for table in manager.every("/tables"):
            manager.patch(f"/tables/{table['id']}", needs_count=False)
        manager.post("/shifts/2/close")
        eventually(lambda: manager.get("/shifts/2/reports")["status"] == "stored")
        theory = {
            r["table"]: r["theoretical_win"] for r in manager.get("/reports/bank?shift=2")["rows"]
        }
        assert theory[red_dog.id] is None
        assert theory[old["id"]] > 0
        assert "minutes" in manager.get("/reports/dealers?shift=2")["totals"]
        days = manager.get("/reports/exceptions?from=2000-01-01&to=2999-01-01")["rows"]
        assert "Alas. The tray was short." in [row["detail"] for row in days]

        for name, content in stored.items():
            kind, format = name.split(".")
            assert (
                manager.send("GET", f"/reports/{kind}?shift=1&format={format}").content == content
            )
        laid_out = home.run("shell", "-c", OLD_REPORTS_LAID_OUT)
        assert re.findall(r"(\d) dealers (\w+)", laid_out.stdout) == [("1", "False"), ("2", "True")]
        kept = json.loads((RELEASE / "evidence.json").read_bytes())
        evidence = manager.send("GET", f"/rounds/{kept['round']}/evidence")
        assert evidence.json["events"] == kept["events"]
        (tmp_path / "again.json").write_bytes(evidence.content)
        for file in (RELEASE / "evidence.json", tmp_path / "again.json"):
            assert home.run("verify", file).returncode == 0

        eventually(lambda: manager.get("/audit")["whole_since"])
        assert manager.every("/findings") == []
        assert assert_clean(home) == rounds + played


def test_an_upgrade_puts_on_record_the_tampering_that_it_undoes(tmp_path):
    home = Home(unpack(RELEASE, tmp_path / "home"))
    for change in (
        "UPDATE ledger_wallet SET balance = balance + 1 WHERE id = 1",
        "UPDATE ledger_head SET balances = json_set(balances, '$.float', 5) "
        "WHERE stream = 'table-1'",
        "UPDATE ledger_head SET state = json_set(state, '$.seats.1.player', 99) "
        "WHERE stream = 'table-2'",
        "UPDATE ledger_head SET state = json_remove(state, '$.low_float') WHERE stream = 'table-3'",
        "UPDATE tables_round SET house_win = 7 WHERE id = 4000000001",
        "DELETE FROM pit_debt",
    ):
        query(home, change)
    audit = home.run("audit", "--json")
    found = [(each["kind"], each["table"]) for each in json.loads(audit.stdout)["findings"]]
    assert audit.returncode == 1
    assert found[:3] == [("wrong_head", 1), ("wrong_head", 2), ("wrong_head", 3)]
    assert found[3:5] == [("wrong_wallet", None), ("wrong_projection", 4)]
    assert [kind for kind, _ in found[5:]] == ["wrong_projection"]
    assert query(home, 'SELECT kind, "table" FROM audit_recordedfinding ORDER BY id') == found


def test_a_broken_chain_is_refused_before_anything_is_migrated(tmp_path):
    home = Home(unpack(RELEASE, tmp_path / "home"))
    query(home, "DROP TRIGGER ledger_event_no_update")
    query(home, "UPDATE ledger_event SET text = text || ' ' WHERE stream = 'table-2' AND seq = 9")
    migrations = query(home, "SELECT * FROM django_migrations")
    refused = home.run("migrate")
    assert refused.returncode == 2
    assert "the chain of table-2 is broken at event 9. Nothing was changed." in refused.stderr
    assert query(home, "SELECT * FROM django_migrations") == migrations
