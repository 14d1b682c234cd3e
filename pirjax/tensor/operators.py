"""Gives Tensor its arithmetic, bitwise and comparison operators."""

# mypy: disable-error-code="assignment, attr-defined, method-assign, operator"

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from pirjax import _C_ops
from pirjax.compiler.ir import Value
from pirjax.frontend import SymbolicSize, Tensor, as_tensor
from pirjax.frontend.promotion import type_with_number
from pirjax.tensor import arithmetic, comparison, elementwise, generated, products
from pirjax.tensor.arguments import operands

_Binary = Callable[[Any, Any], Tensor]
_OPERANDS = (Tensor, int, float, complex, np.generic, np.ndarray, Value, SymbolicSize)


def _promoting(op: _Binary) -> _Binary:
    return lambda x, y: op(*operands(x, y))


def _power(x: Any, y: Any) -> Tensor:
    """Unlike the function, the operator lets a fraction make an integer tensor float."""
    if isinstance(y, (int, float)):
        x = as_tensor(x)
        x = x.astype(type_with_number(x.dtype, y))
    return arithmetic.pow(x, y)


def _matmul(x: Any, y: Any) -> Tensor:
    """Unlike the function, the operator converts its right operand to the left one's type."""
    return products.matmul(x, as_tensor(y).astype(as_tensor(x).dtype))


def _operator(function: _Binary) -> Any:
    def method(self: Tensor, other: Any) -> Tensor:
        return function(self, other) if isinstance(other, _OPERANDS) else NotImplemented

    return method


def _reflected(function: _Binary) -> Any:
    return _operator(lambda x, y: function(y, x))


# An op's result, a Value, takes arithmetic too. Paddle has no `__iadd__` or its kin: `x += y` makes
# a new tensor, and no alias of x sees it.
Tensor.__add__ = Value.__add__ = _operator(_promoting(_C_ops.add))
Tensor.__radd__ = Value.__radd__ = _reflected(_promoting(_C_ops.add))
Tensor.__sub__ = Value.__sub__ = _operator(_promoting(_C_ops.subtract))
Tensor.__rsub__ = Value.__rsub__ = _reflected(_promoting(_C_ops.subtract))
Tensor.__mul__ = Value.__mul__ = _operator(_promoting(_C_ops.multiply))
Tensor.__rmul__ = Value.__rmul__ = _reflected(_promoting(_C_ops.multiply))
Tensor.__div__ = Value.__div__ = _operator(_promoting(_C_ops.divide))
Tensor.__rdiv__ = Value.__rdiv__ = _reflected(_promoting(_C_ops.divide))
Tensor.__truediv__ = Value.__truediv__ = _operator(_promoting(_C_ops.divide))
Tensor.__rtruediv__ = Value.__rtruediv__ = _reflected(_promoting(_C_ops.divide))
Tensor.__floordiv__ = Value.__floordiv__ = _operator(_promoting(_C_ops.floor_divide))
Tensor.__rfloordiv__ = Value.__rfloordiv__ = _reflected(_promoting(_C_ops.floor_divide))
Tensor.__mod__ = Value.__mod__ = _operator(_promoting(_C_ops.remainder))
Tensor.__rmod__ = Value.__rmod__ = _reflected(_promoting(_C_ops.remainder))
Tensor.__pow__ = Value.__pow__ = _operator(_power)
Tensor.__rpow__ = Value.__rpow__ = _reflected(_power)
Tensor.__matmul__ = Value.__matmul__ = _operator(_matmul)
Tensor.__rmatmul__ = Value.__rmatmul__ = _reflected(_matmul)
Tensor.__and__ = Value.__and__ = _operator(comparison.bitwise_and)
Tensor.__rand__ = Value.__rand__ = _reflected(comparison.bitwise_and)
Tensor.__or__ = Value.__or__ = _operator(comparison.bitwise_or)
Tensor.__ror__ = Value.__ror__ = _reflected(comparison.bitwise_or)
Tensor.__xor__ = Value.__xor__ = _operator(comparison.bitwise_xor)
Tensor.__rxor__ = Value.__rxor__ = _reflected(comparison.bitwise_xor)
Tensor.__lshift__ = Value.__lshift__ = _operator(comparison.bitwise_left_shift)
Tensor.__rlshift__ = Value.__rlshift__ = _reflected(comparison.bitwise_left_shift)
Tensor.__rshift__ = Value.__rshift__ = _operator(comparison.bitwise_right_shift)
Tensor.__rrshift__ = Value.__rrshift__ = _reflected(comparison.bitwise_right_shift)

# A Value's `==` stays identity, since values are keys in dictionaries.
Tensor.__eq__ = _operator(_promoting(_C_ops.equal))
Tensor.__ne__ = _operator(_promoting(_C_ops.not_equal))
Tensor.__lt__ = _operator(_promoting(_C_ops.less_than))
Tensor.__le__ = _operator(_promoting(_C_ops.less_equal))
Tensor.__gt__ = _operator(_promoting(_C_ops.greater_than))
Tensor.__ge__ = _operator(_promoting(_C_ops.greater_equal))

Tensor.__neg__ = elementwise.neg
Tensor.__pos__ = elementwise.positive
Tensor.__abs__ = generated.abs
Tensor.__invert__ = comparison.bitwise_not
