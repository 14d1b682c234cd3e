"""Counts the parameters and the floating-point operations (FLOPs) of a program."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from pirjax.compiler.ir import Operation, Value
from pirjax.compiler.ops import OpDef, Program
from pirjax.compiler.ops.families.einsum import parse_equation
from pirjax.compiler.passes.patterns import attribute, meta_of
from pirjax.compiler.symbolic import Dim, product, total


def count_parameters(program: Program) -> int:
    return sum(abs(math.prod(weight.shape)) for weight in program.all_parameters())


def count_flops(program: Program) -> Dim:
    """The multiplications and additions in convolutions, matrix products and recurrent layers.

    The count is in the program's symbols. A loop's body counts once, and so does each branch.
    """
    simplify = program.constraints.simplify
    return simplify(total([flops for op in program.walk() if (flops := flops_of(op))]))


def flops_of(op: Operation, meta: Callable[[Value], Any] = meta_of) -> Dim:
    """One op's share of `count_flops`, for the shapes that `meta` gives to its values.

    The gradient for each factor of a product costs as much as the product.
    """
    if not isinstance(op.info, OpDef):
        return 0
    forward = op.info.forward or op.info
    if (formula := _FORMULAS.get((forward.variant_of or forward).name)) is None:
        return 0
    operands = [value and meta(value) for value in op.inputs]
    if op.info.forward is None:
        return 2 * formula.multiplications(op, meta(op.outputs[0]), *operands)
    graded = [position for position, slot in enumerate(forward.tensors) if slot.has_gradient]
    given = {position for position, result in zip(graded, op.outputs) if result.initialized()}
    cotangent = operands[len(forward.tensors)]  # It has the shape of the forward result.
    products = sum(position in given for position in formula.factors)
    return 2 * products * formula.multiplications(op, cotangent, *operands)


class _Formula(NamedTuple):
    multiplications: Callable[..., Dim]
    """Takes the op, its result's meta and those of its operands."""
    factors: tuple[int, ...] = 0, 1
    """The positions of the operands that are multiplied. A list may hold both."""


def _convolution(op: Operation, out: Any, x: Any, filter: Any, *_: Any) -> Any:
    """Each element of the result meets one slice of the filter."""
    return out.size * product(filter.shape[1:])


def _matmul(op: Operation, out: Any, x: Any, *_: Any) -> Any:
    is_transposed = op.op_name.startswith("pd_op.matmul") and attribute(op, "transpose_x")
    return out.size * x.shape[-2:][0 if is_transposed else -1]


def _einsum(op: Operation, out: Any, operands: Any, *_: Any) -> Any:
    """The cost of more than two operands depends on the order that JAX chooses."""
    if len(operands) != 2 or out is None:
        return 0
    terms, kept = parse_equation(attribute(op, "equation"), [x.rank for x in operands])
    left, right = (dict(zip(term, x.shape)) for term, x in zip(terms, operands))
    return out.size * product(n for label, n in left.items() if label in right.keys() - kept)


def _attention(op: Operation, out: Any, query: Any, key: Any, *_: Any) -> Any:
    return product(out.shape[:-1]) * key.shape[-2] * (query.shape[-1] + out.shape[-1])


def _rnn(op: Operation, out: Any, x: Any, states: Any, weights: Any, *_: Any) -> Any:
    return product(x.shape[:2]) * sum(weight.size for weight in weights if weight.rank == 2)


def _by_rows(weight: int) -> _Formula:
    """Each row of the first operand meets all of the operand at this position."""
    return _Formula(lambda op, out, *xs: xs[0].shape[0] * xs[weight].size, (0, weight))


_CONVOLUTIONS = ("pd_op.conv2d", "pd_op.depthwise_conv2d", "pd_op.conv3d")
_TRANSPOSED = _Formula(lambda op, out, x, filter, *_: _convolution(op, x, out, filter))
_ADDED_MATMUL = _Formula(lambda op, out, _, x, *rest: _matmul(op, out, x), (1, 2))
_FORMULAS = {
    **{f"pd_op.{name}": _Formula(_matmul) for name in ("matmul", "bmm", "mv", "linear_v2")},
    **dict.fromkeys(["pd_op.addmm", "pd_op.baddbmm"], _ADDED_MATMUL),
    **dict.fromkeys(_CONVOLUTIONS, _Formula(_convolution)),
    **{f"{name}_transpose": _TRANSPOSED for name in _CONVOLUTIONS},
    "pd_op.deformable_conv": _Formula(
        lambda op, out, x, _, *xs: _convolution(op, out, x, *xs), (0, 2)
    ),
    "pd_op.einsum": _Formula(_einsum, (0, 0)),
    "pd_op.rnn": _Formula(_rnn, (0, 2)),
    "pd_op.gru_unit": _by_rows(2),
    "legacy.gru": _by_rows(3),
    "legacy.lstm": _by_rows(4),
    "legacy.sequence_conv": _by_rows(3),
    "gpu.attention": _Formula(_attention),
}
