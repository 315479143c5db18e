"""The tables of each report, with names in place of ids.

A row keeps its ids as `table_id` and so on, and the link of the column `drop` as `drop_link`.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import asdict

from casino.core.labels import told_apart, words
from casino.core.money import find_currency
from casino.documents.model import Column, Kind, Row, Section, Subtotal
from casino.floor.cage.models import Player
from casino.floor.cage.players import player_labels, player_names
from casino.floor.staff.members import member_names
from casino.floor.tables.models import Table
from casino.oversight.surveillance.wording import sentence
from casino.reports.bank import BankReport
from casino.reports.bankers import BankerFigures, BankersReport
from casino.reports.cage import CageBank
from casino.reports.cash import CashReport
from casino.reports.dealers import DealersReport
from casino.reports.estimates import Estimate
from casino.reports.exceptions import ExceptionsReport
from casino.reports.general_journal import JournalReport
from casino.reports.players import PlayersReport, Statement
from casino.reports.surveillance import SurveillanceReport
from games.unrecorded import game_name

Naming = Callable[[set[Any]], Mapping[Any, str]]

_HEADINGS = {
    "over_short": "Over / short",
    "buy_ins": "Buy-ins",
    "cash_outs": "Cash-outs",
    "rounds_an_hour": "Rounds an hour",
    "error_cost": "Cost of errors",
    "won": "Won or lost",
    "member": "Recorded by",
    "with_members": "With",
    "round_shift": "Round's shift",
    "at": "Time",
    "first_at": "From",
    "since": "From",
    "number": "No.",
    "player_id": "No.",
    "dealer_id": "No.",
}
_WORDS = {
    "over_short": "Over or short",
    "cash.deposited": "Deposit",
    "cash.withdrawn": "Withdrawal",
    "chips.redeemed": "Chips redeemed",
    "seat.bought_in": "Buy-in",
    "seat.left": "Cash-out",
    "ruling.posted": "Ruling",
    "entry.reversed": "Reversal",
    "owner_funding": "Owner's funding",
}
# People read these in other units than the JSON has.
_RENAMED = {"hold_bp": "hold", "seconds_on_table": "time_on_table", "seconds_played": "time_played"}


def _columns(kind: Kind, keys: str) -> list[Column]:
    return [Column(key, _HEADINGS.get(key) or _words(key), kind) for key in keys.split()]


def _words(name: str) -> str:
    return _WORDS.get(name) or words(name)


def _text(keys: str) -> list[Column]:
    return _columns(Kind.TEXT, keys)


def _money(keys: str) -> list[Column]:
    return _columns(Kind.MONEY, keys)


def _counts(keys: str) -> list[Column]:
    return _columns(Kind.COUNT, keys)


def bank_sections(report: BankReport) -> list[Section]:
    columns = [
        *_text("table"),
        *_money("opener fills credits drop transfers_out closer count_win ledger_win over_short"),
        *_money("collection"),
        *_counts("rounds"),
        *_money("wagered"),
        *_columns(Kind.PERCENT, "hold"),
        *_money("theoretical_win"),
        *_text("not_counted"),
    ]
    rows = [row | _not_counted([row]) for row in _rows(report.rows)]
    lines: list[Row | Subtotal] = []
    for subtotal in report.games:
        lines += [row for row in rows if row["game_id"] == subtotal.game]
        lines.append(Subtotal(game_name(subtotal.game), _cells(subtotal)))
    totals = _cells(report.totals, report.links)
    cage, owed, balance = report.cage, report.owed, report.trial_balance
    debts = [
        {"owed": _words(kind), "amount": getattr(owed, kind), "amount_link": link}
        for kind, link in owed.links.items()
    ]
    accounts = [
        _cells(line)
        | {"account": _words(line.account)}
        | {"debit": -line.closing if line.closing < 0 else None}
        | {"credit": line.closing if line.closing > 0 else None}
        | dict.fromkeys(("debit_link", "credit_link"), line.links["closing"])
        for line in balance.rows
    ]
    sums = {key: sum(getattr(line, key) for line in balance.rows) for key in ("opening", "change")}
    return [
        Section("Tables", columns, lines, totals | _not_counted(rows)),
        *_estimates(report.estimates, "table"),
        Section(
            "Cage",
            _text("cashier")
            + _money("deposits withdrawals redemptions chips_cashed other_tenders net_cash"),
            _rows(cage.rows),
            _cells(cage.totals, cage.links),
        ),
        *_cage_bank(report.cage_bank),
        Section(
            "What the house owes", _text("owed") + _money("amount"), debts, {"amount": owed.total}
        ),
        Section(
            "Trial balance",
            _text("account") + _money("opening change debit credit"),
            accounts,
            sums | {"debit": balance.debits, "credit": balance.credits},
        ),
    ]


def _not_counted(rows: Sequence[Mapping[str, Any]]) -> dict[str, str]:
    if not all("uncounted_trays" in row for row in rows):
        return {}
    said = [
        f"{count} {many if count > 1 else one}"
        for one, many in (("tray", "trays"), ("box", "boxes"))
        if (count := sum(row[f"uncounted_{many}"] for row in rows))
    ]
    return {"not_counted": ", ".join(said)}


def _cage_bank(bank: CageBank | UnsetType) -> list[Section]:
    if bank is UNSET:
        return []
    columns = _text("stock") + _money("opening owner counter tables over_short closing")
    rows = [_cells(line) | {"stock": _words(line.stock)} for line in bank.rows]
    return [Section("The cage's bank", columns, rows)]


def journal_sections(report: JournalReport) -> list[Section]:
    rows = [
        row
        | {"day": str(row["day"]), "account": _words(row["account"])}
        | {"debit": row["debit"] or None, "credit": None if row["debit"] else row["credit"]}
        | dict.fromkeys(("debit_link", "credit_link"), row["change_link"])
        for row in _rows(report.rows)
    ]
    columns = _text("day account game code") + _money("debit credit")
    return [Section("Entries", columns, rows, _cells(report.totals))]


def dealers_sections(report: DealersReport) -> list[Section]:
    columns = [
        *_text("dealer dealer_id"),
        *_columns(Kind.DURATION, "time_on_table"),
        *_counts("rounds rounds_an_hour"),
        *_money("wagered ledger_win collection theoretical_win"),
        *_counts("voids errors"),
        *_money("error_cost"),
        *_counts("disputes"),
        *_money("tips"),
        *_counts("once_in"),
    ]
    return [
        Section("Dealers", columns, _rows(report.rows), _cells(report.totals, report.links)),
        *_estimates(report.estimates, "dealer dealer_id"),
    ]


def bankers_sections(report: BankersReport) -> list[Section]:
    columns = [
        *_text("player table game"),
        *_columns(Kind.TIME, "first_at"),
        *_money("brought_forward put_up"),
        *_counts("coups"),
        *_money("won commission taken_out carried_forward collection"),
    ]
    rows, sums = _rows(report.rows), BankerFigures.__struct_fields__
    no_pot = dict.fromkeys(("brought_forward", "put_up", "taken_out", "carried_forward"))
    groups = {
        "Banks in the pot": [row for row in rows if row["in_pot"]],
        "Banked from a stack": [row | no_pot for row in rows if not row["in_pot"]],
    }
    lines: list[Row | Subtotal] = []
    for label, group in groups.items():
        lines += group
        if all(groups.values()):  # only the first kind adds up across the page
            added = [key for key in sums if group[0].get(key) is not None]
            lines.append(Subtotal(label, {key: sum(row[key] for row in group) for key in added}))
    return [Section("Banks", columns, lines, _cells(report.totals, report.links))]


_WALLET = _money("opening deposits withdrawals redemptions to_tables from_tables rulings closing")
_PLAY = [
    *_money("buy_ins cash_outs chips_cashed"),
    *_columns(Kind.DURATION, "time_played"),
    *_counts("rounds"),
    *_money("wagered average_bet win tips"),
]


def players_sections(report: PlayersReport) -> list[Section]:
    rows = _rows(report.rows, player=player_names)  # their numbers have a column
    totals = _cells(report.totals, report.links)
    who, play = _text("player player_id"), _PLAY + _money("theoretical_win")
    walk_ups = set(Player.objects.filter(walk_up=True).values_list("id", flat=True))
    patrons = [row for row in rows if row["player_id"] not in walk_ups]
    played = [row for row in rows if any(row.get(column.key) for column in play)]
    return [
        Section("Wallets", who + _WALLET, patrons, totals),
        Section("Play", who + play, played, totals),
        *_estimates(report.estimates, "player player_id"),
    ]


def statement_sections(report: Statement) -> list[Section]:
    columns = [
        *_text("number"),
        *_columns(Kind.TIME, "at"),
        *_text("shift entry table"),
        *_money("amount balance"),
    ]
    blank = dict.fromkeys(column.key for column in columns)
    lines: list[dict[str, Any]] = [
        blank | {"entry": "Opening balance", "balance": report.totals.opening},
        *(row | {"entry": _words(row["type"])} for row in _rows(report.rows)),
        blank | {"entry": "Closing balance", "balance": report.totals.closing},
    ]
    summary = [_cells(report.totals, report.links)]
    return [
        Section("Wallet", columns, lines),
        Section("Wallet in sum", _WALLET, summary),
        Section("Play", _PLAY, summary),
        *_estimates(report.estimates, "player"),
    ]


def exceptions_sections(report: ExceptionsReport) -> list[Section]:
    columns = [
        *_text("kind"),
        *_columns(Kind.TIME, "at"),
        *_text("shift table round round_shift player member with_members"),
        *_money("amount taken_away"),
        *_text("detail"),
    ]
    rows, kinds = (
        [row | {"kind": _words(row["kind"])} for row in _rows(listed)]
        for listed in (report.rows, report.kinds)
    )
    others = {member for row in report.rows for member in row.members or ()}
    names = member_names(others)
    for row, line in zip(report.rows, rows, strict=True):
        if row.members is not UNSET:
            line["with_members"] = ", ".join(names[id] for id in row.members if id != row.member)
    by_kind = _text("kind") + _counts("count") + _money("amount")
    return [
        Section("Exceptions", columns, rows),
        Section("By kind", by_kind, kinds, _cells(report.totals)),
    ]


def cash_sections(report: CashReport) -> list[Section]:
    def days(rows: Sequence[Struct]) -> list[dict[str, Any]]:
        return [
            row | {"day": str(row["day"]), "large": "Large" if row["large"] else None}
            for row in _rows(rows, player=player_names)
        ]

    moves = days(report.rows)
    for move in moves:
        move |= {"entry": _words(move["type"]), "cash_in": None, "cash_out": None}
        move[f"cash_{move['direction']}"] = move["amount"]
    who, totals = _text("day player player_id"), _cells(report.totals)
    of_a_move = [
        *_columns(Kind.TIME, "at"),
        *_text("shift entry table cashier"),
        *_money("cash_in cash_out running_total"),
        *_text("large"),
    ]
    of_a_day = _money("cash_in cash_out") + _text("large")
    return [
        Section("Movements", who + of_a_move, moves, totals),
        Section("By day and person", who + of_a_day, days(report.people), totals),
    ]


def surveillance_sections(report: SurveillanceReport) -> list[Section]:
    who = _text("player dealer table")
    columns = [*who, *_counts("rounds"), *_money("wagered expected won"), *_counts("once_in")]
    rows = [
        row
        | {column.key: row[column.key] or "All" for column in who}
        | {"alert": "Alert" if row["alert"] else None}
        for row in _rows(report.rows)
    ]
    currency = find_currency(report.currency)
    alerts = [
        row | {"kind": _words(seen.kind), "detail": sentence(seen, currency, _name)}
        for seen, row in zip(report.alerts, _rows(report.alerts), strict=True)
    ]
    seen = [*_text("kind"), *_columns(Kind.TIME, "since until"), *_text("detail")]
    return [
        Section("Results", columns + _text("alert"), rows, _cells(report.totals, report.links)),
        Section("Alerts", seen, alerts),
    ]


def _name(kind: str, id: int) -> str:
    return _NAMES[kind]({id})[id]


def _estimates(estimates: list[Estimate] | UnsetType, who: str) -> list[Section]:
    if not estimates:
        return []
    rows = [row | {"figure": _words(row["column"])} for row in _rows(estimates)]
    part = Column("amount", "Of which estimated", Kind.MONEY)
    return [Section("The pit's estimates", [*_text(f"{who} figure"), part], rows)]


def _rows(rows: Sequence[Struct], **naming: Naming) -> list[dict[str, Any]]:
    cells = [_cells(row) for row in rows]
    for key, names_of in (_NAMES | naming).items():
        names = names_of({row[key] for row in cells if row.get(key)})
        for row in cells:
            if row.get(key):
                row[f"{key}_id"], row[key] = row[key], names[row[key]]
    return cells


def _cells(row: Struct, links: Mapping[str, str] | None = None) -> dict[str, Any]:
    fields = {key: value for key, value in asdict(row).items() if value is not UNSET}
    behind = fields.pop("links", links or {})
    cells = {_RENAMED.get(key, key): value for key, value in fields.items()}
    return cells | {f"{_RENAMED.get(key, key)}_link": link for key, link in behind.items()}


def _table_names(ids: Iterable[int]) -> dict[int, str]:
    return told_apart({id: table.name for id, table in Table.objects.in_bulk(ids).items()})


def _member_labels(ids: Iterable[int]) -> dict[int, str]:
    return told_apart(member_names(ids))


_NAMES: dict[str, Naming] = {
    "table": _table_names,
    "game": lambda ids: {id: game_name(id) for id in ids},
    "dealer": member_names,
    "cashier": _member_labels,
    "member": _member_labels,
    "player": player_labels,
}
