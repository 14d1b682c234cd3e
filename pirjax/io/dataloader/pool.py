"""The parent's pool of worker processes. It starts, polls and stops them, and needs no thread."""

from __future__ import annotations

import itertools
import math
import multiprocessing
import os
import signal
import socket
import threading
import time
import warnings
import weakref
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from multiprocessing.util import Finalize
from typing import Any, NoReturn

from pirjax.frontend.tensor import PAYLOAD_LOCK
from pirjax.io.dataloader import forked_jax, process, threads
from pirjax.io.dataloader.channel import CHECK_SECONDS, Channel, Incoming, Kind, pack
from pirjax.io.dataloader.errors import WorkerError, WorkerTimeoutError
from pirjax.io.dataloader.pickling import Raised
from pirjax.io.dataloader.process import GRACE_SECONDS, Setup, Task

_FORKING = threading.RLock()
"""Keeps one thread from forking while another is forking or compiling for its workers."""


def _renew_lock() -> None:
    global _FORKING
    _FORKING = threading.RLock()


os.register_at_fork(after_in_child=_renew_lock)


@dataclass
class PendingTask:
    """A task that a worker has been given, and its reply once that has come."""

    worker: int
    reply: Incoming | None = None


@dataclass
class _Worker:
    number: int
    process: BaseProcess
    channel: Channel
    pending: deque[PendingTask] = field(default_factory=deque)
    is_lost: bool = False

    def __str__(self) -> str:
        return f"DataLoader worker {self.number} (pid {self.process.pid})"


