"""Counts, fundings and reversals that are forged, with every hash and row made to match."""

from msgspec.structs import replace

from casino.floor.accounting.models import Box, CageMove
from casino.oversight.audit.full import audit_floor
from tests.support.reports import latest_voucher
from tests.support.tampering import events_of, rewrite


def one_more(event):
    first, *others = event.postings
    event.postings = (replace(first, amount=first.amount + 1), *others)


def unsigned(event):
    event.countersigned_by = None


def overstated(event):
    """Both figures, so that the postings still fit them."""
    for figures in (event.data["before"], event.data["after"]):
        figures[min(figures)] += 1


def other_expectation(event):
    """As if less had been there to find, with postings to fit: a shortage is hidden."""
    data = event.data
    if event.stream == "cage":
        data["expected"] = data["figures"]
    else:
        data["expected"] = data["cash"]
    event.postings = tuple(
        each for each in event.postings if "over_and_short" not in (each.source, each.to)
    )


def test_each_forgery_is_found_at_its_event(floor):
    floor.manager.put("/policy", count_room=True)
    floor.manager.post("/cage/fundings", cash=5_000, chips=5_000_000)
    table, two = floor.table(cards="live"), floor.manager.with_second(floor.supervisor)
    two.post("/cage/counts", cash=1, chips=1)
    for voucher in (
        latest_voucher(floor, "seat.bought_in", table),
        latest_voucher(floor, "cash.deposited"),
    ):
        two.post(f"/vouchers/{voucher}/reversal", amount=90_000, reason="Typo")
    floor.supervisor.post(f"{table.path}/close")
    counters = floor.staff("counter").with_second(floor.staff("counter"))
    box = f"/boxes/{counters.every('/boxes')[0]['id']}"
    counters.post(f"{box}/count", cash=700)
    counters.post(f"{box}/reversal", cash=70, reason="Typo")

    for stream, type, forgeries in [
        ("cage", "cage.funded", [one_more]),
        ("cage", "cage.counted", [one_more, unsigned, other_expectation]),
        ("cage", "entry.reversed", [one_more, unsigned, overstated]),
        ("table-1", "entry.reversed", [one_more, overstated]),
        ("count_room", "box.counted", [one_more, unsigned, other_expectation]),
        ("count_room", "entry.reversed", [one_more, overstated]),
    ]:
        true = events_of(stream)
        for forge in forgeries:
            forged = events_of(stream)
            [event] = [each for each in forged if each.type == type]
            forge(event)
            rewrite(stream, forged)
            found = {(each.kind, each.stream, each.seq) for each in audit_floor().findings}
            assert ("wrong_postings", stream, event.seq) in found, (type, forge.__name__)
            rewrite(stream, true)

    # A row that is wrong is no reason to accuse a count.
    floor.tampered = True
    CageMove.objects.update(cash=1)
    Box.objects.update(expected=1)
    assert {each.kind for each in audit_floor().findings} == {"wrong_projection"}
