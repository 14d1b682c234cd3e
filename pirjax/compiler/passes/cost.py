"""Counts the floating-point operations (FLOPs) of a program."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pirjax.compiler.ir import Operation
from pirjax.compiler.ops import Program
from pirjax.compiler.passes.patterns import attribute, meta_of, plain_name
from pirjax.compiler.symbolic import Dim, product


def count_flops(program: Program) -> Dim:
    """The multiplications and additions in convolutions, matrix products and recurrent layers.

    The count is in the program's symbols. A loop's body counts once, and so does each branch.
    """
    simplify = program.constraints.simplify
    counted = ((op, _PRODUCTS.get(plain_name(op))) for op in program.walk())
    return simplify(2 * sum(count(op) for op, count in counted if count))


def _by_filter(image: Any, op: Operation) -> Any:
    """Each element of `image` meets one slice of the filter."""
    return meta_of(image).size * product(meta_of(op.inputs[1]).shape[1:])


def _matmul(op: Operation) -> Any:
    shape = meta_of(op.inputs[0]).shape
    is_transposed = plain_name(op) == "pd_op.matmul" and attribute(op, "transpose_x")
    return meta_of(op.outputs[0]).size * shape[-2:][0 if is_transposed else -1]


def _rnn(op: Operation) -> Any:
    matrices = (weight.size for weight in meta_of(op.inputs[2]) if weight.rank == 2)
    return product(meta_of(op.inputs[0]).shape[:2]) * sum(matrices)


_CONVOLUTIONS = ("pd_op.conv2d", "pd_op.depthwise_conv2d", "pd_op.conv3d")
_PRODUCTS: dict[str, Callable[[Operation], Any]] = {
    **{f"pd_op.{name}": _matmul for name in ("matmul", "bmm", "mv", "linear_v2")},
    **dict.fromkeys(_CONVOLUTIONS, lambda op: _by_filter(op.outputs[0], op)),
    **{f"{name}_transpose": lambda op: _by_filter(op.inputs[0], op) for name in _CONVOLUTIONS},
    "pd_op.rnn": _rnn,
}
