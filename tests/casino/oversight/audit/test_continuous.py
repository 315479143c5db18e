"""The audit that runs by itself."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.utils import timezone

from casino.floor.tables.models import Round
from casino.oversight.audit.continuous import audit_new
from casino.oversight.audit.models import Cursor
from games.registry import GAMES
from tests.support.auditing import run_audit_jobs
from tests.support.floor import DEAL, bet
from tests.support.processes import eventually


def on_record(floor):
    return [(each["kind"], each["round"]) for each in floor.auditor.every("/findings")]


def test_only_what_has_moved_is_audited_again(live):
    auditor = live.floor.auditor
    assert auditor.get("/audit")["verdict"] is None
    assert "table-1" in run_audit_jobs()
    assert run_audit_jobs() == []
    live.start()
    assert auditor.get("/audit")["events_waiting"] == 1
    assert run_audit_jobs() == ["table-1"]
    status = auditor.get("/audit")
    assert (status["verdict"], status["events_waiting"]) == ("clean", 0)


@pytest.mark.parametrize("game", GAMES)
def test_it_may_stop_and_go_on_at_any_point_of_a_round(floor, game):
    rng = random.Random(game)
    table = floor.table(game, seats=min(3, GAMES[game].seats(GAMES[game].rules())[1]))
    table.play(rng, watch=lambda _: rng.random() < 0.4 and audit_new(["table-1"], timezone.now()))
    audit_new(["table-1"], timezone.now())
    assert on_record(floor) == []


def test_a_fault_in_a_new_round_goes_on_record_once(live):
    run_audit_jobs()
    round = live.enter("9H 2S KD 3C", bet(1_000, "player"), DEAL)["id"]
    Round.objects.filter(id=round).update(house_win=0)
    run_audit_jobs()
    run_audit_jobs(days=2)
    assert on_record(live.floor) == [("wrong_projection", round)]
    assert live.floor.auditor.get("/audit")["verdict"] == "discrepancy"


def test_what_was_audited_already_is_audited_again_within_minutes(live):
    run_audit_jobs()
    Round.objects.filter(id=live.rounds[0]).update(house_win=0)
    run_audit_jobs(minutes=4)
    assert on_record(live.floor) == []
    run_audit_jobs(minutes=6)
    assert on_record(live.floor) == [("wrong_projection", live.rounds[0])]


def test_a_forged_cursor_does_not_steer_it_past_a_fault(live):
    run_audit_jobs()
    Round.objects.filter(id=live.rounds[0]).update(house_win=0)
    cursor = Cursor.objects.get(subject="table-1")
    cursor.signed = cursor.signed.replace('"began_at":"2', '"began_at":"3')
    cursor.save()
    run_audit_jobs()
    assert on_record(live.floor) == [("wrong_projection", live.rounds[0])]


def test_the_command_and_a_real_worker_find_nothing_while_tables_are_in_play(served):
    tables, auditor = [served.table(seats=2), served.table("farmer", seats=3)], served.auditor
    with ThreadPoolExecutor() as pool:
        audit = pool.submit(served.home.run, "audit")

        def play(table):
            rng = random.Random(table.id)
            while not audit.done():
                table.play(rng)
                table.dealer.post(f"{table.path}/seats/1/buy-ins", amount=100)

        list(pool.map(play, tables))
    assert audit.result().returncode == 0, audit.result().stdout
    eventually(lambda: auditor.get("/audit")["events_waiting"] == 0)
    assert auditor.get("/audit")["verdict"] == "clean"
