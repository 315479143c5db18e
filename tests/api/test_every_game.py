"""What must hold over HTTP for every game in the registry."""

import random

import pytest

from games.registry import GAMES


@pytest.mark.parametrize("cards", ["virtual", "live"])
@pytest.mark.parametrize("game", GAMES)
def test_bots_finish_rounds_and_no_chip_is_lost(floor, game, cards):
    rng = random.Random(game)
    table = floor.table(game, cards=cards, seats=min(3, GAMES[game].seats(GAMES[game].rules())[1]))
    before = table.see()
    nets = [table.play(rng)["net"] for _ in range(2)]

    after = table.see()
    gained = {
        "house": after["float"] - before["float"],
        "pot": after["pot"],
        **{str(seat): stack - 100_000 for seat, stack in table.stacks().items()},
    }
    assert gained == {who: sum(net.get(who, 0) for net in nets) for who in gained}
    assert sum(gained.values()) == 0

    floor.supervisor.post(f"{table.path}/close")
    wallets = sum(floor.balance(player) - 1_000_000 for player in table.players.values())
    assert wallets == -gained["house"]
