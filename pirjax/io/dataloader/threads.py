"""Waiting for a quiet moment to fork.

A lock that another thread holds at a fork stays locked in the child. XLA's threads take one that
all clients share as they start, so a fork just after XLA's first use would leave the worker stuck.
"""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_FOLDER = "/proc/self/task"
_MOST_SECONDS = 5.0
_BUSY_TICKS = 2
"""A thread that has computed for so many clock ticks meanwhile has work of its own."""


def wait_until_quiet() -> None:
    """Return once the other threads are asleep. Those that keep computing are not waited for."""
    deadline, quiet_looks = time.monotonic() + _MOST_SECONDS, 0
    first_ticks: dict[str, int] = {}
    while quiet_looks < 2 and time.monotonic() < deadline:  # One may wake another as we look.
        spent = [ticks - first_ticks.setdefault(thread, ticks) for thread, ticks in _running()]
        if min(spent, default=_BUSY_TICKS) >= _BUSY_TICKS:
            quiet_looks += 1
        else:
            quiet_looks = 0
            time.sleep(0.001)


def _running() -> Iterator[tuple[str, int]]:
    """The other threads that are not asleep, each with the processor time that it has had."""
    threads = set(os.listdir(_FOLDER) if os.path.isdir(_FOLDER) else ())
    for thread in threads - {str(threading.get_native_id())}:
        with suppress(OSError):  # It has ended since.
            fields = Path(_FOLDER, thread, "stat").read_bytes().rpartition(b") ")[2].split()
            if fields[0] in (b"R", b"D"):
                yield thread, int(fields[11]) + int(fields[12])
