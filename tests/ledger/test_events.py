import hashlib
import json

import pytest
import rfc8785
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from casino.floor.cage.events import PlayerAdded
from casino.floor.cage.projections import CAGE
from casino.floor.staff.access import SYSTEM
from ledger.commands import command
from ledger.errors import Damaged, OutOfRange
from ledger.events import MAX_INTEGER, canonical, parse_event, require_plain
from ledger.models import StoredEvent
from tests.support.floor import DEAL, bet

PLAIN = st.recursive(
    st.none() | st.booleans() | st.integers(-MAX_INTEGER, MAX_INTEGER) | st.text(),
    lambda inner: (
        st.lists(inner) | st.dictionaries(st.text(st.characters(max_codepoint=127)), inner)
    ),
    max_leaves=10,
)


@settings(derandomize=True, deadline=None, database=None)
@given(PLAIN)
def test_a_plain_value_is_written_as_rfc_8785_has_it(value):
    require_plain(value)
    assert canonical(value).encode() == rfc8785.dumps(value)


@pytest.mark.parametrize("value", [1.0, {"é": 1}, {1: 1}, (1, 2), {"a": [b"x"]}])
def test_what_would_come_back_changed_is_refused(value):
    with pytest.raises(TypeError):
        require_plain(value)


@pytest.mark.parametrize("value", [2**53, -(2**53)])
def test_integers_stay_within_what_any_reader_can_hold(value):
    with pytest.raises(OutOfRange):
        require_plain({"amounts": [value]})


@pytest.mark.parametrize("text", ["", "[]", '{"seq":1}', "[" * 100_000, "\ud800"])
def test_a_text_that_is_no_event_is_damage(text):
    with pytest.raises(Damaged):
        parse_event(text)


def test_a_stranger_can_check_every_chain_from_the_rows_alone(floor):
    table = floor.table(cards="live", name='庄 "1"\n')
    table.enter("9H 2S KD 2C", bet(100, "player"), DEAL)
    heads = {}
    for row in StoredEvent.objects.order_by("stream", "seq"):
        seq, previous = heads.get(row.stream, (0, "0" * 64))
        event = json.loads(row.text)
        assert (event["stream"], event["seq"], row.seq) == (row.stream, seq + 1, seq + 1)
        assert row.text.encode() == rfc8785.dumps(event)
        assert row.hash == hashlib.sha256((previous + row.text).encode()).hexdigest()
        heads[row.stream] = row.seq, row.hash
    assert {"floor", "staff", "cage", "table-1"} <= heads.keys()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"player":1', '"player":"1"'),
        ('"player":1', ""),
        ('"player":1', '"player":1,"tip":5'),
        ("player.added", "player.made"),
        ('"stream":"cage"', '"stream":"staff"'),
    ],
)
def test_data_that_is_not_of_its_declared_type_is_damage(floor, old, new):
    floor.player(0)
    text = StoredEvent.objects.filter(stream="cage").latest("seq").text
    assert parse_event(text).data == PlayerAdded(1)
    with pytest.raises(Damaged):
        parse_event(text.replace(old, new))


def test_a_text_is_read_the_same_with_its_keys_in_another_order(floor):
    floor.player(0)
    text = StoredEvent.objects.filter(stream="cage").latest("seq").text
    backwards = json.dumps(dict(reversed(json.loads(text).items())))
    assert replace(parse_event(backwards), text=text) == parse_event(text)


def test_what_could_not_be_read_back_is_never_stored(floor):
    with pytest.raises(Damaged), command(SYSTEM) as doing:
        doing.lock(CAGE).append(PlayerAdded("one"))
