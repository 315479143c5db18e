"""What reads the time, with the clock put forward or back."""

import shutil
from datetime import UTC, date, datetime, timedelta

import pytest
from django.test import override_settings
from django.utils import timezone

from casino.floor.tables.retiming import retime, tables_to_retime
from casino.operations.health import jobs_run
from casino.oversight.audit.continuous import audit_again
from casino.oversight.audit.due import WALLETS, to_audit_again
from casino.runtime.clock import ClockWatch
from casino.runtime.idempotency.models import Claim
from casino.runtime.jobs.schedule import load_jobs
from casino.runtime.jobs.tasks import note_heartbeat
from tests.casino.console.visiting import Visitor
from tests.casino.floor.shifts.test_calendar import MACAU
from tests.casino.floor.tables.test_time_outs import deadline, riding
from tests.casino.operations.test_metrics import scrape
from tests.support.clocks import YEAR, FakeClock, clock_off_by
from tests.support.processes import eventually

DAY, TEN_MINUTES = timedelta(days=1), timedelta(minutes=10)


def run_job(name):
    job = load_jobs()[name]
    for id in job.due():
        job.work(id)


def clock_rows(floor, shift=1):
    rows = floor.auditor.get(f"/reports/exceptions?shift={shift}")["rows"]
    return [row["detail"] for row in rows if row["kind"] == "clock"]


def test_a_leap_forward_is_doubted_until_the_clock_comes_back():
    watch = ClockWatch()
    with clock_off_by(YEAR):
        assert watch.has_just_leapt()
    assert not watch.has_just_leapt()
    assert [round(step / 86_400) for step in watch.new_steps()] == [365, -365]
    assert watch.new_steps() == []


def test_a_seat_gets_its_time_again_and_no_more_when_the_clock_is_put_back(floor):
    with clock_off_by(YEAR):
        table, round = riding(floor, time_limit=600)
        assert not tables_to_retime(timezone.now())
    table.say(round, 1, "ride")  # which keeps the deadline that the seats share
    assert scrape(floor)["casino_time_out_lag_seconds",] > 364 * 86_400
    before = timezone.now()
    run_job("retime_table")
    round = table.dealer.get(f"/rounds/{round['id']}")
    assert before <= deadline(round) - TEN_MINUTES <= timezone.now()
    retime(table.id)
    assert table.dealer.get(f"/rounds/{round['id']}") == round
    assert not tables_to_retime(timezone.now())


def test_a_table_that_runs_itself_goes_on_when_the_clock_is_put_back(floor):
    table = floor.table(next_round_seconds=600, betting_seconds=60)
    for back in (TEN_MINUTES, YEAR):  # first between rounds, and then while bets are taken
        with clock_off_by(-back):
            run_job("retime_table")
            round = table.dealer.get(f"/rounds/{table.see()['latest_round']}")
            assert deadline(round) <= timezone.now() + timedelta(seconds=60)


def test_jobs_that_have_stopped_show_it_though_the_clock_is_put_back(floor):
    note_heartbeat(1)
    run_job("seal_streams")
    with clock_off_by(-DAY):
        gauges = scrape(floor)
        assert gauges["casino_job_lag_seconds",] > 60
        assert gauges["casino_checkpoint_age_seconds",] > 60
        assert not jobs_run()


def test_the_audit_does_not_rest_until_next_year(floor):
    audit_again([WALLETS], timezone.now() + YEAR)
    assert WALLETS in to_audit_again(timezone.now())


@pytest.mark.parametrize(("off_by", "swept_before"), [(YEAR, False), (YEAR, True), (-YEAR, True)])
def test_a_retry_counts_once_whatever_the_clock_does(floor, off_by, swept_before):
    player = floor.player(0)

    def deposit(key):
        floor.manager.send(
            "POST", f"/players/{player.id}/deposits", {"amount": 5}, Idempotency_Key=key
        )

    deposit("before")
    if swept_before:
        run_job("expire_claims")
    with clock_off_by(off_by):
        deposit("during")
        run_job("expire_claims")
    for _ in range(2):
        run_job("expire_claims")
    deposit("before")
    deposit("during")
    assert floor.balance(player) == 10
    with clock_off_by(2 * DAY + TEN_MINUTES):
        load_jobs()["expire_claims"].work(int(timezone.now().timestamp()))
    assert not Claim.objects.exists()


def test_a_self_exclusion_cannot_be_shortened_with_the_clock(floor):
    early, late = floor.player(), floor.player()
    early.post(f"/players/{early.id}/self-exclude", days=180)
    with clock_off_by(YEAR):
        floor.supervisor.post("/exclusions/1/lift", reason="Its time is up.")
    deposits = f"/players/{early.id}/deposits"
    assert floor.cashier.refused(deposits, amount=1) == (409, "player_self_excluded")
    with clock_off_by(-YEAR):
        late.post(f"/players/{late.id}/self-exclude", days=180)
    assert floor.supervisor.refused("/exclusions/2/lift", reason="So.") == (409, "self_excluded")


def test_a_move_dated_next_year_counts_towards_the_limit_of_its_own_shift_alone(floor):
    cashier, deposits = floor.cashier, f"/players/{floor.player(0).id}/deposits"
    floor.manager.put("/policy", countersign_above=100)
    with clock_off_by(YEAR):
        cashier.post(deposits, amount=100)
    assert cashier.refused(deposits, amount=100) == (403, "needs_countersign")
    floor.manager.post("/shifts/1/close")
    assert cashier.post(deposits, amount=100) == {"balance": 200}


@override_settings(PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"])
def test_a_lock_out_or_a_session_from_next_year_lasts_only_its_usual_time(floor):
    password, inside = "nine over eight", Visitor()
    floor.manager.put(f"/staff/{floor.cashier.id}/login", username="cage", password=password)
    with clock_off_by(YEAR):
        inside.log_in("cage", password)
        for _ in range(5):
            Visitor().log_in("cage", "a guess")
    assert "Too many" in Visitor().log_in("cage", password).errors["form"]
    assert inside.get("/").status == 200
    with clock_off_by(DAY):
        assert inside.get("/").status == 302
        assert Visitor().log_in("cage", password).status == 302


@pytest.mark.skipif(not shutil.which("faketime"), reason="faketime is not installed")
def test_a_real_floor_plays_on_through_a_year_forward_and_ten_minutes_back(home, tmp_path):
    clock = FakeClock(tmp_path / "clock")
    home.env |= clock.env
    floor = home.serve()
    floor.manager.put("/schedule", **MACAU)
    table = floor.table(next_round_seconds=1, betting_seconds=1)

    def two_more_rounds():
        reached = table.see()["latest_round"] or table.id * 10**9
        eventually(lambda: (table.see()["latest_round"] or 0) >= reached + 2)

    def gaming_day():
        return date.fromisoformat(floor.manager.get("/shifts/current")["day"])

    two_more_rounds()
    clock.set(YEAR)
    eventually(lambda: table.events()[-1]["at"] > str(datetime.now(UTC) + DAY))
    two_more_rounds()
    floor.manager.post(f"/shifts/{floor.manager.get('/shifts/current')['id']}/close")
    assert gaming_day() > datetime.now(UTC).date() + 360 * DAY
    clock.set(-TEN_MINUTES)
    two_more_rounds()
    eventually(lambda: gaming_day() <= datetime.now(UTC).date() + DAY)
    shifts = [shift["id"] for shift in floor.manager.every("/shifts")]
    told = " ".join(detail for shift in shifts for detail in clock_rows(floor, shift))
    assert "put forward by 365 days" in told
    assert "put back by 365 days" in told
    assert home.run("audit").returncode == 0
