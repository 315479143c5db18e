"""The audit that runs by itself."""

import random
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.utils import timezone
from msgspec.structs import replace

from casino.floor.tables.models import Round
from casino.floor.tables.state import TABLE
from casino.oversight.audit import due, fingerprints
from casino.oversight.audit.continuous import audit_again, audit_new
from casino.oversight.audit.cursors import read_cursors
from casino.oversight.audit.due import groups_of, to_audit_again, with_new_events
from casino.oversight.audit.models import Cursor
from casino.oversight.checkpoints.models import Entry
from casino.oversight.checkpoints.sealing import seal
from games.registry import GAMES
from ledger.database import is_postgresql
from ledger.events import canonical
from ledger.models import Head
from ledger.reading import read_stream
from tests.support.auditing import run_audit_jobs
from tests.support.clocks import clock_off_by
from tests.support.floor import DEAL, bet
from tests.support.processes import eventually
from tests.support.tampering import overwrite, remove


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


def test_a_large_floor_reads_its_history_again_no_faster_than_a_usual_one(live):
    seal()
    run_audit_jobs()
    reached = read_cursors()["table-1"]
    assert reached.streams == Head.objects.filter(seq__gt=0).count()

    def rest(events, streams):
        return replace(reached, size=events, streams=streams).rest_left(reached.began_at)

    assert rest(30_000, 10) == rest(30_000, 100) == timedelta(minutes=10)
    assert rest(30_000, 1_000) == timedelta(minutes=100)
    assert (rest(100, 1_000), rest(10**6, 1_000)) == (timedelta(minutes=5), timedelta(days=1))


def test_a_forged_cursor_does_not_steer_it_past_a_fault(live):
    run_audit_jobs()
    Round.objects.filter(id=live.rounds[0]).update(house_win=0)
    cursor = Cursor.objects.get(subject="table-1")
    cursor.signed = cursor.signed.replace('"began_at":"2', '"began_at":"3')
    cursor.save()
    run_audit_jobs()
    assert on_record(live.floor) == [("wrong_projection", live.rounds[0])]


def test_nor_does_a_forged_head_beside_a_cursor(live):
    run_audit_jobs()
    round = live.enter("9H 2S KD 3C", bet(1_000, "player"), DEAL)["id"]
    Round.objects.filter(id=round).update(house_win=0)
    Cursor.objects.filter(subject="table-1").update(head=canonical(read_stream(TABLE, 1).head()))
    run_audit_jobs()
    assert on_record(live.floor) == [("wrong_projection", round)]


def test_a_head_that_is_edited_at_an_idle_table_is_found_at_the_next_tick(live):
    run_audit_jobs()
    Head.objects.filter(stream="table-1").update(balances="{}")
    assert run_audit_jobs() == ["table-1"]
    assert on_record(live.floor) == [("wrong_head", None)]


def test_each_table_of_each_group_is_held_to_its_own_rows(floor, monkeypatch):
    monkeypatch.setattr(due, "TABLES_A_GROUP", 2)
    floor.tampered, tables = True, [floor.table() for _ in range(5)]
    rounds = [table.start() for table in tables]
    assert groups_of(run_audit_jobs()) == [0, 1, 2, 3]
    for table, round in zip(tables, rounds, strict=True):
        table.say(round, None, "deal")
    faulty = [round["id"] for round in rounds[1:3] + rounds[4:]]
    Round.objects.filter(id__in=faulty).update(house_win=1)
    assert run_audit_jobs() == [f"table-{table.id}" for table in tables]
    assert on_record(floor) == [("wrong_projection", round) for round in faulty]


def test_history_is_left_to_its_own_job_which_takes_the_most_overdue_first(live, monkeypatch):
    monkeypatch.setattr(due, "BATCH", 10)
    now = timezone.now()
    assert "table-1" not in with_new_events()
    assert "table-1" in to_audit_again(now)
    run_audit_jobs()
    audit_again(["table-1"], now - timedelta(hours=2))
    audit_again(["cage"], now - timedelta(hours=1))
    assert (with_new_events(), to_audit_again(now)) == ([], ["table-1", "cage"])
    live.start()
    audit_new(with_new_events(), now)
    assert live.floor.manager.get("/audit")["events_waiting"] == 0
    assert to_audit_again(now) == ["table-1", "cage"]


@pytest.mark.skipif(not is_postgresql(), reason="SQLite replays every time")
def test_a_table_at_rest_is_read_every_time_and_replayed_once_a_day(live):
    def replayed_after(**later):
        assert "table-1" in run_audit_jobs(**later)
        return read_cursors(["table-1"])["table-1"].replayed[1]

    run_audit_jobs()
    first = replayed_after(minutes=6)
    assert replayed_after(minutes=12) == replayed_after(hours=23) == first
    assert replayed_after(hours=24, minutes=2) > first


def stray_round(seq):
    row = Round.objects.earliest("id")
    row.id, row.seq = 7, seq
    row.save()


@pytest.mark.parametrize(
    ("kind", "tamper"),
    [
        ("wrong_projection", lambda: Round.objects.filter(id=1_000_000_003).update(house_win=0)),
        ("wrong_projection", lambda: Round.objects.filter(id=1_000_000_001).delete()),
        ("wrong_projection", lambda: stray_round(-1)),
        ("wrong_projection", lambda: stray_round(10**12)),
        ("wrong_secret", lambda: overwrite("table-1", 10, encrypted="x")),
        ("missing_events", lambda: remove("table-1", 11)),
        ("rewritten", lambda: Entry.objects.filter(stream="table-1", seq__lt=20).update(hash="0")),
    ],
)
def test_any_change_to_a_table_at_rest_is_found_as_soon(live, monkeypatch, kind, tamper):
    monkeypatch.setattr(fingerprints, "BATCH", 10)
    seal()
    now = timezone.now()
    audit_again(["table-1"], now)
    tamper()
    audit_again(["table-1"], now + timedelta(minutes=5))
    assert kind in dict(on_record(live.floor))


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


def test_an_unrecorded_table_that_closes_between_two_audits_raises_no_alarm(floor):
    """Its dealer's time comes from a row that the closing has since changed."""
    manager = floor.manager
    table = manager.post("/tables", name="Wheel", game="roulette", cards="unrecorded")["id"]
    with clock_off_by(-timedelta(minutes=1)):
        manager.post(f"/tables/{table}/open", float=1_000, dealer=floor.staff("dealer").id)
    run_audit_jobs()
    manager.post(f"/tables/{table}/close", counted=1_000)
    run_audit_jobs()
    assert manager.get("/findings")["results"] == []
    assert manager.get("/audit")["events_waiting"] == 0
