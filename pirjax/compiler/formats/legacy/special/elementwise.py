"""Special cases for legacy binary ops with an `axis`, and for activations with old attributes."""

from __future__ import annotations

from pirjax.compiler.dtypes import Kind
from pirjax.compiler.formats.expansions.activations import activate
from pirjax.compiler.formats.expansions.elementwise import BINARY, aligned
from pirjax.compiler.formats.expansions.onednn import is_quantized
from pirjax.compiler.formats.legacy.operation import LegacyOp, special_case
from pirjax.compiler.ir import Value

_ARITHMETIC = ("add", "sub", "mul", "div", "floordiv", "mod", "pow")
_CHOICES = ("max", "min", "fmax", "fmin", "heaviside")
_COMPARISONS = ("equal", "not_equal", "less_than", "less_equal", "greater_than", "greater_equal")


def _aligned(op: LegacyOp) -> tuple[Value, Value]:
    """Lay the operand of lower rank against `axis`. Floats widen; otherwise Y takes X's type."""
    x, y, axis = op.input("X"), op.input("Y"), op.attr("axis", -1)
    wider = max(x.dtype, y.dtype, key=lambda dtype: dtype.numpy.itemsize)
    dtype = wider if x.dtype.kind == y.dtype.kind == Kind.FLOAT else x.dtype
    return aligned(op.emit, op.emit.cast(x, dtype), op.emit.cast(y, dtype), axis)


@special_case(*(f"elementwise_{name}" for name in _ARITHMETIC + _CHOICES), *_COMPARISONS)
def binary(op: LegacyOp) -> None:
    """In older files, add, sub, mul and div may have the attributes of `fused_elementwise_` ops."""
    is_saturating = op.is_for_onednn() and is_quantized(op.input("X"))
    if op.desc.type.removeprefix("elementwise_") in BINARY and (op.is_fused() or is_saturating):
        op.expand(f"fused_{op.desc.type}")
    else:
        x, y = _aligned(op)
        op.by_table(x=x, y=y)


@special_case(*(f"fused_elementwise_{name}" for name in BINARY))
def fused_binary(op: LegacyOp) -> None:
    """The scales of the op that it replaced stay behind, capitalised."""
    op.ignore("Scale_x", "Scale_y", "Scale_out")
    op.by_table()


@special_case("softplus")
def softplus(op: LegacyOp) -> None:
    op.by_table("pd_op.fused_softplus" if op.is_fused() else None)


@special_case("isinf", "isnan", "isfinite")
def classify_whole(op: LegacyOp) -> None:
    """The first versions give one answer for the whole tensor."""
    answer = op.emit("all" if op.desc.type == "isfinite" else "any", op.by_table())
    op.give("Out", op.emit("reshape", answer, shape=[1]))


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
        op.give("Out", activate(op.emit, x, "swish", beta))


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
