"""A dishonest administrator has every right on the database. Each trick is caught and located."""

import json
import os
import random
import re
import shutil
from pathlib import Path

import pytest
from django.conf import settings
from django.db import connection
from django.db.models import F
from msgspec.structs import replace

from casino.floor.tables.models import Round, RoundSeat
from casino.oversight.audit.findings import MOST_OF_A_KIND, FindingKind
from casino.oversight.audit.full import audit_floor
from casino.oversight.checkpoints.models import Entry, SignedCheckpoint, StoredTip
from casino.oversight.checkpoints.sealing import seal
from casino.oversight.disputes.models import Dispute
from ledger.database import execute, insert
from ledger.events import Posting, link
from ledger.models import Head, Wallet, WalletEntry
from tests.support.floor import DEAL, bet
from tests.support.processes import Home
from tests.support.soundness import guards_lifted
from tests.support.tampering import events_of, overwrite, remove, rewrite, text_of

TABLE = "table-1"


def found():
    return {(each.kind, each.stream, each.seq) for each in audit_floor().findings}


def the_finding():
    [only] = audit_floor().findings
    return only


def kinds_in(table, round):
    audit = table.floor.auditor.get(f"/rounds/{round}/audit")
    assert (audit["verdict"] == "clean") == (audit["findings"] == [])
    return {each["kind"] for each in audit["findings"]}


def second(type, events=None):
    return [each for each in events or events_of(TABLE) if each.type == type][1]


def test_an_edited_event(live):
    event = second("answer.given", [e for e in events_of(TABLE) if "amount" in e.data])
    overwrite(TABLE, event.seq, text=event.text.replace('"amount":1000', '"amount":2000'))

    first = audit_floor().findings[0]

    assert (first.kind, first.table, first.round) == ("broken_chain", 1, live.rounds[1])
    assert (first.seq, first.found) == (event.seq, event.hash)
    assert first.detail.startswith(f"Table 1, round {live.rounds[1]}, event {event.seq}: ")
    assert "broken_chain" in kinds_in(live, live.rounds[1])
    assert kinds_in(live, live.rounds[0]) == set()


def test_an_edited_event_with_its_own_hash_mended(live):
    event = second("round.settled")
    text = event.text.replace('"actor":"staff:', '"actor":"staff:9')
    overwrite(TABLE, event.seq, text=text, hash=link(events_of(TABLE)[event.seq - 2].hash, text))

    assert found() == {("broken_chain", TABLE, event.seq + 1)}
    assert kinds_in(live, live.rounds[1]) == {"broken_chain"}


@pytest.mark.parametrize("type", ["round.started", "card.dealt", "stake.settled", "round.settled"])
def test_a_removed_event(live, type):
    event = second(type)
    remove(TABLE, event.seq)

    assert ("missing_events", TABLE, event.seq) in found()
    assert "missing_events" in kinds_in(live, event.data["round"])


def test_an_event_inserted_at_the_end(live):
    last = events_of("cage")[-1]
    last.seq += 1
    last.postings = (replace(last.postings[0], entry=3),)
    text = text_of(last)
    row = ("cage", last.seq, text, link(last.hash, text))
    insert("ledger_event (stream, seq, text, hash)", [row])

    assert found() == {("wrong_head", "cage", last.seq), ("wrong_projection", "cage", last.seq)}


def test_an_event_inserted_in_the_middle(live):
    seal()
    events = events_of(TABLE)
    at = second("round.started").seq
    forged = replace(events[0], type="dealer.tapped_on", data={"dealer": live.dealer.id})
    rewrite(TABLE, [*events[: at - 1], forged, *events[at - 1 :]])

    only = the_finding()
    assert (only.kind, only.round) == ("rewritten", live.rounds[1])
    assert f"events {at} to " in only.detail


def test_reordered_events(live):
    one, other = events_of(TABLE, "card.dealt")[4:6]
    overwrite(TABLE, one.seq, text=other.text, hash=other.hash)
    overwrite(TABLE, other.seq, text=one.text, hash=one.hash)

    assert {("broken_chain", TABLE, one.seq), ("broken_chain", TABLE, other.seq)} <= found()


def test_a_cut_tail(live):
    last = events_of(TABLE)[-1].seq
    remove(TABLE, last - 2, last)

    assert ("missing_events", TABLE, last - 2) in found()
    assert "missing_events" in kinds_in(live, live.rounds[2])


