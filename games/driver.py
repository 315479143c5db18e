"""The one driver that runs every script.

Live play, the audit, the referee, log checking and simulation differ only in where the cards and
answers that they give it come from.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal

from msgspec.structs import replace

from games import chips
from games.asks import Action, Ask
from games.cards import UNKNOWN, Card, FaceDown, parse_card
from games.collection import collecting
from games.errors import IllegalAction, ImpossibleCard, TooFewSeats, UnknownCard
from games.facts import (
    AnswerGiven,
    BankPassed,
    CardDealt,
    CardMoved,
    CardNamed,
    CardPeeked,
    CardsShown,
    Fact,
    HandsCleared,
    WinnerDeclared,
    net_of,
)
from games.game import Pot, collection
from games.naming import NAME, Peeked, Question, cards_to_pick_from, unknown
from games.script import (
    POT,
    UP,
    Carried,
    Clear,
    Deal,
    Declare,
    Move,
    PassBank,
    Pay,
    Peek,
    Reason,
    Return,
    Script,
    Settle,
    Show,
    Stake,
    Table,
    Tell,
    Total,
    holder,
    name,
)
from games.start import Start, pack_counts

Status = Literal["playing", "settled", "void"]


class Play:
    """A round being played. It runs until it needs a card or an answer, and then `waits`.

    An illegal action or an impossible card changes nothing. After `Incomplete` it cannot go on.
    """

    def __init__(
        self,
        start: Start,
        *,
        seen: Mapping[str, int] | None = None,
        asks_dealer: bool = False,
        unnamed: Iterable[int] = (),
    ) -> None:
        """`seen` counts the cards known to have left the shoe in earlier rounds.

        With `asks_dealer`, the round waits for the dealer to name a face-down card that nobody saw,
        when it is turned or needed. Those at the positions in `unnamed` may be turned without.
        """
        self.start = start
        self.asks_dealer = asks_dealer
        self.unnamed = set(unnamed)
        self.question: Question | None = None  # to the dealer; it is a part of `waits`
        self.status: Status = "playing"
        self.waits: Ask | Deal | None = None
        self.facts: list[Fact] = []
        self.remarks: list[tuple[int, Tell | Total]] = []  # each after so many facts
        self.cards: list[Card | None] = []  # as they were entered
        self.named: dict[int, Card] = {}  # by position
        self.actions: list[Action] = []  # all that was said
        self.answers: list[Action] = []  # the same without names and peeks, as a hand sheet has it
        self._pack = pack_counts(start.game, start.rules)
        self._seen = dict(seen) if seen else {}
        self._gone = dict(self._seen)
        self._hidden: dict[int, tuple[list[int], FaceDown]] = {}  # by position, with its facts
        self._nameable: set[int] = set()
        self._peeked: dict[int, Peeked] = {}
        self._replies: list[object] = []  # all that the script has been sent
        self._secret_answers: list[int] = []
        self.table = self._lay_table()
        self._script = self._whole_script()
        self._advance(None)

    def give_card(self, card: Card | None) -> None:
        """Deal the next card. None is a card that nobody saw."""
        deal = self.waits
        if not isinstance(deal, Deal):
            raise IllegalAction(f"The rules call for no card now. {self.describe_wait()}")
        if card is not None:
            self._take_from_shoe(card.code)
        self.cards.append(card)
        self.table.cards_left -= 1
        position, code = len(self.cards), UNKNOWN if card is None else card.code
        if deal.face is UP:
            self.facts.append(Fact(CardDealt(position, str(deal.to), UP, code)))
            self._advance(card or FaceDown(position, None))
        else:
            dealt = FaceDown(position, card)
            self._hidden[position] = [len(self.facts)], dealt
            if card is None and self.asks_dealer:
                self._nameable.add(position)
            self.facts.append(Fact(CardDealt(position, str(deal.to), deal.face), secret=code))
            self._advance(dealt)

    def answer(self, action: Action) -> None:
        ask = self.waits
        if not isinstance(ask, Ask):
            raise IllegalAction(f"Nobody is being asked. {self.describe_wait()}")
        if self.question and action.get("seat") is None:
            return self._hear_dealer(self.question, action)
        answer = ask.accept(action)
        self.actions.append(action)
        self.answers.append(action)
        if ask.secret:
            self._secret_answers.append(len(self.facts))
            self.facts.append(Fact(AnswerGiven("set", answer.seat), secret=action))
        else:
            self.facts.append(Fact(AnswerGiven(**action)))
        return self._advance(answer)

    def leave_unnamed(self, position: int) -> None:
        """Go on without a card that the dealer is asked about, if the round can."""
        if position in self.unnamed or position in self._peeked:
            raise UnknownCard(position)
        self.unnamed.add(position)
        self._try_again()

    def follow(self, cards: Iterable[Card | None] = (), actions: Iterable[Action] = ()) -> None:
        """Play on for as long as these hold what is needed next."""
        next_cards, next_actions = iter(cards), iter(actions)
        try:
            while self.waits is not None:
                if type(self.waits) is Deal:
                    self.give_card(next(next_cards))
                else:
                    self.answer(next(next_actions))
        except StopIteration:
            pass

    def possible_cards(self, *, besides_hidden: bool = True) -> list[str]:
        """What the shoe can still hold or, without `besides_hidden`, could for all anyone sees."""
        pack = self._pack if besides_hidden else self._pack + Counter(self.hidden_cards())
        return [code for code, held in pack.items() if self._gone.get(code, 0) < held]

    def hidden_cards(self) -> list[str]:
        """Those that were entered, and are still face down."""
        return [card.face.code for _, card in self._hidden.values() if card.face]

    def cards_besides(self, on_view: Iterable[str | None]) -> set[str]:
        """What a card could be, to one who knows only earlier rounds and the cards `on_view`."""
        gone = Counter(self._seen) + Counter(filter(None, on_view))
        return set(self._pack - gone)

    def describe_wait(self) -> str:
        if self.question:
            return self.question.describe()
        if isinstance(self.waits, Deal):
            hand = self.waits.to
            whose = name(hand) if holder(hand) else f"the {hand} hand"
            return f"The round waits for card {len(self.cards) + 1}, which goes to {whose}."
        return self.waits.describe() if self.waits else "The round is over."

    def net(self) -> dict[str, int]:
        if self.status == "void":
            return {}
        return net_of([transfer for fact in self.facts for transfer in fact.transfers])

    def carried(self) -> Carried:
        if self.status != "settled":
            return self.start.carried
        table = self.table
        contributors = tuple(sorted(table.contributors)) if table.pot else ()
        return Carried(table.banker or None, contributors, table.first_claim)

    def secrets_relied_on(self) -> list[int]:
        """The facts, by index, whose secrets were never shown but are needed for a replay."""
        relied_on = self._secret_answers.copy()
        for facts, card in self._hidden.values():
            if card.read:
                relied_on += facts
        return sorted(relied_on)

    def known_cards(self) -> list[Card | None]:
        return [card or self.named.get(at) for at, card in enumerate(self.cards, start=1)]

    def public_cards(self) -> str:
        """The cards as everyone may know them once the round has ended."""
        codes = [UNKNOWN if card is None else card.code for card in self.cards]
        for position, named in self.named.items():
            codes[position - 1] = named.code
        for position, (_, card) in self._hidden.items():
            if not card.read:
                codes[position - 1] = UNKNOWN
        return " ".join(codes)

    def _lay_table(self) -> Table:
        start, game = self.start, self.start.game
        seats, fewest = start.dealt_in(), game.seats(start.rules)[0]
        if len(seats) < fewest:
            raise TooFewSeats(
                f"{game.name} needs {fewest} or more seats that are not sitting out and hold "
                f"{{}}; this table has {len(seats)}.",
                start.entry(),
            )
        return Table(
            seats=seats,
            stacks=dict(start.stacks),
            pot=start.pot,
            banker=0 if game.house_banks(start.rules) else start.carried.banker or seats[0],
            contributors=set(start.carried.contributors),
            first_claim=start.carried.first_claim,
            cards_left=self._pack.total() if start.cards_left is None else start.cards_left,
        )

    def _whole_script(self) -> Script:
        rules, table = self.start.rules, self.table
        script = self.start.game.play(rules, table)
        if table.banker:
            script = self._finding_banker(script)
        return collecting(fee, table, script) if (fee := collection(rules)) else script

    def _finding_banker(self, script: Script) -> Script:
        table = self.table
        if (banker := self.start.banker()) and banker != table.banker:
            if self.start.game.pot is Pot.BANK:
                yield Pay(POT, table.banker, table.pot, Reason.BANK_OUT)
            yield PassBank(banker)
        yield from script

    def _advance(self, reply: object) -> None:
        """Send the script a reply, and take its steps until it must wait again."""
        self.waits = self.question = None
        try:
            while self.waits is None:
                self._replies.append(reply)
                try:
                    step, reply = self._script.send(reply), None
                except StopIteration:
                    self._settle()
                    break
                if type(step) is Deal:
                    if not self.table.cards_left:
                        self._run_out()
                        break
                    self.waits = step
                elif type(step) is Ask:
                    self.waits = step
                    if self._nameable and (at := unknown(cards_to_pick_from(step), self._nameable)):
                        self._ask_name(at)
                elif type(step) is Total or type(step) is Tell:
                    self.remarks.append((len(self.facts), step))
                elif type(step) is Peek:
                    reply = self._peek(step)
                elif take := _TABLE_STEPS.get(type(step)):
                    if fact := take(self.table, step):
                        self.facts.append(fact)
                elif fact := _CARD_STEPS[type(step)](self, step):
                    self.facts.append(fact)
        except UnknownCard as needed:
            if needed.position not in self._nameable:
                raise
            self._ask_name(needed.position)

    def _settle(self) -> None:
        if left := self.table.stakes:
            raise ArithmeticError(f"A script left stakes on the table: {left}.") from None
        self.status = "settled"

    def _run_out(self) -> None:
        self.remarks.append((len(self.facts), Tell("The shoe has run out, so the round is void.")))
        self.status = "void"

    def _try_again(self) -> None:
        """A script that met an unknown card has died, so a new one is led to the same place."""
        self.table = self._lay_table()
        self._script = self._whole_script()
        last = self._replies.pop()
        for reply in self._replies:
            step = self._script.send(reply)
            if type(step) is Deal:
                self.table.cards_left -= 1
            elif take := _TABLE_STEPS.get(type(step)):
                take(self.table, step)
        self._advance(last)

    def _ask_name(self, position: int) -> None:
        """The offer does not leave out the cards that have gone, for some of those are hidden."""
        peeked = self._peeked.get(position)
        cards = [code for code in self._pack if peeked is None or peeked.agrees(code)]
        self._ask_dealer(Question.name(position, cards))

    def _ask_dealer(self, question: Question) -> None:
        """Seats that are being asked stay so: those whose cards are known can answer."""
        self.question, ask = question, self.waits
        if isinstance(ask, Ask):
            self.waits = replace(ask, seats={**question.ask.seats, **ask.seats})
        else:
            self.waits = question.ask

    def _hear_dealer(self, question: Question, action: Action) -> None:
        position, names = question.position, action["action"] == NAME and not question.peek
        card = parse_card(action.get("card", "")) if names else None
        if card and position in self._peeked:
            self._peeked[position].require_agreement(card.code)
        if card:
            self._require_in_shoe(card.code)
        question.ask.accept(action)
        self.actions.append(action)
        if question.peek:
            self._peeked[position] = Peeked(question.peek, action["action"])
            self.facts.append(Fact(CardPeeked(position, action["action"])))
        elif card:
            self._name(position, card)
        self._try_again()

    def _name(self, position: int, card: Card) -> None:
        self._take_from_shoe(card.code)
        facts, face_down = self._hidden[position]
        self.named[position] = face_down.face = card
        self._nameable.discard(position)
        facts.append(len(self.facts))
        hand, face = self.lies_in(position), self._dealt(position).face
        self.facts.append(Fact(CardNamed(position, hand, face), secret=card.code))

    def _peek(self, step: Peek) -> bool | None:
        position = step.card.position if isinstance(step.card, FaceDown) else 0
        if position in self._peeked:
            return self._peeked[position].found
        if position in self._nameable:
            self._ask_dealer(Question.peek_at(position, step))
            return None
        return step.makes_it(step.card)

    def _dealt(self, position: int) -> CardDealt:
        return [fact.data for fact in self.facts if type(fact.data) is CardDealt][position - 1]

    def lies_in(self, position: int) -> str:
        """The hand that holds a card now."""
        moves = (fact.data for fact in reversed(self.facts) if type(fact.data) is CardMoved)
        moved = next((move.to for move in moves if move.position == position), None)
        return moved or self._dealt(position).hand

    def _take_from_shoe(self, code: str) -> None:
        self._gone[code] = self._require_in_shoe(code) + 1

    def _require_in_shoe(self, code: str) -> int:
        """Gives how many like it have gone."""
        held, gone = self._pack.get(code, 0), self._gone.get(code, 0)
        if not held:
            raise ImpossibleCard(f"The pack of {self.start.game.name} has no {code}.")
        if gone >= held:
            raise ImpossibleCard(f"The shoe cannot hold another {code}: all {held} have come out.")
        return gone

    def _show(self, step: Show) -> Fact | None:
        cards = [c for c in step.cards if isinstance(c, FaceDown) and c.position in self._hidden]
        if not cards:
            return None
        # A hand that was entered in part, and has been judged by that part, needs no more.
        judged = any(card.read and self.cards[card.position - 1] for card in cards)
        if not judged and (position := unknown(cards, self._nameable - self.unnamed)):
            raise UnknownCard(position)
        positions = [card.position for card in cards]
        self._nameable.difference_update(positions)
        codes = [card.face.code if card.face else UNKNOWN for card in cards]
        opens = [index for position in positions for index in self._hidden.pop(position)[0]]
        return Fact(CardsShown(str(step.hand), positions, codes), opens=tuple(opens))

    def _move(self, step: Move) -> Fact:
        source = str(step.source)
        if isinstance(step.card, FaceDown):
            return Fact(CardMoved(step.card.position, source, str(step.to)))
        # A shoe has several of each card, so of two alike it is the later that moves.
        alike = [at for at, card in enumerate(self.cards, start=1) if card == step.card]
        position = max(at for at in alike if self.lies_in(at) == source)
        return Fact(CardMoved(position, source, str(step.to)))


def _pass_bank(table: Table, step: PassBank) -> Fact | None:
    before, table.banker = table.banker, step.to
    return Fact(BankPassed(before, step.to)) if before != step.to else None


# Steps that need only the table, and so can be taken again on a new one.
_TABLE_STEPS: dict[type, Callable[[Table, Any], Fact | None]] = {
    Stake: chips.stake,
    Return: chips.give_back,
    Settle: chips.settle,
    Pay: chips.pay,
    PassBank: _pass_bank,
    Declare: lambda table, step: Fact(WinnerDeclared(str(step.winner))),
}
_CARD_STEPS: dict[type, Callable[[Play, Any], Fact | None]] = {
    Show: Play._show,
    Move: Play._move,
    Clear: lambda play, step: Fact(HandsCleared()),
}
