import math
import shutil

from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from casino.oversight.audit.continuous import audit_again
from casino.oversight.audit.due import WALLETS
from casino.oversight.checkpoints.sealing import seal
from casino.runtime.jobs.tasks import note_heartbeat
from ledger.models import Wallet
from tests.support.auditing import run_audit_jobs
from tests.support.floor import Caller


def scrape(floor):
    text = floor.auditor.send("GET", "/metrics").content.decode()
    return {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }


def test_commands_and_refusals_are_counted_and_reads_are_not(floor):
    player = floor.player(100)
    before = scrape(floor)
    floor.manager.post(f"/players/{player.id}/withdrawals", amount=60)
    floor.manager.refused(f"/players/{player.id}/withdrawals", amount=60)
    floor.balance(player)
    after = scrape(floor)
    risen = {key: after[key] - before.get(key, 0) for key in after if key[0].endswith("_total")}
    assert {key: by for key, by in risen.items() if by} == {
        ("casino_commands_total", "POST", "api/v1/players/<id:player>/withdrawals"): 1,
        ("casino_refusals_total", "insufficient_funds"): 1,
    }


def test_a_command_is_timed(floor):
    before = scrape(floor)
    floor.player(0)
    after = scrape(floor)
    for key in [("casino_command_seconds_count",), ("casino_command_seconds_bucket", "+Inf")]:
        assert after[key] == before[key] + 1
    assert after["casino_command_seconds_sum",] > before["casino_command_seconds_sum",]


def test_a_scraper_reaches_a_service_behind_tls_and_finds_every_problem_at_zero(home, tmp_path):
    (temporary := tmp_path / "tmp").mkdir()
    home.env |= {"CASINO_URL": "https://casino.example.com", "TMPDIR": str(temporary)}
    floor = home.serve("--no-worker")
    floor.auditor = floor.manager
    shutil.rmtree(temporary)
    assert floor.manager.send("GET", "/metrics", Host="10.1.2.3:8000").status == 200
    first = scrape(floor)
    assert first["casino_failures_total", "unavailable"] == 0
    assert first["casino_refusals_total", "insufficient_funds"] == 0
    assert floor.manager.send("GET", "/me").status == 301
    assert Caller(floor.transport, 0, "wrong").send("GET", "/metrics").status == 401
    added = floor.manager.send("POST", "/players", {"name": "Ann"}, X_Forwarded_Proto="https")
    assert added.status == 201
    second = scrape(floor)
    assert second["casino_commands_total", "POST", "api/v1/players"] == 1
    assert second["casino_refusals_total", "unauthenticated"] == 1


def test_jobs_lag_without_end_until_a_worker_has_run(floor):
    assert scrape(floor)["casino_job_lag_seconds",] == math.inf
    note_heartbeat(1)
    assert scrape(floor)["casino_job_lag_seconds",] < math.inf


def test_the_last_checkpoint_has_an_age_once_there_is_one(floor):
    assert scrape(floor)["casino_checkpoint_age_seconds",] == math.inf
    seal()
    assert scrape(floor)["casino_checkpoint_age_seconds",] < math.inf


def test_the_audits_backlog_and_findings_are_counted(floor):
    def audit():
        run_audit_jobs()
        return scrape(floor)

    floor.player(100)
    assert scrape(floor)["casino_unaudited_events",] > 0
    assert audit()["casino_unaudited_events",] == audit()["casino_findings",] == 0
    floor.tampered = True
    Wallet.objects.update(balance=99)
    audit_again([WALLETS], timezone.now())
    assert scrape(floor)["casino_findings",] == 1
