"""Argument handling that the public functions share."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from pirjax.errors import ArgumentError, DTypeError
from pirjax.frontend import SymbolicSize, Tensor, TensorLike, TracedTensor, as_tensor, scalar
from pirjax.frontend.promotion import type_with_number

Ints: TypeAlias = "Sequence[TensorLike] | TensorLike"
"""Sizes or axes: one, a list that may hold tensors, or a tensor of them."""


def as_ints(given: Ints | None) -> Any:
    """What an op's mutable list attribute takes. None gives the empty list."""
    if isinstance(given, np.ndarray):
        given = given.tolist()
    if isinstance(given, (int, np.integer, SymbolicSize)):
        return [given]
    return [] if given is None else given


def from_varargs(first: Any, rest: tuple[Any, ...]) -> Any:
    """Paddle takes `f(2, 3)` for `f([2, 3])`."""
    return [first, *rest] if rest else as_ints(first)


def sizes(x: TensorLike) -> list[Any]:
    """The shape of x as ints and symbolic sizes, where a static program's `x.shape` has -1."""
    x = as_tensor(x)
    if not isinstance(x, TracedTensor):
        return list(x.meta.shape)
    frozen = x.snapshot()
    return [SymbolicSize.of_axis(frozen, axis) for axis in range(x.ndim)]


def axis_of(x: Tensor, axis: Any, extra: int = 0) -> int:
    """`axis` counted from the front, among those of x and `extra` more. A 0-D tensor has axis 0."""
    rank, axis = max(x.ndim + extra, 1), operator.index(axis)
    if not -rank <= axis < rank:
        raise ArgumentError(f"axis must be from {-rank} to {rank - 1}, not {axis}")
    return int(axis % rank)


def repeated(given: Any, count: int, name: str) -> list[Any]:
    """One item for each of `count` axes, from one for all or a list."""
    items = list(given) if isinstance(given, (list, tuple)) else [given] * count
    if len(items) != count:
        raise ArgumentError(f"{name} must be one number or {count} numbers, not {given!r}")
    return items


def operands(x: TensorLike, y: TensorLike) -> tuple[Tensor, Tensor]:
    """Two tensors. A Python number takes the other operand's type where it fits in it."""
    if isinstance(x, Tensor) and isinstance(y, Tensor):
        return x, y
    if _is_number(y) and not _is_number(x):
        return _with_number(as_tensor(x), y)
    if _is_number(x):
        second, first = _with_number(as_tensor(y), x)
        return first, second
    return as_tensor(x), as_tensor(y)


def operands_in_place(x: TensorLike, y: TensorLike) -> tuple[Tensor, Tensor]:
    """`operands` for an op that stores its result in x, which must therefore keep its type."""
    first, second = operands(x, y)
    if first is not x:
        raise DTypeError(f"an update in place cannot make its first argument {first.dtype.label}")
    return first, second


def _is_number(x: Any) -> bool:
    return isinstance(x, (int, float, complex, np.number, np.bool_, SymbolicSize))


def _with_number(tensor: Tensor, number: Any) -> tuple[Tensor, Tensor]:
    if isinstance(number, SymbolicSize):
        dtype = type_with_number(tensor.dtype, 1)
        return tensor.astype(dtype), number.as_tensor().astype(dtype)
    number = number.item() if isinstance(number, np.generic) else number
    dtype = type_with_number(tensor.dtype, number)
    return tensor.astype(dtype), scalar(number, dtype)
