import re
from io import BytesIO

from casino.console.slices import ROWS
from casino.console.views import floor as floor_view
from casino.floor.cage.counter import deposit
from casino.floor.cage.importing import import_players
from casino.floor.cage.patron_list import ListOptions
from casino.floor.staff.access import SYSTEM


def turned(visitor, path, page, label):
    [link] = re.findall(f'href="([^"#]*)#[^"]*">{label} page', page.html)
    return visitor.see(path + link.replace("&amp;", "&"))


def test_a_long_report_comes_a_page_at_a_time_over_the_totals_of_all(floor, manager):
    count = ROWS + 1
    names = "name,card\n" + "".join(f"Patron {n},{n}\n" for n in range(1, count + 1))
    import_players(actor=SYSTEM, file=BytesIO(names.encode()), options=ListOptions())
    for player in range(1, count + 1):
        deposit(actor=SYSTEM, player=player, amount=100)
    first = manager.see("/reports/players?shift=1")
    second = turned(manager, "/reports/players", first, "Next")
    assert f"1 to {ROWS} of {count}" in first.text
    shown = [re.findall(r"Patron (\d+)", page.text) for page in (first, second)]
    assert shown == [[str(n) for n in range(1, count)], [str(count)]]
    assert all(f"{count}.00" in page.text for page in (first, second))
    assert turned(manager, "/reports/players", second, "Previous").text == first.text
    assert manager.see("/reports/players?shift=1&sheet-1=99").text == second.text
    assert manager.see("/reports/players?shift=1&sheet-1=-1").text == first.text
    assert manager.see("/reports/players?sheet-1=2&format=csv").text.count("Patron") == count


def test_the_floor_is_paged_and_its_headline_is_of_every_table(floor, manager, monkeypatch):
    monkeypatch.setattr(floor_view, "TILES", 2)
    for name in ("Ruby", "Jade", "Opal"):
        floor.table(name=name)
    last = turned(manager, "/", manager.see("/"), "Last")
    assert re.findall(r'id="table-(\d)"', last.html) == ["3"]
    assert "Tables open 3 of 3 Players seated 3" in last.text
