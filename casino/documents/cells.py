"""What a cell is worth, and how it reads."""

from datetime import datetime, timedelta, tzinfo
from decimal import Decimal

from casino.core.money import MINUS
from casino.documents.model import Cell, Document, Kind

Value = str | Decimal | timedelta | datetime


def cell_value(cell: Cell, kind: Kind, document: Document) -> Value:
    """A cell in people's units: the currency, per cent, and the document's time zone."""
    match cell, kind:
        case None, _:
            return ""
        case str() as text, _:
            return text
        case int() as number, Kind.TEXT:
            return str(number)
        case int() as minor_units, Kind.MONEY:
            return document.currency.decimal(minor_units)
        case int() as basis_points, Kind.PERCENT:
            return Decimal(basis_points).scaleb(-2)
        case int() as seconds, Kind.DURATION if seconds >= 0:
            return timedelta(seconds=seconds)
        case (int() | Decimal()) as figure, Kind.COUNT | Kind.RATE:
            return Decimal(figure)
        case datetime() as moment, Kind.TIME if moment.tzinfo is not None:
            return moment.astimezone(document.zone)
    raise TypeError(f"A {kind} column cannot hold {cell!r}.")


def cell_text(cell: Cell, kind: Kind, document: Document) -> str:
    """The text that people read, on paper or on a screen. It is not escaped for any markup."""
    if kind is Kind.MONEY and isinstance(cell, int):
        return document.currency.format(cell)
    match cell_value(cell, kind, document):
        case Decimal() as figure:
            return number_text(figure) + ("%" if kind is Kind.PERCENT else "")
        case timedelta() as duration:
            return duration_text(duration)
        case datetime() as moment:
            return time_text(moment, document.zone)
        case text:
            return text


def number_text(number: int | Decimal) -> str:
    return f"{Decimal(number):,f}".replace("-", MINUS)


def duration_text(duration: timedelta) -> str:
    minutes, seconds = divmod(duration // timedelta(seconds=1), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"


def time_text(moment: datetime, zone: tzinfo) -> str:
    """The local time, with the zone's name in the hour that comes twice when clocks go back."""
    local = moment.astimezone(zone)
    comes_twice = local.replace(fold=0).utcoffset() != local.replace(fold=1).utcoffset()
    return local.strftime("%Y-%m-%d %H:%M:%S %Z" if comes_twice else "%Y-%m-%d %H:%M:%S")
