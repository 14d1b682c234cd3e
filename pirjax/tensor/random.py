"""Random tensors. A seed makes pirjax repeat itself, not Paddle's numbers."""

from __future__ import annotations

import operator

from pirjax import _C_ops
from pirjax.dispatch import Tensor, TensorLike
from pirjax.dispatch.state import GENERATOR, Generator
from pirjax.dtypes import DTypeLike
from pirjax.tensor.arguments import Ints, as_ints

__all__ = ["rand", "randn", "seed", "uniform"]


def seed(seed: int) -> Generator:
    """Restart the stream that eager ops, compiled programs and initializers draw from."""
    return GENERATOR.manual_seed(operator.index(seed))


def uniform(
    shape: Ints,
    dtype: DTypeLike | None = None,
    min: TensorLike = 0,
    max: TensorLike = 1.0,
    seed: int = 0,
    name: str | None = None,
) -> Tensor:
    """Draw evenly from min up to max."""
    return _C_ops.uniform(as_ints(shape), dtype or "float32", min, max, seed)


def rand(shape: Ints, dtype: DTypeLike | None = None, name: str | None = None) -> Tensor:
    """Draw evenly from 0 up to 1."""
    return uniform(shape, dtype)


def randn(shape: Ints, dtype: DTypeLike | None = None, name: str | None = None) -> Tensor:
    """Draw from the standard normal distribution."""
    return _C_ops.gaussian(as_ints(shape), 0.0, 1.0, 0, dtype or "float32")
