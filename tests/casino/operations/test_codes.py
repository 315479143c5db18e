import ast
from pathlib import Path
from typing import get_args

from casino.core.refusals import NeedsCountersign
from casino.floor.pit.slips import SlipStatus
from casino.operations.codes import FAILURE_CODES, REFUSAL_CODES
from games import errors
from tests.support.processes import MANAGE

ROOT = Path(MANAGE).parent
NOT_FOR_THE_API = (
    *("casino/cli", "casino/console", "casino/oversight/witness"),
    *(f"casino/operations/{name}" for name in ("backups", "loading", "ports", "restoring")),
    *("casino/operations/startup", "casino/operations/worker"),
)
REFUSALS = {"Advised", "Conflict", "Invalid", "Refusal", "TooLarge", "TooMany", "Unplayable"}
PLACE_OF_CODE = dict.fromkeys(REFUSALS, 0) | {"problem": 1, "_answer": 2}


def codes_in(source):
    for call in ast.walk(ast.parse(source)):
        if isinstance(call, ast.Call):
            place = PLACE_OF_CODE.get(getattr(call.func, "id", ""), len(call.args))
            yield from [arg.value for arg in call.args[place:][:1] if isinstance(arg, ast.Constant)]


def test_every_code_that_the_api_gives_is_listed_and_no_other():
    files = [file for package in ("api", "casino") for file in (ROOT / package).rglob("*.py")]
    served = [file for file in files if not str(file.relative_to(ROOT)).startswith(NOT_FOR_THE_API)]
    given = {code for file in served for code in codes_in(file.read_text())}
    given |= {kind.code for kind in vars(errors).values() if hasattr(kind, "code")}
    given |= {f"slip_{status}" for status in get_args(SlipStatus)}
    given |= {"player_barred", "player_self_excluded", "forbidden", NeedsCountersign.CODE}
    listed = {code for code in (*REFUSAL_CODES, *FAILURE_CODES) if not code.isdecimal()}
    assert listed == given, "Bring casino/operations/codes.py up to date."