class Pool:
    """Forked workers. They stop at `stop()`, when nothing refers to the pool, or at exit."""

    def __init__(self, setup: Setup) -> None:
        self.setup, self.lock = setup, threading.RLock()
        self.turns = itertools.cycle(range(setup.num_workers))
        """The order in which workers get tasks. As in Paddle, it carries on across epochs."""
        self.epochs: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()
        self._workers: list[_Worker] = []
        self._pid, self._timeout, self._deadline = os.getpid(), 0.0, math.inf
        self.stop = Finalize(self, _stop, [self._workers], exitpriority=0)
        try:
            self._start()
        except BaseException:
            self.stop()
            raise

    @property
    def is_running(self) -> bool:
        return self._pid == os.getpid() and self.stop.still_active()

    def _start(self) -> None:
        context = multiprocessing.get_context("fork")
        with _FORKING, PAYLOAD_LOCK:  # No other thread is halfway through replacing a weight.
            origin = process.Origin.here()
            self._unreadable = origin.inheritance.unreadable
            threads.wait_until_quiet()
            for number in range(self.setup.num_workers):
                ours, theirs = map(Channel, socket.socketpair())
                arguments = number, self.setup, theirs, origin
                child = context.Process(target=process.run, args=arguments, daemon=True)
                self._workers.append(_Worker(number, child, ours))
                with closing(theirs), _forking():
                    child.start()

    def set_timeout(self, seconds: float) -> None:
        """Limit the total time that calls may wait from now on. With 0 there is no limit."""
        self._timeout, self._deadline = seconds, time.monotonic() + (seconds or math.inf)

    def submit(self, number: int, key: Any, epoch: int) -> PendingTask:
        try:
            message = pack(Kind.TASK, Task(key, epoch, list(self.epochs)))
        except Exception as error:
            raise WorkerError(
                f"the sampler's indices cannot reach a worker, as they cannot be pickled: {error}"
            ) from error
        worker = self._workers[number]
        worker.pending.append(task := PendingTask(number))
        with self._communicating(worker), suppress(ConnectionError):  # Its replies are still read.
            worker.channel.send(message, partial(self._check, worker))
        return task

    def wait_for(self, task: PendingTask) -> Incoming:
        """Wait for a task's reply, and return it. This raises if any worker dies."""
        while task.reply is None:
            for worker in self._workers:
                if worker.is_lost:
                    self._raise_death(worker)
            self.poll(max(0, min(CHECK_SECONDS, self._deadline - time.monotonic())))
            if task.reply is None:
                self._check_time(self._workers[task.worker])
        return task.reply

    def poll(self, seconds: float) -> None:
        """Receive a message from each worker that has one. Wait up to `seconds` for the first."""
        workers = [worker for worker in self._workers if not worker.is_lost]
        # A dead worker's channel stays open if it has forked a process of its own.
        were_alive = [not seconds or worker.process.is_alive() for worker in workers]
        ready = wait([worker.channel.fileno() for worker in workers], seconds)
        for worker, was_alive in zip(workers, were_alive):
            if worker.channel.fileno() in ready:
                with self._communicating(worker):
                    self._receive(worker)
            elif not was_alive:
                worker.is_lost = True

    def error_in(self, task: PendingTask, reply: Incoming) -> BaseException:
        raised: Raised = reply.value()
        return raised.rebuild(str(self._workers[task.worker]))

    def _receive(self, worker: _Worker) -> None:
        message = worker.channel.receive(partial(self._check, worker))
        if message.kind is not Kind.REQUEST:
            worker.pending.popleft().reply = message
            return
        start = time.monotonic()
        try:
            with _FORKING:
                value = forked_jax.answer(message.value(), self._unreadable)
            reply = pack(Kind.ANSWER, value, shares=self.setup.shares_memory)
        except Exception as error:
            reply = pack(Kind.ERROR, Raised.of(error))
        self._deadline += time.monotonic() - start  # This does not count as the worker's time.
        worker.channel.send(reply, partial(self._check, worker))

    @contextmanager
    def _communicating(self, worker: _Worker) -> Iterator[None]:
        try:
            yield
        except ConnectionError:
            worker.is_lost = True
        except BaseException:  # Half a message may be left in the channel.
            self.stop()
            raise

    def _check(self, worker: _Worker) -> None:
        if not worker.process.is_alive():
            raise ConnectionResetError(f"{worker} has died")
        self._check_time(worker)

    def _check_time(self, worker: _Worker) -> None:
        if time.monotonic() >= self._deadline:
            worker.process.kill()
            self.stop()
            raise WorkerTimeoutError(
                f"{worker} gave no batch within the timeout of {self._timeout} s",
                hint="timeout=0 waits without a limit",
            )

    def _raise_death(self, worker: _Worker) -> NoReturn:
        self.stop()
        code = worker.process.exitcode
        if code is None or code >= 0:
            raise WorkerError(f"{worker} exited unexpectedly, with status {code}")
        raise WorkerError(
            f"{worker} was killed by signal {-code} ({signal.strsignal(-code)})",
            hint="the system may have run out of memory; try fewer workers or smaller batches"
            if code == -signal.SIGKILL
            else "with num_workers=0, a debugger or `python -X faulthandler` shows where",
        )


@contextmanager
def _forking() -> Iterator[None]:
    """Block Ctrl-C until the worker has its own handler, and let a daemon process fork workers.

    Python forbids the latter because they could be orphaned, but these exit when their parent does.
    """
    current = multiprocessing.current_process()
    was_daemon, current.daemon = current.daemon, False
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        with warnings.catch_warnings():  # `forked_jax` prevents the deadlock that is warned of.
            warnings.filterwarnings("ignore", r".*\bfork\(\).* deadlock")
            yield
    finally:
        current.daemon = was_daemon
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _stop(workers: list[_Worker]) -> None:
    started = [worker.process for worker in workers if worker.process.pid is not None]
    deadline = time.monotonic() + GRACE_SECONDS
    try:
        for worker in workers:
            worker.channel.hang_up()
            worker.pending.clear()
        for child in started:
            child.join(max(0, deadline - time.monotonic()))
    finally:
        for child in started:
            child.kill()
            child.join()
