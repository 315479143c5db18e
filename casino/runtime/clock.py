"""Noticing that the machine's clock has been set, by holding it against the monotonic one."""

import time
from datetime import timedelta
from threading import Lock

SKEW = timedelta(seconds=5)  # that the floor's machines may differ by
LEAST_STEP = 60  # seconds; a smaller one is not worth recording
LEAST_LEAP = 60 * 60  # seconds forward
DOUBT_SECONDS = 60  # for which a leap is taken for a mistake


class ClockWatch:
    """What one process has seen of the clock since it started."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._offset = _offset()
        self._steps: list[int] = []
        self._doubted_until = 0.0

    def new_steps(self) -> list[int]:
        """Each step since the last call, in seconds: negative if the clock was put back."""
        with self._lock:
            self._look()
            steps, self._steps = self._steps, []
        return steps

    def has_just_leapt(self) -> bool:
        with self._lock:
            self._look()
            return time.monotonic() < self._doubted_until

    def _look(self) -> None:
        before, self._offset = self._offset, _offset()
        if abs(step := round(self._offset - before)) >= LEAST_STEP:
            self._steps.append(step)
            self._doubted_until = time.monotonic() + DOUBT_SECONDS if step > LEAST_LEAP else 0


def _offset() -> float:
    return time.time() - time.monotonic()
