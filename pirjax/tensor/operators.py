"""Gives Tensor its arithmetic, bitwise and comparison operators."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from pirjax.dispatch import SymbolicSize, Tensor, as_tensor
from pirjax.ir import Value
from pirjax.tensor import elementwise, generated, products

_REFLECTED = {
    "add": generated.add,
    "sub": generated.subtract,
    "mul": generated.multiply,
    "truediv": generated.divide,
    "floordiv": generated.floor_divide,
    "mod": generated.remainder,
    "pow": generated.pow,
    # Unlike the function, Paddle's operator converts its right operand to the left one's type.
    "matmul": lambda x, y: products.matmul(x, elementwise.cast(y, as_tensor(x).dtype)),
    "and": generated.bitwise_and,
    "or": generated.bitwise_or,
    "xor": generated.bitwise_xor,
}
_COMPARISONS = {
    "eq": generated.equal,
    "ne": generated.not_equal,
    "lt": generated.less_than,
    "le": generated.less_equal,
    "gt": generated.greater_than,
    "ge": generated.greater_equal,
}
_OPERANDS = (Tensor, int, float, complex, np.generic, np.ndarray, list, Value, SymbolicSize)


def _operator(function: Callable[[Any, Any], Tensor], is_reflected: bool = False) -> Any:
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
    "__pos__": lambda x: x,
    "__abs__": generated.abs,
    "__invert__": generated.bitwise_not,
}
for _name, _method in _METHODS.items():
    setattr(Tensor, _name, _method)

# An op's results take arithmetic too. Their `==` stays identity, since they are keys everywhere.
for _name in _REFLECTED:
    for _special in f"__{_name}__", f"__r{_name}__":
        setattr(Value, _special, _METHODS[_special])
