"""A table whose head cannot be read takes no command, and nothing else is the worse for it."""

import pytest

from casino.floor.staff.access import SYSTEM
from casino.floor.tables.state import TABLE
from casino.oversight.audit.full import audit_floor
from casino.oversight.audit.recording import list_findings
from casino.reports.kinds import KINDS
from casino.runtime.jobs.schedule import Job, load_jobs
from ledger import recovery
from ledger.database import execute, is_postgresql
from ledger.models import Head
from ledger.reading import read_stream
from ledger.rebuild import rebuild_head
from tests.casino.console.visiting import Visitor
from tests.support.reports import BANKER_WINS, EVER, PLAYER_WINS, close_shift, coup
from tests.support.tampering import overwrite, remove

DAMAGE = {
    "state": "UPDATE ledger_head SET state = 'garbage'",
    "another object": """UPDATE ledger_head SET state = '{"a": 1}'""",
    "balances": "UPDATE ledger_head SET balances = '[]'",
    "an amount": """UPDATE ledger_head SET balances = '{"float": "9"}'""",
    "lost": "DELETE FROM ledger_head",
    "no text": "UPDATE ledger_head SET state = CAST(x'ff' AS TEXT)",
}


def damage(table, how="state"):
    assert execute(f"{DAMAGE[how]} WHERE stream = 'table-{table.id}'") == 1


def played(floor):
    tables = [floor.table(cards="live", name=name) for name in ("Ruby", "Jade")]
    for cards in (PLAYER_WINS, BANKER_WINS):
        close_shift(floor)
        for table in tables:
            coup(table, cards, 1_000 * table.id)
    return tables


@pytest.mark.parametrize("how", DAMAGE)
def test_it_is_listed_and_named_and_the_others_play_on_until_it_is_rebuilt(floor, how):
    if how == "no text" and is_postgresql():
        pytest.skip("Only SQLite will store it.")
    broken, sound = played(floor)
    listed, bank = floor.manager.get("/tables")["results"], floor.manager.get("/reports/bank")
    damage(broken, how)
    assert floor.manager.get("/tables")["results"] == [listed[0] | {"damaged": True}, listed[1]]
    assert floor.manager.get("/reports/bank") == bank | {"damaged_tables": [broken.id]}
    refusal = broken.dealer.send("POST", f"{broken.path}/rounds").json
    assert refusal["code"] == "damaged"
    assert "the head of table-1 cannot be read" in refusal["detail"]
    coup(sound, PLAYER_WINS, 1_000)
    assert {each.stream for each in audit_floor().findings} == {"table-1"}

    closing = floor.manager.post("/shifts/3/close")
    assert [(each["table"], each["damaged"]) for each in closing["held_by"]] == [(broken.id, True)]
    assert [rebuild_head(TABLE, each.id) for each in (broken, sound)] == [True, False]
    coup(broken, PLAYER_WINS, 1_000)
    assert floor.manager.get("/shifts/3")["status"] == "closed"


def test_every_report_page_and_job_goes_on_with_the_right_figures(floor):
    broken, sound = played(floor)
    statement = f"/players/{broken.players[1].id}/statement"
    paths = [f"{path}?{EVER}" for path in (statement, *(f"/reports/{kind}" for kind in KINDS))]
    before = [floor.manager.get(path) for path in paths]
    damage(broken)
    after = [floor.manager.get(path) for path in paths]
    named = [each.pop("damaged_tables", None) for each in after]
    assert after == before
    assert named[:2] == [[broken.id]] * 2  # a report that needs no head is not affected
    assert b"casino_damaged_tables 1.0" in floor.manager.send("GET", "/metrics").content
    assert len(broken.events()) == len(sound.events())
    for table in (broken, sound):
        floor.manager.post(f"/players/{table.players[1].id}/bar", reason="Marking cards")
    floor.manager.patch(f"/staff/{broken.dealer.id}", active=False)
    floor.manager.post("/cage/fundings", chips=1_000_000)

    close_shift(floor)
    manager = Visitor(floor.manager)
    for page in ("/", "/tables", "/tables/1", "/shifts", "/reports/bank", "/players/1"):
        assert "damaged" in manager.see(page).text.lower(), page
    assert "Damaged: Ruby (table 1)." in manager.see("/reports/bank").text
    jobs = [Job(each.due, each.work) for each in load_jobs().values()]
    failures = [line for job in jobs for id in job.due() for line in job.take(id)]
    assert failures == ["UnreadableHead in roll_table_over:1"]
    assert {each.stream for each in list_findings(actor=SYSTEM)} == {"table-1"}
    assert floor.manager.get("/shifts/2/reports")["status"] == "stored"
    rebuild_head(TABLE, broken.id)


def test_a_long_table_is_recovered_to_the_very_head_that_it_had(floor, monkeypatch):
    monkeypatch.setattr(recovery, "ROWS_KEPT", 3)
    table, _ = played(floor)
    head = Head.objects.values_list("seq", "hash", "shift", "balances", "state").get(pk="table-1")
    damage(table)
    assert read_stream(TABLE, table.id).head() == head
    rebuild_head(TABLE, table.id)


@pytest.mark.parametrize("harm", [remove, lambda *event: overwrite(*event, text="{}")])
def test_nothing_is_recovered_from_events_that_are_damaged_too(floor, harm):
    floor.tampered = True
    table = floor.table()
    harm("table-1", table.see()["seq"])
    damage(table)
    refusal = floor.manager.send("GET", "/reports/bank").json
    assert refusal["code"] == "damaged"
    assert "the head of table-1 cannot be read, and" in refusal["detail"]
