"""Pages say what is so: of the period asked for, the shift that was closed, and the player."""

from datetime import UTC, datetime

from casino.floor.tables.models import Part
from casino.oversight.audit.findings import FindingKind, finding
from casino.oversight.audit.recording import record_findings
from casino.reports.archive import store_reports
from ledger.models import Wallet
from ledger.rebuild import rebuild
from tests.casino.console.visiting import HTMX, Page, Visitor
from tests.casino.floor.shifts.test_calendar import MACAU
from tests.support.auditing import run_audit_jobs
from tests.support.floor import DEAL, bet

CARDS = "9H 2D KS 3C"


def test_a_report_is_of_whichever_was_chosen_last(floor, manager):
    day = floor.manager.post("/shifts/1/close")["day"]
    for page in ("/reports/bank", f"/players/{floor.player().id}"):

        def show(shown, page=page, **chosen):
            return Page(manager.client.get(page, shown.forms[page].values | chosen))

        whole_day = manager.see(f"{page}?since={day}")
        assert "Shifts 1 to 2" in whole_day.text
        shift = show(whole_day, shift=2)
        assert "Shift 2, gaming day" in shift.text
        assert [shift.forms[page].values[name] for name in ("shift", "since")] == ["2", ""]
        again = show(shift, since=day)
        assert "Shifts 1 to 2" in again.text
        assert [again.forms[page].values[name] for name in ("shift", "since")] == ["", day]


def test_closing_a_shift_from_its_report_stays_on_it_and_says_what_holds_it(floor, manager):
    floor.table(name="Salon", needs_count=True)
    assert "shift 1 is still open" in manager.see("/reports/dealers").text
    form = manager.see("/shifts/1/close").forms["/shifts/1/close"]
    headers = HTMX | {"HX-Current-URL": "http://testserver/reports/dealers"}
    address = manager.client.post(form.url, form.values, headers=headers)["HX-Redirect"]
    assert address == "/reports/dealers?shift=1"
    held = manager.see(address)
    assert "Shift 1 has ended, but is held open: Salon waits to be counted." in held.text
    assert "/shifts/2/close" not in held.dialogs
    floor.manager.post("/tables/1/count", counted=1_000_000)
    assert "Shift 1 has closed. Its reports can be signed as soon as" in manager.see(address).text
    version = manager.see(address).html.split('data-version="')[1].split('"')[0]
    assert manager.get(address, **{"X-Seen": version}).status == 204
    store_reports(1)
    stored = manager.get(address, **{"X-Seen": version})
    assert "provisional" not in stored.text.lower()
    assert "/shifts/1/sign" in stored.dialogs


def test_a_shift_that_waits_for_its_boxes_does_not_blame_the_worker(floor, manager):
    floor.manager.put("/policy", count_room=True)
    floor.table()
    floor.manager.post("/shifts/1/close")
    assert "once the count room has counted its boxes" in manager.see("/reports/bank?shift=1").text


def test_the_floor_keeps_a_table_that_holds_the_old_shift_out_of_the_new_ones_totals(
    floor, manager
):
    table = floor.table(name="Salon", stack=123_400)
    table.say(table.start(), 1, "bet", amount=100, on="player")
    assert "Drop $1,234.00 Win" in manager.see("/").text.split("Needs attention")[0]
    assert manager.do("/shifts/1/close").event[1] == "Shift 1 has ended. It waits for Salon."
    headline, rest = manager.see("/").text.split("Needs attention")
    assert "Drop $0.00" in headline
    assert "Salon holds shift 1 open: it is finishing a round." in rest
    assert "still in shift 1" in rest


def test_a_players_rounds_are_those_they_played_with_their_own_stake_and_result(floor, manager):
    table = floor.table(cards="live", seats=2)
    table.enter(CARDS, bet(1_000, "player"), bet(7_000, "banker", seat=2), DEAL)
    table.enter(CARDS, bet(3_000, "banker", seat=2), DEAL)
    text = manager.see(f"/rounds?player={table.players[1].id}").text
    assert "$10.00 +$10.00 Settled" in text
    assert "Table #2" not in text
    assert "$80.00 +$60.00 Settled" in manager.see("/rounds").text


