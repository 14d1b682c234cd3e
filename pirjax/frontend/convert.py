"""Making tensors of whatever callers pass."""

from __future__ import annotations

from typing import Any, TypeAlias

import jax

from pirjax.compiler.dtypes import DTypeLike, as_dtype
from pirjax.compiler.ir import Value
from pirjax.compiler.ops import require
from pirjax.frontend.sizes import SymbolicSize
from pirjax.frontend.state import STATE
from pirjax.frontend.tensor import NDArray, Tensor, to_numpy
from pirjax.frontend.trace import eagerly
from pirjax.frontend.traced_tensor import TracedTensor

TensorLike: TypeAlias = "Tensor | Value | SymbolicSize | NDArray | jax.Array | complex"
TENSORS = (Tensor, Value, SymbolicSize)
"""What is a tensor already, or stands for one, as opposed to data."""

_LARGEST_LITERAL = 256
"""A constant with more elements becomes a weight, so that the program's text stays readable."""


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
    trace = STATE.trace
    if trace is None:
        return Tensor(data, dtype)
    array = to_numpy(data, dtype)
    if array.size > _LARGEST_LITERAL:
        with eagerly():
            weight = Tensor(array)
        # A snapshot, so that a write to it does not carry over into the next call.
        return trace.lift(weight).snapshot()
    attrs = {"shape": array.shape, "dtype": as_dtype(array.dtype)}
    if array.size == 1:
        name, attrs["value"] = "pd_op.full", array.item()
    else:
        name, attrs["values"] = "pd_op.assign_value", array.ravel().tolist()
    tensor: Tensor = trace.emit(require(name), [], attrs)[0]
    return tensor


def scalar(number: Any, dtype: DTypeLike) -> Tensor:
    """A 0-D operand for one op. In eager mode it stays on the host until that op runs."""
    if STATE.trace is not None:
        return constant(number, dtype)
    return Tensor.holding(to_numpy(number, dtype))
