"""`spawn`, which runs a function in several processes."""

from __future__ import annotations

import multiprocessing
import os
import pickle
import time
import traceback
from collections.abc import Callable, Iterable
from multiprocessing.connection import wait
from multiprocessing.reduction import ForkingPickler
from queue import Empty, SimpleQueue
from typing import Any

import jax

from pirjax.distributed.launch import lifetime
from pirjax.distributed.launch.job import Job, choose_gpus, locate
from pirjax.errors import ArgumentError, ProcessError, UnsupportedError
from pirjax.runtime.processes import joining
from pirjax.runtime.watchdog import Watchdog, exit_now

_OPTIONS = "start_method", "gpus", "ips", "backend"


def spawn(
    func: Callable[..., Any],
    args: Iterable[Any] = (),
    nprocs: int = -1,
    join: bool = True,
    daemon: bool = False,
    **options: Any,
) -> MultiprocessContext:
    """Call `func(*args)` in each of several new processes, which form one distributed run.

    Args:
        func: A function that can be pickled. Each process imports its module anew.
        args: Its arguments, which are pickled too.
        nprocs: How many processes. -1 means one for each GPU or, without any, for each core.
        join: Wait for them, and raise `ProcessError` if one fails.
        daemon: Make them daemons of `multiprocessing`.
        **options: `gpus`, such as "0,1"; `backend`, which is "gloo", "nccl" or "auto"; `ips`, the
            machines' addresses with commas between; `start_method`, "spawn" or "forkserver".

    Returns:
        A context, with `join(timeout)`, and in `return_queues` what each call has returned.
    """
    if unknown := sorted(options.keys() - {*_OPTIONS}):
        raise ArgumentError(f"spawn has no option {unknown[0]!r}; it has {', '.join(_OPTIONS)}")
    if (method := options.get("start_method") or "spawn") == "fork":
        raise UnsupportedError("XLA does not survive a fork", hint='use start_method="spawn"')
    backend = options.get("backend") or "auto"
    gpus = choose_gpus(options.get("gpus"), backend)
    count = (len(gpus) or os.cpu_count() or 1) if nprocs == -1 else nprocs
    job = Job(count, gpus, locate(ips=options.get("ips")))
    context = MultiprocessContext()
    try:
        for variables in job.environments():
            context.start(method, _Call(func, tuple(args)), variables, daemon)
        while join and not context.join():
            pass
    except BaseException:
        context.stop()
        raise
    return context


class _Returned(SimpleQueue[Any]):
    """Has what one process's call returns. Reading it waits for that."""

    def __init__(self, receive: Callable[[float | None], bool]) -> None:
        self._receive = receive

    def get(self, block: bool = True, timeout: float | None = None) -> Any:
        deadline = time.monotonic() + (timeout or 0) if timeout is not None or not block else None
        while self.empty():
            left = None if deadline is None else max(deadline - time.monotonic(), 0)
            if (self._receive(left) or left == 0) and self.empty():
                raise Empty
        return super().get()


class MultiprocessContext:
    """The `processes` that `spawn` has started."""

    def __init__(self) -> None:
        self.processes: list[Any] = []
        self.return_queues: list[_Returned] = []
        self._reports: dict[Any, int] = {}
        """For each pipe on which a process has yet to report, its position."""
        self._tracebacks: dict[int, str] = {}

    def start(self, method: str, call: _Call, variables: dict[str, str], daemon: bool) -> None:
        context: Any = multiprocessing.get_context(method)
        reader, writer = context.Pipe(duplex=False)
        process = context.Process(target=_run, args=(call, variables, writer), daemon=daemon)
        with writer, lifetime.environment(variables):  # Its imports may already ask for its rank.
            process.start()
        self._reports[reader] = len(self.processes)
        self.processes.append(process)
        self.return_queues.append(_Returned(self.join))

    def join(self, timeout: float | None = None) -> bool:
        """Wait for news, and say whether all have ended. If one has failed, stop all and raise."""
        running = [process.sentinel for process in self.processes if process.exitcode is None]
        if running and not any(process.exitcode for process in self.processes):
            wait([*running, *self._reports], timeout)
        statuses = [process.exitcode for process in self.processes]
        for reader in wait(list(self._reports), 0):
            self._read_report(reader)
        if (culprit := lifetime.culprit(statuses)) is not None:
            self.stop()
            account = self._tracebacks.get(culprit, "")
            raise ProcessError(f"process {culprit} {lifetime.ending(statuses[culprit])}\n{account}")
        return None not in statuses

    def stop(self) -> None:
        deadline = time.monotonic() + lifetime.GRACE_SECONDS
        for process in self.processes:
            process.terminate()
        for process in self.processes:
            process.join(max(deadline - time.monotonic(), 0))
            process.kill()
            process.join()

    def _read_report(self, reader: Any) -> None:
        position = self._reports.pop(reader)
        with reader:
            try:
                has_returned, content = reader.recv()
            except (EOFError, OSError):
                return
        if has_returned:
            self.return_queues[position].put(content)
        else:
            self._tracebacks[position] = content


class _Call:
    """Arrives as bytes, since unpickling a tensor would start XLA before the processes meet."""

    def __init__(self, function: Callable[..., Any], args: tuple[Any, ...]) -> None:
        self._parts = function, args

    def __reduce__(self) -> tuple[Any, ...]:
        return bytes, (bytes(ForkingPickler.dumps(self._parts)),)


def _run(call: bytes, variables: dict[str, str], writer: Any) -> None:
    parent: Any = multiprocessing.parent_process()
    lifetime.die_with_parent(parent.sentinel)
    os.environ.update(variables)
    try:
        joining.join()
        function, args = pickle.loads(call)
        writer.send((True, function(*args)))
    except SystemExit as request:
        if status := lifetime.status_of(request):
            exit_now(status)
    except BaseException:
        writer.send((False, traceback.format_exc()))
        exit_now(1)
    if Watchdog.current is not None:  # `multiprocessing` does not always run exit handlers.
        Watchdog.current.finish()
        jax.distributed.shutdown()
