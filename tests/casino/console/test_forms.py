"""What holds for every action, seen through a deposit and a few others."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.casino.console.visiting import HTMX, Visitor


def test_amounts_are_typed_in_the_currency(floor, manager):
    player = floor.player(0)
    url = f"/players/{player.id}/deposit"
    said = [manager.do(url, amount=typed).event[1] for typed in ("1,000.50", " 25 ", "$3")]
    assert said == ["$1,000.50 is deposited.", "$25.00 is deposited.", "$3.00 is deposited."]
    for typed, reason in {
        "1,00": "A comma may only set thousands apart",
        "1.000": "2 decimal places",
        "-5": "cannot be negative",
        "0": "The least is $0.01.",
        "9" * 11: "The most is $1,000,000,000.00.",
        "": "required",
    }.items():
        reply = manager.try_to(url, amount=typed)
        assert reason in reply.errors["amount"]
        assert reply.forms[url].values["amount"] == typed
    assert floor.balance(player) == 102_850


def test_a_form_that_is_sent_twice_moves_money_once(floor, manager):
    player = floor.player(0)
    url = f"/players/{player.id}/deposit"
    form = manager.see(url).forms[url]
    first, second = (manager.send(form, amount="25").event for _ in range(2))
    assert first == second == ("done", "$25.00 is deposited.")
    assert manager.send(form, amount="30").event[0] == "refused"
    assert manager.send(form, amount="30", key="").event[0] == "refused"
    assert floor.balance(player) == 2_500


def test_a_services_refusal_stands_beside_its_field_and_the_form_can_be_sent_again(floor, manager):
    table, player = floor.table(), floor.player(5_000, name="Newcomer")
    url = f"{table.path}/seats/2"
    reply = manager.try_to(url, player="newcomer", buy_in="80")
    assert reply.errors == {"buy_in": "The wallet is $30.00 short."}
    assert 'aria-invalid="true"' in reply.html
    reply = manager.send(reply.forms[url], player="1")
    assert reply.errors == {"player": "That player is in seat 1."}
    assert manager.send(reply.forms[url], player=f"x #{player.id}", buy_in="50").event[0] == "done"
    assert table.stacks()[2] == 5_000


def test_a_name_that_two_players_share_is_not_guessed_at(floor, manager):
    table = floor.table(seats=0)
    floor.player(name="Guest A"), floor.player(name="Guest B")
    for typed, reason in (
        ("guest", "More than one"),
        ("nobody", "No player"),
        ("9", "no player 9"),
    ):
        assert (
            reason
            in manager.try_to(f"{table.path}/seats/1", player=typed, buy_in="1").errors["player"]
        )
    assert 'value="Guest B #2"' in manager.see("/players/suggestions?player=t+b").html


def test_a_page_is_not_drawn_again_until_its_stream_moves(floor, manager):
    table, other = floor.table(), floor.table()
    seen = manager.see(table.path).html.partition('data-version="')[2].partition('"')[0]
    other.start()
    with CaptureQueriesContext(connection) as queries:
        assert manager.get(table.path, **HTMX, **{"X-Seen": seen}).status == 204
    assert len(queries) <= 5
    table.start()
    assert "Round 1" in manager.get(table.path, **HTMX, **{"X-Seen": seen}).text


@pytest.mark.parametrize("junk", ["9" * 30, "\0", "0001-01-01T00:00", "-1"])
def test_junk_in_an_address_is_refused_or_passed_over(floor, scene, junk):
    auditor = Visitor(floor.auditor)
    names = "after table player dealer shift status since until min_stake step format cards actions"
    pages = "rounds disputes slips errors findings players players/1 reports/bank shifts entries"
    query = "&".join(f"{name}={junk.replace(chr(0), '%00')}" for name in names.split())
    for page in (*pages.split(), "tables/1/record", f"rounds/{scene.round}/what-if"):
        reply = auditor.get(f"/{page}?{query}")
        assert reply.status in (200, 400), page
    assert auditor.get(f"/rounds?{query}").errors


def test_what_is_not_there_is_a_page_that_says_so(floor, manager):
    for url in ("/tables/9", "/rounds/9", "/players/9", "/disputes/9", "/reports/nine", "/nine"):
        page = manager.get(url)
        assert (page.status, "There is no" in page.text) == (404, True), url


def test_a_list_goes_on_over_pages(floor, manager):
    for _ in range(52):
        floor.player(0)
    first = manager.see("/players")
    second = manager.see("/players" + next(link for link in first.links if "after" in link))
    listed = [link for link in first.links + second.links if link.startswith("/players/")]
    assert listed == [f"/players/{id}" for id in range(52, 0, -1)]
