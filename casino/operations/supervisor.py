"""Keep some processes running, and leave none of them behind."""

import logging
import multiprocessing
import os
import signal
import time
from collections.abc import Callable
from multiprocessing.connection import wait
from threading import Thread

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
GRACE_SECONDS = 25  # for requests and jobs to finish, once told to stop
RESTART_SECONDS = 1

log = logging.getLogger(__name__)


def supervise(parts: dict[str, Callable[[], None]], started: Callable[[], bool]) -> None:
    """Run each part in a process, until a stop signal. `started` is called until it is true."""
    stopping: list[bool] = []  # not an Event, whose lock a second signal could find taken
    on_stop_signal(lambda: stopping.append(True))
    running = {name: _start(part) for name, part in parts.items()}
    up = False
    try:
        while not stopping:
            up = up or started()
            for name, process in running.items():
                if not (process.is_alive() or stopping):
                    status = process.exitcode
                    log.error("The %s ended with status %s. Starting it again.", name, status)
                    time.sleep(RESTART_SECONDS)
                    running[name] = _start(parts[name])
            time.sleep(0.2 if up else 0.02)
    finally:
        _stop(list(running.values()))


def on_stop_signal(stop: Callable[[], None]) -> None:
    for number in STOP_SIGNALS:
        if signal.getsignal(number) is not signal.SIG_IGN or number != signal.SIGHUP:  # nohup
            signal.signal(number, lambda number, frame: stop())


def follow_parent() -> None:
    """Die with the process that started this one, even if that was given no chance to say so."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if parent := multiprocessing.parent_process():

        def watch() -> None:
            parent.join()
            os._exit(1)  # every command is one transaction, so nothing is left half done

        Thread(target=watch, daemon=True).start()


def _run(part: Callable[[], None]) -> None:
    follow_parent()
    os.setpgrp()  # Ctrl-C is for the supervisor, which passes it on just once
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)
    part()


def _start(part: Callable[[], None]) -> multiprocessing.Process:
    process = multiprocessing.Process(target=_run, args=[part])
    process.start()
    return process


def _stop(processes: list[multiprocessing.Process]) -> None:
    deadline = time.monotonic() + GRACE_SECONDS
    while alive := [process for process in processes if process.is_alive()]:
        for process in alive:
            # Said again each time, since one that is only just starting may not have heard.
            process.terminate() if time.monotonic() < deadline else process.kill()
        wait([process.sentinel for process in alive], timeout=1)