def test_a_cut_tail_with_everything_else_made_to_match(live):
    seal()
    events, cut = events_of(TABLE), second("round.settled").seq
    rewrite(TABLE, events[:cut])

    only = the_finding()
    assert (only.kind, only.table, only.seq) == ("missing_events", 1, cut + 1)
    assert only.expected == f"events {cut + 1} to {len(events)}"


def test_a_stream_lost_whole_with_the_log_that_sealed_it(floor):
    floor.tampered = True
    floor.table(seats=0)
    seal()
    rewrite(TABLE, [])
    for model in (Entry, SignedCheckpoint):
        model.objects.all().delete()
    StoredTip.objects.update(size=0)

    assert found() == {("missing_events", TABLE, 1), ("bad_checkpoint", None, None)}


def test_a_chain_rehashed_after_an_edit_that_the_rules_allow(live):
    seal()
    events = events_of(TABLE)
    card = [each for each in events if each.type == "card.dealt"][4]
    ending = second("round.settled", events)
    card.data["card"], ending.data["cards"] = "9S", "9S 2S KD 3C"
    rewrite(TABLE, events)

    only = the_finding()
    assert (only.kind, only.round, only.seq) == ("rewritten", live.rounds[1], ending.seq)
    assert kinds_in(live, live.rounds[1]) == {"rewritten"}
    assert kinds_in(live, live.rounds[0]) == set()


def test_only_a_checkpoint_kept_elsewhere_shows_a_floor_rolled_back_with_its_copies(live):
    seal()
    old = list(StoredTip.objects.values())
    size, events = Entry.objects.count(), events_of(TABLE)
    live.enter("9H 2S KD 3C", bet(1_000, "player"), DEAL)
    seal()
    kept = SignedCheckpoint.objects.latest("size").note
    rewrite(TABLE, events)
    Entry.objects.filter(index__gte=size).delete()
    SignedCheckpoint.objects.filter(size__gt=size).delete()
    StoredTip.objects.update(**old[0])
    shutil.rmtree(settings.CASINO_HOME / "checkpoints")

    assert audit_floor().verdict == "clean"
    assert [each.kind for each in audit_floor(checkpoints=[kept]).findings] == ["bad_checkpoint"]


def test_a_stack_edited_in_a_head(live):
    head = Head.objects.get(stream=TABLE)
    Head.objects.filter(stream=TABLE).update(balances=head.balances.replace("103000", "903000"))

    only = the_finding()
    assert (only.kind, only.table) == ("wrong_head", 1)
    assert only.expected == '{"balance of stack:1":103000}'
    assert only.found == '{"balance of stack:1":903000}'
    assert kinds_in(live, live.rounds[2]) == {"wrong_head"}


def test_a_stack_edited_in_a_head_and_then_played_with(live):
    head = Head.objects.get(stream=TABLE)
    Head.objects.filter(stream=TABLE).update(balances=head.balances.replace("103000", "903000"))
    first, later = (live.enter("9D 2H KS 3D", bet(100, "player"), DEAL)["id"] for _ in range(2))

    only = the_finding()
    assert (only.kind, only.round) == ("wrong_start", first)
    assert (kinds_in(live, first), kinds_in(live, later)) == ({"wrong_start"}, set())


def test_a_wallet_edited(live):
    Wallet.objects.update(balance=F("balance") + 1)

    only = the_finding()
    assert (only.kind, only.expected) == ("wrong_wallet", "900000 after entry 2")
    assert "wallet 1 " in only.detail


def test_a_wallet_edited_with_its_entry(live):
    Wallet.objects.update(balance=F("balance") + 1)
    WalletEntry.objects.filter(number=1).update(amount=F("amount") + 1)

    assert found() == {("wrong_projection", "cage", events_of("cage", "cash.deposited")[0].seq)}


@pytest.mark.parametrize(
    "doctor",
    [
        lambda rows: rows.update(house_win=5),
        lambda rows: rows.update(status="void"),
        lambda rows: rows.update(first_seq=1),
        lambda rows: rows.update(seq=F("seq") + 3),
        lambda rows: rows.update(seq=10**9),
        lambda rows: rows.update(seq=-1),
        lambda rows: rows.update(stream="table-7"),
        lambda rows: rows.delete(),
    ],
)
def test_a_round_edited_in_its_projection(live, doctor):
    doctor(Round.objects.filter(id=live.rounds[1]))

    findings = audit_floor().findings
    assert {(each.kind, each.round) for each in findings} == {("wrong_projection", live.rounds[1])}
    assert kinds_in(live, live.rounds[1]) == {"wrong_projection"}


