"""Metas: what shape inference knows about a value. JAX calls these abstract values."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from pirjax.compiler.dtypes import DType
from pirjax.compiler.symbolic.constraints import product
from pirjax.compiler.symbolic.expr import Dim
from pirjax.compiler.symbolic.ratio import Ratio

Shape: TypeAlias = tuple[Dim, ...]
Element: TypeAlias = "Dim | float | Ratio | None"
"""One element of a small tensor; None where only running the program will tell."""


class TensorMeta(NamedTuple):
    """What is known about a tensor before it is computed.

    Args:
        shape: A tuple with an int or a symbolic expression for each axis.
        dtype: The element type, such as `paddle.float32`.
        data: For a tensor of up to 64 elements, such as a shape, its elements in row-major order,
            with None for an unknown one. None if nothing is known about them.
    """

    shape: Shape
    dtype: DType
    data: tuple[Element, ...] | None = None

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> Dim:
        return product(self.shape)

    @property
    def is_known(self) -> bool:
        """Whether every element is known."""
        return self.data is not None and all(item is not None for item in self.data)

    def like(self, shape: Iterable[Dim] | None = None, dtype: DType | None = None) -> TensorMeta:
        """A tensor of this shape and type, or of the given ones, with unknown elements."""
        return TensorMeta(self.shape if shape is None else tuple(shape), dtype or self.dtype)

    def map_dims(self, function: Callable[[Dim], Dim]) -> TensorMeta:
        def convert(item: Element) -> Element:
            if isinstance(item, Ratio):
                size = function(item.numerator)
                is_number = isinstance(size, int)
                return size / item.denominator if is_number else Ratio(size, item.denominator)  # type: ignore[operator]
            return item if item is None or isinstance(item, float) else function(item)

        data = self.data and tuple(map(convert, self.data))
        return TensorMeta(tuple(map(function, self.shape)), self.dtype, data)

    def __str__(self) -> str:
        data = ["?" if item is None else item for item in self.data or ()]
        elements = "[nullopt]" if self.data is None else format_shape(data)
        return f"{format_shape(self.shape)}_{elements}"


class VectorMeta(tuple[TensorMeta, ...]):
    """The metas of a list of tensors."""

    __slots__ = ()

    def map_dims(self, function: Callable[[Dim], Dim]) -> VectorMeta:
        return VectorMeta(item.map_dims(function) for item in self)

    def __str__(self) -> str:
        return format_shape(self)


@dataclass(frozen=True)
class ArrayMeta:
    """What is known about a tensor array before it is computed.

    Args:
        dtype: The element type of its items.
        item: The items' shape, with None for a size in which they differ. None while the array is
            empty.
        length: The number of items, or None if it is not known.
    """

    dtype: DType
    item: tuple[Dim | None, ...] | None
    length: Dim | None

    def like(self) -> ArrayMeta:
        return self

    def map_dims(self, function: Callable[[Dim], Dim]) -> ArrayMeta:
        length, *item = (
            None if n is None else function(n) for n in (self.length, *(self.item or ()))
        )
        return ArrayMeta(self.dtype, self.item and tuple(item), length)

    def __str__(self) -> str:
        length, *item = ("?" if n is None else n for n in (self.length, *(self.item or ())))
        return f"[{length}]x{format_shape(item)}"


Meta: TypeAlias = TensorMeta | VectorMeta | ArrayMeta


def shapes_differ(a: Sequence[object], b: Sequence[object]) -> bool:
    """Whether the ranks differ, or two sizes that are both plain ints."""
    return len(a) != len(b) or any(
        isinstance(m, int) and isinstance(n, int) and m != n for m, n in zip(a, b)
    )


def format_shape(dims: Iterable[object]) -> str:
    return f"[{','.join(map(str, dims))}]"
