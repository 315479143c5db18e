"""An audit that is shared among processes says what one process would, or that it is unfinished."""

import os
import random
import signal
import subprocess
import sys
from multiprocessing import active_children
from threading import Event

import pytest
from django.conf import settings

from casino.core.refusals import NotFound, Refusal
from casino.floor.tables.models import Round
from casino.oversight.audit import findings
from casino.oversight.audit.full import audit_floor
from casino.oversight.audit.parallel import run_parts, usable_cores
from casino.oversight.checkpoints.models import Entry
from casino.oversight.checkpoints.sealing import seal
from ledger.database import execute
from ledger.models import Head, Wallet
from tests.support.holding import holding, on_postgresql, our_database
from tests.support.processes import MANAGE, Home, children, eventually, living
from tests.support.services import PATIENCE
from tests.support.soundness import guards_lifted
from tests.support.tampering import remove


@pytest.fixture
def damaged(floor):
    """Three tables, the longest last, with a fault in each part of the audit."""
    floor.tampered = True
    for rounds, game in enumerate(["yablon", "pai_gow_poker", "punto_banco"], start=1):
        table = floor.table(game, seats=rounds)
        for seed in range(rounds):
            table.play(random.Random(seed))
    seal()
    remove("table-1", 9)
    Round.objects.filter(table=2).update(house_win=7)
    Wallet.objects.update(balance=1)
    with guards_lifted():
        execute("UPDATE ledger_event SET hash = 'x' WHERE stream = 'table-3'")
        Entry.objects.filter(index=0).update(nodes="")


@pytest.mark.parametrize("most", [findings.MOST_IN_ALL, 10])
def test_any_number_of_processes_find_the_same_in_the_same_order(damaged, monkeypatch, most):
    monkeypatch.setattr(findings, "MOST_IN_ALL", most)
    shares = []

    alone, shared = audit_floor(), audit_floor(processes=3, progress=shares.append)

    assert shared == alone
    assert shares == sorted(shares)
    assert shares[-1] == shared.events / (shared.events + 1)  # the one that was removed
    assert alone.left_out
    assert not active_children()
    if most > 10:
        places = [(each.table, each.seq) for each in alone.findings if each.table and each.seq]
        assert (places, places[0][0], places[-1][0]) == (sorted(places), 1, 3)
        assert [each.kind for each in alone.findings[-2:]] == ["wrong_wallet", "bad_checkpoint"]


def test_a_small_floor_is_audited_in_one_process(floor):
    def watch(share):
        others.extend(active_children())

    others = []
    audit_floor(processes=None, progress=watch)
    assert not others
    audit_floor(processes=2, progress=watch)
    assert others


def test_only_the_cores_that_it_may_run_on_count():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(allowed)])
    try:
        assert usable_cores() == 1
    finally:
        os.sched_setaffinity(0, allowed)


def test_a_part_that_fails_in_a_child_is_run_again_by_the_parent(floor):
    def only_here(step):
        assert os.getpid() == parent
        return Head.objects.count()

    def nowhere(step):
        raise NotFound("table", 7)

    def anywhere(step):
        return os.getpid()

    parent = os.getpid()
    done = run_parts([only_here, anywhere], 2, print)
    assert done[only_here] == Head.objects.count()
    assert done[anywhere] != parent
    with pytest.raises(NotFound, match="There is no table 7"):
        run_parts([anywhere, nowhere], 2, print)


@pytest.mark.parametrize(
    ("die", "how"),
    [
        (lambda step: signal.raise_signal(signal.SIGKILL), "by signal 9"),
        (lambda step: os._exit(0), "with status 0"),
    ],
)
def test_a_child_that_dies_ends_the_audit_and_the_other_children(die, how):
    with pytest.raises(Refusal, match=f"The audit is unfinished: .* was ended {how}"):
        run_parts([lambda step: Event().wait(), die], 2, print)
    assert not active_children()


@pytest.mark.processes
def test_the_command_prints_the_same_with_any_number_of_processes(damaged):
    home = Home(settings.CASINO_HOME, our_database())
    alone, shared = (home.run("audit", "--processes", number) for number in (1, 4))
    assert (shared.returncode, shared.stdout, shared.stderr) == (1, alone.stdout, "")
    assert home.run("audit", "--processes", 0).returncode == 2


@on_postgresql
@pytest.mark.processes
@pytest.mark.parametrize(
    ("stop", "status", "said"),
    [
        (lambda audit, child: os.killpg(audit, signal.SIGINT), 130, ""),
        (lambda audit, child: os.kill(audit, signal.SIGKILL), -signal.SIGKILL, ""),
        (lambda audit, child: os.kill(child, signal.SIGKILL), 2, "casino: The audit is unfinished"),
    ],
    ids=["Ctrl-C", "parent killed", "child killed"],
)
def test_an_audit_that_is_stopped_gives_no_verdict_and_leaves_no_process(floor, stop, status, said):
    with holding(our_database(), "LOCK TABLE tables_roundseat") as waiting:
        audit = subprocess.Popen(
            [sys.executable, MANAGE, "audit", "--processes", "2"],
            env=Home(settings.CASINO_HOME, our_database()).env,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            process_group=0,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        eventually(lambda: waiting() == 2)
        forked = children(audit.pid)
        stop(audit.pid, forked[0])
        out, error = audit.communicate(timeout=PATIENCE)
        eventually(lambda: not living().keys() & forked)
    assert (audit.returncode, out, error.partition(": its")[0]) == (status, "", said)
