"""What `floor_sizes` does inside a floor: building it, and seeing how far its jobs have come."""

import time
from collections import namedtuple

from django.utils import timezone

from casino.floor.cage.counter import deposit
from casino.floor.cage.events import PlayerAdded
from casino.floor.cage.projections import CAGE
from casino.floor.staff.access import DEALER, SYSTEM
from casino.floor.staff.members import Credential, add_member
from casino.floor.staff.projections import STAFF
from casino.floor.staff.tokens import issue_token
from casino.floor.tables.dealing import Dealing
from casino.floor.tables.lifecycle import create_table, open_table
from casino.floor.tables.models import Table
from casino.floor.tables.parts import at_table
from casino.floor.tables.seats import take_seat
from casino.floor.tables.shoe_changes import prepare_next_shoe
from casino.floor.tables.state import TABLE
from casino.oversight.audit.continuous import audit_again, audit_status
from casino.oversight.audit.cursors import LEAST_REST, read_cursors
from casino.oversight.audit.due import LOG, WALLETS
from casino.oversight.checkpoints.logs import current_log, read_tip
from casino.oversight.checkpoints.sealing import seal
from casino.oversight.surveillance.continuous import has_new_play, score_new_play
from ledger.commands import command
from ledger.database import execute, fetch
from ledger.streams import offices
from tests.bench.floors import STACK
from tests.bench.history import ACTIONS
from tests.bench.load import BETS
from tests.bench.processor import processor_time

Seated = namedtuple("Seated", "id path dealer players")
Progress = namedtuple("Progress", "at written sealed audited")


def build(count, rounds):
    """Tables that have each played so many rounds, by the product's own services."""
    execute("SET synchronous_commit = off")
    tables = [_open_table(number, rounds) for number in range(count)]
    seal()
    while score_new_play():
        pass
    execute("RESET synchronous_commit")
    execute("VACUUM ANALYZE")
    return tables


def stagger_audits(tables):
    """As on a floor that has run for a while, an even share is due again at each tick."""
    now, shares = timezone.now(), min(len(tables), 30)
    for n in range(shares):
        share = [TABLE.id(table.id) for table in tables[n::shares]]
        audit_again(share, now - LEAST_REST * n / shares)
    execute("CHECKPOINT")


def audit_the_rest():
    """Processor seconds in each second that go to auditing again all that is no table.

    Those few audits are large, and a short measurement would meet all of one or none of it.
    So they are timed here, which also puts off the next of each for five minutes.
    """
    subjects, database = [WALLETS, LOG, *offices()], backend()
    before = time.process_time() + processor_time(database)
    for subject in subjects:
        audit_again([subject], timezone.now())
    return (time.process_time() + processor_time(database) - before) / LEAST_REST.total_seconds()


def backend():
    return fetch("SELECT pg_backend_pid()")[0][0]


def heads():
    return dict(fetch("SELECT stream, seq FROM ledger_head"))


def progress():
    """How far each stream has been written, sealed and audited."""
    moment, written = time.monotonic(), heads()
    sealed = {stream: seq for stream, (seq, _) in read_tip(current_log()).heads.items()}
    audited = {subject: each.size for subject, each in read_cursors().items()}
    return Progress(moment, written, sealed, audited)


def has_caught_up():
    _, written, sealed, audited = progress()
    if not (covers(sealed, written) and covers(audited, written)):
        return False
    assert audit_status(actor=SYSTEM).verdict == "clean"
    return not (has_new_play() or Table.objects.filter(needs_shoe=True).exists())


def covers(done, written):
    return all(done.get(stream, 0) >= seq for stream, seq in written.items())


def _open_table(number, rounds):
    dealer = add_member(actor=SYSTEM, name="Dealer", role=DEALER)
    table = create_table(actor=SYSTEM, name=f"Table {number}", game="punto_banco").id
    open_table(actor=SYSTEM, table=table, float=1_000_000, dealer=dealer.id)
    players = {}
    with command(SYSTEM) as doing:  # they need no names, and so no search for look-alikes
        cage, staff = doing.lock(CAGE), doing.lock(STAFF)
        for seat in BETS:
            id = cage.append(PlayerAdded(len(BETS) * number + seat)).data.player
            players[seat] = Credential(id, issue_token(staff, player=id))
    for seat, player in players.items():
        deposit(actor=SYSTEM, player=player.id, amount=STACK)
        take_seat(actor=SYSTEM, table=table, seat=seat, player=player.id, buy_in=STACK)
    with at_table(SYSTEM, table) as locked:
        for _ in range(rounds):
            dealing = Dealing.begin(locked)
            dealing.play.follow(actions=ACTIONS)
            dealing.write()
    prepare_next_shoe(table)
    return Seated(table, f"/tables/{table}", dealer, players)
