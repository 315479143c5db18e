"""What must hold once the bots have gone home."""

import json
import re
from collections import Counter
from functools import partial

from tests.support.processes import descendants, living
from tests.support.reports import EVER

# What the service rightly says of the faults themselves.
EXPECTED_ERROR = re.compile(
    "Starting it again"  # a process was killed
    "|Cannot connect to redis|Couldn't ack .*ConnectionError"  # Redis was stopped
    "|No space left on device"  # a disk was full
)
LOG_RECORD = re.compile(r"^(?=\d{4}-\d\d-\d\d |Traceback)", re.MULTILINE)


def check_money(deployment, manager):
    book = manager.book
    events = [json.loads(text) for (text,) in deployment.sql("SELECT text FROM ledger_event")]
    book.counts["events"] = len(events)
    book.compare(events)
    for player, booked in sorted(book.wallets.items()):
        book.expect(f"wallet {player}", manager.get(f"/players/{player}")["balance"], booked)


def check_books(manager):
    """Every table has closed and every box is counted, so all the cash is in the cage."""
    book, journal = manager.book, Counter()
    for row in manager.get(f"/reports/journal?{EVER}")["rows"]:
        journal[row["account"]] += row["change"]
    booked = Counter({**book.money, "wallets": book.wallets.total()})
    for account in sorted((journal.keys() | booked.keys()) - {"chips"}):
        book.expect(f"the journal's {account}", journal[account], booked[account])
    bank = manager.get(f"/reports/bank?{EVER}")
    for row in bank["cage_bank"]["rows"]:
        book.expect(f"the cage's closing {row['stock']}", row["closing"], booked[row["stock"]])
    for win in ("count_win", "ledger_win"):
        book.expect(f"the bank report's {win}", bank["totals"][win], booked["gaming_revenue"])
    book.expect(
        "the chips owed for", bank["owed"]["chips_outstanding"], booked["chips_outstanding"]
    )


def check_jobs(deployment, manager):
    """They catch up by themselves, and the audit that ran all along raised no false alarm."""
    book = manager.book
    for shift in range(1, book.counts["shifts"] + 1):
        book.wait_for(f"the reports of shift {shift}", partial(_is_stored, manager, shift))
        pdf = manager.download(f"/reports/bank?shift={shift}&format=pdf")
        book.expect(f"the bank report of shift {shift}", pdf[:5], b"%PDF-")
    book.wait_for("the running audit", lambda: not manager.get("/audit")["events_waiting"])
    book.wait_for("the last checkpoint", partial(_is_sealed, deployment))
    book.problems += [each["detail"] for each in manager.get("/findings")["results"]]
    book.problems += [f"{name} fails its health check" for name in deployment.unhealthy()]


def check_stop(deployment, book):
    processes = deployment.running.values()
    family = {pid for process in processes for pid in descendants(process.pid)}
    deployment.home.stop()
    if left := family & living().keys():
        book.problems.append(f"a stop signal left processes behind: {left}")
    for record in LOG_RECORD.split(deployment.home.log.read_text()):
        if re.search("ERROR|CRITICAL|Traceback", record) and not EXPECTED_ERROR.search(record):
            book.problems.append(f"the log has: {record.splitlines()[0]}")


def check_ledger(deployment, book):
    audit = deployment.home.run("audit", "--json")
    if audit.returncode:
        book.problems.append(f"the audit is not clean: {(audit.stdout or audit.stderr)[:1000]}")
        return
    book.expect("the rounds audited", json.loads(audit.stdout)["rounds"], book.counts["rounds"])
    before = _every_row(deployment)
    deployment.casino("rebuild")
    for table, rows in _every_row(deployment).items():
        if changed := sorted(rows ^ before[table]):
            book.problems.append(f"a rebuild changed {table}: {' '.join(changed[:2])}")


def _is_stored(manager, shift):
    return manager.get(f"/shifts/{shift}/reports")["status"] == "stored"


def _is_sealed(deployment):
    sealed = deployment.sql("SELECT stream, max(seq) FROM checkpoints_entry GROUP BY stream")
    return set(deployment.sql("SELECT stream, seq FROM ledger_head WHERE seq > 0")) <= set(sealed)


def _every_row(deployment):
    return {
        table: set(map(repr, deployment.sql(f'SELECT * FROM "{table}"')))
        for (table,) in deployment.sql(deployment.list_tables)
    }
