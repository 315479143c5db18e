"""The product beside its peers, and beside itself with a shorter history."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from statistics import median

from tests.bench import bare, history, load, peer
from tests.bench.floors import new_floor, open_tables
from tests.bench.memory import peak_megabytes
from tests.bench.sizes import LONG_HISTORY, QUICK, SHORT_HISTORY, size

TABLES = 8


def in_turn(first, second, times):
    """The median of first over second, and of each. One turn warms them up, and is not counted.

    Many short turns keep a machine's slow spells from falling on one side.
    """
    turns = [(first(), second()) for _ in range(times + 1)][1:]
    return median(a / b for a, b in turns), *map(median, zip(*turns, strict=True))


def measure(server):
    def with_history(events):
        floor = floors.enter_context(new_floor(server, "--no-worker"))
        [floor.first] = open_tables(floor, 1)
        if events == SHORT_HISTORY:
            floor.start_up = audit_megabytes(floor)
        floor.inside(history.deal_until, floor.first.id, events)
        return floor

    with ExitStack() as floors:
        with ThreadPoolExecutor() as both:
            short, long = both.map(with_history, (SHORT_HISTORY, LONG_HISTORY))
        yield from audit_memory(short, long, short.start_up)
        yield from audit(long if QUICK else short)  # long enough that its start is no matter
        yield from slowdown(short, long)
        yield from commands(short)
        yield from append(short)


def commands(floor):
    floor.inside(bare.make_table)
    tables, rounds = open_tables(floor, TABLES), size(12, 4)
    insert = ("POST", "/bare", floor.manager.token, {"seat": 1, "amount": 1_000})
    figures = in_turn(
        lambda: load.rate(floor.port, [load.playing(table, rounds) for table in tables]),
        lambda: load.rate(floor.port, [load.repeating(5 * rounds, *insert) for _ in tables]),
        size(31, 9),
    )
    return zip(("command_vs_bare", "commands_a_second", "bare_a_second"), figures, strict=True)


def append(floor):
    arguments = floor.first.id, size(200, 40)
    figures = in_turn(
        lambda: floor.inside(peer.append_ours, *arguments),
        lambda: floor.inside(peer.append_theirs, *arguments),
        size(31, 9),
    )
    names = ("append_vs_eventsourcing", "appended_a_second", "library_saved_a_second")
    return zip(names, figures, strict=True)


def audit(floor):
    aggregate = floor.inside(peer.copy_to_library, floor.first.id)
    figures = in_turn(
        lambda: floor.inside(peer.audit_ours),
        lambda: floor.inside(peer.load_theirs, aggregate),
        size(15, 11),
    )
    names = ("audit_vs_eventsourcing", "audited_a_second", "library_loaded_a_second")
    return zip(names, figures, strict=True)


def slowdown(short, long):
    def milliseconds(floor):
        return 1_000 / load.rate(floor.port, [load.playing(floor.first, size(20, 4))])

    figures = in_turn(lambda: milliseconds(long), lambda: milliseconds(short), size(41, 21))
    names = ("history_slowdown", "command_ms_long_history", "command_ms_short_history")
    return zip(names, figures, strict=True)


def audit_memory(short, long, start_up):
    turns = [(audit_megabytes(long), audit_megabytes(short)) for _ in range(size(3, 1))]
    yield "audit_memory_growth", median(a / b for a, b in turns)
    yield "audit_mb_start_up", start_up
    yield "audit_mb_more_long_history", median(a for a, _ in turns) - start_up
    yield "audit_mb_more_short_history", median(b for _, b in turns) - start_up


def audit_megabytes(floor):
    return peak_megabytes("audit", env=floor.home.env)
