"""Logs as different systems and people would write them. All are invented.

An export is a header and a pattern for a row. In a pattern, `{p:code: }` is Player's hand in that
spelling with spaces between, `{b3:number:NA}` is Banker's third card or else NA, `{dealt:...}` is
all the cards in dealing order, and `{won:P/B/T}` is the winner.
"""

import csv
from dataclasses import dataclass
from decimal import Decimal

from tests.casino.checklog.logs import LETTERS, SPELLINGS, SPOTS, SYMBOLS, workbook

SPELL = SPELLINGS | {
    "ten": lambda rank, suit: LETTERS[rank].replace("T", "10") + suit,
    "quoted": lambda rank, suit: f'"{LETTERS[rank]}{suit}"',
    "python": lambda rank, suit: f"'{LETTERS[rank].replace('T', '10')}{suit.lower()}'",
    "symbol first": lambda rank, suit: SYMBOLS[suit] + LETTERS[rank].replace("T", "10"),
    "padded": lambda rank, suit: f"{suit}{rank:02}",
    "ranked": lambda rank, suit: f"{rank}{suit.lower()}",
    "float": lambda rank, suit: f"{rank}.0",
    "face": lambda rank, suit: LETTERS[rank],
    "tens": lambda rank, suit: str(min(rank, 10)),
    "suit": lambda rank, suit: suit,
    "object": lambda rank, suit: f'{{"rank": "{LETTERS[rank]}", "suit": "{SYMBOLS[suit]}"}}',
    "valued": lambda rank, suit: (
        f'{{"value": {rank if rank < 10 else 0}, "card": "{LETTERS[rank]}{suit}"}}'
    ),
}


class Field:
    def __init__(self, write):
        self.write = write

    def __format__(self, spec):
        return self.write(*spec.split(":", 1))


def fields(hand):
    p, b, net = hand.player, hand.banker, hand.net() + hand.overpaid

    def listed(cards):
        return Field(lambda how, by: by.join(SPELL[how](*c) if c else "" for c in cards))

    def single(cards):
        return Field(lambda how, absent="": SPELL[how](*cards[0]) if cards else absent)

    def spot(which):
        return Field(lambda words: words.split("/")[SPOTS.index(which)])

    def amount(units):
        return Field(lambda how: format(Decimal(units), how))

    firsts = [p[0], b[0], p[1], b[1]]
    return {
        **{f"{side}{n + 1}": single(c[n:]) for side, c in (("p", p), ("b", b)) for n in range(3)},
        **{f"c{n + 1}": single((firsts + p[2:] + b[2:])[n:]) for n in range(6)},
        **{"p": listed(p), "b": listed(b), "p12": listed(p[:2]), "b12": listed(b[:2])},
        **{"dealt": listed(firsts + p[2:] + b[2:]), "hands": listed(p + b)},
        **{"id": hand.id, "shoe": hand.shoe, "no": hand.place},
        **{"pt": hand.totals[0], "bt": hand.totals[1], "won": spot(hand.winner)},
        **{"bet": spot(hand.bet), "stake": amount(hand.stake), "net": amount(net)},
        **{"back": amount(hand.stake + net), "gain": amount(max(hand.net(), 0) + hand.overpaid)},
    }


@dataclass
class Export:
    head: str
    row: str
    tail: str = ""
    between: str = ""  # before each shoe but the first
    encoding: str = "utf-8"  # or "xlsx"
    line_end: str = "\n"

    def shows(self, kind):
        needs = {"wrong_total": ["{bt"], "wrong_winner": ["{won"], "duplicate": ["{id"]}
        needs["wrong_payout"] = ["{net", "{back", "{gain"]
        return any(field in self.row for field in needs.get(kind, [""]))

    def write(self, hands):
        """The file, and the line of each hand."""
        lines, numbers = self.head.splitlines(), []
        for before, hand in zip([hands[0], *hands], hands, strict=False):
            if hand.shoe != before.shoe:
                lines += self.between.format(shoe=hand.shoe).splitlines()
            lines.append(self.row.format(**fields(hand)))
            numbers.append(len(lines))
        if self.tail.startswith(("]", "}")):
            lines[-1] = lines[-1].removesuffix(",")
        lines += self.tail.splitlines()
        if self.encoding == "xlsx":
            return workbook(Log=list(csv.reader(lines))), numbers
        return self.line_end.join([*lines, ""]).encode(self.encoding), numbers


