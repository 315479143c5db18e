"""Amounts as people read and type them. Everywhere else, money is whole minor units."""

import re
from dataclasses import dataclass
from decimal import Decimal

import iso4217

from casino.core.refusals import Invalid
from ledger.events import MAX_INTEGER

MINUS = "−"
LARGEST_AMOUNT = MAX_INTEGER  # that an event can hold

_AMOUNT = re.compile(
    r"(?P<whole>[0-9]*|[1-9][0-9]{0,2}(?:,[0-9]{3})+)(?:\.(?P<fraction>[0-9]+))?",
)


@dataclass(frozen=True, slots=True)
class Currency:
    code: str
    symbol: str
    decimals: int

    def decimal(self, minor_units: int) -> Decimal:
        return Decimal(f"{minor_units}e-{self.decimals}")

    @property
    def prefix(self) -> str:
        """The symbol as it stands before a figure: a word is set apart, a sign is not."""
        return f"{self.symbol}\N{NO-BREAK SPACE}" if self.symbol.isalpha() else self.symbol

    def format(self, minor_units: int) -> str:
        sign = MINUS if minor_units < 0 else ""
        return f"{sign}{self.prefix}{self.decimal(abs(minor_units)):,f}"

    def parse(self, text: str, *, field: str | None = None) -> int:
        """The minor units in a typed amount. What could be read in two ways is refused."""

        def refusal(reason: str) -> Invalid:
            example = self.decimal(1250 * 10**self.decimals)
            return Invalid("invalid_amount", f"{reason} Write it like {example:,f}.", field=field)

        figure = self._without_symbol(text)
        if not figure:
            raise refusal("An amount is needed.")
        if figure.startswith(("-", MINUS, "(")):
            raise refusal("The amount cannot be negative.")
        match = _AMOUNT.fullmatch(figure)
        if match is None:
            if re.fullmatch(r"[0-9.,]*,[0-9.,]*", figure):
                raise refusal("A comma may only set thousands apart, before any decimal point.")
            raise refusal(f"This is not an amount in {self.code}.")
        whole, fraction = match["whole"], match["fraction"] or ""
        if len(fraction) > self.decimals:
            raise refusal(f"An amount in {self.code} has {self.decimals or 'no'} decimal places.")
        if self.decimals == 3 and whole.count(",") == 1 and not fraction:
            raise refusal("The comma could mark either thousands or decimals.")
        # Decimal reads a figure of any length, where int gives up.
        amount = Decimal(whole.replace(",", "") + fraction.ljust(self.decimals, "0"))
        if amount > LARGEST_AMOUNT:
            raise refusal("The amount is too large.")
        return int(amount)

    def _without_symbol(self, text: str) -> str:
        figure = text.strip()
        for mark in sorted((self.code, self.symbol), key=len, reverse=True):
            if figure.upper().startswith(mark.upper()):
                return figure[len(mark) :].lstrip()
        return figure.removesuffix(self.code).rstrip()


# Gold and the like have no minor unit, and so no chips.
CURRENCIES = {
    each.code: Currency(each.code, each.code, each.exponent)
    for each in iso4217.Currency
    if each.exponent is not None
}
# Those with a symbol. A floor's amounts must mean the same for good, so a currency that ISO
# withdraws or changes is kept here as it was. A test says when there is one.
CURRENCIES |= {
    currency.code: currency
    for currency in (
        Currency("ARS", "AR$", 2),
        Currency("AUD", "A$", 2),
        Currency("BRL", "R$", 2),
        Currency("CAD", "C$", 2),
        Currency("CLP", "CL$", 0),
        Currency("CNY", "CN¥", 2),
        Currency("COP", "CO$", 2),
        Currency("CZK", "Kč", 2),
        Currency("DKK", "kr", 2),
        Currency("EUR", "€", 2),
        Currency("GBP", "£", 2),
        Currency("HKD", "HK$", 2),
        Currency("HUF", "Ft", 2),
        Currency("INR", "₹", 2),
        Currency("JPY", "¥", 0),
        Currency("KRW", "₩", 0),
        Currency("MOP", "MOP$", 2),
        Currency("MXN", "MX$", 2),
        Currency("MYR", "RM", 2),
        Currency("NOK", "kr", 2),
        Currency("NZD", "NZ$", 2),
        Currency("PEN", "S/", 2),
        Currency("PHP", "₱", 2),
        Currency("PLN", "zł", 2),
        Currency("RON", "lei", 2),
        Currency("SEK", "kr", 2),
        Currency("SGD", "S$", 2),
        Currency("USD", "$", 2),
        Currency("VND", "₫", 0),
        Currency("ZAR", "R", 2),
    )
}


def find_currency(iso_code: str) -> Currency:
    try:
        return CURRENCIES[iso_code.strip().upper()]
    except KeyError:
        detail = f"There is no currency {iso_code!r}. Give its ISO 4217 code, such as USD or MOP."
        raise Invalid("unknown_currency", detail, field="currency") from None
