"""Sharing an audit's parts among processes. Each is forked, and so needs no start-up of its own."""

import gc
import os
import signal
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from multiprocessing import get_context, parent_process
from multiprocessing.connection import Connection, wait
from threading import Thread
from typing import Any, Generic, TypeVar

from django.db import connections

from casino.core.refusals import Refusal

MOST_BY_DEFAULT = 8  # each takes one of the connections that the floor also needs

R = TypeVar("R")

Step = Callable[[int], None]  # is told of each so many events that are done
Part = Callable[[Step], R]


def usable_cores() -> int:
    """A system that does not say, such as macOS, does not fork safely either."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 1
    return min(cores, MOST_BY_DEFAULT)


def run_parts(parts: Sequence[Part[R]], processes: int, step: Step) -> dict[Part[R], R]:
    """They are begun in the order given. Call it outside any transaction.

    A part that raises in a child is run again here. So an error is told just as with one process,
    and a child that is refused a connection only makes the audit slower.
    """
    done = _in_children(parts, min(processes, len(parts)), step) if processes > 1 else {}
    return {part: done[part] if part in done else part(step) for part in parts}


def _in_children(parts: Sequence[Part[R]], processes: int, step: Step) -> dict[Part[R], R]:
    connections.close_all()  # a forked process must not share one
    done: dict[Part[R], R] = {}
    waiting = deque(range(len(parts)))
    with ExitStack() as children:
        busy: dict[Any, _Child[R]] = {}
        # Ctrl-C reaches every process, and is for this one alone: the others are born deaf to it.
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            for _ in range(processes):
                child = _Child(parts)
                children.callback(child.end)
                child.give(waiting.popleft())
                busy[child.pipe] = child
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)
        while busy:
            for pipe in wait(list(busy)):
                child = busy[pipe]
                news, value = child.hear()
                if news == "step":
                    step(value)
                    continue
                if news == "done":
                    done[child.part] = value
                if news == "done" and waiting:
                    child.give(waiting.popleft())
                else:
                    busy.pop(pipe).dismiss()
    return done


class _Child(Generic[R]):
    def __init__(self, parts: Sequence[Part[R]]) -> None:
        context = get_context("fork")
        self._parts = parts
        self.pipe, its_end = context.Pipe()
        self._process = context.Process(target=_work, args=(parts, its_end))
        self._process.start()
        its_end.close()

    def give(self, index: int) -> None:
        self.part = self._parts[index]
        with suppress(OSError):  # if it has died, `hear` says so
            self.pipe.send(index)

    def hear(self) -> tuple[str, Any]:
        try:
            news: tuple[str, Any] = self.pipe.recv()
        except (EOFError, OSError):
            self._process.join()
            code = self._process.exitcode or 0
            how = f"by signal {-code}" if code < 0 else f"with status {code}"
            raise Refusal(
                "unfinished",
                f"The audit is unfinished: its process {self._process.pid} was ended {how}. "
                "If memory is short, run it again with fewer --processes.",
            ) from None
        return news

    def dismiss(self) -> None:
        """It closes its connection properly, or PostgreSQL would log a complaint."""
        with suppress(OSError):
            self.pipe.send(None)
            self.pipe.poll(1)

    def end(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()


def _work(parts: Sequence[Part[R]], pipe: "Connection[Any, Any]") -> None:
    Thread(target=_end_with_parent, daemon=True).start()
    gc.freeze()  # searching what it shares with its parent would copy all those pages
    with suppress(EOFError, OSError):  # the parent has gone
        while (index := pipe.recv()) is not None:
            try:
                pipe.send(("done", parts[index](lambda events: pipe.send(("step", events)))))
            except Exception:
                pipe.send(("failed", None))
    connections.close_all()
    os._exit(0)


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)
