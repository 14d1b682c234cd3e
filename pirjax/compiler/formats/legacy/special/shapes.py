"""Special cases for legacy ops that rearrange, pad or index tensors."""

from __future__ import annotations

from typing import Any

from pirjax.compiler.formats.expansions.elementwise import as_matrix
from pirjax.compiler.formats.legacy.operation import LegacyOp, special_case
from pirjax.compiler.formats.legacy.special.creation import literal_elements
from pirjax.compiler.ir import ArrayType, Value


def _is_array(values: list[Value]) -> bool:
    return len(values) == 1 and isinstance(values[0].ir_type, ArrayType)


@special_case("flatten", "flatten2")
def flatten_to_matrix(op: LegacyOp) -> None:
    op.give("Out", as_matrix(op.emit, op.input("X"), op.attr("axis", 1)))


@special_case("transpose", "transpose2")
def transpose(op: LegacyOp) -> None:
    op.by_table("pd_op.fused_transpose" if op.is_fused() else None)


@special_case("squeeze", "squeeze2")
def squeeze(op: LegacyOp) -> None:
    """Without axes, the sizes that vary stay, as they did in the shapes that later ops saw."""
    x = op.input("X")
    axes = op.attr("axes", []) or [axis for axis, size in enumerate(x.shape) if size == 1]
    op.give("Out", op.by_table(axis=axes) if axes else x)


@special_case("concat", "stack")
def join(op: LegacyOp) -> None:
    items, is_stack = op.inputs("X"), op.desc.type == "stack"
    if _is_array(items):
        op.by_table("pd_op.array_to_tensor", x=items[0], use_stack=is_stack)
    elif any(item.shape for item in items) or not is_stack:
        # A single number may be 0-D where the model's author had the shape [1].
        op.by_table(x=[x if x.shape else op.emit("reshape", x, shape=[1]) for x in items])
    else:
        op.by_table()


@special_case("split")
def split(op: LegacyOp) -> None:
    is_even = op.attr("num", 0) > 0 and not op.overriding("SectionsTensorList")
    op.ignore("sections")
    op.by_table("pd_op.split_with_num" if is_even else None)


@special_case("expand_as", "expand_as_v2")
def expand_as(op: LegacyOp) -> None:
    x, target = op.input("X"), op.optional("Y") or op.optional("target_tensor")
    if op.desc.type == "expand_as_v2" or target is None:
        op.by_table(y=target)
    else:  # The first version repeats, and so also takes sizes that divide the target's.
        times = op.emit("floor_divide", op.emit("shape64", target), op.emit("shape64", x))
        op.by_table("pd_op.tile", repeat_times=times)


@special_case("tril_triu")
def triangle(op: LegacyOp) -> None:
    op.by_table("pd_op.tril" if op.attr("lower", False) else "pd_op.triu")


@special_case("repeat_interleave")
def repeat_interleave(op: LegacyOp) -> None:
    if repeats := op.optional("RepeatsTensor"):
        op.ignore("Repeats")
        op.by_table("pd_op.repeat_interleave_with_tensor_index", repeats=repeats)
    else:
        op.by_table()


@special_case("pad2d")
def pad2d(op: LegacyOp) -> None:
    """An image is padded as a volume of depth 1."""
    sides: Any = op.attr("paddings", [0] * 4)
    if tensor := op.optional("Paddings"):
        sides = op.emit("unbind", tensor)
    top, bottom, left, right = sides
    is_channels_last, mode = op.attr("data_format", "NCHW") == "NHWC", op.attr("mode", "constant")
    depth = [1 if is_channels_last else 2]
    volume = op.by_table(
        x=op.emit("unsqueeze", op.input("X"), axis=depth),
        paddings=[left, right, top, bottom, 0, 0],
        mode="replicate" if mode == "edge" else mode,
        pad_value=op.attr("pad_value", 0),
        data_format="NDHWC" if is_channels_last else "NCDHW",
    )
    op.give("Out", op.emit("squeeze", volume, axis=depth))


@special_case("pad_constant_like")
def pad_like(op: LegacyOp) -> None:
    """Y is padded at the end of each axis, to the shape of X."""
    x, y = op.input("X"), op.input("Y")
    room = op.emit("full_like", x, value=op.attr("pad_value", 0), dtype=y.dtype)
    rank, ends = len(y.shape), op.emit("shape64", y)
    corner = {"axes": list(range(rank)), "starts": [0] * rank, "ends": ends, "steps": [1] * rank}
    op.give("Out", op.emit("set_value_with_tensor", room, y, **corner))


@special_case("slice")
def slice_(op: LegacyOp) -> None:
    if not _is_array(op.inputs("Input")):
        op.by_table()
        return
    op.ignore("axes", "decrease_axis", "ends", "EndsTensor", "EndsTensorList")
    gives_array = isinstance(op.desc.only("Out").type, ArrayType)
    op.by_table("pd_op.slice_array" if gives_array else "pd_op.slice_array_dense")


@special_case("strided_slice")
def strided_slice(op: LegacyOp) -> None:
    """Going backwards, an end of -1 lay before the first element."""
    ends, strides = op.attr("ends", []), op.attr("strides", [])
    if op.overriding("EndsTensor", "EndsTensorList") or len(ends) != len(strides):
        out = op.by_table()
    else:
        ends = [-(2**31) if end == -1 and step < 0 else end for end, step in zip(ends, strides)]
        out = op.by_table(ends=ends)
    if axes := op.attr("decrease_axis", []):
        op.give("Out", op.emit("squeeze", out, axis=axes))


@special_case("set_value")
def set_value(op: LegacyOp) -> None:
    elements = literal_elements(op)
    if op.optional("ValueTensor"):
        op.by_table("pd_op.set_value_with_tensor")
    else:
        op.by_table(values=elements)


@special_case("crop")
def crop(op: LegacyOp) -> None:
    if template := op.optional("Y"):
        op.ignore("shape")
        op.by_table(shape=op.emit("shape64", template))
    else:
        op.by_table()


@special_case("one_hot", "lookup_table")
def with_column_of_ids(op: LegacyOp) -> None:
    """The first versions take ids with a last axis of size 1, which the result replaces."""
    ids = op.input("X" if op.desc.type == "one_hot" else "Ids")
    op.by_table(x=op.emit("squeeze", ids, axis=[-1]))


@special_case("unique", "unique_with_counts")
def unique(op: LegacyOp) -> None:
    """Unless `is_sorted`, the elements come in the order of their first appearance."""
    if op.attr("is_sorted", False):
        op.by_table()
        return
    wanted = dict.fromkeys(("return_index", "return_inverse", "return_counts"), True)
    op.ignore(*wanted, "axis")
    dtype = op.dtype("dtype", 3)
    out, first, inverse, counts = op.emit.all("unique", op.input("X"), dtype=dtype, **wanted)
    _, order = op.emit.all("argsort", first)
    _, places = op.emit.all("argsort", order)
    op.give("Out", op.emit("gather", out, order))
    op.give("Index", op.emit("cast", op.emit("gather", places, inverse), dtype=dtype))
    op.give("Count", op.emit("gather", counts, order))


@special_case("graph_send_recv")
def send_and_receive(op: LegacyOp) -> None:
    """`reduce_op` was first called `pool_type`."""
    op.by_table(reduce_op=op.attr("reduce_op", op.attr("pool_type", "SUM")))
