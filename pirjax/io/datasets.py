"""Collections of samples, and ways to combine them."""

from __future__ import annotations

import bisect
import itertools
import math
import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Generic, TypeVar

import numpy as np

from pirjax.errors import OutOfRangeError, UsageError
from pirjax.frontend import GENERATOR, Tensor
from pirjax.frontend.generator import Generator
from pirjax.frontend.interpreter import ops_are_intercepted

__all__ = [
    "ChainDataset",
    "ComposeDataset",
    "ConcatDataset",
    "Dataset",
    "IterableDataset",
    "Subset",
    "TensorDataset",
    "random_split",
]

T = TypeVar("T")


class Dataset(Generic[T]):
    """Samples by index. Subclasses define `__getitem__` and `__len__`."""

    def __getitem__(self, idx: int) -> T:
        raise NotImplementedError(f"{type(self).__name__} must define __getitem__")

    def __len__(self) -> int:
        raise NotImplementedError(f"{type(self).__name__} must define __len__")


class IterableDataset(Dataset[T]):
    """A stream of samples. Subclasses define `__iter__`."""

    def __iter__(self) -> Iterator[T]:
        raise NotImplementedError(f"{type(self).__name__} must define __iter__")

    def __getitem__(self, idx: int) -> T:
        raise UsageError("an IterableDataset cannot be indexed")

    def __len__(self) -> int:
        raise UsageError("an IterableDataset has no length")


class TensorDataset(Dataset[tuple[Tensor, ...]]):
    """Sample i holds row i of each tensor."""

    def __init__(self, tensors: Sequence[Tensor]) -> None:
        rows = [tensor.shape[0] for tensor in tensors]
        UsageError.unless(len(set(rows)) == 1, f"the tensors must have equal lengths, not {rows}")
        self.tensors = tensors

    def __getitem__(self, index: int) -> tuple[Tensor, ...]:
        return tuple(_row(tensor, index) for tensor in self.tensors)

    def __len__(self) -> int:
        return int(self.tensors[0].shape[0])


def _row(tensor: Tensor, index: Any) -> Tensor:
    """Index a tensor on the host if no gradient or trace needs it, which is cheaper than an op."""
    is_plain = isinstance(tensor, Tensor) and not tensor.wants_gradient
    if is_plain and isinstance(index, (int, np.integer)) and not ops_are_intercepted():
        return Tensor(tensor.read("a sample")[index])
    return tensor[index]


def _parts(datasets: Iterable[Any], *, iterable: bool) -> list[Any]:
    parts = list(datasets)
    if not parts or any(isinstance(part, IterableDataset) != iterable for part in parts):
        which = "all" if iterable else "none"
        raise UsageError(f"expected one or more datasets, {which} of them iterable")
    return parts


class ComposeDataset(Dataset[tuple[Any, ...]]):
    """Sample i holds the fields of sample i of each dataset."""

    def __init__(self, datasets: Iterable[Dataset[Any]]) -> None:
        self.datasets = _parts(datasets, iterable=False)
        sizes = list(map(len, self.datasets))
        UsageError.unless(len(set(sizes)) == 1, f"the datasets must be equally long, not {sizes}")

    def __getitem__(self, idx: int) -> tuple[Any, ...]:
        samples = (dataset[idx] for dataset in self.datasets)
        fields = (each if isinstance(each, (list, tuple)) else [each] for each in samples)
        return tuple(itertools.chain(*fields))

    def __len__(self) -> int:
        return len(self.datasets[0])


class ChainDataset(IterableDataset[Any]):
    """One stream after another."""

    def __init__(self, datasets: Iterable[IterableDataset[Any]]) -> None:
        self.datasets = _parts(datasets, iterable=True)

    def __iter__(self) -> Iterator[Any]:
        return itertools.chain(*self.datasets)


class ConcatDataset(Dataset[Any]):
    """One indexed dataset after another."""

    def __init__(self, datasets: Iterable[Dataset[Any]]) -> None:
        self.datasets = _parts(datasets, iterable=False)
        self.cumulative_sizes = list(itertools.accumulate(map(len, self.datasets)))

    def __getitem__(self, idx: int) -> Any:
        if not -len(self) <= idx < len(self):
            raise OutOfRangeError(f"index {idx} is out of range for {len(self)} samples")
        idx %= len(self)
        part = bisect.bisect(self.cumulative_sizes, idx)
        return self.datasets[part][idx - (self.cumulative_sizes[part - 1] if part else 0)]

    def __len__(self) -> int:
        return self.cumulative_sizes[-1]


class Subset(Dataset[T]):
    """The samples of `dataset` at `indices`.

    Args:
        dataset: Samples by index. It is not copied.
        indices: Sample i of the subset is `dataset[indices[i]]`. An index may repeat.
    """

    def __init__(self, dataset: Dataset[T], indices: Sequence[int]) -> None:
        self.dataset, self.indices = dataset, indices

    def __getitem__(self, idx: int) -> T:
        return self.dataset[self.indices[idx]]

    def __len__(self) -> int:
        return len(self.indices)


def permutation(count: int, generator: Generator | None = None) -> list[int]:
    """A random order that `paddle.seed` makes repeat."""
    rng = np.random.default_rng((generator or GENERATOR).next_key())
    return list(map(int, rng.permutation(count)))


def random_split(
    dataset: Dataset[T], lengths: Sequence[float], generator: Generator | None = None
) -> list[Subset[T]]:
    """Deal the samples at random into subsets that do not overlap.

    Args:
        dataset: Samples by index, with a length.
        lengths: The subsets' sizes: counts that add up to the dataset's length, or fractions that
            add up to 1. What rounding leaves over goes to the first subsets.
        generator: The source of the order. None means the global one, which `paddle.seed` sets.
    """
    total, counts = len(dataset), list(map(int, lengths))
    if math.isclose(sum(lengths), 1):
        floors = [math.floor(total * fraction) for fraction in lengths]
        counts = [count + (i < total - sum(floors)) for i, count in enumerate(floors)]
        if 0 in counts:
            warnings.warn(f"split {counts.index(0)} gets no samples", stacklevel=2)
    if sum(counts) != total or min(counts) < 0:
        raise UsageError(f"the lengths {list(lengths)} do not divide up {total} samples")
    order = iter(permutation(total, generator))
    return [Subset(dataset, list(itertools.islice(order, count))) for count in counts]
