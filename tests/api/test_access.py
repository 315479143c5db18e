"""Every route against every role."""

import re

import pytest

from api.urls import urlpatterns
from tests.support.floor import Caller

ROLES = {
    "M": "manager",
    "S": "supervisor",
    "D": "dealer",
    "C": "cashier",
    "N": "counter",
    "A": "auditor",
    "V": "device",
    "Y": "display",
    "W": "witness",
    "P": "player",
}

WHO_MAY = {
    "GET /me": "".join(ROLES),
    "GET /games": "MSDCAVP",
    # Staff
    "GET /staff": "MSA",
    "POST /staff": "M",
    "GET /staff/{}": "MSA",
    "PATCH /staff/{}": "M",
    "POST /staff/{}/tokens": "M",
    "PUT /staff/{}/login": "M",
    "GET /tokens": "M",
    "DELETE /tokens/{}": "".join(ROLES),
    "GET /policy": "M",
    "PUT /policy": "M",
    # The cage
    "GET /players": "MSCA",
    "POST /players": "MSC",
    "GET /look-alikes": "MSCA",
    "POST /player-imports": "M",
    "GET /players/{}": "MSCAP",
    "POST /players/{}/tokens": "M",
    "POST /players/{}/deposits": "MC",
    "POST /players/{}/withdrawals": "MC",
    "POST /players/{}/redemptions": "MC",
    "PATCH /players/{}": "MSC",
    "GET /players/{}/debts": "MSCAP",
    "POST /players/{}/bar": "MS",
    "POST /players/{}/self-exclude": "MSCP",
    "GET /players/{}/exclusions": "MSCA",
    "POST /exclusions/{}/lift": "MS",
    # The cage's bank, the count room and reversals
    "GET /cage": "MSCA",
    "POST /cage/fundings": "M",
    "POST /cage/counts": "MC",
    "GET /boxes": "MSNA",
    "GET /boxes/{}": "MSNA",
    "POST /boxes/{}/count": "MN",
    "POST /boxes/{}/reversal": "MN",
    "GET /vouchers": "MSCA",
    "GET /vouchers/{}": "MSCA",
    "POST /vouchers/{}/reversal": "MSC",
    # Tables
    "GET /tables": "MSDCAVYP",
    "POST /tables": "MS",
    "GET /tables/{}": "MSDCAVYP",
    "PATCH /tables/{}": "MS",
    "POST /tables/{}/open": "MS",
    "POST /tables/{}/close": "MS",
    "POST /tables/{}/end-game": "MS",
    "POST /tables/{}/retire": "MS",
    "POST /tables/{}/reinstate": "MS",
    "GET /tables/{}/events": "MSDCAVYP",
    "GET /tables/{}/stream": "MSDCAVYP",
    "POST /tables/{}/seats": "MSDP",
    "PATCH /tables/{}/seats/{}": "MSDP",
    "DELETE /tables/{}/seats/{}": "MSDP",
    "POST /tables/{}/seats/{}/buy-ins": "MSDP",
    "GET /tables/{}/roads": "MSDCAVYP",
    "POST /tables/{}/shoes": "MSD",
    "POST /tables/{}/shoes/next/shuffles": "MP",
    "POST /tables/{}/shoes/next/cuts": "MP",
    "POST /tables/{}/shoes/current/accepted-cards": "MS",
    # Rounds
    "POST /tables/{}/rounds": "MSDV",
    "GET /rounds/{}": "MSDCAVYP",
    "POST /rounds/{}/actions": "MSDVP",
    "POST /rounds/{}/finish": "MSD",
    "POST /rounds/{}/take-back": "MSD",
    "POST /rounds/{}/correct": "MS",
    "POST /rounds/{}/void": "MS",
    # Audits and disputes
    "GET /rounds": "MSDCAP",
    "GET /rounds/{}/audit": "MSDCAP",
    "POST /rounds/{}/what-if": "MSDCAP",
    "GET /findings": "MSA",
    "GET /disputes": "MSAP",
    "POST /disputes": "MSAP",
    "GET /disputes/{}": "MSAP",
    "POST /disputes/{}/notes": "MSA",
    "POST /disputes/{}/ruling": "MS",
    "POST /disputes/{}/collect": "MS",
    "GET /audit": "MSA",
    "GET /alerts": "MSA",
    "GET /alerts/{}": "MSA",
    "POST /alerts/{}/close": "MSA",
    # Proof
    "GET /rounds/{}/evidence": "MSDCAP",
    "GET /rounds/{}/dossier": "MSDCAP",
    "GET /shifts/{}/evidence": "MA",
    "GET /checkpoint": "MSDCAVWP",
    "GET /checkpoints": "MSDCAVWP",
    "POST /checkpoints/cosignatures": "MW",
    "GET /checkpoints/witnesses": "MSA",
    "GET /checkpoints/latest": "MSDCAVWP",
    "GET /checkpoints/keys": "MSDCAVWP",
    "GET /checkpoints/consistency": "MSDCAVWP",
    "GET /checkpoints/{}": "MSDCAVWP",
    # Shifts and the pit's procedures
    "GET /shifts": "MSDCA",
    "GET /shifts/current": "MSDCA",
    "GET /shifts/{}": "MSDCA",
    "POST /shifts/{}/close": "MS",
    "POST /shifts/redate": "M",
    "GET /schedule": "MSDCA",
    "PUT /schedule": "M",
    "DELETE /schedule": "M",
    "GET /parts": "MSA",
    "POST /tables/{}/count": "MS",
    "GET /slips": "MSDCA",
    "POST /slips": "MSD",
    "GET /slips/{}": "MSDCA",
    "GET /slips/{}/pdf": "MSDCA",
    "POST /slips/{}/issue": "MC",
    "POST /slips/{}/receive": "MSD",
    "POST /slips/{}/void": "MSC",
    "POST /tables/{}/tap-on": "MSD",
    "POST /tables/{}/tap-off": "MSD",
    "POST /tables/{}/seats/{}/tips": "MSDP",
    "GET /stints": "MSA",
    "POST /rounds/{}/errors": "MS",
    "GET /errors": "MSA",
    "POST /errors/{}/recover": "MS",
    "POST /errors/{}/write-off": "MS",
    # Reports
    "GET /reports/bank": "MSA",
    "GET /reports/bank/series": "MSA",
    "GET /reports/dealers": "MSA",
    "GET /reports/bankers": "MSA",
    "GET /reports/cash": "MSA",
    "GET /players/{}/cash": "MSDCA",
    "GET /reports/players": "MSA",
    "GET /reports/exceptions": "MSA",
    "GET /reports/surveillance": "MSA",
    "GET /players/{}/statement": "MSCAP",
    "GET /reports/{}/file": "MSA",
    "GET /players/{}/statement/file": "MSCAP",
    "GET /reports/journal": "MSA",
    "GET /account-codes": "MSA",
    "PUT /account-codes": "M",
    "GET /entries": "MSCAP",
    "GET /shifts/{}/reports": "MSA",
    "POST /shifts/{}/signatures": "MSA",
    # For a warehouse
    "GET /events": "MA",
    "GET /rounds.csv": "MSDCAP",
    "GET /entries.csv": "MSCAP",
    # Logs from other systems
    "POST /log-checks": "MSA",
    # Operations
    "GET /metrics": "MSA",
    "DELETE /players/{}/details": "M",
}
NEED_NO_TOKEN = {"v1/schema", "docs", ""}


