"""`DataLoader`, which iterates over a dataset in batches, in this process or in workers."""

from __future__ import annotations

import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from pirjax.errors import UnsupportedError, UsageError
from pirjax.frontend import EAGER, Tensor, in_static_mode
from pirjax.frontend.structure import tensors as tensors_in
from pirjax.io.dataloader.collate import as_tensors, into_tensors
from pirjax.io.dataloader.fetcher import Fetcher
from pirjax.io.datasets import IterableDataset
from pirjax.io.samplers import BatchSampler, RandomSampler
from pirjax.runtime import DeviceLike

if TYPE_CHECKING:
    from pirjax.io.dataloader.pool import Pool

_CAN_FORK = sys.platform == "linux"


class _Waiting(threading.local):
    seconds = 0.0


WAITING = _Waiting()
"""How long this thread has waited for batches in all, which the profiler reports."""


class DataLoader:
    """Yields batches of tensors. Each loop over it is an epoch.

    Args:
        dataset: Samples by index, or an `IterableDataset`.
        feed_list: In static mode, the inputs that a batch's fields feed.
        places: The device that batches go to. By default, the current one.
        return_list: In static mode, False yields a list of one feed, with `feed_list`'s names.
        batch_sampler: Yields each batch's indices. It replaces the next three arguments.
        batch_size: With None, samples are yielded as they are.
        shuffle: Visit the samples in a new order each epoch, drawn from `np.random`.
        drop_last: Leave out a last batch that is smaller than the others.
        collate_fn: Makes a batch of a list of samples. By default, each field is stacked.
        num_workers: How many processes to fork for loading. With 0, batches are loaded in this
            process, on demand, and the remaining arguments do not apply.
        use_buffer_reader: Put batches that are ready on the device before they are asked for.
        reader_buffer_size: How many batches may wait there.
        prefetch_factor: How many batches each worker loads ahead.
        use_shared_memory: Hand large arrays over in shared memory, and not through a socket.
        timeout: Raise `TimeoutError` after waiting so many seconds for a batch. 0 sets no limit.
        worker_init_fn: Called in each new worker, once it is seeded, with its id.
        persistent_workers: Keep the workers, with their copies of the dataset, for later epochs.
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
        timeout: float = 0,
        worker_init_fn: Callable[[int], None] | None = None,
        persistent_workers: bool = False,
    ) -> None:
        self._is_stream = isinstance(dataset, IterableDataset)
        self.places: list[Any] = list(places) if isinstance(places, (list, tuple)) else [places]
        if len(self.places) != 1:
            raise UnsupportedError(f"a DataLoader feeds one place, not {len(self.places)}")
        UsageError.unless(min(num_workers, timeout) >= 0, "num_workers or timeout is negative")
        UsageError.unless_counts(prefetch_factor=prefetch_factor)
        if use_buffer_reader:
            UsageError.unless_counts(reader_buffer_size=reader_buffer_size)
        if num_workers and not _CAN_FORK:
            warnings.warn("workers need Linux, so this process loads the data", stacklevel=2)
            num_workers = 0
        if self._is_stream and (batch_sampler is not None or shuffle):
            raise UsageError("an IterableDataset can be neither shuffled nor sampled")
        if batch_sampler is not None and (batch_size != 1 or shuffle or drop_last):
            raise UsageError("batch_sampler replaces batch_size, shuffle and drop_last")
        self._yields_feeds = not return_list and in_static_mode()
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
        self.use_buffer_reader, self.reader_buffer_size = use_buffer_reader, reader_buffer_size
        self.prefetch_factor, self.use_shared_memory = prefetch_factor, use_shared_memory
        self.timeout, self._shuffle = timeout, shuffle
        self._persistent_workers = persistent_workers
        self._pool: Pool | None = None

    def __len__(self) -> int:
        UsageError.unless(not self._is_stream, "a loader of an IterableDataset has no length")
        return len(self.dataset if self.batch_sampler is None else self.batch_sampler)

    def __iter__(self) -> Iterator[Any]:
        is_batched = self.batch_sampler is not None or self.batch_size is not None
        fetcher = Fetcher(
            self.dataset, self.collate_fn, is_batched, self.batch_size, self.drop_last
        )
        load = self._load_in_workers if self.num_workers else self._load_here
        batches = load(fetcher, self._keys())
        return _DataLoaderIterBase(
            map(self._as_feeds, batches) if self._yields_feeds else batches, self
        )

    __call__ = __iter__

    def __getstate__(self) -> dict[str, Any]:
        """A copy starts workers of its own."""
        return vars(self) | {"_pool": None}

    def _keys(self) -> Iterator[Any] | None:
        if self._is_stream:
            return None
        if self.batch_sampler is not None:
            return map(list, self.batch_sampler)
        count = len(self.dataset)
        return iter(RandomSampler(self.dataset) if self._shuffle and count else range(count))

    def _load_here(self, fetcher: Fetcher, keys: Iterator[Any] | None) -> Iterator[Any]:
        batches = fetcher.stream() if keys is None else (fetcher.fetch(key) for key in keys)
        end = object()
        while True:
            with EAGER:
                batch = next(batches, end)
            if batch is end:
                return
            yield as_tensors(batch, self.places[0])

    def _load_in_workers(self, fetcher: Fetcher, keys: Iterator[Any] | None) -> Iterator[Any]:
        # These would slow `import pirjax` down, and they need Linux.
        from pirjax.io.dataloader.epoch import Epoch, Options
        from pirjax.io.dataloader.pool import Pool
        from pirjax.io.dataloader.process import Setup

        pool = self._pool
        if pool is None or not pool.is_running:
            seed, init_fn = np.random.randint(sys.maxsize), self.worker_init_fn
            pool = Pool(Setup(fetcher, self.num_workers, seed, init_fn, self.use_shared_memory))
            self._pool = pool if self._persistent_workers else None
        buffer_size = self.reader_buffer_size if self.use_buffer_reader else 0
        options = Options(self.prefetch_factor, buffer_size, self.timeout, self._persistent_workers)
        return Epoch(pool, keys, partial(into_tensors, place=self.places[0]), options)

    def _as_feeds(self, tensors: Any) -> list[dict[str, Tensor]]:
        fields, wanted = tensors_in(tensors), len(self.feed_list)
        if len(fields) != wanted:
            raise UsageError(f"a batch has {len(fields)} tensors, but feed_list has {wanted}")
        return [{target.name: field for target, field in zip(self.feed_list, fields)}]


class _DataLoaderIterBase(Iterator[Any]):
    """An iterator with a length, which progress bars ask for. Libraries know it by this name."""

    def __init__(self, batches: Iterator[Any], loader: DataLoader) -> None:
        self._batches, self._loader = batches, loader
        self._dataset, self._batch_sampler = loader.dataset, loader.batch_sampler

    def __next__(self) -> Any:
        start = time.perf_counter() - WAITING.seconds  # A loader inside this one counts once.
        try:
            return next(self._batches)
        finally:
            WAITING.seconds = time.perf_counter() - start

    def __len__(self) -> int:
        return len(self._loader)

    def __bool__(self) -> bool:
        return True
