"""Finds the images of a program whose channels are their last axis."""

from __future__ import annotations

from pirjax.compiler.ir import Operation, TensorType, Value, VectorType
from pirjax.compiler.ops import Program
from pirjax.compiler.passes.patterns import plain_name
from pirjax.compiler.passes.shapes import RESHAPES

TO_LAST, TO_FIRST = (0, 2, 3, 1), (0, 3, 1, 2)
FORMATS = "data_format", "data_layout"
"""The attributes in which ops state their layout."""


def channels_last(program: Program) -> set[Value]:
    """The values of rank 4 that an op takes or gives as NHWC, and those computed in that layout."""
    ops, found = list(program.walk()), set[Value]()
    for op in ops:
        if _takes_last(op) or permutation(op) == TO_FIRST:
            found.update(filter(_is_image, op.reads()[:1]))
    for op in reversed(ops):
        if op.has("elementwise") and not found.isdisjoint(op.outputs):
            found.update(filter(_is_image, op.reads()))
    for op in ops:
        inherits = _keeps_axes(op) and not found.isdisjoint(op.inputs)
        if inherits or _takes_last(op) or permutation(op) == TO_LAST:
            found.update(filter(_is_image, op.outputs))
    return found


def permutation(op: Operation) -> tuple[int, ...] | None:
    """A transposition's order of axes. None for any other op."""
    if plain_name(op) != "pd_op.transpose":
        return None
    order = op.attributes.get("perm", ())
    return tuple(axis % len(order) for axis in order)


def _takes_last(op: Operation) -> bool:
    return op.op_name == "cpu.conv2d" or any(op.attributes.get(name) == "NHWC" for name in FORMATS)


def _keeps_axes(op: Operation) -> bool:
    states_layout = any(map(op.has_attr, FORMATS))
    return not (states_layout or plain_name(op) in ("pd_op.transpose", *RESHAPES))


def _is_image(value: Value) -> bool:
    """Or a list that begins with one."""
    type_ = value.ir_type
    first = next(iter(type_.elements), None) if isinstance(type_, VectorType) else type_
    return isinstance(first, TensorType) and len(first.shape) == 4
