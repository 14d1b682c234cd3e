"""Samplers, which choose the order in which a dataset is read and how it is batched.

As in Paddle, most shuffles come from NumPy's global generator, so `np.random.seed` gives its order.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from typing import Any, Generic, TypeVar

import numpy as np

from pirjax.errors import UsageError
from pirjax.io.datasets import IterableDataset, permutation
from pirjax.runtime.processes.identity import launched_rank_and_world_size

__all__ = [
    "BatchSampler",
    "DistributedBatchSampler",
    "RandomSampler",
    "Sampler",
    "SequenceSampler",
    "SubsetRandomSampler",
    "WeightedRandomSampler",
]

T = TypeVar("T")


def batches(items: Iterable[T], size: int, drop_last: bool) -> Iterator[list[T]]:
    """Lists of `size` items, and then the rest unless `drop_last` is set."""
    stream = iter(items)
    while len(chunk := list(itertools.islice(stream, size))) == size:
        yield chunk
    if chunk and not drop_last:
        yield chunk


def batch(
    reader: Callable[[], Iterable[T]], batch_size: int, drop_last: bool = False
) -> Callable[[], Iterator[list[T]]]:
    """Turn a function that yields samples into one that yields lists of them.

    Args:
        reader: Takes no arguments, and returns an iterable of samples.
        batch_size: The number of samples in each list.
        drop_last: Leave out a last batch that is smaller than the others.
    """
    UsageError.unless_counts(batch_size=int(batch_size))
    return lambda: batches(reader(), int(batch_size), drop_last)


class Sampler(Generic[T]):
    """Subclasses define `__iter__`, and `__len__` if a loader is to have one."""

    def __init__(self, data_source: Any = None) -> None:
        self.data_source = data_source

    def __iter__(self) -> Iterator[T]:
        raise NotImplementedError(f"{type(self).__name__} must define __iter__")


class SequenceSampler(Sampler[int]):
    """Every index, in order."""

    def __iter__(self) -> Iterator[int]:
        return iter(range(len(self)))

    def __len__(self) -> int:
        return len(self.data_source)


class RandomSampler(Sampler[int]):
    """Indices in a random order, drawn anew from `np.random` for each epoch.

    Args:
        data_source: The dataset. Only its length is used.
        replacement: Let an index be drawn more than once.
        num_samples: How many indices an epoch has. None means the dataset's length, which only
            `replacement` lets it exceed.
        generator: An iterator of indices to yield in place of random ones.
    """

    def __init__(
        self,
        data_source: Sized,
        replacement: bool = False,
        num_samples: int | None = None,
        generator: Iterator[int] | None = None,
    ) -> None:
        super().__init__(data_source)
        self.replacement, self._num_samples, self.generator = replacement, num_samples, generator
        UsageError.unless_counts(num_samples=(count := self.num_samples))
        if not replacement and count > (total := len(data_source)):
            raise UsageError(f"cannot draw {count} of {total} samples without replacement")

    @property
    def num_samples(self) -> int:
        return len(self.data_source) if self._num_samples is None else self._num_samples

    def __iter__(self) -> Iterator[int]:
        if self.generator is not None:
            yield from itertools.islice(self.generator, len(self))
        else:
            yield from np.random.choice(len(self.data_source), len(self), self.replacement).tolist()

    def __len__(self) -> int:
        return self.num_samples


class WeightedRandomSampler(Sampler[int]):
    """Indices drawn in proportion to their weights.

    Args:
        weights: A number of 0 or more for each sample; they need not add up to 1. Each row of a
            matrix is drawn from in turn.
        num_samples: How many indices to draw, for each row.
        replacement: Let an index be drawn more than once.
    """

    def __init__(self, weights: Any, num_samples: int, replacement: bool = True) -> None:
        UsageError.unless_counts(num_samples=num_samples)
        self.weights, self.num_samples, self.replacement = weights, num_samples, replacement

    def __iter__(self) -> Iterator[int]:
        rows, least = np.atleast_2d(self.weights), 1 if self.replacement else self.num_samples
        if rows.ndim != 2 or not (np.isfinite(rows) & (rows >= 0)).all():
            raise UsageError("weights must be a vector or matrix of finite, non-negative numbers")
        UsageError.unless((rows > 0).sum(1).min() >= least, f"{least} weights must be positive")
        for row in rows:
            drawn = np.random.choice(len(row), self.num_samples, self.replacement, row / row.sum())
            yield from drawn.tolist()

    def __len__(self) -> int:
        return self.num_samples * len(np.atleast_2d(self.weights))


class SubsetRandomSampler(Sampler[int]):
    """The given indices, in a random order."""

    def __init__(self, indices: Sequence[int]) -> None:
        UsageError.unless(len(indices), "there must be at least one index")
        self.indices = indices

    def __iter__(self) -> Iterator[int]:
        return (self.indices[i] for i in permutation(len(self)))

    def __len__(self) -> int:
        return len(self.indices)


class BatchSampler(Sampler[list[int]]):
    """Lists of indices: those of a dataset, shuffled or not, or those that a sampler yields.

    Args:
        dataset: A dataset whose indices to batch. Give either this or `sampler`.
        sampler: Yields the indices to batch.
        shuffle: Visit `dataset` in a new order each epoch. It cannot be combined with `sampler`.
        batch_size: The number of indices in each list.
        drop_last: Leave out a last batch that is smaller than the others.
    """

    def __init__(
        self,
        dataset: Sized | None = None,
        sampler: Iterable[int] | None = None,
        shuffle: bool = False,
        batch_size: int = 1,
        drop_last: bool = False,
    ) -> None:
        UsageError.unless((dataset is None) != (sampler is None), "give a dataset or a sampler")
        UsageError.unless(sampler is None or not shuffle, "a sampler's order cannot be shuffled")
        UsageError.unless(not isinstance(dataset, IterableDataset), "a stream has no indices")
        UsageError.unless_counts(batch_size=batch_size)
        if dataset is not None:
            sampler = RandomSampler(dataset) if shuffle else SequenceSampler(dataset)
        self.sampler: Any = sampler
        self.batch_size, self.shuffle, self.drop_last = batch_size, shuffle, drop_last

    def __iter__(self) -> Iterator[list[int]]:
        return batches(self.sampler, self.batch_size, self.drop_last)

    def __len__(self) -> int:
        full, rest = divmod(self._count(), self.batch_size)
        return full + bool(rest and not self.drop_last)

    def _count(self) -> int:
        return len(self.sampler)


class DistributedBatchSampler(BatchSampler):
    """One replica's share of the batches of a dataset.

    Args:
        dataset: Only its length is used. Indices are repeated so that all shares are equal.
        batch_size: The number of indices in each of this replica's batches.
        num_replicas: How many replicas share the dataset. None means all processes.
        rank: This replica's number, from 0. None means this process's rank.
        shuffle: Use an order seeded by the epoch, so that all replicas agree. The epoch advances
            with each pass, or is chosen by `set_epoch`.
        drop_last: Leave out a last batch that is smaller than the others.
    """

    def __init__(
        self,
        dataset: Sized,
        batch_size: int,
        num_replicas: int | None = None,
        rank: int | None = None,
        shuffle: bool = False,
        drop_last: bool = False,
    ) -> None:
        own_rank, world_size = launched_rank_and_world_size()
        self.nranks = world_size if num_replicas is None else num_replicas
        self.local_rank = rank = own_rank if rank is None else rank
        UsageError.unless_counts(batch_size=batch_size, num_replicas=self.nranks)
        UsageError.unless(0 <= self.local_rank < self.nranks, f"there is no replica {rank}")
        self.dataset, self.batch_size, self.epoch = dataset, batch_size, 0
        self.shuffle, self.drop_last = shuffle, drop_last
        self.num_samples = -(-len(dataset) // self.nranks)
        self.total_size = self.num_samples * self.nranks

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch

    def __iter__(self) -> Iterator[list[int]]:
        order = np.resize(np.arange(len(self.dataset)), self.total_size)
        if self.shuffle:
            np.random.RandomState(self.epoch).shuffle(order)
            self.epoch += 1
        for joint in batches(order.tolist(), self.batch_size * self.nranks, self.drop_last):
            share = len(joint) // self.nranks
            yield joint[self.local_rank * share :][:share]

    def _count(self) -> int:
        return self.num_samples
