import json
import re
from decimal import Decimal
from itertools import cycle
from random import Random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from casino.cli.demo.cheat import coups
from casino.oversight.surveillance import continuous
from casino.oversight.surveillance.continuous import has_new_play, score_new_play
from casino.oversight.surveillance.models import Memo
from casino.oversight.surveillance.tasks import raise_alerts
from casino.reports.archive import store_reports
from ledger.models import StoredEvent
from tests.casino.console.visiting import Visitor
from tests.support.alerts import an_alert
from tests.support.cheating import ENOUGH, cheat, shuffled
from tests.support.floor import DEAL, bet
from tests.support.racing import at_once
from tests.support.reports import (
    BANKER_WINS,
    PLAYER_WINS,
    close_shift,
    coup,
    dispute,
    follow,
    pick,
    rule,
)
from tests.support.tampering import events_of, overwrite


def alerts(caller, query=""):
    return caller.every(f"/alerts?{query}")


def about(listed):
    return {tuple(pick(each, "kind player member table")) for each in listed}


def marked(caller, query=""):
    rows = caller.get(f"/reports/surveillance?{query}")["rows"]
    return {tuple(pick(row, "player dealer table")) for row in rows if row["alert"]}


def test_the_report_counts_only_bets_against_the_house_as_they_last_stood(floor):
    table = floor.table(cards="live", seats=1, several_seats=True)
    table.sit(2, player=table.players[1])
    table.sit(3)
    table.enter(
        PLAYER_WINS, bet(10_000, "player"), bet(2_000, "tie", 2), bet(4_000, "banker", 3), DEAL
    )
    wrong = coup(table, PLAYER_WINS, 10_000, "banker")
    floor.supervisor.post(f"/rounds/{wrong['id']}/correct", cards=BANKER_WINS, reason="Misread")
    voided = coup(table, PLAYER_WINS, 7_000)
    floor.supervisor.post(f"/rounds/{voided['id']}/void", reason="Exposed")
    table.enter(PLAYER_WINS, DEAL)
    table.start()
    floor.table("high_card_pool", seats=2).play(Random(1))
    floor.table("roulette", cards="unrecorded")

    report = floor.auditor.get("/reports/surveillance")
    one, three, dealer = table.players[1].id, table.players[3].id, table.dealer.id
    # The edges are 1.2351% on Player, 1.0579% on Banker and 14.3596% on a tie.
    assert [
        pick(row, "player dealer table rounds wagered expected won") for row in report["rows"]
    ] == [
        [None, None, table.id, 2, 26_000, -559, 13_500],
        [None, dealer, None, 2, 26_000, -559, 13_500],
        [one, None, None, 2, 22_000, -516, 17_500],
        [one, dealer, None, 2, 22_000, -516, 17_500],
        [three, None, None, 1, 4_000, -42, -4_000],
        [three, dealer, None, 1, 4_000, -42, -4_000],
    ]
    assert pick(report["totals"], "rounds wagered expected won") == [2, 26_000, -559, 13_500]
    for row in (*report["rows"], report["totals"] | {"links": report["links"]}):
        for key, link in row["links"].items():
            entries = follow(floor.auditor, link, limit=2)
            assert (
                round(sum(Decimal(each["exact"] or each["amount"]) for each in entries)) == row[key]
            )
    raise_alerts(0)
    assert not has_new_play()


