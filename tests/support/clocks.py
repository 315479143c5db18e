"""Wrong clocks, for this process or for those that a test starts. The machine's is never set."""

import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

import time_machine

YEAR = timedelta(days=365)
# libfaketime 0.9.10 fails `time.sleep` with EINVAL when it leaves the monotonic clock alone.
SLEEP = "import select, time; time.sleep = lambda seconds: select.select([], [], [], seconds)"


def clock_off_by(span):
    """A context in which this process's clock is so far ahead, or behind if negative."""
    return time_machine.travel(datetime.now(UTC) + span)


class FakeClock:
    """Processes that are started with its `env` read the time through libfaketime."""

    def __init__(self, folder):
        folder.mkdir()
        (folder / "sitecustomize.py").write_text(SLEEP)
        self.path = folder / "offset"
        self.set(timedelta())
        library = subprocess.check_output(["faketime", "-m", "now", "printenv", "LD_PRELOAD"])
        self.env = {
            "LD_PRELOAD": library.decode().strip(),
            "FAKETIME_TIMESTAMP_FILE": str(self.path),
            "FAKETIME_CACHE_DURATION": "1",
            "FAKETIME_DONT_FAKE_MONOTONIC": "1",  # as when a real clock is set
            "FAKETIME_FORCE_MONOTONIC_FIX": "0",  # with it, a thread spins for Python's lock
            "PYTHONPATH": str(folder),
        }

    def set(self, off_by):
        draft = self.path.with_suffix(".draft")
        draft.write_text(f"{off_by.total_seconds():+.0f}\n")
        draft.replace(self.path)

    def tidy_after(self, pid):
        """libfaketime leaves these behind a process that was killed."""
        for name in (f"faketime_shm_{pid}", f"sem.faketime_sem_{pid}"):
            Path("/dev/shm", name).unlink(missing_ok=True)
