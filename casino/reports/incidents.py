"""The events that belong in the exceptions report."""

from datetime import timedelta
from typing import Any

from msgspec.structs import asdict

from casino.core.accounts import FLOAT, OVER_AND_SHORT
from casino.floor.accounting.events import (
    BoxCounted,
    BoxReversed,
    CageCounted,
    CageReversed,
    TableReversed,
)
from casino.floor.accounting.holdings import bank_gains, falls_in
from casino.floor.accounting.projections import COUNT_ROOM, voucher_id
from casino.floor.accounting.vouchers import ENTRY_NAMES, FIGURE_NAMES
from casino.floor.cage.events import PlayerAdded
from casino.floor.cage.projections import CAGE
from casino.floor.pit.events import AnyAdjustment, MispayWrittenOff
from casino.floor.shifts.events import MachineClockStepped, ShiftRedated
from casino.floor.shifts.founding import floor_currency
from casino.floor.shifts.projections import FLOOR, FloorState
from casino.floor.shoes.events import CardAccepted, ShoeRetired
from casino.floor.staff.access import member_in
from casino.floor.tables.events import (
    HiddenCardsTried,
    PartClosed,
    SeatLeaving,
    SeatLeft,
    TableChanged,
)
from casino.floor.tables.parts import over_short
from casino.floor.tables.projections import TableStream
from casino.floor.tables.round_events import (
    AnswerTakenBack,
    CardTakenBack,
    RoundCorrected,
    RoundVoided,
)
from casino.floor.tables.state import TABLE
from casino.floor.tables.swings import stack_gains
from casino.floor.tables.tallies import handed_over
from casino.reports.journal import named_in, table_of_event
from casino.reports.models import Incident
from games.script import HOUSE, title
from ledger.events import Event
from ledger.streams import NoState, Stream

# Rows hold only the code and the values, so that a sentence can be reworded.
_SENTENCES = {
    "reason": "{reason}",
    "wallet_to_chips": "Seat {seat} bought in from a wallet, and was unseated with chips.",
    "count_switched_off": "The tray no longer has to be counted at the end of the shift.",
    "answer": "{answer} was taken back.",
    "answer_with_hindsight": "{answer} was taken back after a card had come out: {reason}",
    "card_with_hindsight": (
        "Card {position} was taken back, with an answer after which a card had come out."
    ),
    "tray_over": "The tray was over.",
    "tray_short": "The tray was short.",
    "box_over": "The drop box was over.",
    "box_short": "The drop box was short.",
    "cash_over": "The cage's cash was over.",
    "cash_short": "The cage's cash was short.",
    "chips_over": "The cage's chips were over.",
    "chips_short": "The cage's chips were short.",
    "reversal": "{entry} of shift {of_shift} was put right, {changes}: {reason}",
    "shoe_changed": "Shoe {shoe} was retired after {dealt} cards: it was changed.",
    "shoe_void": "Shoe {shoe} was retired after {dealt} cards: a round was voided.",
    "shoe_table_closed": "Shoe {shoe} was retired after {dealt} cards: the table closed.",
    "shoe_restored": (
        "Shoe {shoe} was retired after {dealt} cards: the floor was restored from a backup."
    ),
    "card_accepted": "{card} in shoe {shoe}: {reason}",
    "tried_card": "Someone other than the dealer entered a card that the shoe could not hold.",
    "tried_answer": "Someone other than the dealer gave an answer that hidden cards ruled out.",
    "tried_take_back": "Someone other than the dealer took something back while cards were hidden.",
    "look_alike": "They were added, though they looked like excluded player {excluded}.",
    "mispay": "Seat {seat} was mispaid.",
    "recovery": "The mispay at seat {seat} was put right.",
    "write_off": "The mispay at seat {seat} was written off: {reason}",
    "ruling": "Dispute {dispute} was ruled on.",
    "clock_forward": "A worker's clock was put forward by {span}.",
    "clock_back": "A worker's clock was put back by {span}.",
    "redated": "Shift {shift} was moved from the gaming day {before} to {day}: {reason}",
}


def describe(code: str, values: dict[str, Any]) -> str:
    if "action" in values:
        answer = f"{title(values['seat'] or 'dealer')}'s {values['action'].replace('_', ' ')}"
        values = values | {"answer": answer}
    if code == "reversal":
        values = values | {"entry": ENTRY_NAMES[values["of_type"]], "changes": _changes(values)}
    if "seconds" in values:
        values = values | {"span": timedelta(seconds=values["seconds"])}
    return _SENTENCES[code].format_map(values)


def _changes(values: dict[str, Any]) -> str:
    money, before, after = floor_currency().format, values["before"], values["after"]
    return " and ".join(
        f"{FIGURE_NAMES[name].lower()} from {money(before[name])} to {money(after[name])}"
        for name in sorted(before)
        if before[name] != after[name]
    )


@TABLE.on
def _void(table: TableStream, event: Event[RoundVoided]) -> None:
    # Each posting here is the reverse of one in the round: these undo the placing of stakes.
    placed = (each for each in event.postings if each.source.startswith("stake:"))
    stakes = sum(each.amount for each in placed)
    lost = {seat: -gain for seat, gain in stack_gains(event.postings).items() if gain < 0}
    taken = sum(lost.values())
    void = _note(table, event, "void", "reason", max(stakes, taken), reason=event.data.reason)
    void.taken_away = taken
    if lost and table.state.round:
        void.player = table.state.round.players[max(lost, key=lost.__getitem__)]


