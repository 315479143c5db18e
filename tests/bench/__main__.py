"""`make bench`. docs/performance.md gives the method, and the figures of a full run."""

import json
import os
import sys
from importlib import import_module
from pathlib import Path

import django

from tests.bench.sizes import QUICK
from tests.support.services import Postgres

PARTS = (
    ["ratios", "two_cores", "floor_sizes"]
    if QUICK
    else ["ratios", "two_cores", "floor_sizes", "floor", "engine"]
)
RESULTS = Path("var/bench.json")
TARGETS = {
    "command_vs_bare": "must 0.55, goal 0.8",
    "append_vs_eventsourcing": "must 2, goal 3.5",
    "audit_vs_eventsourcing": "must 1.3, goal 4",
    "audit_two_cores": "must 1.6, goal 1.9",
    "history_slowdown": "at most 1.25, goal 1.05",
    "audit_memory_growth": "at most 1.2, goal 1.05",
    "tables_1000_vs_100": "at most 1.5, goal 1.1",
    "idle_1000_vs_10": "at most 1.5, goal 1.1",
    "tables_1000_commands_a_second": "170 are sent",
    "tables_1000_sealing_lag_seconds": "it ticks every 5",
    "tables_1000_audit_lag_seconds": "it ticks every 10",
    "push_ms_median": "at most 150",
    "sqlite_push_ms_median": "at most 150",
    "followed_push_ms_median": "at most 150",
    "commands_vs_release": "must 0.9",
    "followed_commands_vs_release": "must 0.9",
}


def main(parts):
    # This process only names the functions that the floors' own will run, and opens no database.
    os.environ["DJANGO_SETTINGS_MODULE"] = "casino.settings"
    django.setup()
    figures = {}
    with Postgres() as server:
        for part in parts:
            for name, figure in import_module(f"tests.bench.{part}").measure(server.url):
                figures[name] = round(figure, 3)
                shown = f"{figure:,.0f}" if figure >= 100 else f"{figure:.2f}"
                print(f"{name:<44}{shown:>10}   {TARGETS.get(name, '')}".rstrip(), flush=True)
    RESULTS.parent.mkdir(exist_ok=True)
    RESULTS.write_text(json.dumps(figures, indent=2) + "\n")


main(sys.argv[1:] or PARTS)
