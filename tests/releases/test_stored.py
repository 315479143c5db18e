"""What users stored with each release opens whole, and the floor plays on."""

import json
import random
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path
from urllib.parse import quote

import pytest
from msgspec.structs import replace

from casino.cli.verdicts import NO_RANGES, tell_shift
from games.registry import GAMES
from ledger.events import canonical, parse_event
from tests.casino.reports.evidence.shifts import lines_of, proved, verified, without
from tests.support.floor import Caller, Table
from tests.support.processes import Home, eventually
from tests.support.reports import journal_changes, report

pytestmark = pytest.mark.processes

RELEASES = sorted(Path(__file__).parent.glob("[0-9]*"), key=lambda folder: int(folder.name))
FIRST = RELEASES[0]
IN_THE_CAGE = {
    "1": {"cash": 7_000_000, "chips": 90_000_000},  # it kept no figure, so any count is right
    "2": {"cash": 55_125_000, "chips": 99_075_000},
}

every_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
later_releases = pytest.mark.parametrize("release", RELEASES[1:], ids=lambda folder: folder.name)


def unpack(release, into):
    with tarfile.open(release / "floor.tar.xz") as archive:
        archive.extractall(into, filter="data")
    return into


def assert_clean(home):
    audit = json.loads(home.run("audit", "--json").stdout)
    assert audit["findings"] == []
    return audit["rounds"]


def serve(home, release):
    """The floor under a new manager, and the one that was kept. Later floors have a policy."""
    floor = home.serve()
    old_token = Caller(floor.transport, 1, (home.path / "token").read_text())
    if release != FIRST:
        floor.manager = floor.manager.with_second(old_token)
    return floor, old_token


def play_on(floor, rng):
    """Finish what is under way, and play a round more, at every table."""

    def holder(kind, id):
        return Caller(floor.transport, **floor.manager.post(f"/{kind}/{id}/tokens"))

    tables = [each for each in floor.manager.every("/tables") if each["cards"] != "unrecorded"]
    for seen in tables:
        players = {seat["seat"]: holder("players", seat["player"]) for seat in seen["seats"]}
        table = Table(floor, seen["id"], holder("staff", seen["dealer"]), players)
        if seen["round"]:
            table.play(rng, table.dealer.get(f"/rounds/{seen['round']}"))
        table.play(rng)
    return tables


def assert_its_shift_is_proved(caller, release):
    found = proved(caller, 1)
    assert (len(found.shift.signatures), found.shift.ranges_recorded) == (2, release != FIRST)
    assert (NO_RANGES in tell_shift(found)) == (release == FIRST)
    lines = lines_of(caller, 1)
    missed = "Table 2 is in the bank report" if release == FIRST else "leaves out table-2"
    assert missed in verified(without(lines, "table-2")).faults[0]
    assert "leaves out staff" in verified(without(lines, "staff")).faults[0]


def assert_its_books_open(floor, release):
    stored = floor.manager.get("/shifts/1/reports")
    bank, journal = report(floor, "bank", "shift=1"), journal_changes(floor, "shift=1")
    assert journal["gaming_revenue"] == bank["totals"]["ledger_win"]
    held = IN_THE_CAGE[release.name]
    assert floor.cashier.with_second(floor.manager).post("/cage/counts", **held)["over_short"] == 0
    lines = report(floor, "bank")["cage_bank"]["rows"]
    assert {line["stock"]: line["closing"] for line in lines} == held
    assert floor.manager.get("/shifts/1/reports") == stored
    assert report(floor, "bank", "shift=1") == bank


