from io import BytesIO

from pypdf import PdfReader

from tests.support.racing import race


def issued(floor, table, kind="fill", amount=10_000):
    slip = floor.supervisor.post("/slips", table=table.id, kind=kind, amount=amount)
    floor.cashier.post(f"/slips/{slip['id']}/issue")
    return f"/slips/{slip['id']}"


def test_chips_move_only_when_the_table_receives_a_slip(floor):
    table = floor.table(seats=0, float=50_000)
    fill, credit = issued(floor, table), issued(floor, table, "credit", 2_000)
    assert table.see()["float"] == 50_000
    slip = table.dealer.post(f"{fill}/receive")
    signers = [slip[step] for step in ("requested_by", "issued_by", "received_by")]
    assert signers == [floor.supervisor.id, floor.cashier.id, table.dealer.id]
    assert table.see()["float"] == 60_000
    table.dealer.post(f"{credit}/receive")
    assert table.see()["float"] == 58_000
    assert floor.auditor.get(fill) == slip


def test_a_slip_counts_in_the_shift_in_which_the_table_receives_it(floor):
    prompt, behind = floor.table(seats=0), floor.table(seats=0, needs_count=True)
    slips = [(table, issued(floor, table)) for table in (prompt, behind)]
    floor.supervisor.post("/shifts/1/close")
    assert [table.dealer.post(f"{slip}/receive")["shift"] for table, slip in slips] == [2, 1]


def test_not_even_a_manager_signs_a_slip_twice(floor):
    table, other = floor.table(seats=0), floor.staff("manager")
    floor.manager.post("/slips", table=table.id, kind="fill", amount=1)
    assert floor.manager.refused("/slips/1/issue") == (403, "forbidden")
    # A countersignature does not help, so the refusal must not ask for one.
    countersigned = floor.manager.send("POST", "/slips/1/issue", {}, Countersign=other.token)
    assert countersigned.json["detail"].endswith("already. Someone else must do this.")
    assert table.dealer.refused("/slips/1/receive") == (409, "slip_requested")
    other.post("/slips/1/issue")
    for caller in (floor.manager, other, floor.staff("dealer")):
        assert caller.refused("/slips/1/receive") == (403, "forbidden")


def test_a_void_slip_keeps_its_number_and_a_refused_one_takes_none(floor):
    table = floor.table(seats=0)
    first = issued(floor, table)
    floor.cashier.post(f"{first}/void", reason="Wrong table.")
    assert table.dealer.refused(f"{first}/receive") == (409, "slip_void")
    assert floor.supervisor.refused("/slips", table=9, kind="fill", amount=1) == (404, "not_found")
    second = issued(floor, table)
    table.dealer.post(f"{second}/receive")
    assert floor.cashier.refused(f"{second}/void", reason="Late.") == (409, "slip_received")
    book = [(slip["id"], slip["status"]) for slip in floor.auditor.every("/slips")]
    assert book == [(1, "void"), (2, "received")]
    assert [slip["id"] for slip in floor.auditor.every("/slips?status=void")] == [1]


def test_a_credit_needs_the_chips_and_an_open_table(floor):
    table = floor.table(seats=0, float=500)
    credit = issued(floor, table, "credit", 501)
    assert table.dealer.refused(f"{credit}/receive") == (409, "insufficient_funds")
    floor.supervisor.post(f"{table.path}/close")
    assert floor.manager.refused(f"{credit}/receive") == (409, "table_closed")


def test_a_low_or_negative_float_needs_a_fill(floor):
    table = floor.table(seats=0, float=500)
    assert not table.see()["needs_fill"]
    assert table.sit(1, 501)["needs_fill"]
    table.dealer.post(f"{issued(floor, table, amount=1_001)}/receive")
    assert not floor.supervisor.patch(table.path, low_float=1_000)["needs_fill"]
    assert floor.supervisor.patch(table.path, low_float=1_001)["needs_fill"]


def test_a_slip_received_by_several_at_once_moves_its_chips_once(floor):
    table = floor.table(seats=0, float=0)
    slip = issued(floor, table)
    assert race([table.dealer, floor.manager] * 2, f"{slip}/receive") == [200, 409, 409, 409]
    assert table.see()["float"] == 10_000


def test_slips_asked_for_at_once_are_numbered_without_gaps(floor):
    table = floor.table(seats=0)
    assert race([table.dealer] * 4, "/slips", table=table.id, kind="fill", amount=1) == [201] * 4
    assert [slip["id"] for slip in floor.auditor.every("/slips")] == [1, 2, 3, 4]


def test_a_slip_lists_its_chips_and_prints_for_signing(floor):
    table = floor.table(name="Baccarat 1")
    piles = [{"denomination": 2_500, "count": 40}, {"denomination": 10_000, "count": 3}]
    slip = table.dealer.post("/slips", table=table.id, kind="fill", amount=piles)
    assert (slip["amount"], slip["chips"]) == (130_000, {"2500": 40, "10000": 3})
    floor.cashier.post("/slips/1/issue")
    [page] = PdfReader(BytesIO(floor.auditor.send("GET", "/slips/1/pdf").content)).pages
    text = " ".join(page.extract_text().split())
    assert "From the cage to Baccarat 1" in text
    assert "$100.00 3 $300.00 $25.00 40 $1,000.00 Total $1,300.00" in text
    assert all(words in text for words in ("Dealer", "Cashier", "Received by"))
    none = {"table": table.id, "kind": "fill", "amount": [{"denomination": 5, "count": 0}]}
    assert table.dealer.refused("/slips", **none) == (400, "invalid_field")


def test_a_closed_table_is_issued_no_slip(floor):
    table = floor.table()
    slip = table.dealer.post("/slips", table=table.id, kind="fill", amount=1_000)["id"]
    assert floor.supervisor.post(f"{table.path}/close")["slips_on_the_way"] == [slip]
    assert floor.cashier.refused(f"/slips/{slip}/issue") == (409, "table_closed")
    floor.cashier.post(f"/slips/{slip}/void", reason="The table closed.")
