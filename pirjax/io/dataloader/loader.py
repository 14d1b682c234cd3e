"""Iterating over a dataset in batches."""

from __future__ import annotations

import itertools
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple

import numpy as np

from pirjax.backend import DeviceLike
from pirjax.dispatch import STATE, Tensor, tracing
from pirjax.errors import UnsupportedError, UsageError
from pirjax.io.dataloader.collate import as_tensors, default_collate_fn
from pirjax.io.dataloader.worker import Worker
from pirjax.io.datasets import IterableDataset
from pirjax.io.samplers import BatchSampler, batches
from pirjax.jit.structure import leaves


class _Source(NamedTuple):
    """A dataset, and the context in which it is read."""

    dataset: Any
    active: Callable[[], AbstractContextManager[None]]


class DataLoader:
    """Yields batches of tensors or, with `batch_size=None`, single samples.

    Everything is loaded in this process, on demand. With `num_workers`, the workers take turns and
    give the batches that Paddle's processes would; each has a shallow copy of the dataset. The
    arguments about buffers, shared memory and `timeout` therefore change nothing.

    In static mode, `return_list=False` yields a list of one feed, with the names of `feed_list`.
    """

    def __init__(
        self,
        dataset: Any,
        feed_list: Sequence[Tensor] | None = None,
        places: DeviceLike | Sequence[DeviceLike] = None,
        return_list: bool = True,
        batch_sampler: Iterable[Sequence[int]] | None = None,
        batch_size: int | None = 1,
        shuffle: bool = False,
        drop_last: bool = False,
        collate_fn: Callable[[Any], Any] | None = None,
        num_workers: int = 0,
        use_buffer_reader: bool = True,
        reader_buffer_size: int = 2,
        prefetch_factor: int = 2,
        use_shared_memory: bool = True,
        timeout: int = 0,
        worker_init_fn: Callable[[int], None] | None = None,
        persistent_workers: bool = False,
    ) -> None:
        self._is_stream = isinstance(dataset, IterableDataset)
        self.places: list[Any] = list(places) if isinstance(places, (list, tuple)) else [places]
        if len(self.places) != 1:
            raise UnsupportedError(f"a DataLoader feeds one place, not {len(self.places)}")
        UsageError.unless(min(num_workers, timeout) >= 0, "num_workers or timeout is negative")
        UsageError.unless(
            not self._is_stream or (batch_sampler is None and not shuffle),
            "an IterableDataset can be neither shuffled nor sampled",
        )
        UsageError.unless(
            batch_sampler is None or (batch_size == 1 and not shuffle and not drop_last),
            "batch_sampler replaces batch_size, shuffle and drop_last",
        )
        self._yields_feeds = not return_list and STATE.trace is not None
        UsageError.unless(feed_list or not self._yields_feeds, "feeds need a feed_list")
        if batch_sampler is not None:
            batch_size = None
        elif batch_size is not None:
            UsageError.unless_counts(batch_size=batch_size)
            if not self._is_stream:
                batch_sampler = BatchSampler(dataset, None, shuffle, batch_size, drop_last)
        self.dataset, self.feed_list, self.collate_fn = dataset, feed_list or [], collate_fn
        self.batch_sampler: Any = batch_sampler
        self.batch_size, self.drop_last = batch_size, drop_last
        self.num_workers, self.worker_init_fn = num_workers, worker_init_fn
        self._persistent_workers = persistent_workers
        self._workers: list[_Source] = []

    def __len__(self) -> int:
        UsageError.unless(not self._is_stream, "a loader of an IterableDataset has no length")
        return len(self.dataset if self.batch_sampler is None else self.batch_sampler)

    def __iter__(self) -> Iterator[Any]:
        read = self._stream if self._is_stream else self._index
        return map(self._deliver, read(self._sources()))

    __call__ = __iter__

    def _sources(self) -> list[_Source]:
        if not self.num_workers:
            return [_Source(self.dataset, nullcontext)]
        if not (self._persistent_workers and self._workers):
            seed, self._workers = np.random.randint(sys.maxsize), []
            for number in range(self.num_workers):
                worker = Worker(number, self.num_workers, self.dataset, seed)
                self._workers.append(_Source(worker.info.dataset, worker.active))
                if self.worker_init_fn is not None:
                    with worker.active(), tracing(None):
                        self.worker_init_fn(number)
        return self._workers

    def _index(self, sources: list[_Source]) -> Iterator[Any]:
        is_batched = self.batch_sampler is not None
        keys: Any = self.batch_sampler if is_batched else range(len(self.dataset))
        for key, (dataset, active) in zip(keys, itertools.cycle(sources)):
            with active(), tracing(None):
                batch = self._collate([dataset[i] for i in key] if is_batched else dataset[key])
            yield batch

    def _stream(self, sources: list[_Source]) -> Iterator[Any]:
        def read(dataset: Iterable[Any]) -> Iterator[Any]:
            size = self.batch_size
            samples = batches(dataset, size, self.drop_last) if size else dataset
            yield from map(self._collate, samples)

        turns = deque((read(dataset), active) for dataset, active in sources)
        while turns:
            stream, active = turns.popleft()
            with active(), tracing(None):
                found = list(itertools.islice(stream, 1))
            if found:
                turns.append((stream, active))
                yield found[0]

    def _collate(self, samples: Any) -> Any:
        if self.collate_fn is not None:
            return self.collate_fn(samples)
        is_batched = self.batch_sampler is not None or self.batch_size is not None
        return default_collate_fn(samples) if is_batched else samples

    def _deliver(self, batch: Any) -> Any:
        tensors = as_tensors(batch, self.places[0])
        if not self._yields_feeds:
            return tensors
        fields = [tensor for _, tensor in leaves(tensors)]
        UsageError.unless(
            len(fields) == len(self.feed_list),
            f"a batch has {len(fields)} tensors, but feed_list has {len(self.feed_list)}",
        )
        return [{target.name: field for target, field in zip(self.feed_list, fields)}]
