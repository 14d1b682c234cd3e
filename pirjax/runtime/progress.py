"""Telling the user when it is compiling that takes the time."""

from __future__ import annotations

import itertools
import logging
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, TextIO

_LOG = logging.getLogger("pirjax")
PATIENCE = 1.0
"""The seconds after which a terminal shows that something is being compiled."""
_TOO_MANY, _TOO_LONG = 8, 15.0
_ERASE_LINE = "\r\x1b[K"


class Compilation(NamedTuple):
    cause: str
    seconds: float


class ReportsCompilations:
    """What compiled programs, static functions, loaded layers and predictors tell of compiling."""

    compile_log: list[Compilation]
    """Each of XLA's compilations, backward passes included. Code from disk is not among them."""

    @property
    def compilations(self) -> int:
        """How often XLA has compiled for it."""
        return len(self.compile_log)

    @property
    def compile_seconds(self) -> float:
        """The time that those compilations took."""
        return sum(entry.seconds for entry in self.compile_log)


class Progress:
    """Counts and times one program's compilations."""

    def __init__(self, gives_advice: bool = True) -> None:
        self.count = 0
        self.seconds = 0.0
        self.logs: list[list[Compilation]] = []
        """Each of these gets an entry for each compilation."""
        self._gives_advice = gives_advice
        self._first: float | None = None
        self._lock = threading.Lock()

    @contextmanager
    def compiling(self, what: str) -> Iterator[None]:
        start = time.perf_counter()
        with _shown(f"pirjax: compiling {what}"):
            yield
        with self._lock:
            self._first = self._first or start
            self.count += 1
            self.seconds += (seconds := time.perf_counter() - start)
            for log in self.logs:
                log.append(Compilation(what, seconds))
            self._advise(time.perf_counter() - self._first)

    def _advise(self, elapsed: float) -> None:
        is_costly = self.count >= _TOO_MANY and self.seconds > max(_TOO_LONG, elapsed / 2)
        if is_costly and self._gives_advice:
            self._gives_advice = False
            _LOG.warning(
                "pirjax: %d compilations of one program took %.0f of the last %.0f s, since its "
                "code cannot serve a range of sizes. Its compile_log gives the causes.",
                *(self.count, self.seconds, elapsed),
            )


@contextmanager
def _shown(message: str) -> Iterator[None]:
    stream = sys.stderr
    if stream is None or stream.closed or not stream.isatty():
        yield
        return
    done = threading.Event()
    ticker = threading.Thread(target=_tick, args=(stream, message, done), daemon=True)
    ticker.start()
    try:
        yield
    finally:
        done.set()
        ticker.join()


def _tick(stream: TextIO, message: str, done: threading.Event) -> None:
    for ticks in itertools.count():
        if done.wait(PATIENCE):
            print(_ERASE_LINE * bool(ticks), end="", file=stream, flush=True)
            return
        line = f"{message[:68]} ({(ticks + 1) * PATIENCE:.0f} s)"
        print(_ERASE_LINE + line, end="", file=stream, flush=True)
