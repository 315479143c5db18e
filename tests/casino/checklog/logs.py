"""Write hands in random layouts, with faults planted in them.

The rules here are written afresh, so that they check the engine's and do not echo them.
"""

import csv
import io
import json
from dataclasses import dataclass, field, replace

from xlsxwriter import Workbook

LETTERS = " A23456789TJQK"
SYMBOLS = dict(zip("CDHS", "♣♦♥♠", strict=True))
NAMES = "- Ace 2 3 4 5 6 7 8 9 10 Jack Queen King".split()  # noqa: SIM905
SUITS = {"C": "Clubs", "D": "Diamonds", "H": "Hearts", "S": "Spades"}
BANKER_DRAWS = {3: "012345679", 4: "234567", 5: "4567", 6: "67", 7: ""}
SPELLINGS = {
    "code": lambda rank, suit: LETTERS[rank] + suit,
    "lower": lambda rank, suit: (LETTERS[rank] + suit).lower(),
    "suit first": lambda rank, suit: suit + LETTERS[rank].replace("T", "10"),
    "symbol": lambda rank, suit: LETTERS[rank].replace("T", "10") + SYMBOLS[suit],
    "dotted": lambda rank, suit: f"{suit}.{rank}",
    "letter": lambda rank, suit: LETTERS[rank].replace("T", "10"),
    "number": lambda rank, suit: str(rank),
    "points": lambda rank, suit: str(rank if rank < 10 else 0),
    "words": lambda rank, suit: f"{NAMES[rank]} of {SUITS[suit]}",
}
WINNERS = [
    ("P", "B", "T"),
    ("Player", "Banker", "Tie"),
    ("player win", "banker win", "tie"),
    ("闲", "庄", "和"),
]
SPOTS = ("player", "banker", "tie")


def total(hand):
    return sum(rank for rank, _ in hand if rank < 10) % 10


@dataclass
class Hand:
    id: int
    shoe: int
    place: int
    player: list
    banker: list
    bet: str
    stake: int
    totals: tuple = ()
    winner: str = ""
    overpaid: int = 0
    spoilt: str = ""  # written in place of Player's first card
    kinds: list = field(default_factory=list)

    def net(self):
        won = result(self.player, self.banker)
        if won != self.bet:
            return 0 if won == "tie" else -self.stake
        return {"player": self.stake, "banker": self.stake - self.stake // 20}.get(
            won, 8 * self.stake
        )


def result(player, banker):
    lead = total(player) - total(banker)
    return "player" if lead > 0 else "banker" if lead < 0 else "tie"


def deal(rng, shoes, coups):
    for shoe in range(1, shoes + 1):
        cards = [(rank, suit) for rank in range(1, 14) for suit in "CDHS"] * 8
        rng.shuffle(cards)
        for place in range(1, coups + 1):
            player, banker = [cards.pop(), cards.pop()], [cards.pop(), cards.pop()]
            if total(player) < 8 and total(banker) < 8:
                draws = total(banker) < 6
                if total(player) < 6:
                    player.append(cards.pop())
                    draws = str(total(player[2:])) in BANKER_DRAWS.get(total(banker), "0123456789")
                if draws:
                    banker.append(cards.pop())
            bet, stake = rng.choice(SPOTS), rng.choice([25, 100, 130, 2500])
            hand = Hand(7000 + shoe * 100 + place, shoe, place, player, banker, bet, stake)
            hand.totals, hand.winner = (total(player), total(banker)), result(player, banker)
            yield hand


def plant(rng, hands, layout):
    """Spoil about one hand in eight, in ways that this layout is able to show."""
    kinds = ["wrong_draw", "impossible_card", "unreadable", "no cards"]
    kinds += [kind for kind, shown in layout.shows.items() if shown]
    planted = []
    for hand in hands:
        kind = rng.choice(kinds) if rng.random() < 1 / 8 and planted else None
        planted.append(hand)
        hand.kinds = [kind] if kind not in (None, "no cards", "duplicate") else []
        if kind == "wrong_draw":
            if len(hand.player) + len(hand.banker) == 4:
                hand.player, hand.banker = [*hand.player, (5, "H")], [*hand.banker, (2, "C")]
            else:
                hand.player, hand.banker = hand.player[:2], hand.banker[:2]
        elif kind == "wrong_total":
            hand.totals = (hand.totals[0], (hand.totals[1] + rng.randint(1, 9)) % 10)
        elif kind == "wrong_winner":
            hand.winner = rng.choice([spot for spot in SPOTS if spot != hand.winner])
        elif kind == "wrong_payout":
            hand.overpaid = rng.choice([1, 5, hand.stake])
        elif kind in ("impossible_card", "unreadable"):
            hand.spoilt = "17" if kind == "impossible_card" else "Z?"
        elif kind == "no cards":
            hand.player = hand.banker = []
        elif kind == "duplicate":
            planted.append(replace(hand, kinds=["duplicate"]))
    return planted