WON, SIDE = "{won:P/B/T}", "{won:Player/Banker/Tie}"
BET = "{bet:Player/Banker/Tie}"


def six(how, absent="", by=",", order="p1 p2 p3 b1 b2 b3"):
    return by.join(f"{{{card}:{how}:{absent}}}" for card in order.split())


EXPORTS = {
    "a shoe reader": Export(
        "Date,Time,Table,Shoe No,Game No,P1,B1,P2,B2,P3,B3,Result",
        "2026-03-07,21:14:09,BAC04,{shoe},{no},"
        + six("ten", order="p1 b1 p2 b2 p3 b3")
        + f",{WON}",
        line_end="\r\n",
    ),
    "an R simulation": Export(
        '"","pcard1","pcard2","pcard3","bcard1","bcard2","bcard3","pscore","bscore","winner"',
        '"{no}",' + six("number", "NA") + ',{pt},{bt},"{won:player/banker/tie}"',
    ),
    "a data frame": Export(
        ",round_id,player_hand,banker_hand,player_value,banker_value,outcome",
        '{no},{id},"[{p:number:, }]","[{b:number:, }]",{pt},{bt},' + SIDE,
    ),
    "a data frame with floats": Export(
        "game_id,player_card_1,player_card_2,player_card_3,banker_card_1,banker_card_2,"
        "banker_card_3,player_total,banker_total,result",
        "{id}," + six("float") + ",{pt}.0,{bt}.0,{won:player win/banker win/tie}",
    ),
    "Python's lists": Export(
        "Hand ID,Banker Cards,Player Cards,Banker Score,Player Score,Winner",
        'H-{id},"[{b:python:, }]","[{p:python:, }]",{bt},{pt},{won:PLAYER/BANKER/TIE}',
    ),
    "points with None": Export(
        "p1,p2,p3,b1,b2,b3,p_total,b_total,win", six("points", "None") + ",{pt},{bt}," + WON
    ),
    "a German spreadsheet": Export(
        "Überwachung Tisch 3;;;;;;\n;;;;;;\nRunde;Spieler;Bank;Gewinner;Wette;Einsatz;Auszahlung",
        "{id};{p:ten: };{b:ten: };{won:Spieler/Bank/Unentschieden};"
        "{bet:Spieler/Bank/Unentschieden};{stake:.0f};{back:.0f}",
        tail="Summe;;;;;1.200;980",
        encoding="cp1252",
        line_end="\r\n",
    ),
    "a Macau feed": Export(
        "局号,靴号,庄家牌,闲家牌,庄点数,闲点数,结果",
        "{id},{shoe},{b:code: },{p:code: },{bt},{pt},{won:闲/庄/和}",
        encoding="gb18030",
    ),
    "a Taiwanese feed": Export(
        "局號\t閒1\t閒2\t閒3\t莊1\t莊2\t莊3\t輸贏",
        "{id}\t" + six("padded", "-", "\t") + "\t{won:閒贏/莊贏/和局}",
        encoding="big5",
    ),
    "Unicode text from Excel": Export(
        "ROUND ID\tPLAYER CARDS\tBANKER CARDS\tWINNER\tBET\tSTAKE\tPAYOUT",
        '{id}\t"{p:symbol:,}"\t"{b:symbol:,}"\t' + f"{SIDE}\t{BET}\t" + "{stake:,}\t{gain:,}",
        encoding="utf-16",
        line_end="\r\n",
    ),
    "surveillance's workbook": Export(
        "Surveillance review\nTable:,MB-12,Date:,7 March\nReviewed by:,Night shift\n\n"
        "Shoe,Hand #,Player,P Total,Banker,B Total,Winner,Notes",
        "{shoe},{no},{p:letter:-},{pt},{b:letter:-},{bt}," + WON + ",",
        between="\nShoe,Hand #,Player,P Total,Banker,B Total,Winner,Notes",
        tail="\nTOTALS,60,,,,,,",
        encoding="xlsx",
    ),
    "a workbook of numbers": Export(
        "Coup,Player card 1,Player card 2,Player card 3,Banker card 1,Banker card 2,"
        "Banker card 3,Bet on,Amount,Win/Loss",
        "{no}," + six("number") + f",{BET}," + "{stake},{net}",
        tail=",,,,,,,Total,12000,-450",
        encoding="xlsx",
    ),
    "merged headers": Export(
        ",BANKER,,,,PLAYER,,,,\nRound,Card 1,Card 2,Card 3,Total,Card 1,Card 2,Card 3,Total,Result",
        "{id},{b1:face},{b2:face},{b3:face},{bt},{p1:face},{p2:face},{p3:face},{pt}," + WON,
        encoding="xlsx",
    ),
    "a live feed": Export(
        "",
        '{{"gameId": "g{id}", "shoeId": "s{shoe}", "playerHand": {{"cards": [{p:quoted:, }], '
        '"score": {pt}}}, "bankerHand": {{"cards": [{b:quoted:, }], "score": {bt}}}, '
        '"outcome": "' + SIDE + '"}}',
    ),
    "an API's pages": Export(
        '{"status": "ok", "page": 1, "data": [',
        '{{"id": {id}, "result": {{"winner": "{won:player/banker/tie}", "player": '
        '[{p:object:, }], "banker": [{b:object:, }]}}}},',
        tail="]}",
    ),
    "cards with their values": Export(
        "[",
        '{{"round": {id}, "player": [{p:valued:, }], "banker": [{b:valued:, }], "bet": {{"type": '
        '"{bet:player/banker/tie}", "amount": {stake}, "payout": {back}}}}},',
        tail="]",
    ),
    "JSON with a list of bets": Export(
        "",
        '{{"round_id": {id}, "player": [{p:number:,}], "banker": [{b:number:,}], "winner": "'
        + WON
        + '", "bets": [{{"on": "{bet:player/banker/tie}", "stake": {stake}, "payout": {net}}}]}}',
    ),
    "JSON with nulls": Export(
        "[",
        '{{"ID": {id}, "P1": {p1:points}, "P2": {p2:points}, "P3": {p3:points:null}, '
        '"B1": {b1:points}, "B2": {b2:points}, "B3": {b3:points:null}, "W": "' + WON + '"}},',
        tail="]",
    ),
    "JSON in dealing order": Export(
        "", '{{"round_id": "r{id}", "cards": [{dealt:quoted:, }], "winner": "' + SIDE + '"}}'
    ),
    "one column as dealt": Export(
        "round|card_sequence|player_pts|banker_pts|result", "{id}|{dealt:lower: }|{pt}|{bt}|" + WON
    ),
    "one column, hand by hand": Export(
        "id;shoe;cards;player_total;banker_total;winner",
        "{id};{shoe};{hands:points:,};{pt};{bt};" + WON,
    ),
    "one column, run together": Export("game,cards,winner", "{id},{dealt:code:}," + WON),
    "one column, parted": Export("Round,Hands,Winner", "{id},{p:letter:-} / {b:letter:-}," + WON),
    "one column, labelled": Export(
        "time\tdetail\tresult", "21:04\tBanker: {b:ten: }; Player: {p:ten: }\t" + SIDE
    ),
    "six places as dealt": Export(
        "Round ID,Card 1,Card 2,Card 3,Card 4,Card 5,Card 6,Winner",
        "{id}," + six("suit first", order="c1 c2 c3 c4 c5 c6") + f",{WON}",
    ),
    "six slots in a cell": Export(
        "id,Updated At,result,Won",
        '{id},2026-03-07 21:04:00,"' + six("dotted", order="p1 b1 p2 b2 p3 b3") + f'",{WON}',
    ),
    "third cards apart": Export(
        "Round,Player Hand,Banker Hand,Player 3rd Card,Banker 3rd Card,Winning Hand",
        "{id},{p12:ranked: },{b12:ranked: },{p3:ranked:N/A},{b3:ranked:N/A}," + SIDE,
    ),
    "ordinals": Export(
        "Player 1st,Player 2nd,Player 3rd,Banker 1st,Banker 2nd,Banker 3rd,Player Pts,Banker Pts",
        six("tens", "-") + ",{pt},{bt}",
    ),
    "a player's history": Export(
        "Bet ID,Round ID,Player,Player Cards,Banker Cards,Game Result,Bet Type,Bet Amount,Payout",
        "B{id},{id},alice77,{p:symbol first: },{b:symbol first: },"
        + f"{SIDE},{BET},"
        + "{stake},{back}",
    ),
    "a ledger of bets": Export(
        "round_id,player_cards,banker_cards,winner,bet_side,bet,result,balance",
        "{id},{p:code: },{b:code: }," + f"{WON},{BET}," + "{stake},{net:+},10000",
    ),
    "a simulation's bets": Export(
        "hand_id,player_hand,banker_hand,winner,bet,wager,payout,profit",
        "{id},{p:letter: },{b:letter: }," + f"{SIDE},{BET}," + "{stake},{back},{net}",
    ),
    "first and final totals": Export(
        "round,player_cards,banker_cards,player_initial_total,banker_initial_total,"
        "player_final_total,banker_final_total,natural,winner",
        "{id},{p:face: },{b:face: },0,0,{pt},{bt},False," + SIDE,
    ),
    "suits apart": Export(
        "p1_rank,p1_suit,p2_rank,p2_suit,p3_rank,p3_suit,b1_rank,b1_suit,b2_rank,b2_suit,"
        "b3_rank,b3_suit,winner",
        ",".join(f"{{{c}:number}},{{{c}:suit}}" for c in ("p1", "p2", "p3", "b1", "b2", "b3"))
        + f",{WON}",
    ),
    "French": Export(
        "Sabot;Coup;Cartes Punto;Cartes Banco;Total Punto;Total Banco;Gagnant",
        "{shoe};{no};{p:number:-};{b:number:-};{pt};{bt};{won:Punto/Banco/Égalité}",
        encoding="utf-8-sig",
    ),
    "a printed report": Export(
        "BACCARAT SHOE REPORT\n\nShoe 1\nHand  Player  Banker  Result",
        "{no:<5} {p:code:-}  {b:code:-}  " + SIDE,
        between="\nShoe {shoe}\nHand  Player  Banker  Result",
        line_end="\r",
    ),
    "cards in words": Export(
        "Game #,Player's Hand,Banker's Hand,Won By",
        "{id},{p:words:; },{b:words:; }," + SIDE,
    ),
    "no header": Export("", "{no},{p:code: },{b:code: }," + WON),
    "short names": Export(
        "Rnd,PH,BH,PT,BT,W,Side,Amt,Paid",
        "{id},{p:code: },{b:code: },{pt},{bt}," + f"{WON},{BET}," + "{stake},{back}",
    ),
    "abbreviations": Export(
        "TxnID,Plyr Cards,Bnkr Cards,Plyr Total,Bnkr Total,Win",
        "{id},{p:code: },{b:code: },{pt},{bt}," + WON,
    ),
    "a dealer's name beside the cards": Export(
        "round_no,dealer,player,banker,player_hand,banker_hand,winner,table_id",
        "{id},Mei Ling,{pt},{bt},{p:ten: },{b:ten: }," + WON + ",7",
    ),
    "lettered cards": Export(
        "RoundUID,PlayerCardA,PlayerCardB,PlayerCardC,BankerCardA,BankerCardB,BankerCardC,Result",
        "{id}," + six("code", "--") + ",{won:Player Wins/Banker Wins/Tie Game}",
    ),
    "a summary beneath": Export(
        "Round,Player,Banker,Winner",
        "{id},{p:code: },{b:code: }," + SIDE,
        tail="\nSummary\nBanker wins,28\nPlayer wins,26\nTies,6\nHands played:,60\nEnd of report",
    ),
    "counts beneath": Export(
        "Game,P1,P2,P3,B1,B2,B3,Winner",
        "{id}," + six("points") + f",{WON}",
        between="Shoe total,,,,,,,B 14 / P 13 / T 3\n\nGAME,P1,P2,P3,B1,B2,B3,WINNER",
        tail="60 hands,,,,,,,\nBanker: 28,Player: 26,Tie: 6,,,,,\n(60 rows)",
    ),
    "a label in the middle of the totals": Export(
        "When,Round,Player,Banker,Bet,Stake,Net",
        "7 Mar 2026 21:04,#{id},{p:symbol: },{b:symbol: }," + BET + ",${stake:.0f},{net}",
        tail="7 Mar 2026,60,Total,,,$12000,-450",
    ),
    "a title with the sides in it": Export(
        "Baccarat: Player and Banker cards,,,\nBanker,Player,Tie,\n28,26,6,\n\n"
        "Round No.,Banker,Player,Result",
        "{id},{b:number: },{p:number: },{won:闲/庄/和}",
    ),
    "a margin": Export(
        ",,,,,\n,Table 9,,,,\n,Round,Player,Banker,Winner,",
        ",{id},{p:ten: },{b:ten: }," + WON + ",",
        encoding="xlsx",
    ),
    "spaces after commas": Export(
        "round id, player cards , banker cards , winner ",
        ' {id}, "{p:ten:, }" , "{b:ten:, }" , {won:p/b/t} ',
    ),
    "an event around the hand": Export(
        "",
        '{{"type": "round.ended", "id": {id}, "winner": "' + WON + '", "payload": '
        '{{"seen": "{dealt:code: }"}}}}',
    ),
    "hands under one key": Export(
        '{"table": "B1", "rounds": [',
        '{{"id": {id}, "cards": {{"banker": [{b:quoted:,}], "player": [{p:quoted:,}]}}, "totals": '
        '{{"banker": {bt}, "player": {pt}}}, "winner": "' + SIDE + '"}},',
        tail="]}",
    ),
    "JSON with two bets": Export(
        "",
        '{{"id": {id}, "player": "{p:code: }", "banker": "{b:code: }", "bets": [{{"id": 1, "type": '
        '"' + BET + '", "amount": {stake}, "net": {net}}}, {{"id": 2, "type": "Tie", "amount": 0, '
        '"net": 0}}]}}',
    ),
    "sides' own bets beside the cards": Export(
        "hand_number,player_hand,banker_hand,player_score,banker_score,outcome,player_bet,"
        "bet_amount,payout",
        "{no},{p:letter: },{b:letter: },{pt},{bt}," + f"{SIDE},{BET}," + "{stake},{gain}",
    ),
    "sums of cards": Export(
        "shoe_no,hand_no,P_card1,P_card2,B_card1,B_card2,P_card3,B_card3,P_sum,B_sum,Who won",
        "{shoe},{no}," + six("letter", "nan", order="p1 p2 b1 b2 p3 b3") + ",{pt},{bt}," + WON,
    ),
    "values beside the cards": Export(
        "Round,Player Cards,Player Values,Player Total,Banker Cards,Banker Values,Banker Total",
        "{id},{p:code: },{p:points:+},{pt},{b:code: },{b:points:+},{bt}",
    ),
    "two cards and a draw": Export(
        "id,player_initial,banker_initial,player_draw,banker_draw,player_final,banker_final,winner",
        "{id},{p12:code: },{b12:code: },{p3:code},{b3:code},{pt},{bt}," + WON,
    ),
    "whole hands and the draw again": Export(
        "id,player_cards,banker_cards,player_third_card,banker_third_card,winner",
        "{id},{p:letter: },{b:letter: },{p3:letter:None},{b3:letter:None}," + WON,
    ),
}