def test_a_ruling_edited_in_its_projection(live):
    raised = live.players[1].post("/disputes", round=live.rounds[0], seat=1, claim="Too little.")
    live.floor.supervisor.post(f"/disputes/{raised['id']}/ruling", ruling="rejected", reasons="No.")
    Dispute.objects.update(status="upheld")

    only = the_finding()
    assert (only.kind, only.stream, only.round) == ("wrong_projection", "disputes", live.rounds[0])
    assert (only.expected, only.found) == ('{"status":"rejected"}', '{"status":"upheld"}')


@pytest.mark.parametrize("origin", [(TABLE, 5), (TABLE, 10**6), ("nowhere", 1)])
def test_a_row_that_no_event_made(live, origin):
    row = RoundSeat.objects.values().first() | dict(zip(("stream", "seq"), origin, strict=True))
    RoundSeat.objects.create(**row | {"seat": 9})

    assert found() == {("wrong_projection", *origin)}


def test_a_wrong_payout_in_a_well_formed_chain(live):
    events = events_of(TABLE)
    paid, ending = events[-2:]
    paid.data["won"], paid.postings = 1_500, (paid.postings[0], Posting("float", "stack:1", 1_500))
    ending.data["net"] = {"1": 1_500, "house": -1_500}
    rewrite(TABLE, events)

    only = the_finding()
    assert (only.kind, only.round, only.seq) == ("wrong_payout", live.rounds[2], paid.seq)
    assert (only.expected, only.found) == ('{"won":1000}', '{"won":1500}')
    assert kinds_in(live, live.rounds[2]) == {"wrong_payout"}


def test_chips_moved_on_the_quiet_in_a_well_formed_chain(live):
    events = events_of(TABLE)
    events[-3].postings = (Posting("float", "stack:1", 7),)
    rewrite(TABLE, events)

    assert found() == {("wrong_payout", TABLE, events[-3].seq)}


def test_an_outcome_that_reports_would_add_up_wrongly(live):
    events = events_of(TABLE)
    second("round.settled", events).data["net"] = {}
    rewrite(TABLE, events)

    assert found() == {("wrong_outcome", TABLE, second("round.settled").seq)}


def test_a_deposit_that_posts_more_than_it_says(live):
    events = events_of("cage")
    events[-1].postings = (replace(events[-1].postings[0], amount=2_000_000),)
    rewrite("cage", events)

    assert found() == {("wrong_postings", "cage", events[-1].seq)}


def test_a_card_out_of_the_shoes_order_in_a_well_formed_chain(virtual):
    events = events_of(TABLE)
    card = events[second("round.started").seq + 1]
    right = card.data["card"]
    wrong = card.data["card"] = right[0] + ("S" if right[1] != "S" else "H")
    ending = second("round.settled", events)
    ending.data["cards"] = wrong + ending.data["cards"][2:]
    rewrite(TABLE, events)

    only = the_finding()
    assert (only.kind, only.round, only.seq) == ("wrong_card", virtual.rounds[1], card.seq)
    assert (only.expected.endswith(" of the shoe"), only.found) == (True, wrong)
    assert kinds_in(virtual, virtual.rounds[1]) == {"wrong_card"}

    virtual.dealer.post(f"{virtual.path}/shoes")
    assert the_finding().expected == right


def test_a_false_burn(virtual):
    events = events_of(TABLE)
    [burn] = [each for each in events if each.type == "cards.burnt"]
    burn.data["shown"] = "JK"
    rewrite(TABLE, events)

    assert found() == {("wrong_card", TABLE, burn.seq)}
    assert kinds_in(virtual, virtual.rounds[0]) == {"wrong_card"}


def test_a_seed_swapped_for_another_secret(virtual):
    [prepared] = events_of(TABLE, "shoe.prepared")
    overwrite(TABLE, prepared.seq, encrypted=prepared.encrypted[:-8] + "AAAAAAA=")

    assert ("wrong_secret", TABLE, prepared.seq) in found()
    assert kinds_in(virtual, virtual.rounds[0])