@TABLE.before
def _wallet_to_chips(table: TableStream, event: Event[SeatLeaving | SeatLeft]) -> None:
    if chips := handed_over(table, event.data):
        _note(table, event, "wallet_to_chips", "wallet_to_chips", chips, seat=event.data.seat)


@TABLE.before
def _count_switched_off(table: TableStream, event: Event[TableChanged]) -> None:
    if table.state.needs_count and not event.data.needs_count:
        _note(table, event, "count_switched_off", "count_switched_off")


@TABLE.on
def _correction(table: TableStream, event: Event[RoundCorrected]) -> None:
    before, after = (each.net.get(HOUSE, 0) for each in (event.data.before, event.data.after))
    _note(table, event, "correction", "reason", after - before, reason=event.data.reason)


@TABLE.on
def _answer_taken_back(table: TableStream, event: Event[AnswerTakenBack]) -> None:
    """Every one is listed: a dealer may have seen a card without entering it."""
    data = event.data
    code = "answer_with_hindsight" if data.hindsight else "answer"
    _note(table, event, "take_back", code, seat=data.seat, action=data.action, reason=data.reason)


@TABLE.on
def _card_taken_back(table: TableStream, event: Event[CardTakenBack]) -> None:
    if event.data.hindsight:
        _note(table, event, "take_back", "card_with_hindsight", position=event.data.position)


@TABLE.on
def _count(table: TableStream, event: Event[PartClosed]) -> None:
    """A tray that is over does not excuse a box that is short by as much."""
    for line, each in enumerate(event.postings):
        if OVER_AND_SHORT in (each.source, each.to):
            place = "tray" if FLOAT in (each.source, each.to) else "box"
            over = each.amount if each.source == OVER_AND_SHORT else -each.amount
            _note(table, event, "over_short", _differs(place, over), over, line)


@COUNT_ROOM.on
def _box_counted(room: Stream[NoState], event: Event[BoxCounted]) -> None:
    if over := over_short(event.postings):
        _note(room, event, "over_short", _differs("box", over), over, box=event.data.box)


@CAGE.on
def _cage_counted(cage: Stream[NoState], event: Event[CageCounted]) -> None:
    for line, ((stock, way), over) in enumerate(bank_gains(event.data).items()):
        if over and way == "over_short":
            _note(cage, event, "over_short", _differs(stock, over), over, line, voucher=event.seq)


def _differs(place: str, over: int) -> str:
    return f"{place}_{'over' if over > 0 else 'short'}"


@CAGE.on
@COUNT_ROOM.on
@TABLE.on
def _reversed(
    stream: Stream[Any], event: Event[CageReversed | BoxReversed | TableReversed]
) -> None:
    data, of = event.data, event.data.of
    values = {"of_type": of.type, "of_shift": of.shift, "before": data.before, "after": data.after}
    if isinstance(data, BoxReversed):
        values["box"] = data.count.box
    else:
        values["voucher"] = voucher_id(stream, of.seq)
    change = sum(map(data.change, data.before))
    _note(stream, event, "reversal", "reversal", change, 0, reason=data.reason, **values)


@TABLE.on
def _shoe_retired(table: TableStream, event: Event[ShoeRetired]) -> None:
    data = event.data
    if data.early:
        code = f"shoe_{data.reason}"
        _note(table, event, "shoe_retired_early", code, shoe=data.shoe, dealt=data.dealt)


@TABLE.on
def _card_accepted(table: TableStream, event: Event[CardAccepted]) -> None:
    _note(table, event, "card_accepted", "card_accepted", **asdict(event.data))


@TABLE.on
def _hidden_cards_tried(table: TableStream, event: Event[HiddenCardsTried]) -> None:
    _note(table, event, "hidden_cards_tried", f"tried_{event.data.what}")


@TABLE.on
def _adjustment(table: TableStream, event: Event[AnyAdjustment]) -> None:
    data = event.data
    values: dict[str, Any] = {"seat": data.seat, "dispute": data.dispute}
    if isinstance(data, MispayWrittenOff):
        values["reason"] = data.reason
    _note(table, event, "adjustment", data.kind, -data.amount, **values)


@CAGE.on
def _look_alike(cage: Stream[NoState], event: Event[PlayerAdded]) -> None:
    for line, excluded in enumerate(event.data.like_excluded):
        _note(cage, event, "look_alike", "look_alike", line=line, excluded=excluded)


@FLOOR.on
def _clock_stepped(floor: Stream[FloorState], event: Event[MachineClockStepped]) -> None:
    seconds = event.data.seconds
    code = "clock_forward" if seconds > 0 else "clock_back"
    _note(floor, event, "clock", code, seconds=abs(seconds))


@FLOOR.on
def _redated(floor: Stream[FloorState], event: Event[ShiftRedated]) -> None:
    data = event.data
    before, day, reason = str(data.before), str(data.day), data.reason
    _note(floor, event, "clock", "redated", shift=data.shift, before=before, day=day, reason=reason)


def _note(
    stream: Stream[Any],
    event: Event,
    kind: str,
    code: str,
    amount: int | None = None,
    line: int = 0,
    **values: object,
) -> Incident:
    stream.put(
        incident := Incident(
            line=line,
            shift=falls_in(event),
            at=event.at,
            kind=kind,
            member=member_in(event.actor),
            countersigned_by=member_in(event.countersigned_by),
            table=table_of_event(event),
            round=named_in(event, "round"),
            player=named_in(event, "player"),
            amount=amount,
            code=code,
            values=values,
        )
    )
    return incident
