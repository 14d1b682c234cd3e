"""Gives Tensor its arithmetic, bitwise and comparison operators."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from pirjax import _C_ops
from pirjax.compiler.ir import Value
from pirjax.frontend import SymbolicSize, Tensor, as_tensor
from pirjax.frontend.promotion import type_with_number
from pirjax.tensor import arithmetic, elementwise, generated, logic, products
from pirjax.tensor.arguments import operands

_Binary = Callable[[Any, Any], Tensor]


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


_REFLECTED: dict[str, _Binary] = {
    "add": _promoting(_C_ops.add),
    "sub": _promoting(_C_ops.subtract),
    "mul": _promoting(_C_ops.multiply),
    "div": _promoting(_C_ops.divide),
    "truediv": _promoting(_C_ops.divide),
    "floordiv": _promoting(_C_ops.floor_divide),
    "mod": _promoting(_C_ops.remainder),
    "pow": _power,
    "matmul": _matmul,
    "and": logic.bitwise_and,
    "or": logic.bitwise_or,
    "xor": logic.bitwise_xor,
    "lshift": logic.bitwise_left_shift,
    "rshift": logic.bitwise_right_shift,
}
"""Paddle has no `__iadd__` or its kin: `x += y` makes a new tensor, and no alias of x sees it."""
_COMPARISONS = {
    "eq": _promoting(_C_ops.equal),
    "ne": _promoting(_C_ops.not_equal),
    "lt": _promoting(_C_ops.less_than),
    "le": _promoting(_C_ops.less_equal),
    "gt": _promoting(_C_ops.greater_than),
    "ge": _promoting(_C_ops.greater_equal),
}
_OPERANDS = (Tensor, int, float, complex, np.generic, np.ndarray, Value, SymbolicSize)


def _operator(function: _Binary, is_reflected: bool = False) -> Any:
    def method(self: Tensor, other: Any) -> Any:
        if not isinstance(other, _OPERANDS):
            return NotImplemented
        return function(other, self) if is_reflected else function(self, other)

    return method


_METHODS: dict[str, Any] = {
    f"__{name}__": _operator(f) for name, f in (_REFLECTED | _COMPARISONS).items()
}
_METHODS |= {f"__r{name}__": _operator(f, is_reflected=True) for name, f in _REFLECTED.items()}
_METHODS |= {
    "__neg__": elementwise.neg,
    "__pos__": elementwise.positive,
    "__abs__": generated.abs,
    "__invert__": logic.bitwise_not,
}
for _name, _method in _METHODS.items():
    setattr(Tensor, _name, _method)

# An op's results take arithmetic too. Their `==` stays identity, since they are keys everywhere.
for _name in _REFLECTED:
    for _special in f"__{_name}__", f"__r{_name}__":
        setattr(Value, _special, _METHODS[_special])