@pytest.mark.parametrize("text", ["", "{", "[]", '{"format":1}', "[" * 5_000, b"\xff\x00"])
def test_a_damaged_event_is_a_finding(live, text):
    event = second("stake.placed")
    if isinstance(text, bytes) and connection.vendor == "sqlite":
        with guards_lifted():
            sql = "UPDATE ledger_event SET text = CAST(%s AS TEXT) WHERE stream = %s AND seq = %s"
            execute(sql, [text, TABLE, event.seq])
    else:
        overwrite(TABLE, event.seq, text=str(text))

    assert ("damaged_event", TABLE, event.seq) in found()
    assert "damaged_event" in kinds_in(live, live.rounds[1])


@pytest.mark.parametrize("column", ["state", "balances", "hash"])
def test_a_damaged_head_is_a_finding(live, column):
    Head.objects.filter(stream=TABLE).update(**{column: "[?"})

    assert {kind for kind, *_ in found()} == {"wrong_head"}


def test_an_unknown_stream_is_a_finding(live):
    insert("ledger_event (stream, seq, text, hash)", [("slush\n", 1, "", ""), (TABLE, 0, "", "")])

    assert found() == {("unknown_stream", "'slush\\n'", None), ("broken_chain", TABLE, None)}


def test_nonsense_in_any_events_data_is_a_finding_and_never_a_crash(floor):
    floor.tampered, rng = True, random.Random(1)
    table = floor.table("chemin_de_fer", seats=2)
    round = table.play(rng)["id"]
    floor.supervisor.post(f"{table.path}/close")

    for event in events_of(TABLE):
        text = json.loads(event.text)
        text["data"][rng.choice(sorted(event.data))] = rng.choice([None, [[]], "x", -(2**70), 1.5])
        overwrite(TABLE, event.seq, text=json.dumps(text))
        assert ("broken_chain", TABLE, event.seq) in found()
        kinds_in(table, round)
        overwrite(TABLE, event.seq, text=event.text)


def test_a_round_number_too_large_for_the_database_is_a_finding(floor):
    floor.tampered = True
    floor.table("chemin_de_fer", seats=2).play(random.Random(1))
    started = next(event for event in events_of(TABLE) if event.type == "round.started")
    text = json.loads(started.text)
    text["data"]["round"] = -(2**70)
    overwrite(TABLE, started.seq, text=json.dumps(text))

    assert ("broken_chain", TABLE, started.seq) in found()


def test_one_fault_does_not_drown_the_report(live):
    with guards_lifted():
        execute("UPDATE ledger_event SET hash = 'x' WHERE stream = %s", [TABLE])
    Wallet.objects.update(balance=0)

    audit = audit_floor()
    kinds = [each.kind for each in audit.findings]
    assert (kinds.count("broken_chain"), kinds[-1]) == (MOST_OF_A_KIND, "wrong_wallet")
    assert audit.left_out == len(events_of(TABLE)) - MOST_OF_A_KIND
    assert f"{audit.left_out} more of the same kinds are left out." in audit.lines()


def test_the_manual_explains_every_kind_of_finding():
    manual = (Path(__file__).parents[4] / "docs" / "audit.md").read_text()
    listed = manual.partition("\n## Findings\n")[2]
    assert set(re.findall(r"^\| `(\w+)` \|", listed, re.MULTILINE)) == {"kind", *FindingKind}


def test_the_command_says_so_by_its_status_and_its_json(live, tmp_path):
    home = Home(settings.CASINO_HOME, os.environ["DATABASE_URL"])
    seal()
    (note := tmp_path / "kept.note").write_text(SignedCheckpoint.objects.get().note)
    clean = home.run("audit", "--checkpoint", note)
    assert (clean.returncode, clean.stderr) == (0, "")
    assert clean.stdout.endswith("; rounds: 3; findings: 0.\n")

    Round.objects.filter(id=live.rounds[0]).update(house_win=0)
    ran = home.run("audit", "--json", "--table", 1, "--shift", 1)

    audit = json.loads(ran.stdout)
    assert (ran.returncode, audit["verdict"], audit["rounds"]) == (1, "discrepancy", 3)
    assert audit["events"] == len(events_of(TABLE))
    [only] = audit["findings"]
    assert (only["table"], only["round"]) == (1, live.rounds[0])
    assert (only["expected"], only["found"]) == ('{"house_win":-1000}', '{"house_win":0}')

    note.write_text("not a note")
    refused = home.run("audit", "--checkpoint", note)
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "is not a checkpoint" in refused.stderr
