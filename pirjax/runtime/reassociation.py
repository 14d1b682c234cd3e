"""Keeping XLA from simplifying a pair of float ops as if they were exact.

It rewrites `x + 1e10 - 1e10` to `x`, and `x / y / z` to `x / (y * z)`, whatever its flags say.
"""

from __future__ import annotations

from pirjax.compiler.dtypes import Kind
from pirjax.compiler.ir import Operation, TensorType, Value
from pirjax.compiler.passes.patterns import plain_name
from pirjax.compiler.passes.shapes import LITERALS

_POWERS = "pow", "elementwise_pow"
_SIMPLIFIED_AFTER = {
    "multiply": ("exp",),
    "divide": ("divide", "exp", "reciprocal", *_POWERS),
    "reciprocal": ("divide", "exp", "reciprocal", *_POWERS),
    "sqrt": ("square", "multiply", *_POWERS),
    "rsqrt": ("divide", "reciprocal", "square", *_POWERS),
    "log": ("exp", "sqrt", "rsqrt", *_POWERS),
    **dict.fromkeys(_POWERS, ("exp", *_POWERS)),
}
"""For each op, the ops that XLA may merge it with when they give one of its operands."""
_WITH_LITERALS = {"add": "+", "subtract": "+", "multiply": "*", "scale": "+*"}


def needs_guard(op: Operation, operand: Value) -> bool:
    """Whether XLA might merge `op` with the op that gives `operand`."""
    source, type_ = operand.get_defining_op(), operand.ir_type
    if source is None or not (isinstance(type_, TensorType) and type_.dtype.kind == Kind.FLOAT):
        return False
    if _short_name(source) in _SIMPLIFIED_AFTER.get(_short_name(op), ()):
        return True
    return not set(_literal_steps(op)).isdisjoint(_literal_steps(source))


def _short_name(op: Operation) -> str:
    return plain_name(op).removeprefix("pd_op.")


def _literal_steps(op: Operation) -> str:
    """Whether `op` adds a literal, multiplies by one, or both."""
    steps = _WITH_LITERALS.get(_short_name(op), "")
    sources = (value.get_defining_op() for value in op.reads())
    return steps if steps and any(each and each.op_name in LITERALS for each in sources) else ""
