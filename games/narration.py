"""A round told in plain words, from nothing but what everyone may know."""

from collections.abc import Callable, Iterator
from typing import Any

from games.cards import UNKNOWN
from games.display import Display, story
from games.driver import Play
from games.facts import Fact
from games.script import BET, HOUSE, POT, Tell
from games.script import name as name

Money = Callable[[int], str]

PAYMENTS = {
    "ante": "{source} antes {amount}.",
    "bank_in": "{source} puts up a bank of {amount}.",
    "bank_out": "{to} takes the bank of {amount} out.",
    "commission": "{source} pays a commission of {amount} to the house.",
    "fine": "{source} pays a fine of {amount} to {to}.",
    "fold": "{source} pays {amount} into the pot for folding.",
    "pot": "{to} takes {amount} from the pot.",
    "purchase": "{source} pays {amount} to {to} for the card.",
    "score": "{source} pays {amount} to {to}.",
}


def narrate(play: Play, money: Money = str) -> list[str]:
    return [words for words, _ in steps(play, money)]


def steps(play: Play, money: Money = str) -> Iterator[tuple[str, Display]]:
    """Each sentence, with the table as it then lies. The same display is moved on each time."""
    shown = Display(play)
    for entry in story(play):
        shown.apply(entry)
        if isinstance(entry, Tell):
            yield entry.words, shown
        elif isinstance(entry, Fact) and (words := _sentence(entry, shown, money)):
            yield words[0].upper() + words[1:], shown


def _sentence(fact: Fact, shown: Display, money: Money) -> str | None:
    data = fact.data
    match fact.type:
        case "answer.given":
            return _answer(data, money)
        case "card.dealt":
            card = data.get("card", "a card face down").replace(UNKNOWN, "a card that nobody saw")
            return f"{name(data['hand'])} gets {card}."
        case "cards.shown":
            return f"{name(data['hand'])} shows {' '.join(data['cards'])}."
        case "card.moved":
            return f"a card goes from {name(data['from'])} to {name(data['to'])}."
        case "hands.cleared":
            return "the cards are cleared for another coup."
        case "stake.returned":
            return f"seat {data['seat']} takes back {money(data['amount'])}."
        case "stake.settled":
            return _settlement(data, money)
        case "chips.paid":
            return PAYMENTS[data["reason"]].format(
                source=name(data["from"]), to=name(data["to"]), amount=money(data["amount"])
            )
        case "bank.passed":
            return f"the bank passes to seat {data['to']}."
        case "winner.declared":
            # A seat's total was told as it showed its hand.
            sides = {hand: value for hand, value in shown.totals.items() if not hand.isdigit()}
            totals = ", ".join(f"{name(hand)} {value}" for hand, value in sides.items())
            result = "it is a tie" if data["winner"] == "tie" else f"{name(data['winner'])} wins"
            return f"{result}: {totals}." if totals else f"{result}."
    return None  # a stake being placed is told by the answer before it


def _answer(data: dict[str, Any], money: Money) -> str:
    if "seat" not in data:
        return "the dealer closes the betting and deals."
    seat, action = f"seat {data['seat']}", data["action"]
    if action == "set":
        return f"{seat} sets its hand."
    if "amount" not in data or action == "bank":  # the payment that follows tells how much
        return f"{seat} says {action.replace('_', ' ')}."
    to = f" to seat {data['to']}" if "to" in data else ""
    return f"{seat} {action}s {money(data['amount'])}{_spot(data)}{to}."


def _settlement(data: dict[str, Any], money: Money) -> str:
    seat, stake = f"seat {data['seat']}", f"{money(data['stake'])}{_spot(data)}"
    against = name(data["against"]) if data["against"] not in (HOUSE, POT) else None
    if data["won"] < 0:
        return f"{seat} loses {stake}{f' to {against}' if against else ''}."
    if data["won"] == 0 and "commission" not in data:
        return f"{seat} stands off, and takes back {stake}."
    source = f" from {against}" if against else ""
    fee = f", after a commission of {money(data['commission'])}" if "commission" in data else ""
    return f"{seat} wins {money(data['won'])}{source} for {stake}{fee}."


def _spot(data: dict[str, Any]) -> str:
    on = data.get("on", BET)
    return "" if on == BET else f" on {on.replace('_', ' ')}"
