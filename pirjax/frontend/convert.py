"""Making tensors of whatever callers pass."""

from __future__ import annotations

from typing import Any, TypeAlias

import jax

from pirjax.compiler.dtypes import DTypeLike
from pirjax.compiler.ir import Value
from pirjax.frontend.interpreter import current_mode
from pirjax.frontend.sizes import SymbolicSize
from pirjax.frontend.tensor import NDArray, Tensor
from pirjax.frontend.traced_tensor import TracedTensor

TensorLike: TypeAlias = "Tensor | Value | SymbolicSize | NDArray | jax.Array | complex"
TENSORS = (Tensor, Value, SymbolicSize)
"""What is a tensor already, or stands for one, as opposed to data."""


def as_tensor(x: Any) -> Tensor:
    if isinstance(x, Tensor):
        return x
    if isinstance(x, SymbolicSize):
        return x.as_tensor()
    if isinstance(x, Value):
        tensor = TracedTensor.holding(x)
        tensor._stop_gradient = x.stop_gradient
        return tensor
    return constant(x)


def constant(data: Any, dtype: DTypeLike | None = None) -> Tensor:
    """A new tensor of Python, NumPy or JAX data. In a trace it is part of the program."""
    return current_mode().constant(data, dtype)


def scalar(number: Any, dtype: DTypeLike) -> Tensor:
    """A 0-D operand for one op."""
    return current_mode().scalar(number, dtype)
