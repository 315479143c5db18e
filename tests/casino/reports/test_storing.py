import json
import os
import re
from hashlib import sha256

import pytest
from django.conf import settings

from casino.reports.archive import shifts_to_store, store_reports
from casino.reports.copies import copy_folder
from casino.reports.files import FILE_FORMATS
from casino.reports.kinds import KINDS
from casino.reports.models import ReportFile
from tests.support.processes import Home, eventually
from tests.support.racing import at_once, race
from tests.support.reports import BANKER_WINS, EVER, close_shift, coup, dispute, pick, report, rule
from tests.support.tampering import events_of

FILES = {f"{kind}.{format}" for kind in KINDS for format in FILE_FORMATS}
SIGN = "/shifts/1/signatures"


@pytest.fixture
def table(floor):
    table = floor.table(cards="live")
    table.round = coup(table, BANKER_WINS, 1_000)
    close_shift(floor)
    return table


def served(floor):
    paths = {name: "/reports/{}?shift=1&format={}".format(*name.split(".")) for name in FILES}
    return {name: floor.auditor.send("GET", path).content for name, path in paths.items()}


def assert_one_set(floor):
    [event] = events_of("reports", "reports.stored")
    stored, files = floor.auditor.get("/shifts/1/reports"), served(floor)
    hashes = {name: sha256(content).hexdigest() for name, content in files.items()}
    assert stored["files"] == event.data["files"] == hashes
    listing = json.dumps(hashes, sort_keys=True, separators=(",", ":"))
    assert stored["hash"] == sha256(listing.encode()).hexdigest()
    assert {path.name: path.read_bytes() for path in copy_folder(1).iterdir()} == files
    assert ReportFile.objects.count() == len(FILES)


def test_a_worker_killed_while_storing_leaves_nothing_and_the_next_leaves_one_set(
    floor, table, tmp_path
):
    # Nothing reads this pipe, so the worker stops there: its rows written, but not committed.
    copy_folder(1).mkdir(parents=True)
    os.mkfifo(pipe := copy_folder(1) / ".dealers.json")
    with Home(settings.CASINO_HOME, os.environ["DATABASE_URL"]) as home:
        home.log = tmp_path / "log"
        worker = home.start("worker")
        eventually((copy_folder(1) / "bank.pdf").exists)
        worker.kill()
        worker.wait()
        assert floor.auditor.get("/shifts/1/reports")["status"] == "provisional"
        assert not ReportFile.objects.exists()
        pipe.unlink()
        home.start("worker")
        eventually(lambda: floor.auditor.get("/shifts/1/reports")["status"] == "stored")
    assert_one_set(floor)


def test_a_job_that_runs_twice_even_at_once_leaves_one_set(floor, table):
    at_once([lambda: store_reports(1)] * 2)
    store_reports(1)
    assert_one_set(floor)
    assert not shifts_to_store()


def test_reports_are_provisional_until_the_last_table_has_closed_its_part(floor):
    table = floor.table(needs_count=True)
    close_shift(floor)
    store_reports(1)
    assert report(floor, "bank", "shift=1")["provisional"]
    assert floor.supervisor.refused(SIGN) == (409, "reports_provisional")

    floor.supervisor.post(f"{table.path}/count", counted=899_975)
    assert [shift.id for shift in shifts_to_store()] == [1]
    store_reports(1)
    marks = [report(floor, "bank", query)["provisional"] for query in ("shift=1", "shift=2", EVER)]
    assert marks == [False, True, True]
    assert report(floor, "bank", "shift=1")["totals"]["over_short"] == -25
    assert b"rovisional" not in served(floor)["bank.csv"]


def test_a_late_correction_lands_in_the_open_shift_and_names_the_old_one(floor, table):
    before = {kind: report(floor, kind, "shift=1") for kind in KINDS}
    store_reports(1)
    files, round = served(floor), table.round["id"]
    assert floor.supervisor.refused(f"/rounds/{round}/void", reason="Late") == (409, "too_late")
    floor.supervisor.post(f"{table.path}/close")
    close_shift(floor)
    rule(floor, dispute(table, table.round), 2_000)
    floor.manager.patch(table.path, name="Renamed")

    assert served(floor) == files
    assert all(report(floor, k, "shift=1") == before[k] | {"provisional": False} for k in KINDS)
    figures = "opener closer transfers_out count_win ledger_win over_short"
    assert pick(report(floor, "bank")["totals"], figures) == [0, 0, 2_000, -2_000, -2_000, 0]
    [late] = report(floor, "exceptions")["rows"]
    assert pick(late, "kind shift round round_shift amount") == ["adjustment", 3, round, 1, -2_000]


def test_a_supervisor_and_another_person_as_auditor_sign_once_each(floor, table):
    store_reports(1)
    assert floor.cashier.refused(SIGN) == (403, "forbidden")
    assert floor.supervisor.refused(SIGN, role="auditor") == (403, "forbidden")
    assert floor.manager.refused(SIGN) == (400, "invalid_field")
    assert floor.manager.post(SIGN, role="supervisor")["status"] == "stored"
    assert floor.manager.refused(SIGN, role="auditor") == (409, "same_signer")
    assert floor.supervisor.refused(SIGN) == (409, "already_signed")
    assert race([floor.auditor, floor.staff("auditor")], SIGN) == [201, 409]

    signed = floor.auditor.get("/shifts/1/reports")
    assert signed["status"] == "signed"
    assert [each["role"] for each in signed["signatures"]] == ["supervisor", "auditor"]
    assert {event.data["hash"] for event in events_of("reports", "reports.signed")} == {
        signed["hash"]
    }


def test_a_stored_file_that_is_altered_or_lost_is_neither_served_nor_signed(floor, table):
    store_reports(1)
    floor.tampered = True
    ReportFile.objects.filter(name="bank.csv").update(content=b"table\n")
    ReportFile.objects.filter(name="dealers.json").delete()

    for path in ("/reports/bank?shift=1&format=csv", "/reports/dealers?shift=1"):
        assert floor.auditor.refused(path, "GET") == (409, "report_altered")
    assert floor.auditor.refused(SIGN) == (409, "report_altered")
    audit = Home(settings.CASINO_HOME, os.environ["DATABASE_URL"]).run("audit")
    altered, lost, _ = audit.stdout.splitlines()
    assert audit.returncode == 1
    assert re.match("altered_report: .* bank.csv of shift 1", altered)
    assert re.match("altered_report: .* dealers.json of shift 1", lost)