def routes():
    for pattern in urlpatterns:
        if str(pattern.pattern) not in NEED_NO_TOKEN:
            path = re.sub("<[^>]*>", "{}", str(pattern.pattern)).removeprefix("v1")
            for method in pattern.callback.view_class().allowed_methods:
                yield f"{method} {path}"


def test_every_route_is_in_the_table():
    assert sorted(routes()) == sorted(WHO_MAY)


@pytest.mark.parametrize("letter", ROLES)
def test_a_role_is_kept_out_of_just_the_routes_it_may_not_use(floor, letter):
    own = {"table": floor.table(seats=0).id} if letter == "Y" else {}
    caller = floor.player() if letter == "P" else floor.staff(ROLES[letter], **own)
    let_in = set()
    for route in WHO_MAY:
        method, path = route.split()
        # The stray parameter stops the request after its right is checked, before it does anything.
        status = caller.send(method, path.replace("{}", "1") + "?stray=1").status
        assert status in (400, 403), route
        if status == 400:
            let_in.add(route)
    assert let_in == {route for route, letters in WHO_MAY.items() if letter in letters}


@pytest.mark.parametrize("token", ["", "cas_unknown", "é"])
def test_no_route_answers_a_stranger(floor, token):
    stranger = Caller(floor.transport, 0, token)
    for route in WHO_MAY:
        method, path = route.split()
        response = stranger.send(method, path.replace("{}", "1"))
        assert (response.status, response.json["code"]) == (401, "unauthenticated"), route
