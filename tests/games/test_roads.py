from random import Random

import pytest

from games.roads import ROWS, Bead, Win, roads


def after(letters):
    return roads([{"B": "banker", "P": "player", "T": "tie"}[letter] for letter in letters])


def colours(road):
    return "".join(mark.colour[0] for mark in road)


def places(road):
    return [(cell.column, cell.row) for cell in road]


def test_the_bead_plate_has_a_cell_a_coup_filled_downwards():
    assert after("BPTBBPT").bead_plate[5:] == [Bead(0, 5, "player"), Bead(1, 0, "tie")]


def test_ties_are_counted_on_the_latest_cell_or_else_the_first():
    assert after("TTBTBPT").big_road == [
        Win(0, 0, "banker", 3),
        Win(0, 1, "banker", 0),
        Win(1, 0, "player", 1),
    ]


def test_a_shoe_with_no_win_yet_shows_only_its_ties():
    assert after("").big_road == []
    assert after("TT").big_road == [Win(0, 0, None, 2)]


def test_a_run_turns_right_at_the_bottom_or_a_filled_cell_and_stays_turned():
    road = places(after("B" * 7 + "P" * 8 + "B").big_road)
    assert road[5:7] == [(0, 5), (1, 5)]
    assert road[11:] == [(1, 4), (2, 4), (3, 4), (4, 4), (2, 0)]


def test_a_new_run_starts_beyond_a_tail_that_lies_along_the_top_row():
    shoe = "".join("BP"[run % 2] * length for run, length in enumerate([7, 6, 5, 4, 3, 3, 1]))
    assert places(after(shoe).big_road)[-4:] == [(5, 0), (6, 0), (7, 0), (8, 0)]


@pytest.mark.parametrize("shoe", ["BBPPPBPPBBBBP", "TBBTPPPBTTPPBBBBP"])
def test_the_derived_roads_match_the_published_example(shoe):
    found = after(shoe)
    assert colours(found.big_eye_boy) == "rbbbbbrbrb"
    assert colours(found.small_road) == "brbbrrb"
    assert colours(found.cockroach) == "rrrrbb"
    assert places(found.small_road) == [(0, 0), (1, 0), (2, 0), (2, 1), (3, 0), (3, 1), (4, 0)]


def test_the_big_eye_boy_starts_with_the_second_win_of_the_second_run():
    assert colours(after("BBP").big_eye_boy) == ""
    assert colours(after("BBPP").big_eye_boy) == "r"


def test_no_two_marks_ever_share_a_cell():
    rng = Random(1)
    for _ in range(200):
        found = after("".join("BP"[run % 2] * rng.randint(1, 14) for run in range(12)))
        for road in (found.big_road, found.big_eye_boy, found.small_road, found.cockroach):
            assert len(set(places(road))) == len(road)
            assert all(cell.row < ROWS for cell in road)
