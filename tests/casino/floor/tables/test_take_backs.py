"""Taking back an answer. Cards are in test_live_rounds.py."""

import pytest

from tests.support.floor import DEAL

ANSWER = {"what": "answer"}


@pytest.fixture
def table(floor):
    return floor.table(cards="live", seats=2, stack=10_000, rules={"decks": 1})


def dealt(table):
    round = table.say(table.say(table.start(), 1, "bet", amount=1_000, on="banker"), None, "deal")
    return round, f"/rounds/{round['id']}/take-back"


def listed(floor):
    rows = floor.auditor.get("/reports/exceptions")["rows"]
    return [(row["member"], row["detail"]) for row in rows if row["kind"] == "take_back"]


def test_a_deal_before_the_last_bet_is_taken_back(floor, table):
    round, path = dealt(table)
    assert table.dealer.post(path, **ANSWER)["stakes"] == {"1": {"banker": 1_000}}
    table.say(table.say(round, 2, "bet", amount=500, on="player"), None, "deal")
    assert table.cards(round, "9H 2S KD 2C")["net"] == {"1": -1_000, "2": 500, "house": 500}
    assert listed(floor) == [(table.dealer.id, "The dealer's deal was taken back.")]


def test_a_banco_is_taken_back_with_the_chips_that_it_moved(floor):
    table = floor.table("chemin_de_fer", cards="live", seats=3, stack=10_000)
    round = table.say(table.start(), 1, "bank", amount=5_000)
    before = table.say(round, 2, "bet", amount=1_000)
    table.say(round, 3, "banco")
    assert table.stacks() == {1: 5_000, 2: 10_000, 3: 5_000}
    after = table.dealer.post(f"/rounds/{round['id']}/take-back", **ANSWER)
    assert table.stacks() == {1: 5_000, 2: 9_000, 3: 10_000}
    assert [each["seat"] for each in after["waiting_for"]] == [3]
    assert (after["stakes"], after["payments"]) == (before["stakes"], before["payments"])

    assert table.dealer.post(f"/rounds/{round['id']}/take-back", position=1, **ANSWER)["pot"] == 0
    assert table.stacks() == dict.fromkeys((1, 2, 3), 10_000)


def test_a_dealer_cannot_open_the_betting_again_once_a_card_is_out(floor, table):
    round, path = dealt(table)
    table.cards(round, "9H")
    assert table.dealer.refused(path, **ANSWER, reason="x") == (403, "forbidden")
    table.dealer.post(path)  # the card is off the felt, but has been seen
    assert table.dealer.refused(path, **ANSWER) == (403, "forbidden")
    assert table.dealer.refused(path, position=1, **ANSWER) == (403, "forbidden")

    assert floor.supervisor.refused(path, **ANSWER) == (400, "invalid_field")
    floor.supervisor.post(path, **ANSWER, reason="Seat 2's chips were down.")
    said = "The dealer's deal was taken back after a card had come out: Seat 2's chips were down."
    assert listed(floor) == [(floor.supervisor.id, said)]

    table.say(round, None, "deal")  # a new answer, but the 9H is as well known as it was
    assert table.dealer.refused(path, **ANSWER) == (403, "forbidden")


def test_a_supervisor_who_deals_is_no_second_person(floor, table):
    floor.manager.post(f"{table.path}/tap-on", dealer=floor.supervisor.id)
    table.dealer = floor.supervisor
    round, path = dealt(table)
    table.cards(round, "9H")
    assert floor.supervisor.refused(path, **ANSWER, reason="x") == (403, "forbidden")
    assert floor.manager.post(path, **ANSWER, reason="x")["hands"] == {}


def test_an_answer_that_turned_a_card_needs_a_supervisor(floor):
    table = floor.table("let_it_ride", cards="live")
    round = table.say(table.say(table.start(), 1, "bet", amount=100), None, "deal")
    table.say(table.cards(round, "2C 7D 9H AS AD"), 1, "pull")
    assert table.dealer.refused(f"/rounds/{round['id']}/take-back", **ANSWER)[0] == 403


def test_a_card_that_takes_an_answer_with_it_is_listed_if_that_gives_hindsight(floor):
    table = floor.table("quinze", cards="live", seats=2)
    round = table.cards(table.start(), "9H 4S")
    path = f"/rounds/{round['id']}/take-back"
    table.dealer.post(path)
    table.say(table.cards(round, "5S"), 2, "hit")
    table.dealer.post(path, **ANSWER)  # the misread 4S came before the answer
    table.cards(table.say(round, 2, "hit"), "KD")
    table.dealer.post(path)
    assert len(listed(floor)) == 1
    table.dealer.post(path, position=2)
    assert (
        listed(floor)[1][1]
        == "Card 2 was taken back, with an answer after which a card had come out."
    )


def test_a_hand_that_was_set_is_taken_back_unseen(floor):
    table = floor.table("pai_gow_poker", cards="live", seats=2, rules={"bank": "house"})
    round = table.start()
    for seat in (1, 2):
        table.say(round, seat, "bet", amount=100)
    pack = [rank + suit for suit in "CD" for rank in "23456789TJQKA"]
    table.cards(table.say(round, None, "deal"), " ".join(pack[:21]))
    table.say(round, 1, "set", low=["2C", "5C"])
    table.dealer.post(f"/rounds/{round['id']}/take-back", **ANSWER)
    assert "2C" not in str(table.events(table.players[2]))
    table.say(round, 1, "house_way")
    assert table.say(round, 2, "house_way")["status"] == "settled"


def test_a_late_take_back_and_a_late_answer_are_refused(floor, table):
    round, path = dealt(table)
    table.cards(round, "9H")
    assert table.dealer.refused(path, after=round["seq"]) == (409, "round_moved_on")

    table = floor.table("quinze", cards="live", seats=2)
    round = table.say(table.cards(table.start(), "9H 4S"), 2, "stand")
    table.dealer.post(f"/rounds/{round['id']}/take-back", **ANSWER)
    late = {"seat": 2, "action": "hit", "after": round["seq"]}
    assert table.dealer.refused(f"/rounds/{round['id']}/actions", **late)[1] == "already_answered"


def test_what_cannot_be_taken_back(floor, table):
    path = f"/rounds/{table.enter('9H 2S KD 2C', DEAL)['id']}/take-back"
    assert table.dealer.refused(path, **ANSWER) == (409, "round_over")
    path = f"/rounds/{table.start()['id']}/take-back"
    assert table.dealer.refused(path, **ANSWER) == (409, "wrong_position")
    for what in ("card", "answer"):
        said = table.dealer.send("POST", path, {"what": what}).json["detail"]
        assert said.startswith(f"There is no such {what} to take back.")
    assert floor.staff("dealer").refused(path, **ANSWER) == (403, "forbidden")

    virtual = floor.table()
    round = virtual.say(virtual.start(), 1, "bet", amount=100, on="tie")
    assert (
        virtual.dealer.refused(f"/rounds/{round['id']}/take-back", **ANSWER)[1] == "virtual_table"
    )