@every_release
def test_its_database_migrates_audits_clean_and_plays_on(release, tmp_path):
    with Home(unpack(release, tmp_path / "home")) as home:
        rounds = assert_clean(home)
        floor, old_token = serve(home, release)
        assert old_token.get("/reports/bank?shift=1")["totals"]["over_short"] == -2_500
        assert old_token.post("/shifts/1/signatures", role="auditor")["status"] == "signed"
        name = old_token.get("/players/1")["name"]
        assert old_token.get(f"/players?name={quote(name.upper())}")["results"][0]["id"] == 1
        assert old_token.get(f"/look-alikes?name={quote(name)}")["results"][0]["id"] == 1
        assert old_token.get("/reports/cash?shift=1")["people"]
        assert_its_shift_is_proved(old_token, release)
        assert_its_books_open(floor, release)
        ruled = floor.supervisor.post("/disputes/1/ruling", ruling="rejected", reasons="It won.")
        assert ruled["status"] == "rejected"
        tables = play_on(floor, random.Random(1))
        assert len({table["game"] for table in tables} & GAMES.keys()) >= 14

        kept = json.loads((release / "evidence.json").read_bytes())
        assert old_token.get(f"/rounds/{kept['round']}/evidence")["events"] == kept["events"]
        assert home.run("rebuild").returncode == 0
        assert assert_clean(home) == rounds + len(tables)


def test_the_first_releases_typed_passwords_are_gone_from_the_file(tmp_path):
    folder = unpack(FIRST, tmp_path / "home")
    with closing(sqlite3.connect(folder / "casino.sqlite3")) as database, database:
        database.execute("PRAGMA secure_delete = OFF")
        for name in ("kept", "deleted"):
            database.execute(
                "INSERT INTO axes_accessattempt (username, post_data, get_data, user_agent, "
                "http_accept, path_info, attempt_time, failures_since_start) "
                "VALUES (?, ?, '', '', '', '', '2026-01-01', 1)",
                [name, f"present=typed and {name}" * 60],
            )
        database.execute("DELETE FROM axes_accessattempt WHERE username = 'deleted'")

    def stored():
        return b"".join(path.read_bytes() for path in folder.glob("casino.sqlite3*"))

    assert b"typed and deleted" in stored()
    assert Home(folder).run("migrate").returncode == 0
    assert b"typed and" not in stored()


@every_release
def test_its_backup_restores_and_audits_clean(release, home, tmp_path):
    restored = home.run("restore", unpack(release, tmp_path / "old") / "backup.zip")
    assert restored.returncode == 0, restored.stderr
    assert assert_clean(home) > 100


@every_release
def test_its_evidence_verifies(release, tmp_path):
    verified = Home(tmp_path / "home").run("verify", release / "evidence.json")
    assert verified.returncode == 0, verified.stdout


@later_releases
def test_its_shifts_evidence_verifies_with_its_witness(release, tmp_path):
    old = unpack(release, tmp_path / "old")
    asked = ("verify", old / "shift-1.jsonl", "--witness", old / "witness/witness.pub", "--json")
    verified = Home(tmp_path / "home").run(*asked)
    assert verified.returncode == 0, verified.stdout
    assert json.loads(verified.stdout)["rounds"] > 100


@later_releases
def test_its_witness_goes_on_from_what_it_had_cosigned(release, tmp_path):
    def size():
        [seen] = json.loads((home.path / "witness/state.json").read_text())["logs"].values()
        return int(seen["note"].splitlines()[1])

    with Home(unpack(release, tmp_path / "home")) as home:
        (floor, _), before = serve(home, release), size()
        [id] = [each["id"] for each in floor.manager.every("/staff") if each["role"] == "witness"]
        token = floor.manager.post(f"/staff/{id}/tokens")["token"]

        def cosigned_more():
            ran = home.run(
                "witness", f"http://127.0.0.1:{floor.port}", "--once", CASINO_TOKEN=token
            )
            assert ran.returncode == 0, ran.stdout + ran.stderr
            return size() > before

        eventually(cosigned_more)


@every_release
def test_its_events_would_be_written_today_byte_for_byte(release, tmp_path):
    with closing(sqlite3.connect(unpack(release, tmp_path) / "casino.sqlite3")) as database:
        texts = [text for (text,) in database.execute("SELECT text FROM ledger_event")]
    assert len(texts) > 1_000
    assert [text for text in texts if canonical(replace(parse_event(text), text="")) != text] == []
