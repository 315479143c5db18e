"""What the audits of many streams will read, fetched for all of them together.

On a large floor each table has few new events, and a round trip costs more than checking one.
Nothing here decides anything: whatever it fails to foresee, an audit reads for itself.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial

from casino.floor.tables.round_reading import read_record
from casino.floor.tables.state import TABLE
from casino.oversight.audit.findings import MALFORMED
from casino.oversight.audit.row_check import last_rows, row_reads
from casino.oversight.audit.stream_check import Extent, StoredHead
from casino.oversight.checkpoints.inspection import Inspection
from ledger.bulk import prefetching
from ledger.reading import BATCH, read_event, read_stored
from ledger.streams import kind_of


@contextmanager
def read_ahead(
    extents: Sequence[Extent], heads: Mapping[str, StoredHead], log: Inspection
) -> Iterator[None]:
    """`heads` has the place from which each audit goes on, unless that is the start."""

    def reads(extent: Extent) -> Iterator[Callable[[], object]]:
        stream, head = extent.stream, heads.get(extent.stream)
        after = head[0] if head else 0
        yield partial(read_stored, stream, after, extent.last)
        yield partial(list, log.sealed(stream, after, extent.last))
        yield from row_reads(stream, after, extent.last)
        if head and kind_of(stream) is TABLE:
            with suppress(*MALFORMED):
                state = TABLE.decode_state(head[-1])
                if round := state.playing:
                    yield partial(read_record, stream, round.first_seq, round.last_seq, round.gaps)
                if state.virtual and state.shoe:
                    yield partial(read_event, stream, state.shoe.first_seq)

    short = [each for each in extents if 0 < each.last - heads.get(each.stream, [0])[0] <= BATCH]
    with prefetching() as prefetch:
        prefetch(partial(last_rows, each.stream) for each in short)
        prefetch(read for each in short for read in reads(each))
        yield
