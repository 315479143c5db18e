"""What can be checked with no Docker engine. The fault simulator runs these same commands."""

import re
import stat
import subprocess
import sys
from pathlib import Path

from tests.support.compose import ROOT, SERVICES


def test_every_service_that_stays_up_has_a_health_check_and_none_is_root():
    lasting = {name for name, service in SERVICES.items() if "restart" in service}
    assert lasting == {"web", "worker", "beat", "postgres", "redis"}
    assert all("healthcheck" in SERVICES[name] for name in lasting)
    [ours] = re.findall("^USER (.*)", (ROOT / "Dockerfile").read_text(), re.MULTILINE)
    users = {ours if "build" in service else service["user"] for service in SERVICES.values()}
    assert not users & {"root", "0"}


def test_every_setting_is_passed_on():
    read = set(re.findall(r'env\.\w+\(\s*"(\w+)"', (ROOT / "casino/settings.py").read_text()))
    assert read - set(SERVICES["web"]["environment"]) == {"CASINO_HOME"}  # the image sets that


def test_the_databases_password_is_made_up_once(tmp_path):
    def run():
        env = {"PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin"}
        subprocess.run(SERVICES["password"]["command"], cwd=tmp_path, env=env, check=True)
        return (tmp_path / "password").read_text()

    password = run()
    assert re.fullmatch("[0-9a-f]{64}\n", password)
    assert run() == password
    assert (tmp_path / "pgpass").read_text() == f"*:*:*:casino:{password}"
    assert stat.S_IMODE((tmp_path / "pgpass").stat().st_mode) == 0o600  # or libpq ignores it
