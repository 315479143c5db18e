"""What things are called on a page or in a report."""

from collections import Counter
from collections.abc import Mapping

from casino.core.spelling import fold


def told_apart(names: Mapping[int, str]) -> dict[int, str]:
    """Each name by its id, with that number beside it if another has the same name."""
    keys = {id: fold(name) for id, name in names.items()}
    times = Counter(keys.values())
    return {id: f"{name} (no. {id})" if times[keys[id]] > 1 else name for id, name in names.items()}


def words(name: object) -> str:
    """`banker_pair` as a label."""
    return str(name).replace("_", " ").replace(".", " ").capitalize()
