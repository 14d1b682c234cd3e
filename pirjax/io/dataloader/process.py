"""The code that a worker process runs, from the fork to its exit."""

from __future__ import annotations

import ctypes
import gc
import os
import signal
import threading
import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from queue import SimpleQueue
from typing import Any, NamedTuple, Self

import jax
import numpy as np

from pirjax.frontend import EAGER
from pirjax.io.dataloader import forked_jax, open_files
from pirjax.io.dataloader.channel import Channel, Incoming, Kind, Outgoing, pack
from pirjax.io.dataloader.collate import map_arrays
from pirjax.io.dataloader.errors import WorkerError
from pirjax.io.dataloader.fetcher import Fetcher
from pirjax.io.dataloader.pickling import Raised
from pirjax.io.dataloader.worker import WorkerInfo, become_worker
from pirjax.io.datasets import IterableDataset
from pirjax.runtime import allocator
from pirjax.runtime.processes.identity import rank_and_world_size

GRACE_SECONDS = 3.0
"""How long a worker that is no longer needed has to finish its sample. It may hold a lock."""
_PR_SET_PDEATHSIG = 1


class Setup(NamedTuple):
    """The settings of a loader's workers. They inherit it by forking, so it is never pickled."""

    fetcher: Fetcher
    num_workers: int
    seed: int
    init_fn: Callable[[int], None] | None
    shares_memory: bool


class Task(NamedTuple):
    """Asks for the batch at `key` or, from an iterable dataset, for the epoch's next one."""

    key: Any
    epoch: int
    open_epochs: list[int]


class Origin(NamedTuple):
    """Facts about the parent process, recorded just before it forks its workers."""

    pid: int
    is_main_thread: bool
    inheritance: forked_jax.Inheritance
    file_positions: dict[int, int]
    rank_and_world_size: tuple[int, int]

    @classmethod
    def here(cls) -> Self:
        is_main_thread = threading.current_thread() is threading.main_thread()
        inheritance, positions = forked_jax.Inheritance(), open_files.read_positions()
        return cls(os.getpid(), is_main_thread, inheritance, positions, rank_and_world_size())


def run(number: int, setup: Setup, channel: Channel, origin: Origin) -> None:
    gc.freeze()  # A collection would copy the parent's pages, and finalise its garbage.
    _reset_signals()
    if origin.is_main_thread:
        # `_Parent` notices a death too, but not while native code is stuck with the GIL. Linux
        # sends this signal when the forking thread ends, so other threads cannot ask for it.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
    allocator._tune()  # Otherwise each batch's samples would fault their pages in again.
    channel.close_others()
    open_files.reopen(origin.file_positions)
    parent = _Parent(channel, origin.pid)
    forked_jax.restart(origin.inheritance, parent.ask)
    info = WorkerInfo(number, setup.num_workers, setup.fetcher.dataset, setup.seed)
    become_worker(info, origin.rank_and_world_size)
    with EAGER, jax.default_device(None):
        _serve(number, setup, parent)


def _reset_signals() -> None:
    """Leave Ctrl-C to the parent, and drop its signal handlers, which may save a model."""
    signal.set_wakeup_fd(-1)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGINT, lambda *_: None)  # SIG_IGN would pass on to subprocesses.
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])


def _serve(number: int, setup: Setup, parent: _Parent) -> None:
    fetcher = setup.fetcher._replace(iterate=parent.while_needed)
    streams: dict[int, Iterator[Any]] = {}

    def reply_to(task: Task) -> Outgoing:
        if not isinstance(fetcher.dataset, IterableDataset):
            return _pack_batch(fetcher.fetch(task.key), setup.shares_memory)
        for epoch in streams.keys() - task.open_epochs:
            del streams[epoch]
        for batch in streams.setdefault(task.epoch, fetcher.stream()):
            return _pack_batch(batch, setup.shares_memory)
        return pack(Kind.END)

    failed_start = None
    try:
        if setup.init_fn is not None:
            setup.init_fn(number)
    except Exception as error:
        failed_start = pack(Kind.ERROR, Raised.of(error))
    for message in parent.while_needed(iter(parent.tasks.get, None)):
        try:
            parent.send(failed_start or reply_to(message.value()))
        except Exception as error:
            parent.send(pack(Kind.ERROR, Raised.of(error)))


def _pack_batch(batch: Any, shares_memory: bool) -> Outgoing:
    arrays = map_arrays(lambda x: np.asarray(x, order="C"), batch)
    try:
        return pack(Kind.BATCH, arrays, shares=shares_memory)
    except Exception as error:
        raise WorkerError(
            f"a batch cannot leave its worker, since it cannot be pickled: {error}",
            hint="return arrays, tensors and plain data, or pass num_workers=0",
        ) from error


class _Parent:
    """A worker's connection to its parent. Two threads read and write, so neither side blocks."""

    def __init__(self, channel: Channel, pid: int) -> None:
        self._channel, self._pid = channel, pid
        self.tasks: SimpleQueue[Incoming | None] = SimpleQueue()
        self._answers: SimpleQueue[Incoming | None] = SimpleQueue()
        self._outbox: SimpleQueue[Outgoing] = SimpleQueue()
        self._asking = threading.Lock()
        self._has_left, self._own_pid = False, os.getpid()
        for loop in self._read, self._write:
            threading.Thread(target=self._until_closed, args=[loop], daemon=True).start()

    def send(self, message: Outgoing) -> None:
        self._outbox.put(message)

    def ask(self, request: Any) -> Any:
        if os.getpid() != self._own_pid:
            raise WorkerError("a process that a DataLoader worker has forked cannot run new ops")
        with self._asking:
            self.send(pack(Kind.REQUEST, request))
            reply = None if self._has_left else self._answers.get()
        if reply is None:
            raise SystemExit
        if reply.kind is Kind.ERROR:
            raise reply.value().rebuild("the worker's parent process")
        return reply.value()

    def while_needed(self, items: Iterable[Any]) -> Iterator[Any]:
        for item in items:
            if self._has_left:
                raise SystemExit
            yield item

    def _read(self) -> None:
        while True:
            message = self._channel.receive(self._check)
            (self.tasks if message.kind is Kind.TASK else self._answers).put(message)

    def _write(self) -> None:
        while True:
            self._channel.send(self._outbox.get(), self._check)

    def _check(self) -> None:
        if os.getppid() != self._pid:
            raise ConnectionResetError("the parent process has died")

    def _until_closed(self, loop: Callable[[], None]) -> None:
        try:
            loop()
        except ConnectionError:
            self._has_left = True
            self.tasks.put(None)
            self._answers.put(None)
            time.sleep(GRACE_SECONDS)
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)
