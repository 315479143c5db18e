"""Whatever comes from outside is played or refused; nothing else may be raised."""

import json
from contextlib import suppress
from copy import deepcopy
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.cards import CARDS, UNKNOWN, parse_cards
from games.errors import RuleError
from games.narration import narrate
from games.referee import referee
from games.sheet import parse_sheet
from games.strict_json import BadJson, read_json

SHEETS = [
    json.loads(line)
    for file in sorted((Path(__file__).parent / "vectors").iterdir())
    for line in file.read_text().splitlines()
]
fuzz = settings(derandomize=True, database=None, deadline=None, max_examples=300)

codes = st.sampled_from([*CARDS, UNKNOWN])
numbers = st.integers(-1, 16) | st.sampled_from([100, 101, 2**53 - 1, 2**64])
values = st.recursive(
    st.none() | st.booleans() | numbers | st.floats() | st.text(max_size=5) | codes,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=4,
)
mid_table = st.fixed_dictionaries(
    {},
    optional={
        **dict.fromkeys(["pot", "cards_left"], numbers),
        **dict.fromkeys(["banker", "first_claim"], st.integers(1, 3)),
        **dict.fromkeys(["contributors", "sitting_out"], st.lists(st.integers(1, 3), max_size=2)),
    },
)


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def play_or_refuse(sheet):
    with suppress(RuleError):
        for play in referee(parse_sheet(sheet)):
            assert sum(play.net().values()) == 0
            narrate(play)


@fuzz
@given(st.text() | st.lists(codes | st.text(max_size=2)).map(" ".join))
def test_any_text_is_cards_or_is_refused(text):
    with suppress(RuleError):
        assert [card.code if card else UNKNOWN for card in parse_cards(text)] == text.split()


@fuzz
@given(st.binary() | st.text('{}[]",:\\ud80 1e-.') | values.map(json.dumps))
def test_any_bytes_are_json_or_are_refused(source):
    with suppress(BadJson):
        assert read_json(source) == json.loads(source)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ('{"a": 1, "a": 2}', "twice"),
        ("[NaN]", "not a number"),
        ("[" * 17 + "]" * 17, "nested"),
        pytest.param("[" * 100_000, "nested", id="very deep"),
        ("1" * 41, "digits"),
        ('"\\u0000"', "NUL"),
        ('{"\\ud800": 1}', "surrogate"),
        (b'"\xff"', "UTF-8"),
    ],
)
def test_json_that_readers_could_take_differently_is_refused(source, cause):
    with pytest.raises(BadJson, match=cause):
        read_json(source)


@fuzz
@given(st.sampled_from(SHEETS), st.integers(0, 10_000), numbers | values)
def test_a_sheet_with_any_one_value_changed_is_played_or_refused(sheet, place, value):
    sheet = deepcopy(sheet)
    everywhere = list(places(sheet))
    holder, key = everywhere[place % len(everywhere)]
    holder[key] = value
    play_or_refuse(sheet)


@fuzz
@given(st.sampled_from(SHEETS), mid_table)
def test_a_sheet_that_starts_from_any_state_of_the_table_is_played_or_refused(sheet, state):
    play_or_refuse(sheet | state)


def test_an_unknown_card_leaves_the_result_alone_or_makes_the_round_incomplete():
    for sheet in (sheet for sheet in SHEETS if "net" in sheet["expect"]):
        first, *rest = sheet["rounds"]
        cards = first["cards"].split()
        for position in range(0, len(cards), 1 + len(cards) // 6):
            unseen = " ".join([*cards[:position], UNKNOWN, *cards[position + 1 :]])
            try:
                plays = referee(
                    parse_sheet({**sheet, "rounds": [first | {"cards": unseen}, *rest]})
                )
                answer = {"net": [play.net() for play in plays]}
            except RuleError as error:
                answer = error.code
            assert answer in (sheet["expect"], "incomplete")
