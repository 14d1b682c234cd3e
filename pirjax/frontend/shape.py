"""What `x.shape` and `x.size` give."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable
from typing import Any

from pirjax.frontend.sizes import SymbolicSize


class Size(list[Any]):
    """A list of sizes that also equals, and joins with, a tuple."""

    def __init__(self, sizes: Iterable[Any] = ()) -> None:
        super().__init__([n if isinstance(n, SymbolicSize) else operator.index(n) for n in sizes])

    def numel(self) -> Any:
        """The product of the sizes."""
        return math.prod(self)

    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        return _of(found) if isinstance(index, slice) else found

    def __add__(self, other: Any) -> Any:
        return _of([*self, *other]) if isinstance(other, (list, tuple)) else NotImplemented

    def __radd__(self, other: Any) -> Any:
        return _of([*other, *self]) if isinstance(other, (list, tuple)) else NotImplemented

    def __mul__(self, count: Any) -> Size:
        return _of(super().__mul__(count))

    __rmul__ = __mul__

    def __eq__(self, other: object) -> bool:
        return super().__eq__(list(other) if isinstance(other, tuple) else other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = None

    def __repr__(self) -> str:
        return f"paddle.Size({super().__repr__()})"


def _of(items: list[Any]) -> Size:
    """Unchecked, since shapes are often joined with tensors and with None."""
    size = Size()
    size.extend(items)
    return size


class _GivesSizes:
    as_shape: Size

    def __call__(self, dim: int | None = None) -> Any:
        return self.as_shape[:] if dim is None else self.as_shape[dim]


class _Count(_GivesSizes, int):
    pass


class _SymbolicCount(_GivesSizes, SymbolicSize):
    pass


def element_count(shape: Size) -> Any:
    """The number of elements, or -1 if a size is. Calling it gives the shape, or one size."""
    total = -1 if any(isinstance(n, int) and n < 0 for n in shape) else shape.numel()
    count: _GivesSizes
    if isinstance(total, SymbolicSize):
        count = object.__new__(_SymbolicCount)
        vars(count).update(vars(total))
    else:
        count = _Count(total)
    count.as_shape = shape
    return count
