"""What a round did to the banks that players held in it, and the collection that they paid."""

from collections import Counter, defaultdict

from casino.floor.tables.round_events import BankFigure, Banks
from games.driver import Play
from games.facts import ChipsPaid, StakeSettled, WinnerDeclared
from games.game import Pot
from games.script import POT, Reason


def collected(payments: list[ChipsPaid]) -> dict[str, int]:
    paid: Counter[str] = Counter()
    for payment in payments:
        if payment.reason is Reason.COLLECTION:
            paid[payment.source] += payment.amount
        elif payment.reason is Reason.COLLECTION_BACK:
            paid[payment.to] -= payment.amount
    return dict(+paid)


def banks(play: Play, collection: dict[str, int]) -> Banks:
    """A bank lies in the pot, or else the banker plays from his stack and puts nothing up."""
    start = play.start
    held: defaultdict[str, Counter[BankFigure]] = defaultdict(Counter)
    in_pot, holder = start.game.pot is Pot.BANK, str(start.carried.banker)
    if in_pot and start.pot:
        held[holder]["brought_forward"] = start.pot
    for fact in play.facts:
        match data := fact.data:
            case ChipsPaid(reason=Reason.BANK_IN):
                holder = data.source
                held[holder]["put_up"] += data.amount
            case ChipsPaid(reason=Reason.BANK_OUT):
                held[data.to]["taken_out"] += data.amount
            case ChipsPaid(reason=Reason.COMMISSION):
                held[holder if data.source == POT else data.source]["commission"] += data.amount
            case WinnerDeclared() if in_pot:
                held[holder]["coups"] += 1
            case StakeSettled() if in_pot or data.against.isdigit():
                bank = held[holder if in_pot else data.against]
                bank["won"] -= data.won + data.commission
                bank["coups"] = max(bank["coups"], 1)
    for seat, paid in collection.items():
        if seat in held and held[seat]["coups"]:
            held[seat]["collection"] = paid
    return {seat: dict(bank) for seat, bank in held.items()}
