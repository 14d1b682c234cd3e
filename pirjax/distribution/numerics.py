"""The conversions and the small formulas that distributions share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from pirjax.compiler.dtypes import DTypeLike, default_float, finfo
from pirjax.frontend import TENSORS, Tensor, TensorLike, as_tensor
from pirjax.tensor import broadcast_tensors, ones_like, rand, to_tensor, where

Data: TypeAlias = "TensorLike | Sequence[Any]"
"""A tensor, an array, a number or nested lists of numbers."""
Shape: TypeAlias = Sequence[Any]
"""Sizes, which in a trace may be symbolic."""


def of_type(given: Data, dtype: DTypeLike) -> Tensor:
    if not isinstance(given, TENSORS):
        return to_tensor(given, dtype)
    tensor = as_tensor(given)
    return tensor if tensor.dtype == dtype else tensor.astype(dtype)


def floats(*given: Data) -> list[Tensor]:
    """Tensors with the type of the first float tensor, or else array, or else the default one."""
    types = [as_tensor(x).dtype for x in given if isinstance(x, TENSORS)]
    types += [to_tensor(x).dtype for x in given if isinstance(x, np.ndarray)]
    dtype = next((each for each in types if each.is_inexact), default_float())
    return [of_type(x, dtype) for x in given]


def broadcast(*tensors: Tensor) -> list[Tensor]:
    """Tensors that already have one shape are not copied, so later updates to them are seen."""
    have_one_shape = all(x.meta.shape == tensors[0].meta.shape for x in tensors)
    return list(tensors if have_one_shape else broadcast_tensors(tensors))


def sum_last(x: Tensor, count: int) -> Tensor:
    """The sum over the last `count` axes, which may be none."""
    return x.sum(list(range(-count, 0))) if count else x


def select(condition: Tensor, x: Tensor, y: Tensor) -> Tensor:
    """The form of `where` that gives one tensor."""
    chosen: Tensor = where(condition, x, y)
    return chosen


def xlogy(x: Tensor, y: Tensor) -> Tensor:
    """x log y, where 0 log 0 is 0."""
    x, y = broadcast(x, y)
    return x * select((x == 0) & (y == 0), ones_like(y), y).log()


def inside_unit_interval(probs: Tensor) -> Tensor:
    """Probabilities whose logarithms, and those of their complements, are finite."""
    margin = finfo(probs.dtype).eps
    return probs.clip(margin, 1 - margin)


def log_odds(probs: Tensor) -> Tensor:
    return probs.log() - (-probs).log1p()


def open_uniform(shape: Shape, dtype: DTypeLike) -> Tensor:
    """Uniform noise that is neither 0 nor 1."""
    return rand(shape, dtype).clip(min=finfo(dtype).eps / 4)
