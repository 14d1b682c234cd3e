"""The batches of one pass over a dataset or a loader."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise
from typing import Any, NamedTuple

from pirjax import io
from pirjax.errors import UsageError
from pirjax.utils import flatten


class Batch(NamedTuple):
    fields: list[Any]
    size: int
    """Over all processes."""
    is_shared: bool
    """Whether the other processes have the rest of it."""


def as_loader(
    data: Any, batch_size: int, num_workers: int, shuffle: bool = False, drop_last: bool = False
) -> Iterable[Any]:
    """A loader of a dataset, or of this process's share. Anything else already yields batches."""
    if isinstance(data, io.IterableDataset):
        return io.DataLoader(
            data, batch_size=batch_size, drop_last=drop_last, num_workers=num_workers
        )
    if isinstance(data, io.Dataset):
        dataset: Any = data
        sampler = io.DistributedBatchSampler(dataset, batch_size, None, None, shuffle, drop_last)
        return io.DataLoader(data, batch_sampler=sampler, num_workers=num_workers)
    is_iterable = isinstance(data, Iterable) or hasattr(data, "__getitem__")
    UsageError.unless(is_iterable, f"expected a dataset or a loader, not {type(data).__name__}")
    loader: Iterable[Any] = data
    return loader


def count_batches(loader: Any, limit: int | None = None) -> int | None:
    """None for a stream."""
    try:
        return len(loader) if limit is None else min(len(loader), limit)
    except TypeError:
        return None


def batches(loader: Any, limit: int | None = None, drops_repeats: bool = False) -> Iterator[Batch]:
    """With `drops_repeats`, sizes leave out the samples that fill up the processes' last shares."""
    sampler: Any = getattr(loader, "batch_sampler", None)
    processes = sampler.nranks if isinstance(sampler, io.DistributedBatchSampler) else 1
    seen = 0
    for fields in map(flatten, islice(loader, limit)):
        shape = getattr(fields[0], "shape", None)
        size = (shape[0] if shape else 1) * processes
        if drops_repeats and processes > 1:
            size = min(size, len(sampler.dataset) - seen)
        seen += size
        yield Batch(fields, size, processes > 1)


def with_updates(loader: Any, limit: int | None, period: int) -> Iterator[tuple[Batch, bool]]:
    """Each batch, and whether the weights are updated after it: in each period, and at the end."""
    count, stream = count_batches(loader), batches(loader, limit)
    if count is None and period > 1:  # Only the next batch can tell whether this is the last.
        for step, (batch, following) in enumerate(pairwise(chain(stream, [None])), 1):
            assert batch is not None
            yield batch, step % period == 0 or following is None
    else:
        for step, batch in enumerate(stream, 1):
            yield batch, step % period == 0 or step == count