def test_a_shifts_slips_include_those_that_were_never_received(floor, manager):
    table = floor.table()

    def slip():
        return table.dealer.post("/slips", table=table.id, kind="fill", amount=100)["id"]

    requested, issued, void, received = slip(), slip(), slip(), slip()
    for each in (issued, received):
        floor.cashier.post(f"/slips/{each}/issue")
    floor.supervisor.post(f"/slips/{void}/void", reason="Mistyped")
    floor.manager.post("/shifts/1/close")
    floor.supervisor.post(f"/slips/{received}/receive")
    later = slip()
    for shift, slips in {1: {requested, issued, void}, 2: {received, later}, 3: set()}.items():
        assert {each["id"] for each in floor.manager.every(f"/slips?shift={shift}")} == slips
    assert manager.see("/slips?shift=1").text.count("· Fill") == 3


def test_the_audit_is_not_called_clean_while_a_finding_is_on_record(floor):
    table, auditor = floor.table(cards="live"), Visitor(floor.auditor)
    round = table.enter(CARDS, bet(1_000, "player"), DEAL)["id"]
    run_audit_jobs()
    pages = ("/findings", f"/rounds/{round}")
    assert all("Audit Clean" in auditor.see(page).text for page in pages)
    found = finding(FindingKind.WRONG_PAYOUT, "it is off", 1, 2, stream="table-1", round=round)
    record_findings([found])
    for page in pages:
        text = auditor.see(page).text
        assert "Audit Discrepancy" in text
        assert found.detail in text


def test_findings_are_in_the_floors_terms_and_the_audit_is_clean_once_they_are_mended(floor):
    floor.manager.put("/schedule", **MACAU)
    floor.table(seats=0, float=123_456)
    auditor, moment = Visitor(floor.auditor), datetime(2020, 5, 1, 4, tzinfo=UTC)
    floor.player(70_050)
    Wallet.objects.update(balance=70_000)
    Part.objects.update(opener=1, opened_at=moment)
    run_audit_jobs()
    text = auditor.see("/findings").text
    assert "Audit Discrepancy" in text
    assert "Expected $700.50 after entry 1; found $700.00 after entry 1." in text
    assert "Expected opener $1,234.56, opened_at" in text
    assert 'found opener $0.01, opened_at "2020-05-01 12:00' in text
    rebuild()
    run_audit_jobs(hours=1)
    text = auditor.see("/findings").text
    assert "Audit Clean" in text
    assert "$700.50" in text


def test_a_bar_and_a_self_exclusion_both_show(floor, manager):
    player = floor.player(name="Ann").id
    floor.manager.post(f"/players/{player}/self-exclude", days=30)
    floor.manager.post(f"/players/{player}/bar", reason="Rude")
    for page in ("/players", f"/players/{player}", "/players/suggestions?player=Ann"):
        assert "Barred Self excluded" in manager.see(page).text


def test_what_would_be_refused_to_an_excluded_player_is_not_offered(floor, manager):
    player = floor.player().id
    page = f"/players/{player}"
    assert f"{page}/deposit" in manager.see(page).dialogs
    floor.manager.post(f"{page}/self-exclude", days=30)
    floor.manager.post(f"{page}/bar", reason="Rude")
    offered = {*manager.see(page).dialogs, *manager.see("/players").dialogs}
    assert offered >= {f"{page}/withdraw", "/exclusions/2/lift"}
    assert not offered & {f"{page}/deposit", "/exclusions/1/lift"}


def test_a_collection_in_a_round_still_being_played_does_not_put_the_tray_over(floor):
    table = floor.table("high_card_pool", seats=2, rules={"collection": 100})
    table.start()
    assert table.see()["float"] == 800_200
    totals = floor.manager.get("/reports/bank")["totals"]
    assert (totals["closer"], totals["over_short"]) == (800_000, 0)


def test_a_tables_record_is_in_the_pits_words(floor, manager):
    table = floor.table(cards="live")
    table.enter(CARDS, bet(1_000, "player"), DEAL)
    text = manager.see(f"{table.path}/record").text
    assert "Commission 5%" in text
    assert "$10.00 seat 1's stack → seat 1's stake" in text
