"""Stopping this process when another has died, or has finished while this one still needs it.

A collective would wait for the missing process for ever. So each pair of processes keeps an idle
connection. One that finishes says on it how many collectives it has joined in each group, and a
connection that closes without those words means a death.
"""

from __future__ import annotations

import atexit
import json
import os
import selectors
import socket
import sys
import threading
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from typing import NoReturn, TypeAlias

from pirjax.errors import DeviceError

Ranks: TypeAlias = tuple[int, ...]
LOST_PEER = 75
"""The exit status of a process that stopped only because of another."""


class Watchdog:
    """Watches the connections to the other processes, which it is given by their ranks."""

    current: Watchdog | None = None

    def __init__(self, rank: int, peers: Mapping[int, socket.socket]) -> None:
        self._rank, self._peers, self._pid = rank, peers, os.getpid()
        self._joined: Counter[Ranks] = Counter()
        self._finished: dict[int, Counter[Ranks]] = {}
        self._lock = threading.Lock()
        self._thread = threading.Thread(target=self._watch, name="pirjax watchdog", daemon=True)
        self._has_finished = False
        self.exit_status = 0
        """The status that this process is about to exit with, if its caller knows."""

    def start(self) -> None:
        Watchdog.current = self
        atexit.register(self.finish)  # It runs before JAX's handler, which waits for all processes.
        os.register_at_fork(after_in_child=self._close)
        self._thread.start()

    def before_collective(self, ranks: Ranks) -> None:
        if os.getpid() != self._pid:
            raise DeviceError("a forked process, such as a DataLoader worker, has no collectives")
        with self._lock:
            self._joined[ranks] += 1
            self._stop_if_abandoned()

    def finish(self) -> None:
        """After a failure, exit at once. Otherwise, wait until the others have finished too."""
        if os.getpid() != self._pid or self._has_finished:
            return
        self._has_finished = True
        has_raised = hasattr(sys, "last_value") and not hasattr(sys, "ps1")
        if status := self.exit_status or int(has_raised):
            exit_now(status)
        farewell = json.dumps(list(self._joined.items())).encode() + b"\n"
        for connection in self._peers.values():
            with suppress(OSError):  # The thread reports that death.
                connection.sendall(farewell)
        self._thread.join()

    def _watch(self) -> None:
        with selectors.DefaultSelector() as selector:
            for peer, connection in self._peers.items():
                selector.register(connection, selectors.EVENT_READ, peer)
            while selector.get_map():
                for key, _ in selector.select():
                    selector.unregister(key.fileobj)
                    self._hear_from(key.data)

    def _hear_from(self, peer: int) -> None:
        try:
            with self._peers[peer].makefile("rb") as stream:
                counts = Counter({tuple(ranks): n for ranks, n in json.loads(stream.readline())})
        except (OSError, ValueError):
            self._stop(f"rank {peer} has died")
        with self._lock:
            self._finished[peer] = counts
            self._stop_if_abandoned()

    def _stop_if_abandoned(self) -> None:
        for peer, counts in self._finished.items():
            if any(peer in ranks for ranks in self._joined - counts):
                self._stop(f"rank {peer} has finished without joining a collective that needs it")

    def _stop(self, reason: str) -> NoReturn:
        """An exception could not reach a thread that waits inside XLA."""
        with suppress(OSError):
            os.write(2, f"pirjax: rank {self._rank} stops, since {reason}\n".encode())
        exit_now(LOST_PEER)

    def _close(self) -> None:
        """A forked child must not keep its parent's connections alive."""
        for connection in self._peers.values():
            connection.close()


def exit_now(status: int) -> NoReturn:
    """Exit without JAX's shutdown, which waits for the other processes."""
    for stream in sys.stdout, sys.stderr:
        with suppress(Exception):
            stream.flush()
    os._exit(status)
