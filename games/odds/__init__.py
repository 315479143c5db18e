"""The house edge of each bet, reckoned from the games' own drawing rules and pay tables."""

from functools import lru_cache
from typing import Any

from games.errors import InvalidRules
from games.game import Game, Rules
from games.odds import let_it_ride, pai_gow_poker, punto_banco, yablon
from games.odds.edge import Edge
from games.odds.punto_banco import coup_chances
from games.script import BET

__all__ = ["SIMULATED_HANDS", "Edge", "NoEdge", "coup_chances", "edges"]

SIMULATED_HANDS = 20_000


class NoEdge(InvalidRules):
    """The seats play against each other, so the house has no edge."""


def edges(game: Game[Any], rules: Rules, *, hands: int = SIMULATED_HANDS) -> dict[str, Edge]:
    """The edge on each spot, with best play. `hands` are dealt where there is no exact count."""
    return dict(_edges(game, rules, hands))


@lru_cache(maxsize=256)
def _edges(game: Game[Any], rules: Any, hands: int) -> dict[str, Edge]:
    match game.id:
        case "punto_banco":
            return punto_banco.edges(rules)
        case "yablon":
            return {BET: yablon.edge(rules)}
        case "let_it_ride":
            return {BET: let_it_ride.edge()}
        case "pai_gow_poker":
            return {BET: pai_gow_poker.edge(rules, hands)}
    raise NoEdge(f"The house does not bank {game.name}, so it has no edge on any bet.")
