"""Binary ops with an `axis`, and activations whose constants were once attributes."""

from __future__ import annotations

from pirjax.dtypes import Kind
from pirjax.errors import ShapeError
from pirjax.formats.legacy.operation import LegacyOp, special_case
from pirjax.ir import Value

_ARITHMETIC = ("add", "sub", "mul", "div", "floordiv", "mod", "pow")
_CHOICES = ("max", "min", "fmax", "fmin", "heaviside")
_COMPARISONS = ("equal", "not_equal", "less_than", "less_equal", "greater_than", "greater_equal")


def _aligned(op: LegacyOp) -> tuple[Value, Value]:
    """Lay the operand of lower rank against `axis`. Floats widen; otherwise Y takes X's type."""
    x, y, axis = op.input("X"), op.input("Y"), op.attr("axis", -1)
    wider = max(x.dtype, y.dtype, key=lambda dtype: dtype.numpy.itemsize)
    dtype = wider if x.dtype.kind == y.dtype.kind == Kind.FLOAT else x.dtype
    x, y = (v if v.dtype is dtype else op.emit("cast", v, dtype=dtype) for v in (x, y))
    gap = abs(len(x.shape) - len(y.shape))
    trailing = gap - axis if axis >= 0 else -1 - axis
    if gap == 0 or trailing == 0 or not (x.shape and y.shape):
        return x, y
    small = min(x, y, key=lambda value: len(value.shape))
    rank = len(small.shape)
    if not -rank <= trailing <= gap:
        raise ShapeError(f"axis {axis} does not fit operands of shapes {x.shape} and {y.shape}")
    if trailing > 0:
        laid = op.emit("unsqueeze", small, axis=list(range(rank, rank + trailing)))
    else:  # Sizes of 1 may hang over the end.
        laid = op.emit("squeeze", small, axis=list(range(rank + trailing, rank)))
    return (laid, y) if small is x else (x, laid)


@special_case(*(f"elementwise_{name}" for name in _ARITHMETIC + _CHOICES), *_COMPARISONS)
def binary(op: LegacyOp) -> None:
    x, y = _aligned(op)
    op.by_table(x=x, y=y)


@special_case("assign", "memcpy", "memcpy_d2h", "memcpy_h2d")
def assign(op: LegacyOp) -> None:
    """Values never change, so a copy is the value itself."""
    if value := op.optional("X"):
        op.give("Out", value)


@special_case("pow")
def power(op: LegacyOp) -> None:
    if exponent := op.optional("FactorTensor"):
        x, _ = op.input("X"), op.attr("factor", None)
        exponent = op.emit("reshape", op.emit("cast", exponent, dtype=x.dtype), shape=[])
        op.give("Out", op.emit("elementwise_pow", x, exponent))
    else:
        op.by_table()


@special_case("relu6")
def relu6(op: LegacyOp) -> None:
    if (threshold := op.attr("threshold", 6)) == 6:
        op.by_table()
    else:
        op.by_table("pd_op.clip", min=0, max=threshold)


@special_case("swish")
def swish(op: LegacyOp) -> None:
    x, beta = op.input("X"), op.attr("beta", 1)
    if beta == 1:
        op.by_table()
    else:
        op.give("Out", op.emit("multiply", x, op.emit("sigmoid", op.emit("scale", x, scale=beta))))


@special_case("hard_swish")
def hard_swish(op: LegacyOp) -> None:
    x = op.input("X")
    threshold, scale, offset = op.attr("threshold", 6), op.attr("scale", 6), op.attr("offset", 3)
    if (threshold, scale, offset) == (6, 6, 3):
        op.by_table()
    else:
        gate = op.emit("clip", op.emit("scale", x, bias=offset), min=0, max=threshold)
        op.give("Out", op.emit("multiply", x, op.emit("scale", gate, scale=1 / scale)))


@special_case("soft_relu")
def soft_relu(op: LegacyOp) -> None:
    limit = op.attr("threshold", 40)
    op.by_table(x=op.emit("clip", op.input("X"), min=-limit, max=limit), threshold=limit)


@special_case("isclose", "allclose")
def close(op: LegacyOp) -> None:
    """The tolerances are strings, since attributes had no double."""
    rtol = op.overriding("Rtol") or float(op.attr("rtol", 1e-5))
    atol = op.overriding("Atol") or float(op.attr("atol", 1e-8))
    op.ignore("rtol", "atol")
    op.by_table(rtol=rtol, atol=atol)
