"""The manual's worked hands and test vectors are run, so that they stay true."""

import hashlib
import json
import re
from pathlib import Path
from textwrap import indent

import pytest

from games.cards import spell
from games.game import LIMITS
from games.narration import narrate
from games.referee import referee
from games.registry import GAMES
from games.sheet import parse_sheet
from games.shuffle import shuffled

DOCS = Path(__file__).parents[2] / "docs"
MANUAL = (DOCS / "games.md").read_text()

newest_versions = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)


def examples(text):
    return [json.loads(block) for block in re.findall(r"```json\n(.*?)```", text, re.DOTALL)]


def section_on(game):
    return MANUAL.split(f"\n### {game.name}\n")[1].split("\n##")[0]


@newest_versions
def test_each_game_has_a_worked_hand_that_comes_out_as_it_says(game):
    [sheet] = examples(section_on(game))
    assert sheet["game"] == game.id
    assert {"net": [play.net() for play in referee(parse_sheet(sheet))]} == sheet["expect"]


@newest_versions
def test_each_option_is_in_the_manual(game):
    missing = {name for name in game.options() if f"`{name}`" not in section_on(game)}
    assert missing <= {*LIMITS, "collection"}


def test_the_hand_that_the_manual_tells_is_told_so():
    [play] = referee(parse_sheet(*examples(section_on(GAMES["yablon"]))))
    assert indent("\n".join(narrate(play)), "  ") in MANUAL


def test_the_shuffle_names_each_game_that_has_several_packs():
    [row] = re.findall(r"(.*)\| `decks` standard packs", (DOCS / "shuffle.md").read_text())
    with_decks = {id for id, game in GAMES.items() if "decks" in game.options()}
    assert set(re.findall(r"`(\w+)`", row)) == with_decks


@pytest.mark.parametrize("vector", examples((DOCS / "shuffle.md").read_text()))
def test_the_shuffle_gives_its_test_vectors(vector):
    game = GAMES[vector["game"]]
    inputs = {name: vector[name] for name in ("identity", "phrases", "cut")}
    order = shuffled(game.pack(game.rules()), seed=bytes.fromhex(vector["seed"]), **inputs)
    assert spell(order[:10]) == vector["first"]
    assert hashlib.sha256(spell(order).encode()).hexdigest() == vector["sha256"]
