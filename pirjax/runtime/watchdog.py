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
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, NoReturn, TypeAlias

from pirjax.errors import DeviceError

Ranks: TypeAlias = tuple[int, ...]
LOST_PEER = 75
"""The exit status of a process that stopped only because of another."""
_CHUNK_BYTES = 4096


class Watchdog:
    """Watches the connections to the other processes, which it is given by their ranks."""

    current: Watchdog | None = None

    def __init__(self, rank: int, peers: Mapping[int, socket.socket]) -> None:
        self._rank, self._peers, self._pid = rank, peers, os.getpid()
        self._joined: Counter[Ranks] = Counter()
        self._finished: dict[int, Counter[Ranks]] = {}
        self._arrived: set[tuple[int, Ranks]] = set()
        self._news = threading.Condition()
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
        """Members meet here before a group's first. Gloo would give a late one only 30 seconds."""
        if os.getpid() != self._pid:
            raise DeviceError("a forked process, such as a DataLoader worker, has no collectives")
        with self._news:
            self._joined[ranks] += 1
            self._stop_if_abandoned()
            if self._joined[ranks] == 1:
                others = [peer for peer in ranks if peer != self._rank]
                self._tell(others, arrived=ranks)
                self._news.wait_for(lambda: all((peer, ranks) in self._arrived for peer in others))

    def finish(self) -> None:
        """After a failure, exit at once. Otherwise, wait until the others have finished too."""
        if os.getpid() != self._pid or self._has_finished:
            return
        self._has_finished = True
        has_raised = hasattr(sys, "last_value") and not hasattr(sys, "ps1")
        if status := self.exit_status or int(has_raised):
            exit_now(status)
        self._tell(self._peers, finished=list(self._joined.items()))
        self._thread.join()

    def _tell(self, peers: Iterable[int], **message: object) -> None:
        for peer in peers:
            with suppress(OSError):  # The thread reports that death.
                self._peers[peer].sendall(json.dumps(message).encode() + b"\n")

    def _watch(self) -> None:
        unread = dict.fromkeys(self._peers, b"")
        with selectors.DefaultSelector() as selector:
            for peer, connection in self._peers.items():
                selector.register(connection, selectors.EVENT_READ, peer)
            while selector.get_map():
                for key, _ in selector.select():
                    peer = key.data
                    *lines, unread[peer] = (unread[peer] + self._receive(peer)).split(b"\n")
                    for line in lines:
                        self._hear(peer, json.loads(line))
                    if peer in self._finished:
                        selector.unregister(key.fileobj)

    def _receive(self, peer: int) -> bytes:
        received = b""
        with suppress(OSError):
            received = self._peers[peer].recv(_CHUNK_BYTES)
        if not received:
            self._stop(f"rank {peer} has died")
        return received

    def _hear(self, peer: int, message: dict[str, Any]) -> None:
        with self._news:
            if "arrived" in message:
                self._arrived.add((peer, tuple(message["arrived"])))
                self._news.notify_all()
            else:
                self._finished[peer] = Counter({tuple(x): n for x, n in message["finished"]})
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
