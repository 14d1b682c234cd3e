"""Functions of two tensors, or of a tensor and a number."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Protocol

from pirjax import _C_ops
from pirjax.dispatch import Tensor, TensorLike, as_tensor, write
from pirjax.errors import DTypeError
from pirjax.tensor.arguments import operands

__all__ = [
    "add",
    "add_",
    "add_n",
    "bitwise_and",
    "bitwise_or",
    "bitwise_xor",
    "divide",
    "divide_",
    "equal",
    "floor_divide",
    "floor_divide_",
    "floor_mod",
    "greater_equal",
    "greater_than",
    "less_equal",
    "less_than",
    "logical_and",
    "logical_or",
    "logical_xor",
    "matmul",
    "maximum",
    "minimum",
    "mod",
    "multiply",
    "multiply_",
    "not_equal",
    "pow",
    "remainder",
    "remainder_",
    "subtract",
    "subtract_",
]


class Binary(Protocol):
    def __call__(
        self, x: TensorLike, y: TensorLike, name: str | None = None, *, out: Tensor | None = None
    ) -> Tensor: ...


def _binary(op: Callable[[Tensor, Tensor], Tensor]) -> Binary:
    def function(
        x: TensorLike, y: TensorLike, name: str | None = None, *, out: Tensor | None = None
    ) -> Tensor:
        first, second = operands(x, y)
        if op.__name__.endswith("_") and first is not x:
            raise DTypeError(
                f"{op.__name__} cannot store {second.dtype.label} in its first argument"
            )
        result = op(first, second)
        if out is not None:
            write(out, result)
        return result if out is None else out

    function.__name__, function.__doc__ = op.__name__, op.__doc__
    return function


add, add_ = _binary(_C_ops.add), _binary(_C_ops.add_)
subtract, subtract_ = _binary(_C_ops.subtract), _binary(_C_ops.subtract_)
multiply, multiply_ = _binary(_C_ops.multiply), _binary(_C_ops.multiply_)
divide, divide_ = _binary(_C_ops.divide), _binary(_C_ops.divide_)
floor_divide, floor_divide_ = _binary(_C_ops.floor_divide), _binary(_C_ops.floor_divide_)
remainder, remainder_ = _binary(_C_ops.remainder), _binary(_C_ops.remainder_)
mod = floor_mod = remainder
pow = _binary(_C_ops.elementwise_pow)
maximum = _binary(_C_ops.maximum)
minimum = _binary(_C_ops.minimum)
equal = _binary(_C_ops.equal)
not_equal = _binary(_C_ops.not_equal)
less_than = _binary(_C_ops.less_than)
less_equal = _binary(_C_ops.less_equal)
greater_than = _binary(_C_ops.greater_than)
greater_equal = _binary(_C_ops.greater_equal)
logical_and = _binary(_C_ops.logical_and)
logical_or = _binary(_C_ops.logical_or)
logical_xor = _binary(_C_ops.logical_xor)
bitwise_and = _binary(_C_ops.bitwise_and)
bitwise_or = _binary(_C_ops.bitwise_or)
bitwise_xor = _binary(_C_ops.bitwise_xor)


def matmul(
    x: TensorLike,
    y: TensorLike,
    transpose_x: bool = False,
    transpose_y: bool = False,
    name: str | None = None,
) -> Tensor:
    """Multiply matrices, broadcasting over leading axes. A vector counts as a row or a column."""
    return _C_ops.matmul(x, y, transpose_x, transpose_y)


def add_n(inputs: Sequence[TensorLike] | TensorLike, name: str | None = None) -> Tensor:
    """Add tensors of one shape."""
    return _C_ops.add_n(inputs if isinstance(inputs, Sequence) else [as_tensor(inputs)])
