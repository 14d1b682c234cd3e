"""Waiting until no other thread is about to take a lock, so that it is safe to fork.

A lock that another thread holds or waits for at a fork stays locked in the child. XLA's threads
take one that all clients share as they start, so a fork just after XLA's first use would leave the
worker stuck.
"""

from __future__ import annotations

import os
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_FOLDER = "/proc/self/task"
_MOST_SECONDS = 5.0
_POLLER_SECONDS = 0.25
"""A native thread that goes on sleeping on timers for so long is polling, not taking a lock."""
_BUSY_TICKS = 2
"""A thread that has computed for so many clock ticks meanwhile has work of its own."""


class _Thread(NamedTuple):
    is_runnable: bool
    ticks: int
    is_on_timer: bool
    """A thread that finds one of XLA's locks contended sleeps briefly, and tries again."""
    switches: list[str]


def wait_until_quiet() -> None:
    """Return once the other threads are blocked. Those that keep computing are not waited for."""
    start = last_runnable = time.monotonic()
    first_ticks: dict[int, int] = {}
    before: dict[int, _Thread] | None = None
    while (now := time.monotonic()) < start + _MOST_SECONDS:
        idle = {
            number: thread
            for number, thread in _other_threads().items()
            if thread.ticks - first_ticks.setdefault(number, thread.ticks) < _BUSY_TICKS
        }
        python = {thread.native_id for thread in threading.enumerate()}
        native = {number: thread for number, thread in idle.items() if number not in python}
        if any(thread.is_runnable for thread in idle.values()):
            before, last_runnable = None, now
        elif before is not None and (
            now > last_runnable + _POLLER_SECONDS
            # One thread may wake another as we look, so none may have run between two looks.
            or (native == before and not any(thread.is_on_timer for thread in native.values()))
        ):
            return
        else:
            before = native
        time.sleep(0.001)


def _other_threads() -> dict[int, _Thread]:
    found = {}
    numbers = set(map(int, os.listdir(_FOLDER) if os.path.isdir(_FOLDER) else ()))
    for number in numbers - {threading.get_native_id()}:
        folder = Path(_FOLDER, str(number))
        with suppress(OSError):  # It has ended since.
            fields = (folder / "stat").read_bytes().rpartition(b") ")[2].split()
            status = (folder / "status").read_text("latin-1").splitlines()
            waits_in = folder / "wchan"  # Not every kernel has this file.
            found[number] = _Thread(
                fields[0] in (b"R", b"D"),
                int(fields[11]) + int(fields[12]),
                waits_in.exists() and b"nanosleep" in waits_in.read_bytes(),
                [line for line in status if "ctxt_switches" in line],
            )
    return found
