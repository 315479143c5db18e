"""The sections of the console and their tabs, less those that a role may not open."""

from django.urls import reverse
from msgspec import Struct

from casino.console.context import ViewContext
from casino.console.pages import RIGHTS
from casino.core.labels import words
from casino.reports.kinds import KINDS

# A tab is its route's name, and any part of its path.
SECTIONS: dict[str, dict[str, tuple[str, ...]]] = {
    "Floor": {"Tables": ("floor",), "Shifts": ("shifts",), "Dealers' errors": ("errors",)},
    "Rounds": {"Rounds": ("rounds",)},
    "Disputes": {"Disputes": ("disputes",)},
    "Reports": {words(kind): ("report", kind) for kind in KINDS},
    "Cage": {"Players": ("players",), "Slips": ("slips",), "Bank": ("cage",)},
    "Count room": {"Count room": ("count_room",)},
    "Audit": {"Findings": ("findings",), "Alerts": ("alerts",), "Check a log": ("log_check",)},
    "Admin": {
        "Status": ("status",),
        "Tables": ("tables",),
        "Staff": ("staff",),
        "Policy": ("policy",),
        "Tokens": ("tokens",),
    },
}


# The pages that belong to a section without being one of its tabs.
WITHIN = {
    **dict.fromkeys(("table", "table_record"), "Floor"),
    **dict.fromkeys(("round", "what_if"), "Rounds"),
    "dispute": "Disputes",
    "printed_slip": "Cage",
    "entries": "Reports",
    "alert": "Audit",
    **dict.fromkeys(("player", "import_players"), "Cage"),
}
SECTION_OF = WITHIN | {tab[0]: name for name, tabs in SECTIONS.items() for tab in tabs.values()}


class Link(Struct):
    label: str
    url: str
    current: bool


def section_of(context: ViewContext) -> str:
    match = context.request.resolver_match
    return SECTION_OF[str(match and match.url_name)]


def tabs(context: ViewContext, section: str) -> list[Link]:
    return [
        Link(label, url := reverse(name, args=parts), url == context.request.path)
        for label, (name, *parts) in SECTIONS[section].items()
        if context.actor.may(RIGHTS[name])
    ]


def sections(context: ViewContext) -> list[Link]:
    return [
        Link(section, open_to[0].url, section == section_of(context))
        for section in SECTIONS
        if (open_to := tabs(context, section))
    ]
