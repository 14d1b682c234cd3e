"""How the processes of a run begin and end, for the launcher and for `spawn` alike."""

from __future__ import annotations

import os
import signal
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from multiprocessing.connection import wait

from pirjax.runtime.watchdog import LOST_PEER

GRACE_SECONDS = 10.0
"""How long a process has between SIGTERM and SIGKILL."""


def die_with_parent(pipe: int) -> None:
    """Kill this process, and any process group that it leads, when the parent's pipe closes."""

    def watch() -> None:
        wait([pipe])
        leads_group = os.getpgrp() == os.getpid()
        os.kill(0 if leads_group else os.getpid(), signal.SIGKILL)

    threading.Thread(target=watch, name="pirjax parent watch", daemon=True).start()


@contextmanager
def environment(variables: Mapping[str, str]) -> Iterator[None]:
    """Set variables for the processes that are started meanwhile."""
    before = {name: os.environ.get(name) for name in variables}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value


def status_of(request: SystemExit) -> int:
    """The exit status that it asks for. As in Python, a message is printed and means 1."""
    if request.code is None or isinstance(request.code, int):
        return request.code or 0
    print(request.code, file=sys.stderr)
    return 1


def culprit(statuses: Sequence[int | None]) -> int | None:
    """The position of the process that most likely failed first, if any has.

    The others then stop themselves, are aborted by XLA, or raise an error from a collective.
    """
    consequences: dict[int | None, int] = {1: 1, -signal.SIGABRT: 2, LOST_PEER: 3}
    failed = [position for position, status in enumerate(statuses) if status]
    return min(failed, key=lambda position: consequences.get(statuses[position], 0), default=None)


def ending(status: int) -> str:
    if status == LOST_PEER:
        return "has lost another process"
    if status < 0:
        return f"was killed by signal {-status} ({signal.strsignal(-status)})"
    return f"exited with status {status}"
