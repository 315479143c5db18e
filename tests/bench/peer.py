"""The ledger beside the `eventsourcing` library, on the same database and with the same events."""

import atexit
import gc
import time
from functools import cache
from itertools import islice

import msgspec
from django.db import connection
from eventsourcing.application import Application
from eventsourcing.domain import Aggregate

from casino.floor.staff.access import SYSTEM
from casino.floor.tables.state import TABLE
from casino.oversight.audit.full import audit_floor
from games.facts import FactData
from ledger.commands import command
from ledger.reading import read_events

BATCH = 12


class Table(Aggregate):
    """It does as little as an aggregate can."""

    class Happened(Aggregate.Event):
        type: str
        shift: int
        actor: str
        data: dict
        postings: list

        def apply(self, table):
            table.last = self.type


@cache
def library():
    database = connection.settings_dict
    names = {"DBNAME": "NAME", "HOST": "HOST", "PORT": "PORT", "USER": "USER"}
    env = {f"POSTGRES_{name}": str(database[ours]) for name, ours in names.items()}
    return Application(
        env | {"PERSISTENCE_MODULE": "eventsourcing.postgres", "POSTGRES_PASSWORD": "none"}
    )


@atexit.register
def forget_library():
    """Its finalizer prints an error if it runs after Python has emptied its module."""
    library.cache_clear()
    gc.collect()


def for_the_library(event):
    fields = {name: getattr(event, name) for name in ("type", "shift", "actor")}
    return fields | msgspec.to_builtins({"data": event.data, "postings": list(event.postings)})


@cache
def batch(table):
    """The first events of a real round: three bets, the deal, and its cards."""
    facts = (event for event in read_events(TABLE.id(table)) if isinstance(event.data, FactData))
    return list(islice(facts, BATCH))


def append_ours(table, batches):
    """Events a second. The table is left unfit to audit."""
    events = batch(table)
    began = time.perf_counter()
    for _ in range(batches):
        with command(SYSTEM) as doing:
            stream = doing.lock(TABLE, table)
            for event in events:
                stream.append(event.data, event.postings)
    return batches * BATCH / (time.perf_counter() - began)


def append_theirs(table, batches):
    events, aggregate = [for_the_library(event) for event in batch(table)], Table()
    library().save(aggregate)
    began = time.perf_counter()
    for _ in range(batches):
        for event in events:
            aggregate.trigger_event(Table.Happened, **event)
        library().save(aggregate)
    return batches * BATCH / (time.perf_counter() - began)


def copy_to_library(table):
    """Gives the aggregate's id."""
    aggregate = Table()
    for event in read_events(TABLE.id(table)):
        aggregate.trigger_event(Table.Happened, **for_the_library(event))
        if event.seq % 1_000 == 0:
            library().save(aggregate)
    library().save(aggregate)
    return aggregate.id


def audit_ours():
    began = time.perf_counter()
    audit = audit_floor()
    assert audit.verdict == "clean", audit.findings
    return audit.events / (time.perf_counter() - began)


def load_theirs(id):
    began = time.perf_counter()
    return library().repository.get(id).version / (time.perf_counter() - began)
