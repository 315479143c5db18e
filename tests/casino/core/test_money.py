from decimal import Decimal

import pytest

from casino.core.money import CURRENCIES, LARGEST_AMOUNT, find_currency
from casino.core.refusals import Invalid


@pytest.mark.parametrize(
    ("code", "minor_units", "text"),
    [
        ("USD", 100_050, "$1,000.50"),
        ("USD", -5, "−$0.05"),
        ("USD", 0, "$0.00"),
        ("JPY", 1_500_000, "¥1,500,000"),
        ("TND", 1_000_005, "TND\N{NO-BREAK SPACE}1,000.005"),
        ("USD", LARGEST_AMOUNT, "$90,071,992,547,409.91"),
    ],
)
def test_an_amount_is_shown_in_its_currency(code, minor_units, text):
    assert find_currency(code).format(minor_units) == text


def test_a_decimal_keeps_the_places_of_the_currency():
    assert find_currency("usd").decimal(-2550).as_tuple() == Decimal("-25.50").as_tuple()


@pytest.mark.parametrize(
    ("code", "text", "minor_units"),
    [
        ("USD", "1,000.50", 100_050),
        ("USD", " 25 ", 2500),
        ("USD", "$25", 2500),
        ("USD", "usd 25.5", 2550),
        ("USD", "25 USD", 2500),
        ("USD", "1,000", 100_000),
        ("USD", ".07", 7),
        ("JPY", "1,000", 1000),
        ("TND", "1.250", 1250),
    ],
)
def test_what_people_type_is_understood(code, text, minor_units):
    assert find_currency(code).parse(text) == minor_units


@pytest.mark.parametrize(
    ("code", "text", "reason"),
    [
        ("USD", "1.000", "2 decimal places"),
        ("USD", "25.005", "2 decimal places"),
        ("JPY", "1.000", "no decimal places"),
        ("USD", "1,00", "comma"),
        ("USD", "0,500", "comma"),
        ("EUR", "1.000,50", "comma"),
        ("TND", "1,250", "either thousands or decimals"),
        ("USD", "-5", "negative"),
        ("USD", "−$5", "negative"),
        ("USD", "$-5", "negative"),
        ("USD", " ", "needed"),
        ("USD", "$", "needed"),
        *[("USD", text, "not an amount") for text in ("1e3", "NaN", "1_0", "2 5", "€5", ".", "5²")],
        ("USD", "90,071,992,547,409.92", "too large"),
        pytest.param("USD", "9" * 5000, "too large", id="thousands of digits"),
    ],
)
def test_a_wrong_or_ambiguous_amount_is_refused_with_the_reason(code, text, reason):
    with pytest.raises(Invalid, match=reason) as refused:
        find_currency(code).parse(text, field="stake")
    assert refused.value.field == "stake"


def test_every_currency_reads_what_it_shows():
    for currency in CURRENCIES.values():
        for amount in (0, 1, 999, 1000, 1_000_000, 123_456_789, LARGEST_AMOUNT):
            assert currency.parse(currency.format(amount)) == amount


def test_an_unknown_currency_is_refused_with_an_example():
    with pytest.raises(Invalid, match=r"no currency 'XYZ'.*USD"):
        find_currency("XYZ")


@pytest.mark.parametrize("code", ["XAU", "XXX", "DEM"])
def test_what_has_no_minor_unit_or_is_long_gone_is_no_currency(code):
    with pytest.raises(Invalid, match="no currency"):
        find_currency(code)


def test_a_currency_with_no_symbol_goes_by_its_code():
    shown = [find_currency(code).format(1_234_567) for code in ("THB", "ISK", "JOD", "CHF")]
    spaced = [text.replace("\N{NO-BREAK SPACE}", " ") for text in shown]
    assert spaced == ["THB 12,345.67", "ISK 1,234,567", "JOD 1,234.567", "CHF 12,345.67"]


# By decimal places. Add to these when the library does, and never take one out or move it.
RELEASED = {
    0: "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF",
    2: "AED AFN ALL AMD AOA ARS AUD AWG AZN BAM BBD BDT BMD BND BOB BOV BRL BSD BTN BWP BYN "
    "BZD CAD CDF CHE CHF CHW CNY COP COU CRC CUP CVE CZK DKK DOP DZD EGP ERN ETB EUR FJD "
    "FKP GBP GEL GHS GIP GMD GTQ GYD HKD HNL HTG HUF IDR ILS INR IRR JMD KES KGS KHR KPW "
    "KYD KZT LAK LBP LKR LRD LSL MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR MWK MXN MXV MYR "
    "MZN NAD NGN NIO NOK NPR NZD PAB PEN PGK PHP PKR PLN QAR RON RSD RUB SAR SBD SCR SDG "
    "SEK SGD SHP SLE SOS SRD SSP STN SVC SYP SZL THB TJS TMT TOP TRY TTD TWD TZS UAH USD "
    "USN UYU UZS VED VES WST XAD XCD XCG YER ZAR ZMW ZWG",
    3: "BHD IQD JOD KWD LYD OMR TND",
    4: "CLF UYW",
}


def test_no_currency_that_a_floor_may_have_is_ever_dropped_or_changed():
    released = {code: places for places, codes in RELEASED.items() for code in codes.split()}
    assert {code: currency.decimals for code, currency in CURRENCIES.items()} == released
