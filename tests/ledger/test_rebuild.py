import random

import pytest

from ledger.database import execute
from ledger.errors import Damaged
from ledger.models import Head, Wallet
from ledger.rebuild import rebuild
from ledger.rows import projections
from tests.support.soundness import every_projection, guards_lifted


def test_every_projection_comes_back_from_the_events_and_play_goes_on(floor):
    table = floor.table(seats=2)
    table.play(random.Random(1))
    under_way = table.start()
    before = every_projection()
    for model in (Head, Wallet, *projections()):
        execute(f'DELETE FROM "{model._meta.db_table}"')
    rebuild()
    assert every_projection() == before
    assert table.play(random.Random(2), under_way)["status"] == "settled"


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ("UPDATE ledger_event SET text = text || ' ' WHERE {} AND seq = 2", "broken at event 2"),
        ("DELETE FROM ledger_event WHERE {} AND seq = 2", "broken at event 2"),
        ("DELETE FROM ledger_event WHERE {} AND seq > 2", "now ends at 2"),
        ("DELETE FROM ledger_event WHERE {}", "now ends at 0"),
    ],
)
def test_a_rebuild_does_not_bury_damage(floor, damage, cause):
    floor.table()
    floor.tampered = True
    with guards_lifted():
        execute(damage.format("stream = 'table-1'"))
    before = every_projection()
    with pytest.raises(Damaged, match=cause):
        rebuild()
    assert every_projection() == before
