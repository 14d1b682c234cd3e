"""What `x.shape` and `x.size` give."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable
from typing import Any


class VaryingSize:
    """The base class of `sizes.SymbolicSize`, which a `Size` may hold beside ints."""

    def as_count(self) -> CallableCount:
        raise NotImplementedError


class Size(list[Any]):
    """A list of sizes that also equals, and joins with, a tuple."""

    def __init__(self, sizes: Iterable[Any] = ()) -> None:
        super().__init__([n if isinstance(n, VaryingSize) else operator.index(n) for n in sizes])

    def numel(self) -> Any:
        """The product of the sizes."""
        return math.prod(self)

    def __getitem__(self, index: Any) -> Any:
        found = list.__getitem__(self, index)
        return unchecked_size(found) if isinstance(index, slice) else found

    def __add__(self, other: Any) -> Any:
        return (
            unchecked_size([*self, *other]) if isinstance(other, (list, tuple)) else NotImplemented
        )

    def __radd__(self, other: Any) -> Any:
        return (
            unchecked_size([*other, *self]) if isinstance(other, (list, tuple)) else NotImplemented
        )

    def __mul__(self, count: Any) -> Size:
        return unchecked_size(super().__mul__(count))

    __rmul__ = __mul__

    def __eq__(self, other: object) -> bool:
        return super().__eq__(list(other) if isinstance(other, tuple) else other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = None

    def __repr__(self) -> str:
        return f"paddle.Size({super().__repr__()})"


def unchecked_size(items: Iterable[Any]) -> Size:
    """For sizes that are known to be right, or that are joined with tensors or with None."""
    size = Size.__new__(Size)
    size.extend(items)
    return size


class CallableCount:
    """A number of elements. Calling it gives the shape, or one size, as PyTorch's `size` does."""

    as_shape: Size

    def __call__(self, dim: int | None = None) -> Any:
        return self.as_shape[:] if dim is None else self.as_shape[dim]


class _Count(CallableCount, int):
    pass


def element_count(shape: Size) -> Any:
    """The number of elements, or -1 if a size is."""
    total: Any = -1 if any(isinstance(n, int) and n < 0 for n in shape) else shape.numel()
    count = total.as_count() if isinstance(total, VaryingSize) else _Count(total)
    count.as_shape = shape
    return count
