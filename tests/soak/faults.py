"""What goes wrong, and what must hold while it lasts."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from functools import partial

from tests.soak.book import ACKNOWLEDGED, TIME_OUTS, UNAVAILABLE
from tests.soak.watch import Watch
from tests.support.clocks import YEAR
from tests.support.processes import eventually, frozen, kill

LONGEST = 2  # seconds that a fault goes on, once all is checked
ROUNDS = 5  # that show play going on
COMMANDS = 50  # more than the bots can have under way at once
COMMANDS_BETWEEN = 5


@dataclass
class Fault:
    name: str
    happen: Callable[[], None]
    kills: bool = False
    times: int = 1  # in a lap; the quickest to recover from come most often
    lacks: str = ""  # what it would need of this machine


class Faults:
    def __init__(self, deployment, crowd, rng, only):
        self.deployment, self.crowd, self.book, self.rng = deployment, crowd, crowd.book, rng
        self.watch = Watch(deployment, crowd.office.manager)
        every = [*self._anywhere(), *(self._compose() if deployment.cluster else self._sqlite())]
        if not (named := [fault for fault in every if only.lower() in fault.name.lower()]):
            raise SystemExit(f"The faults are: {'; '.join(fault.name for fault in every)}.")
        self.chosen = [fault for fault in named if not fault.lacks]
        self.book.skipped += [f"{each.name}: it needs {each.lacks}" for each in named if each.lacks]

    def _anywhere(self):
        no_clock = "" if self.deployment.clock else "faketime"
        web = partial(self.kill_one, self.deployment.web_processes)
        yield Fault("a web process killed", web, kills=True, times=120)
        for name, span in [("a year ahead", YEAR), ("ten minutes back", -timedelta(minutes=10))]:
            yield Fault(f"the clock put {name}", partial(self.step_clock, span), lacks=no_clock)

    def _sqlite(self):
        worker = partial(self.kill_one, self.deployment.workers)
        yield Fault("the worker and beat killed", worker, kills=True, times=40)
        server = partial(self.kill_service, "serve")
        yield Fault("the whole server killed", server, kills=True, times=8)
        yield Fault("the database's disk filled", self.fill_sqlite, lacks=self._no_disk())

    def _compose(self):
        services = {"web": "a whole web service", "worker": "a worker", "beat": "beat"}
        for kind, name in services.items():
            yield Fault(f"{name} killed", partial(self.kill_service, kind), kills=True, times=4)
        yield Fault("Redis flushed", self.deployment.broker.flush, times=2)
        yield Fault("Redis killed", self.kill_redis, kills=True, times=2)
        yield Fault("PgBouncer killed", self.kill_pooler, kills=True, times=15)
        yield Fault("PostgreSQL crashed", self.crash_database, kills=True, times=3)
        yield Fault("PostgreSQL failed over", self.fail_over, kills=True, times=3)
        yield Fault("PostgreSQL frozen", self.freeze_database, times=2)
        yield Fault("the database's disk filled", self.fill_postgresql, lacks=self._no_disk())
        yield Fault("the services' disk filled", self.fill_home, lacks=self._no_disk())

    def _no_disk(self):
        return "" if self.deployment.disk.mounted else "the right to mount a tmpfs"

    def run(self, seconds, kills):
        """Each fault once, then any until the time is up, and then those that kill."""
        deadline = time.monotonic() + seconds
        for fault in self.rng.sample(self.chosen, len(self.chosen)):
            self.suffer(fault)
        self._laps(self.chosen, until=lambda: time.monotonic() > deadline)
        deadly = [fault for fault in self.chosen if fault.kills]
        self._laps(deadly, until=lambda: self.book.counts["kills"] >= kills)
        self.watch.ready(self.deployment.ports)
        self.watch.more(COMMANDS, ACKNOWLEDGED)

    def _laps(self, faults, until):
        while lap := [fault for fault in faults for _ in range(fault.times)]:
            for fault in self.rng.sample(lap, len(lap)):
                if self.book.problems or until():
                    return
                self.suffer(fault)

    def suffer(self, fault):
        self.watch.more(COMMANDS_BETWEEN, ACKNOWLEDGED)
        if not self.book.problems:
            self.deployment.note(fault.name)
            fault.happen()
            self.book.count(f"faults: {fault.name}")
            self.book.counts["kills"] += fault.kills

    def linger(self):
        time.sleep(self.rng.uniform(0, LONGEST))

    def kill_one(self, find):
        """Nobody but the service starts it again."""
        kill(self.rng.choice(eventually(lambda: self.deployment.keep_up() and find())))

    def kill_service(self, kind):
        name = self.rng.choice([name for name in self.deployment.commands if name.startswith(kind)])
        self.deployment.kill(name)
        self.linger()
        self.deployment.start(name)

    def kill_redis(self):
        self.deployment.broker.stop()
        self.watch.more(ROUNDS, "rounds")
        self.linger()
        self.deployment.broker.start()

    def kill_pooler(self):
        direct, pooled = self.deployment.ports
        self.deployment.wait_until_serving()
        self.deployment.cluster.pooler.stop()
        self.watch.refusing([pooled])
        self.watch.ready([direct])
        self.deployment.cluster.pooler.start()

    def crash_database(self):
        self.deployment.wait_until_serving()
        self.deployment.cluster.primary.stop()
        self.watch.refusing(self.deployment.ports)
        self.linger()
        self.deployment.cluster.primary.start()

    def freeze_database(self):
        self.deployment.wait_until_serving()
        with frozen(self.deployment.cluster.primary.process.pid):
            self.watch.refusing(self.deployment.ports)
            self.linger()
        self.watch.ready(self.deployment.ports)

    def fail_over(self):
        """Whatever is acknowledged while the standby is cut off will be missed at the end."""

        def without_standby():
            refused = self.watch.will_have(1, UNAVAILABLE)
            acknowledged = self.watch.will_have(COMMANDS, ACKNOWLEDGED)
            self.watch.until("an answer with no standby", lambda: refused() or acknowledged())

        self.watch.ready(self.deployment.ports)
        self.deployment.cluster.fail_over(meanwhile=without_standby)
        self.watch.ready(self.deployment.ports)

    def fill_sqlite(self):
        self._fill_database(self.deployment.disk)
        self.watch.ready(self.deployment.ports)

    def fill_postgresql(self):
        self._fill_database(self.deployment.cluster.primary.disk)
        self.deployment.cluster.revive()
        self.watch.ready(self.deployment.ports)

    def _fill_database(self, disk):
        """A command that fits in what the database has set aside may still be done."""
        self.deployment.wait_until_serving()
        self.watch.ready(self.deployment.ports)
        with disk.full():
            refused = self.watch.will_have(COMMANDS, UNAVAILABLE)
            self.watch.until("503s with the disk full", lambda: disk.top_up() or refused())
            self.watch.not_ready(self.deployment.ports)
            self.linger()

    def fill_home(self):
        """Copies of checkpoints and reports must wait, but play need not."""
        self.deployment.wait_until_serving()
        with self.deployment.disk.full():
            self.crowd.pit_boss.end_shift()
            self.watch.more(ROUNDS, "rounds")
            self._jobs_go_on()

    def step_clock(self, span):
        """Every process of the floor's has the wrong time for a while, and a shift opens in it."""
        today = datetime.now(UTC).date()
        ask_again = self.crowd.cashier.repeatable_deposit()
        self._set_clock(span)
        shift = self.crowd.pit_boss.end_shift()
        off_by = datetime.fromisoformat(shift["opened_at"]) - datetime.now(UTC)
        assert abs(off_by - span) < abs(span) / 2, "libfaketime did not move the floor's clock"
        self._jobs_go_on()
        self._set_clock(timedelta())
        self._jobs_go_on()
        ask_again()
        self.crowd.pit_boss.end_shift()
        for shift in self.crowd.office.manager.every("/shifts?limit=1000"):
            day = date.fromisoformat(shift["day"])
            if day > datetime.now(UTC).date() or (shift["status"] == "open" and day < today):
                self.book.problems.append(f"shift {shift['id']} was left in the gaming day {day}")

    def _set_clock(self, span):
        self.deployment.clock.set(span)
        time.sleep(2)  # for which libfaketime may remember the last setting

    def _jobs_go_on(self):
        """Of two time-outs, the first may have been due already."""
        timed_out = self.watch.will_have(2, TIME_OUTS)
        sealed = self.deployment.checkpoints()
        self.watch.more(COMMANDS, ACKNOWLEDGED)
        with self.crowd.resting():  # or on a busy machine the bots would starve the workers
            self.watch.until("two more time-outs", timed_out)
            self.watch.until("another checkpoint", lambda: self.deployment.checkpoints() > sealed)
