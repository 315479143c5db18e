"""The way in, for the command, the API and the console alike."""

import io
from collections.abc import Callable
from typing import IO

from casino.checklog.formats.detect import open_sources
from casino.checklog.formats.source import Broken
from casino.checklog.history import History
from casino.checklog.options import Options
from casino.checklog.reading import Reading, settle_reading
from casino.checklog.result import Result
from casino.checklog.sequence import Sequence

STRIDE = 2000  # rows between reports of progress


def check_log(
    *, file: IO[bytes], options: Options, progress: Callable[[float], object] | None = None
) -> Result:
    """Replay a log from a seekable file, or raise a Refusal. `progress` hears the share done."""
    rules = options.rules()
    size = file.seek(0, io.SEEK_END)
    reading = settle_reading(open_sources(file, options), options, rules)
    cashier = reading.judge.cashier
    result = Result(reading.words, rules, History(), cashier.places if cashier else None)
    try:
        _replay(reading, result, lambda: progress and progress(file.tell() / size))
    except BaseException:
        result.history.close()
        raise
    if skipped := reading.table.skipped:
        lines = f"{skipped:,} line{'s' * (skipped > 1)}"
        result.reading.append(f"Passed over: {lines} of titles, repeated headers, totals or notes.")
    return result


def _replay(reading: Reading, result: Result, tick: Callable[[], object]) -> None:
    judge = reading.judge
    sequence = Sequence(reading, result.history, result.rules.decks)
    numbered = reading.table.source.shares_lines
    for number, (line, cells, shoe) in enumerate(reading.table.plays(), start=1):
        verdict = judge(cells)
        if not isinstance(cells, Broken):
            sequence.follow(line, cells, shoe, verdict)
        result.add(line, verdict, f"Record {number}: " if numbered else "")
        if number % STRIDE == 0:
            tick()
