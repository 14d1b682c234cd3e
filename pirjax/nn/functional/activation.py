"""Activation functions."""

from __future__ import annotations

from pirjax import _C_ops
from pirjax.dispatch import Tensor, TensorLike
from pirjax.dtypes import DTypeLike
from pirjax.errors import ArgumentError
from pirjax.tensor import cast, sigmoid, tanh

__all__ = ["gelu", "log_softmax", "sigmoid", "softmax", "tanh"]


def gelu(x: TensorLike, approximate: bool | str = False, name: str | None = None) -> Tensor:
    """Multiply x by the normal distribution function at x, or by its approximation with tanh."""
    if approximate not in (True, False, "tanh", "none"):
        raise ArgumentError(f"approximate must be a bool, 'tanh' or 'none', not {approximate!r}")
    return _C_ops.gelu(x, approximate in (True, "tanh"))


def softmax(
    x: TensorLike, axis: int = -1, dtype: DTypeLike | None = None, name: str | None = None
) -> Tensor:
    """Exponentiate and normalise along an axis, after converting to `dtype`."""
    return _C_ops.softmax(x if dtype is None else cast(x, dtype), axis)


def log_softmax(
    x: TensorLike, axis: int = -1, dtype: DTypeLike | None = None, name: str | None = None
) -> Tensor:
    """The logarithm of `softmax`."""
    return _C_ops.log_softmax(x if dtype is None else cast(x, dtype), axis)
