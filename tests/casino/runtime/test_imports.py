import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.processes import MANAGE, eventually

OURS = ["api", "games", "ledger"]


@pytest.mark.parametrize(
    ("launcher", "neighbours"),
    [
        ([MANAGE, "worker"], [*OURS, "casino", "kombu", "redis", "typst", "yaml"]),
        (["-m", "casino", "worker"], [*OURS, "django", "celery", "argparse"]),
        (["-m", "celery", "-A", "casino", "worker"], OURS),
    ],
    ids=["casino", "python -m", "celery"],
)
def test_a_worker_imports_nothing_from_the_working_directory(home, tmp_path, launcher, neighbours):
    (folder := tmp_path / "here").mkdir()
    for name in neighbours:
        (folder / f"{name}.py").write_text("raise SystemExit('It ran a neighbour.')")
    env = home.env | {"PYTHONPATH": str(Path(MANAGE).parent)}
    with home.log.open("w") as log:
        command = [sys.executable, *launcher]
        worker = subprocess.Popen(command, cwd=folder, env=env, stdout=log, stderr=log)
    home.processes.append(worker)

    def is_up():
        """Celery's own worker has no beat, and so seals nothing, but prints a banner."""
        return any(home.path.glob("checkpoints/*/tip.json")) or "[queues]" in home.log.read_text()

    eventually(lambda: worker.poll() is not None or is_up())
    assert worker.poll() is None, home.log.read_text()
