"""Every game, played through nothing but the forms on its table's page."""

import re
from random import Random

import pytest

from casino.console.fields import typed
from games.bots import choose
from games.registry import GAMES
from tests.casino.console.visiting import Visitor


def seated(floor, game, **more):
    return floor.table(game, seats=max(GAMES[game].seats(GAMES[game].rules())[0], 2), **more)


def as_typed(action):
    fields = {name: value for name, value in action.items() if name != "action"}
    return fields | ({"amount": typed(fields["amount"])} if "amount" in fields else {})


@pytest.mark.parametrize("game", GAMES)
def test_a_dealer_runs_a_live_round_for_every_seat(floor, game):
    rng, table = Random(game), seated(floor, game, cards="live")
    dealer = Visitor(table.dealer)
    dealer.send(dealer.see(table.path).forms[f"{table.path}/start"])
    path = f"/rounds/{table.see()['round']}"
    while (round := table.dealer.get(path))["status"] == "playing":
        asked = round["waiting_for"]
        turn = rng.choice(asked if round["stakes"] else [w for w in asked if w["seat"]] or asked)
        if "card" in turn["actions"]:
            card = rng.choice(turn["actions"]["card"]["card"]["one_of"])
            if turn["position"] > 2:
                table.cards(round, card)  # the pad is the same for every card
                continue
            url, fields = f"{path}/cards", {"cards": card.lower()}
        else:
            action = choose(rng, turn["actions"], round["hands"].get(str(turn["seat"]), []))
            url, fields = f"{path}/seats/{turn['seat'] or 0}/{action['action']}", as_typed(action)
        reply = dealer.send(dealer.see(table.path).forms[url], **fields)
        assert not reply.errors
        assert reply.event[0] == "done"
    assert round["status"] == "settled"
    assert f"{table.path}/start" in dealer.see(table.path).forms

    # Its hand sheet, spelt out for typing, reads back as the same hand.
    sheet = dealer.see(f"{path}/what-if").forms[""].values
    replayed = dealer.client.get(f"{path}/what-if", sheet).content.decode()
    assert "What would have happened" in replayed
    assert not re.search('class="(up|down|error)', replayed)


def cards_drawn(page):
    suits = {"spades": "S", "hearts": "H", "diamonds": "D", "clubs": "C"}
    drawn = re.findall(r'aria-label="(\w+) of (spades|hearts|diamonds|clubs)"', page.html)
    codes = {rank.replace("10", "T")[0].upper() + suits[suit] for rank, suit in drawn}
    words = re.sub(
        r'name="(csrfmiddlewaretoken|key)" value="[^"]*"|<svg.*?</svg>', "", page.html, flags=re.S
    )
    return codes | set(re.findall(r"\b[2-9TJQKA][CDHS]\b", words))


@pytest.mark.parametrize("game", GAMES)
def test_no_page_has_a_card_that_the_api_keeps_from_staff(floor, manager, game):
    table, looked = seated(floor, game), []

    def look(round):
        path = f"/rounds/{round['id']}"
        public = [floor.manager.get(f"{path}/audit"), floor.manager.get(path)["hands"]]
        on_view = set(re.findall(r"\b[2-9TJQKA][CDHS]\b", str(public)))
        for url in (f"{path}?step=6", f"{path}/what-if", table.path):
            page = manager.see(url)
            assert cards_drawn(page) <= on_view, url
        assert not [form for form in page.forms if re.match(f"{path}/seats/[1-9]", form)]
        looked.append(cards_drawn(page))

    def watch(round):
        if round["hands"] and not looked:
            look(round)

    round = table.play(Random(game), watch=watch)
    look(round)
    shown = floor.manager.get(f"/rounds/{round['id']}")["hands"]
    assert looked[-1] == {card for hand in shown.values() for card in hand} - {None, "JK"}


def test_at_a_live_table_only_its_dealer_sees_what_was_entered_face_down(floor):
    table = seated(floor, "quinze", cards="live")
    table.cards(table.start(), "9H 4S")
    assert cards_drawn(Visitor(table.dealer).see(table.path)) == {"9H", "4S"}
    for other in (floor.supervisor, floor.auditor, floor.staff("dealer")):
        assert cards_drawn(Visitor(other).see(table.path)) == set()
    manager, path = Visitor(floor.manager), f"/rounds/{table.see()['round']}"
    for url in (table.path, f"{table.path}/record", path, f"{path}/correct", f"{path}/what-if"):
        assert cards_drawn(manager.see(url)) == set(), url
