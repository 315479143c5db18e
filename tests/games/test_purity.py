"""A round must replay the same anywhere: no Django, clock, global randomness or float."""

import ast
from pathlib import Path

import pytest

import games

ROOT = Path(games.__file__).parent
MAY_IMPORT = {
    *["games", "msgspec", "collections", "dataclasses", "enum", "fractions", "functools"],
    *["hmac", "itertools", "json", "re", "struct", "typing"],
}
MAY_TAKE = {"random": {"Random"}, "math": {"comb", "isqrt", "perm", "prod"}}


def impurities(source):
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Import(names):
                yield from {each.name.split(".")[0] for each in names} - MAY_IMPORT
            case ast.ImportFrom(module, names) if module.split(".")[0] not in MAY_IMPORT:
                yield from {each.name for each in names} - MAY_TAKE.get(module, set())
            case ast.Constant(float()) | ast.Name("float") | ast.Div():
                yield "a float"
            case ast.Call(ast.Name("Random"), []):
                yield "an unseeded Random"


def test_the_engine_is_pure():
    found = {path.name: list(impurities(path.read_text())) for path in ROOT.rglob("*.py")}
    assert {name: faults for name, faults in found.items() if faults} == {}


@pytest.mark.parametrize(
    "source", ["import django.db", "from time import time", "import random", "a / b", "Random()"]
)
def test_an_impurity_is_noticed(source):
    assert list(impurities(source))
