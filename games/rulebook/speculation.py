"""Speculation: the best trump takes the pot, and trumps and unseen cards are bought and sold."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct

from games.asking import PASS, ask, plain
from games.asks import Answer, Choice
from games.betting import antes, for_amount
from games.cards import ACE, JACK, Card, beats
from games.dealing import deal
from games.game import Game, UnitRules
from games.script import (
    BLIND,
    POT,
    Deal,
    Declare,
    Move,
    PassBank,
    Pay,
    Procedure,
    Reason,
    Script,
    Show,
    Table,
    Tell,
)

SPARE_HAND = "spare_hand"
FINED = (5, JACK)


class Rules(UnitRules, frozen=True):
    spare_hand: Annotated[
        bool, Meta(description="Set three cards aside; a better trump among them carries the pot.")
    ] = False
    fines: Annotated[bool, Meta(description="Turning a five or a jack costs a unit.")] = False


class Layout(Struct):
    piles: dict[int, list[Card]]  # face down, the top card last
    best: Card  # the best trump showing
    holder: int

    def others_with_cards(self, seat: int) -> list[int]:
        return sorted(other for other, pile in self.piles.items() if pile and other != seat)

    @property
    def is_over(self) -> bool:
        return self.best.rank == ACE or not self.others_with_cards(self.holder)


def play(rules: Rules, table: Table) -> Script:
    yield from antes(table.in_turn, rules.unit)
    piles = yield from deal(table.in_turn, 3, BLIND)
    spare = (yield from deal([SPARE_HAND], 3 if rules.spare_hand else 0, BLIND))[SPARE_HAND]
    turn_up = yield Deal(table.banker, BLIND)
    yield Show(table.banker, [turn_up])
    yield Tell(f"{turn_up.code} fixes trumps, and seat {table.banker} holds it.")

    layout = Layout(piles, best=turn_up, holder=table.banker)
    while not layout.is_over:
        yield from market(table, layout)
        yield from turns_until_a_better_trump(rules, table, layout)

    if (yield from spare_hand_wins(spare, layout)):
        yield Declare(SPARE_HAND)
        yield Tell("The pot is carried.")
        yield table.bank_moves_on()
    else:
        yield Declare(layout.holder)
        yield Pay(POT, layout.holder, table.pot, Reason.POT)
        yield PassBank(layout.holder)


def market(table: Table, layout: Layout) -> Script:
    """One round of bids for the best trump."""
    bidder, price = None, 0
    for seat in table.after(layout.holder)[:-1]:
        answer = yield from ask(seat, {**for_amount("bid", price + 1, table.stacks[seat]), **PASS})
        if answer.action == "bid":
            bidder, price = seat, answer.amount
    if bidder and (yield from sells(layout.holder, layout.best, bidder, price)):
        layout.holder = bidder


def turns_until_a_better_trump(rules: Rules, table: Table, layout: Layout) -> Script:
    seat = layout.holder
    while not layout.is_over:
        seat = table.after(seat)[0]
        card = yield from take_turn(table, layout, seat)
        if card is None:
            continue
        if rules.fines and card.rank in FINED:
            yield Pay(seat, POT, min(rules.unit, table.stacks[seat]), Reason.FINE)
        if beats(card, layout.best):
            layout.best, layout.holder = card, seat
            yield Tell(f"{card.code} is the best trump, so seat {seat} is the holder.")
            return


def take_turn(table: Table, layout: Layout, seat: int) -> Procedure[Card | None]:
    """Gives the card that the seat turned, if it turned one."""
    if seat != layout.holder and not layout.piles[seat]:
        return None
    move = PASS if seat == layout.holder else plain("turn")
    sellers = layout.others_with_cards(seat)
    offer = for_amount("offer", 1, table.stacks[seat], to=Choice(sellers)) if sellers else {}
    answer = yield from ask(seat, {**move, **offer})
    if answer.action == "offer":
        yield from offer_for_a_card(layout, answer)
        answer = yield from ask(seat, move)
    if answer.action == "pass":
        return None
    card = layout.piles[seat].pop()
    yield Show(seat, [card])
    return card


def offer_for_a_card(layout: Layout, offer: Answer) -> Script:
    seller = offer.fields["to"]
    if (yield from sells(seller, layout.piles[seller][-1], offer.seat, offer.amount)):
        layout.piles[offer.seat].insert(0, layout.piles[seller].pop())


def sells(seller: int, card: Card, buyer: int, price: int) -> Procedure[bool]:
    if (yield from ask(seller, plain("sell", "keep"))).action == "keep":
        return False
    yield Pay(buyer, seller, price, Reason.PURCHASE)
    yield Move(card, seller, buyer)
    return True


def spare_hand_wins(spare: Sequence[Card], layout: Layout) -> Procedure[bool]:
    """Cards are turned only while they could change the result."""
    if layout.best.rank == ACE:
        return False
    yield Show(SPARE_HAND, spare)
    better = [card for card in spare if beats(card, layout.best)]
    if not better:
        return False
    rival = max(better, key=lambda card: card.rank)
    if rival.rank == ACE:
        return True
    pile = layout.piles[layout.holder]
    yield Show(layout.holder, pile)
    return not any(beats(card, rival) for card in pile)


GAME = Game(
    id="speculation",
    name="Speculation",
    rules=Rules,
    play=play,
    seats=lambda rules: (2, 15),
    entry=lambda rules, pot: rules.unit,
)
