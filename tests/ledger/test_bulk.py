from functools import partial

from django.db import connection
from django.test.utils import CaptureQueriesContext

from ledger.bulk import fetch_among, fetch_each, insert_many, prefetching
from ledger.database import is_postgresql
from ledger.reading import read_stored

ODD = ['"', "\\", '\\"', "a,b", "{}", "NULL", "", " ", "%s", "'", "\n", "é€"]


def test_any_text_comes_back_as_it_went(floor):
    rows = [(key, shift or None, key * 2) for shift, key in enumerate(ODD)]
    insert_many("surveillance_memo (key, shift, state)", rows)
    sql = "SELECT key, shift, state FROM surveillance_memo"
    assert sorted(fetch_among(sql, "key", [*ODD, "absent"])) == sorted(rows)
    assert set(fetch_among(sql, "key", None)) == set(rows)
    assert fetch_among(sql, "key", []) == []


def test_each_case_gets_its_own_rows_in_their_order(floor):
    floor.table()
    sql = "SELECT seq FROM ledger_event WHERE stream = %s AND seq <= %s ORDER BY seq DESC LIMIT 2"
    cases = [("table-1", 3), ("table-2", 3), ("table-1", 1)]
    assert fetch_each(sql, cases) == [[(3,), (2,)], [], [(1,)]]


def test_what_was_prefetched_is_the_same_and_the_rest_is_still_read(floor):
    floor.table()
    reads = [partial(read_stored, "table-1", seq, seq + 1) for seq in range(4)]
    expected = [read() for read in reads]
    with CaptureQueriesContext(connection) as queries:
        with prefetching() as prefetch:
            prefetch(reads[:3])
            assert [read() for read in reads] == expected
        assert len(queries) == (2 if is_postgresql() else 4)
        reads[0]()
        assert len(queries) == (3 if is_postgresql() else 5)
