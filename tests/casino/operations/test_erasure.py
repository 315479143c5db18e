import random

from django.db import connection

from ledger.database import fetch


def test_an_erased_players_name_is_in_no_table_and_their_money_is_untouched(floor):
    table = floor.table(seats=0)
    player = floor.player(name="Guest Zebedee")
    table.sit(1, player=player)
    round = table.play(random.Random(1))
    before = floor.manager.get(f"/players/{player.id}")

    for _ in range(2):
        erased = floor.manager.delete(f"/players/{player.id}/details")
        assert erased == before | {"name": f"Player {player.id}"}

    everything = [
        fetch(f'SELECT * FROM "{name}"') for name in connection.introspection.table_names()
    ]
    assert "Zebedee" not in str(everything)
    assert str(everything).count('"player.erased"') == 1
    assert floor.auditor.get(f"/rounds/{round['id']}/audit")["verdict"] == "clean"
    assert floor.manager.refused("/players/99/details", "DELETE") == (404, "not_found")
