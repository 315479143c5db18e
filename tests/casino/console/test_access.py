"""Every page and action against every role. A route that is missing here fails."""

import re

from django.urls import resolve, reverse

from casino.console.actions import ACTIONS
from casino.console.urls import urlpatterns
from tests.casino.console.visiting import HTMX, Form, Visitor

# Who may, besides a manager: supervisor, dealer, cashier, auditor, counter.
ACCESS = {
    "sdcan": "change-password",
    "san": "count_room",
    "a": "shift_evidence",
    "n": "count-box reverse-box-count",
    "sdca": "floor table rounds round what_if evidence dossier shifts slips printed_slip",
    "sca": "cage players suggestions player entries",
    "sa": "table_record errors disputes dispute report findings status log_check staff "
    "alerts alert close-alert raise-dispute add-note sign-reports",
    "sd": "start-round enter-whole-round change-shoe take-back answer enter-card seat-player "
    "buy-in tip-dealer sit-out sit-in leave-seat tap-on tap-off request-slip receive-slip "
    "finish-round "
    "seat-walk-up",
    "sc": "reverse-voucher add-player change-details self-exclude void-slip",
    "s": "tables new-table change-table stop-rounds "
    "open-table count-table close-table end-game void-round "
    "correct-round accept-card record-mispay record-error recover-mispay write-off-mispay rule "
    "take-back-answer collect-debt close-shift bar-player lift-exclusion "
    "new-unrecorded-table retire-table reinstate-table",
    "c": "count-cage deposit withdraw redeem-chips issue-slip",
    "": "fund-cage set-account-codes "
    "tokens add-member change-member set-login issue-token issue-player-token revoke-token "
    "policy change-policy erase-details import_players set-schedule remove-schedule "
    "redate-shifts",
}
WHO = {name: roles for roles, names in ACCESS.items() for name in names.split()}
OPEN_TO_ALL = {"login", "logout"}
# The scene's round is over, and its shift is not.
NOT_NOW = ("answer", "enter-card", "shift_evidence")


def urls(scene):
    for route in urlpatterns:
        if route.name not in OPEN_TO_ALL:
            ids = {name: scene.ids[name] for name in route.pattern.converters}
            query = "?figure=deposits&first_shift=1&last_shift=1&player=1"
            yield route.name, reverse(route.name, kwargs=ids) + query * (route.name == "entries")


def visitors(floor, scene):
    callers = floor.manager, floor.supervisor, scene.table.dealer, floor.cashier, floor.auditor
    callers += (floor.staff("counter"),)
    return {role: Visitor(caller) for role, caller in zip("msdcan", callers, strict=True)}


def test_the_table_has_every_route():
    assert sorted(route.name for route in urlpatterns) == sorted({*WHO, *OPEN_TO_ALL})


def test_each_role_opens_and_is_offered_just_what_it_may(floor, scene):
    offered = set()
    for role, visitor in visitors(floor, scene).items():
        for name, url in urls(scene):
            page = visitor.get(url)
            if role not in f"m{WHO[name]}":
                assert page.status == 403, (role, name)
                continue
            assert page.status == (409 if name in NOT_NOW else 200), (role, name, page.text)
            if "html" in page.response["Content-Type"]:
                for target in (*page.links, *page.dialogs, *page.forms):
                    if target.startswith("/"):
                        found = resolve(target.partition("?")[0]).url_name
                        assert found in OPEN_TO_ALL or role in f"m{WHO[found]}", (role, name, found)
                        offered.add(found)
    assert {"deposit", "rule", "start-round", "entries", "evidence"} < offered


def test_a_role_cannot_send_what_it_may_not_open(floor, scene):
    for role, visitor in visitors(floor, scene).items():
        token = visitor.see("/count-room" if role == "n" else "/").forms["/logout"].values
        for name, url in urls(scene):
            if name in ACTIONS and role not in f"m{WHO[name]}":
                event, said = visitor.send(Form(url), key="k", **token).event
                assert (event, "may not" in said) == ("refused", True), (role, name)


def test_a_stranger_is_sent_to_log_in(floor, scene):
    stranger = Visitor()
    for name, url in urls(scene):
        assert stranger.get(url).response["Location"].startswith("/login?next="), name
    assert stranger.get("/", **HTMX).event == ("ended", "Your session has ended.")


def test_no_action_goes_through_without_the_csrf_token(floor, scene, manager):
    for name, url in urls(scene):
        if name in ACTIONS:
            assert manager.client.post(url, {"key": "k"}).status_code == 403, name
    assert manager.client.post("/logout").status_code == 403


def test_every_page_is_under_the_policy_and_keeps_users_text_as_text(floor, scene, manager):
    named = 0
    for url in ("/login", "/no-such-page", *(url for _, url in urls(scene))):
        page = manager.get(url)
        policy = page.response["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert not re.search(r"unsafe|\*|http|data:", policy)
        assert page.response["Cache-Control"] == "no-store"
        if "html" in page.response["Content-Type"]:
            assert not re.search(r"<script(?! defer src)|<style| style=| on[a-z]+=", page.html), url
            named += "&lt;script&gt;alert(1)" in page.html
    assert named > 30


def test_the_api_pays_for_none_of_it(floor):
    headers = floor.manager.send("GET", "/me").headers
    assert not {"Content-Security-Policy", "Set-Cookie", "Vary"} & set(headers)


def test_a_dealer_knows_players_only_by_number_and_sees_no_takings(floor):
    table = floor.table(seats=0)
    table.sit(1, player=floor.player(name="Guest Twelve"))
    dealer, supervisor = Visitor(table.dealer), Visitor(floor.supervisor)
    assert "Guest Twelve" in supervisor.see(table.path).text
    assert "Guest Twelve" not in dealer.see(table.path).text
    assert "Drop $1,000.00" in supervisor.see("/").text
    assert "Drop" not in dealer.see("/").text
    reply = dealer.try_to(f"{table.path}/seats/2", player="Guest", buy_in="10")
    assert reply.errors == {"player": "Give the player's number."}
