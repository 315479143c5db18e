from casino.floor.cage.players import player_names
from tests.support.tampering import events_of


def test_a_name_is_changed_by_an_event_that_does_not_hold_it(floor):
    path = f"/players/{floor.player(name='Guest').id}"
    floor.cashier.patch(path, name="陳大文")
    assert floor.auditor.get(path)["name"] == "陳大文"
    *_, renamed = events_of("cage")
    assert (renamed.type, renamed.data) == ("player.renamed", {"player": 1})
    assert floor.cashier.refused("/players/2", "PATCH", name="Nobody") == (404, "not_found")


def test_more_players_are_named_than_one_statement_could_ask_for(floor):
    ada = floor.player(name="Ada").id
    names = player_names(range(1, 70_001))
    assert (len(names), names[ada], names[70_000]) == (70_000, "Ada", "Player 70000")