def test_a_cheat_is_reported_and_alerted_once_and_the_high_roller_beside_him_is_not(floor):
    table = floor.table(cards="live", seats=2, stack=1_000_000)
    player, dealer = table.players[1].id, table.dealer.id
    cheat(table, ENOUGH // 2)
    raise_alerts(0)
    close_shift(floor)
    cheat(table, ENOUGH // 2 + 2, seed=2)
    assert marked(floor.auditor) == set()  # neither shift is enough alone
    days = "from=2000-01-01&to=2999-12-31"
    assert marked(floor.auditor, days) == {(player, None, None), (player, dealer, None)}

    at_once([lambda: raise_alerts(0)] * 2)
    raised = alerts(floor.auditor, "limit=1")
    assert about(raised) == {("results", player, None, None), ("results", player, dealer, None)}
    assert len(raised) == 2
    [alert] = [each for each in raised if each["member"]]
    assert re.fullmatch(
        rf"In 35 rounds with member {dealer} dealing, player {player} won \$34\d\.\d0, where the "
        r"bets should have given a loss of \$\d\.\d\d\. Chance gives such a run at most once in "
        r"\d+ million shifts\.",
        alert["detail"],
    )
    behind = follow(floor.auditor, alert["rounds"])
    assert len(behind) == alert["chart"][-1]["steps"] == 35

    manager = Visitor(floor.manager)
    page = f"/alerts/{alert['id']}"
    assert page in manager.see("/").links
    assert page in manager.see("/alerts").links
    [rounds] = [link for link in manager.see(page).links if link.startswith("/rounds?")]
    assert {f"/rounds/{each['id']}" for each in behind} <= set(manager.see(rounds).links)
    assert floor.auditor.refused(f"{page}/close", note=" ") == (400, "invalid_field")
    manager.do(f"{page}/close", note="The tape shows signals.")
    assert floor.auditor.refused(f"{page}/close", note="Again") == (409, "alert_closed")
    assert pick(floor.auditor.get(page), "status closed_by note") == [
        "closed",
        1,
        "The tape shows signals.",
    ]
    assert page not in manager.see("/").links

    cheat(table, 2, seed=3)
    raise_alerts(0)
    assert len(alerts(floor.auditor)) == 2  # old evidence does not bring it back
    cheat(table, ENOUGH, seed=4)
    raise_alerts(0)
    assert [each["member"] for each in alerts(floor.auditor) if each["player"]].count(dealer) == 2
    assert [each["member"] for each in alerts(floor.auditor) if each["player"]].count(None) == 1


def test_whoever_dealt_learns_nothing_of_it_anywhere(floor):
    table = floor.table(cards="live")
    crook = table.dealer
    cheat(table, ENOUGH + 1)
    floor.supervisor.post(f"{table.path}/close")
    floor.manager.patch(f"/staff/{crook.id}", role="manager")
    raise_alerts(0)
    raised = alerts(floor.auditor)
    assert len(raised) == len(marked(floor.auditor)) == 4
    store_reports(close_shift(floor))

    assert alerts(crook) == []
    path = f"/alerts/{raised[0]['id']}"
    assert crook.refused(path, "GET") == crook.refused("/alerts/1", "GET") == (404, "not_found")
    assert crook.refused(f"{path}/close", note="Nothing in it") == (404, "not_found")
    visitor = Visitor(crook)
    assert [visitor.get(url).status for url in (path, f"{path}/close")] == [404, 404]
    assert not [
        link for url in ("/", "/alerts") for link in visitor.see(url).links if "/alerts/" in link
    ]
    for query in ("shift=1", "from=2000-01-01&to=2999-12-31"):
        theirs, whole = (
            each.get(f"/reports/surveillance?{query}") for each in (crook, floor.auditor)
        )
        assert theirs["alerts"] == []
        assert {(row["alert"], row["once_in"]) for row in theirs["rows"]} == {(False, None)}
        assert theirs["totals"] == whole["totals"]
        [far] = [row["once_in"] for row in whole["rows"] if row["dealer"] and not row["player"]]
        for caller, once_in in ((floor.auditor, far), (crook, None)):
            assert caller.get(f"/reports/dealers?{query}")["rows"][0]["once_in"] == once_in
        for kind in ("surveillance", "dealers"):
            url = f"/reports/{kind}?{query}&format=csv"
            assert str(far).encode() in floor.auditor.send("GET", url).content
            assert str(far).encode() not in crook.send("GET", url).content
    for kind in ("surveillance", "dealers"):
        assert f"{far:,}" in Visitor(floor.auditor).see(f"/reports/{kind}?shift=1").text
        assert f"{far:,}" not in visitor.see(f"/reports/{kind}?shift=1").text
    for event in StoredEvent.objects.filter(stream="alerts"):
        assert json.loads(event.text)["data"].keys() <= {"alert"}


def test_an_honest_dealers_copy_has_the_same_gaps(floor):
    table = floor.table(cards="live")
    coup(table, BANKER_WINS, 1_000)
    floor.supervisor.post(f"{table.path}/close")
    floor.manager.patch(f"/staff/{table.dealer.id}", role="supervisor")
    for kind in ("surveillance", "dealers"):
        own, whole = (each.get(f"/reports/{kind}") for each in (table.dealer, floor.auditor))
        assert (own["withheld"], own["rows"][0]["once_in"]) == (True, None)
        assert ("withheld" in whole, whole["rows"][0]["once_in"]) == (False, 1)


def void(table, round, cards):
    table.floor.supervisor.post(f"/rounds/{round['id']}/void", reason="Misdeal")


def correct(table, round, cards):
    swapped = [cards[1], cards[0], cards[3], cards[2]]
    table.floor.supervisor.post(
        f"/rounds/{round['id']}/correct", cards=" ".join(swapped), reason="Misread"
    )


def mispay(table, round, cards):
    return table.floor.supervisor.post(
        f"/rounds/{round['id']}/errors", kind="mispay", seat=1, amount=500
    )


def mispay_and_recover(table, round, cards):
    table.floor.supervisor.post(f"/errors/{mispay(table, round, cards)['id']}/recover")


def ruling(table, round, cards):
    rule(table.floor, dispute(table, round), 2_000)


@pytest.mark.parametrize(
    ("favour", "by"),
    [
        (void, "supervisor"),
        (correct, "supervisor"),
        (mispay, "supervisor dealer"),
        (mispay_and_recover, "dealer"),
        (ruling, "manager"),
    ],
)
def test_favours_are_laid_at_the_door_of_whoever_did_them(floor, monkeypatch, favour, by):
    monkeypatch.setattr(continuous, "AT_ONCE", 5)
    table = floor.table(cards="live", seats=2)
    friend = table.players[1].id
    staff = {"supervisor": floor.supervisor, "dealer": table.dealer, "manager": floor.manager}
    for suit, _ in zip(cycle("CDHS"), range(12), strict=False):
        cards = [rank + suit for rank in "293K"]
        favour(
            table,
            table.enter(" ".join(cards), bet(1_000, "player"), bet(500, "banker", 2), DEAL),
            cards,
        )
    raise_alerts(0)

    due = {("favours", friend, staff[each].id, None) for each in by.split()}
    assert about(alerts(floor.auditor)) == due
    assert about(floor.auditor.get("/reports/surveillance")["alerts"]) == due
    assert {player for player, _, _ in marked(floor.auditor)} == {friend}
    for each in {"supervisor", "manager"} & set(by.split()):
        assert staff[each].id not in [alert["member"] for alert in alerts(staff[each])]
        assert bool(marked(staff[each])) == (len(due) > 1)


def test_voiding_a_lone_players_hands_in_mid_round_is_a_favour(floor):
    table = floor.table("let_it_ride")
    for _ in range(11):
        round = table.say(table.say(table.start(), 1, "bet", amount=100), None, "deal")
        void(table, round, None)
    raise_alerts(0)
    [alert] = alerts(floor.auditor)
    assert alert["detail"].startswith("Of 11 voids, corrections, mispays and rulings by member")
    page = Visitor(floor.auditor).see(f"/alerts/{alert['id']}")
    assert sum(link.startswith("/rounds/") for link in page.links) == 11


def test_a_shoe_without_its_kings_is_reported_of_its_table(floor):
    table = floor.table(cards="live")
    for _, cards in coups(shuffled(Random(1), missing="K" * 32)):
        coup(table, " ".join(cards), 100)
    table.dealer.post(f"{table.path}/shoes")
    for cards in (PLAYER_WINS, BANKER_WINS):
        coup(table, cards, 100)
    raise_alerts(0)
    [alert] = alerts(floor.auditor)
    assert re.match(
        rf"In 1 shoe at table {table.id}, 0 kings came out, where .* given 2\d", alert["detail"]
    )
    assert len(follow(floor.auditor, alert["rounds"])) > 60
    assert marked(floor.auditor) == {(None, None, table.id)}
    assert "<polygon" in Visitor(floor.auditor).see("/reports/surveillance").html


def test_the_job_reads_only_what_is_new_and_waits_until_a_round_is_past_mending(floor):
    table = floor.table(cards="live")

    def queries_for_one_more():
        coup(table, BANKER_WINS, 100)
        with CaptureQueriesContext(connection) as queries:
            score_new_play()
        return len(queries)

    coup(table, PLAYER_WINS, 100)
    score_new_play()
    assert not has_new_play()
    assert not Memo.objects.exists()
    queries_for_one_more()
    early = queries_for_one_more()
    cheat(table, 10)
    score_new_play()
    assert queries_for_one_more() == early
    assert not has_new_play()
    assert json.loads(Memo.objects.get(key=f"player {table.players[1].id}").state)["played"] == 13


def test_damaged_events_stop_neither_the_job_nor_the_reports(floor):
    table = floor.table(cards="live")
    mispay(table, coup(table, PLAYER_WINS, 100), None)
    void(table, coup(table, BANKER_WINS, 100), None)
    coup(table, "8S 2S KD 3S", 100)
    an_alert(table)
    floor.tampered = True
    for event in events_of("table-1", "round.settled")[:2] + events_of("table-1", "mispay.posted"):
        overwrite("table-1", event.seq, text="{}")
    overwrite("alerts", events_of("alerts", "alert.raised")[0].seq, encrypted="lost")

    raise_alerts(0)
    assert not has_new_play()
    assert floor.auditor.get("/reports/surveillance")["totals"]["rounds"] == 2
    assert floor.auditor.get("/reports/dealers")["rows"][0]["once_in"] == 1
    assert alerts(floor.auditor) == []
