"""Settle how the cards are written: their scale, and how they fall to the two hands."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import product
from typing import get_args

from casino.checklog.card_columns import CardColumns
from casino.checklog.findings import Fault
from casino.checklog.hands import PLACES, ZERO, Arrangement, read_lists
from casino.checklog.judge import Judge
from casino.checklog.notation import Entries, Face
from casino.checklog.options import Options, Order, Side, Slots, ambiguous
from casino.checklog.scoring import choose

_ORDERS = {
    "dealing": "in dealing order",
    "hands": "hand by hand",
    "pairs": "as two cards each and then the third cards",
}
_AS_DEALT = re.compile(r"deal(ing)?[\W_]*(order|seq)|sequence|(as|order)[\W_]*dealt", re.I)


class Survey:
    """The cards of the first rows that have any, before any meaning is put on them."""

    def __init__(self, cards: CardColumns, rows: Iterable[list[str]], most: int) -> None:
        self.firsts: list[Face] = []  # where every hand has a card
        self.thirds: Entries = []  # where there may be none
        self.lists: list[Entries] = []  # that hold both hands
        self.sided = True
        self.rows = 0
        self.fault: Fault | None = None
        for cells in rows:
            try:
                lists, sided = read_lists(cards, cells)
            except Fault as fault:
                self.fault = self.fault or fault
                continue
            if any(entry not in (None, ZERO) for entries in lists for entry in entries):
                self._add(lists, sided)
            if self.rows == most:
                break

    def _add(self, lists: list[Entries], sided: bool) -> None:
        self.rows += 1
        self.sided &= sided
        if len(lists) == 1:
            self.lists += lists
            six = [*lists[0], *[None] * 6]
            self.firsts += filter(None, (six[0], six[1], six[3]))
            self.thirds += (six[2], six[4], six[5])
            return
        for hand in lists:
            self.firsts += filter(None, hand[:2])
            self.thirds += [*hand, None][2:3]


def settle_arrangement(
    judge: Judge,
    survey: Survey,
    rows: Callable[[], Iterable[list[str]]],
    options: Options,
    name: str,
) -> tuple[Arrangement, str]:
    """`name` is that of the cards' column, which may say that they are as dealt."""
    if survey.sided:
        return Arrangement(), "Player's and Banker's cards"
    firsts = [options.first] if options.first else get_args(Side)
    orders = [options.order] if options.order else get_args(Order)
    candidates = [
        Arrangement(order, first, slots)
        for first, order in product(firsts, orders if survey.lists else ["hands"])
        for slots in _slots(survey, order, judge.reader.scale.third_zero, options)
    ]
    padded = any(entry is None for entries in survey.lists for entry in entries)
    doubtful = {each.order for each in candidates if each.slots == "fixed"}
    usual_orders = ["dealing"] if _AS_DEALT.search(name) else ["dealing", "hands"]

    def is_usual(each: Arrangement) -> bool:
        closes_up = padded and each.slots == "packed" and each.order in doubtful
        return each.first == "player" and each.order in usual_orders and not closes_up

    judges = {
        each: replace(judge, reader=replace(judge.reader, arrangement=each)) for each in candidates
    }
    left = choose(judges, rows(), margin=3, is_usual=is_usual)
    for option, doubt in (
        ("order", "The cards could be listed in more than one order"),
        ("slots", "A fifth card could be Player's third, or simply the next one dealt"),
        ("first", "Either hand could be the one listed first"),
    ):
        choices = dict.fromkeys(getattr(each, option) for each in left)
        if len(choices) > 1:
            raise ambiguous(option, f"{doubt}, with different results.", *choices)
    return left[0], _describe(left[0], survey)


def _slots(survey: Survey, order: Order, zero: str, options: Options) -> list[Slots]:
    if options.slots:
        return [options.slots]
    absent = (None,) if zero == "ten" else (None, ZERO)
    third = PLACES[order][0][2]
    long = [entries for entries in survey.lists if len(entries) > 4]
    if zero == "either" or any(each[third] in absent and each[-1] not in absent for each in long):
        return ["fixed"]
    if any(each[third] in absent and order == "hands" for each in long):
        return ["fixed"]
    return ["fixed", "packed"] if any(each[-1] in absent for each in long) else ["packed"]


def _describe(arrangement: Arrangement, survey: Survey) -> str:
    words = f"both hands' cards, {_ORDERS[arrangement.order]}, {arrangement.first.title()} first"
    if not survey.lists:
        return words
    if arrangement.slots == "fixed":
        return f"{words}, with a place for each third card"
    return f"{words} (of five cards, the odd one goes where the totals show, or else the rules)"
