"""Argument handling that the public functions share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from pirjax.dispatch import Tensor, TensorLike, as_tensor
from pirjax.dispatch.convert import scalar
from pirjax.dispatch.promotion import type_with_number
from pirjax.dispatch.sizes import SymbolicSize
from pirjax.errors import ArgumentError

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


def _is_number(x: Any) -> bool:
    return isinstance(x, (int, float, complex, np.number, np.bool_, SymbolicSize))


def _with_number(tensor: Tensor, number: Any) -> tuple[Tensor, Tensor]:
    if isinstance(number, SymbolicSize):
        dtype = type_with_number(tensor.dtype, 1)
        return tensor.astype(dtype), number.as_tensor().astype(dtype)
    number = number.item() if isinstance(number, np.generic) else number
    dtype = type_with_number(tensor.dtype, number)
    return tensor.astype(dtype), scalar(number, dtype)