class Layout:
    def __init__(self, rng):
        self.format = rng.choice(["csv", "csv", "csv", "xlsx", "json", "jsonl"])
        self.shape = rng.choice(["two", "two", "six", "six", "dealing", "hands", "slots", "parted"])
        self.spelling = rng.choice(list(SPELLINGS))
        joins = [",", ", ", "list"] + [" ", "-"] * (self.spelling != "words")
        self.join = rng.choice(joins[:2] if self.shape == "slots" else joins)
        self.absent = rng.choice(["", "NA", "None", "-"])
        self.winners = dict(zip(SPOTS, rng.choice(WINNERS), strict=True))
        self.payouts = rng.choice(["net", "return", "winnings"])
        self.card_header = rng.choice(["{s}{n}", "{s}card{n}", "{side} card {n}"])
        self.hand_header = rng.choice(["{side}", "{side} cards", "{side} hand"])
        self.case = rng.choice([str.lower, str.upper, str.title, lambda h: h.replace(" ", "_")])
        faults = ("wrong_total", "wrong_winner", "wrong_payout", "duplicate")
        self.shows = {kind: rng.random() < 0.7 for kind in faults}
        self.shoes = rng.random() < 0.6
        self.shuffle = rng.random()
        self.separator = rng.choice(",;\t|")
        self.encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "gb18030"])
        if self.encoding == "gb18030" and (
            self.spelling == "symbol" or self.winners["tie"] != "和"
        ):
            self.encoding = "utf-8"
        self.line_end = rng.choice(["\n", "\r\n", "\r"])
        self.furniture = {
            each for each in ("title", "blanks", "headers", "totals") if rng.random() < 0.4
        }

    def __repr__(self):
        return repr(vars(self))

    def record(self, hand):
        spell = SPELLINGS[self.spelling]
        player, banker = ([spell(*card) for card in cards] for cards in (hand.player, hand.banker))
        if hand.spoilt:
            player[0] = hand.spoilt
        fields = self._cards(player, banker)
        if self.shows["duplicate"]:
            fields["round id"] = hand.id
        if self.shoes:
            fields |= {"shoe": hand.shoe, "hand no": hand.place}
        if self.shows["wrong_total"]:
            fields |= {"player total": hand.totals[0], "banker total": hand.totals[1]}
        if self.shows["wrong_winner"]:
            fields["winner"] = self.winners[hand.winner]
        if self.shows["wrong_payout"]:
            net = hand.net()
            paid = {"net": net, "return": hand.stake + net, "winnings": max(net, 0)}[self.payouts]
            fields |= {"bet": hand.bet, "stake": hand.stake, "payout": paid + hand.overpaid}
        fields["dealer"] = "Wen"
        names = sorted(fields, key=lambda name: sum(name.encode()) * self.shuffle % 1)
        return {self.case(name): fields[name] for name in names}

    def _cards(self, player, banker):
        sides = {"player": player, "banker": banker}
        padded = {side: [*cards, *[self.absent] * 3][:3] for side, cards in sides.items()}
        if self.shape == "two":
            return {
                self.hand_header.format(side=s): self._join(cards) for s, cards in sides.items()
            }
        if self.shape == "six":
            return {
                self.card_header.format(s=side[0], side=side, n=n): card
                for side, cards in padded.items()
                for n, card in enumerate(cards, start=1)
            }
        if self.shape == "parted":
            return {"cards": f"{self._join(player)} | {self._join(banker)}" if player else ""}
        slots = [card for pair in zip(*padded.values(), strict=True) for card in pair]
        dealing = [card for card in slots if card != self.absent]
        cards = {"slots": slots, "dealing": dealing, "hands": player + banker}[self.shape]
        return {"cards": self._join(cards)}

    def _join(self, cards):
        return f"[{', '.join(cards)}]" if self.join == "list" else self.join.join(cards)

    def write(self, hands):
        """The file, and the line of each hand."""
        records = [self.record(hand) for hand in hands]
        if self.format == "jsonl":
            text = "\n".join(json.dumps(record, ensure_ascii=False) for record in records)
            return text.encode(), range(1, len(records) + 1)
        if self.format == "json":
            size = len(records[0]) + 2
            return json.dumps({"rounds": records}, indent=1).encode(), range(
                3, 3 + size * len(records), size
            )
        header = list(records[0])
        rows = [["Surveillance export, table 12"], []] if "title" in self.furniture else []
        lines = []
        for at, (hand, record) in enumerate(zip(hands, records, strict=True)):
            new_shoe = at and hand.shoe != hands[at - 1].shoe
            if "blanks" in self.furniture and at % 17 == 9:
                rows.append([])
            if not at or (new_shoe and "headers" in self.furniture):
                rows.append(header)
            rows.append(list(record.values()))
            lines.append(len(rows))
        if "totals" in self.furniture:
            rows.append(["Total", *[""] * (len(header) - 2), len(hands)])
        if self.format == "xlsx":
            return workbook(Log=rows), lines
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator, lineterminator=self.line_end).writerows(rows)
        return text.getvalue().encode(self.encoding), lines


def workbook(**sheets):
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True, "strings_to_numbers": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return file.getvalue()
