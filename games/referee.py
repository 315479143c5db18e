"""Play a hand sheet, and say what everyone should have won."""

from collections.abc import Sequence

from msgspec.structs import replace

from games.asks import Action
from games.cards import Card, parse_cards, spell
from games.driver import Play
from games.errors import Incomplete, Leftover, RuleError
from games.sheet import Sheet


def referee(sheet: Sheet) -> list[Play]:
    """Each round of the sheet, played to its end. Stacks, the pot and the banker carry over."""
    start = sheet.start()
    rounds = [
        (parse_cards(each.cards), [action.plain() for action in each.actions])
        for each in sheet.rounds
    ]
    plays = []
    for number, (cards, actions) in enumerate(rounds, start=1):
        try:
            play = Play(start)
            play_out(play, cards, actions)
        except RuleError as error:
            raise type(error)(
                f"Round {number}: {error}" if len(rounds) > 1 else str(error)
            ) from None
        plays.append(play)
        if play.status == "settled":
            start = replace(start, stacks=play.table.stacks, pot=play.table.pot)
        start = replace(start, carried=play.carried(), cards_left=None)
    return plays


def play_out(play: Play, cards: Sequence[Card | None], actions: Sequence[Action]) -> None:
    """Play a new round to its end, using up just these cards and actions."""
    play.follow(cards, actions)
    if play.waits:
        raise Incomplete(play.describe_wait())
    if unused := cards[len(play.cards) :]:
        named = spell(card for card in unused[:5] if card) or "more cards"
        raise Leftover(
            f"The round ended after {len(play.cards)} cards; the rules do not call for {named}."
        )
    if len(actions) > len(play.actions):
        raise Leftover(f"The round ended after {len(play.actions)} of {len(actions)} actions.")
