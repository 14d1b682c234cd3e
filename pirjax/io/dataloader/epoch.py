"""One pass over a dataset by a pool of workers."""

from __future__ import annotations

import itertools
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from pirjax.io.dataloader.channel import Kind
from pirjax.io.dataloader.errors import WorkerError
from pirjax.io.dataloader.pool import PendingTask, Pool

_NUMBERS = itertools.count()


class Options(NamedTuple):
    prefetch_factor: int
    """How many batches each worker is asked for ahead."""
    buffer_size: int
    """How many received batches are put on the device before they are asked for."""
    timeout: float
    keeps_pool: bool


class Epoch(Iterator[Any]):
    """Workers take turns, so the order of batches does not depend on their speed.

    `keys` is None for an iterable dataset, whose workers drop out as their streams end.
    """

    def __init__(
        self,
        pool: Pool,
        keys: Iterator[Any] | None,
        to_tensors: Callable[[Any], Any],
        options: Options,
    ) -> None:
        self._pool: Pool | None = pool
        self._keys, self._to_tensors, self._options = keys, to_tensors, options
        self._tasks: deque[PendingTask] = deque()
        self._buffer: deque[Any] = deque()
        """The tensors of the first few tasks."""
        self._sampler_error: Exception | None = None
        self._number = next(_NUMBERS)
        try:
            with pool.lock:
                pool.epochs[self._number] = self
                pool.set_timeout(options.timeout)
                for worker in list(range(pool.setup.num_workers)) * options.prefetch_factor:
                    self._submit(pool, worker)
        except BaseException:
            pool.stop()
            raise

    def __next__(self) -> Any:
        if (pool := self._pool) is None:
            raise StopIteration
        with pool.lock:
            try:
                return self._next(pool)
            except BaseException as error:
                self._pool = None
                self._tasks.clear()
                self._buffer.clear()
                del pool.epochs[self._number]
                if not (self._options.keeps_pool and isinstance(error, Exception)):
                    pool.stop()
                raise

    def _next(self, pool: Pool) -> Any:
        if not pool.is_running:
            raise WorkerError(
                "this iterator's workers have been stopped, or belong to another process",
                hint="iterate over the DataLoader again",
            )
        pool.set_timeout(self._options.timeout)
        while self._tasks:
            reply = pool.wait_for(task := self._tasks.popleft())
            if reply.kind is Kind.ERROR:
                error = pool.error_in(task, reply)
                if isinstance(error, StopIteration):  # It would pass for the end of the epoch.
                    raise WorkerError("the dataset raised StopIteration") from error
                raise error
            if reply.kind is Kind.BATCH:
                pool.set_timeout(self._options.timeout)
                self._submit(pool, task.worker)
                batch = self._buffer.popleft() if self._buffer else self._to_tensors(reply.value())
                self._fill_buffer(pool)
                return batch
        raise self._sampler_error or StopIteration

    def _submit(self, pool: Pool, stream_worker: int) -> None:
        if self._keys is None:
            self._tasks.append(pool.submit(stream_worker, None, self._number))
            return
        try:
            key = next(self._keys)
        except Exception as error:
            self._keys = iter(())
            if not isinstance(error, StopIteration):  # The batches before it come first.
                self._sampler_error = error
        else:
            self._tasks.append(pool.submit(next(pool.turns), key, self._number))

    def _fill_buffer(self, pool: Pool) -> None:
        """Start copying the next batches to the device, while the caller works on this one."""
        pool.poll(0)
        with suppress(Exception):  # It is raised again in that batch's turn.
            for task in list(self._tasks)[len(self._buffer) : self._options.buffer_size]:
                if task.reply is None or task.reply.kind is not Kind.BATCH:
                    break
                self._buffer.append(self._to_tensors(task.reply.value()))
