"""Special cases for legacy ops that create tensors, such as `fill_constant`."""

from __future__ import annotations

from typing import Any

from pirjax.compiler.formats.legacy.operation import LegacyOp, special_case
from pirjax.compiler.ir import Value

_TYPES = ("fp32", "fp64", "fp16", "int32", "int64", "bool")
_LITERALS = ("values", *(f"{type_}_values" for type_ in _TYPES))


def literal_elements(op: LegacyOp) -> list[Any]:
    """There is an attribute for each element type, and one of them is filled."""
    return list(max((op.attr(name, []) for name in _LITERALS), key=len))


def _fill_value(op: LegacyOp) -> Any:
    """`value` is a float32, so `str_value` was added to hold the number exactly."""
    number, text = op.attr("value", 0), op.attr("str_value", "").strip()
    if text in ("True", "False"):
        return text == "True"
    return number if not text else int(text) if text.lstrip("-").isdigit() else float(text)


@special_case("fill_constant")
def fill_constant(op: LegacyOp) -> None:
    number, dtype = _fill_value(op), op.dtype("dtype", 5)
    value = op.optional("ValueTensor") or number
    if not (op.overriding("ShapeTensor", "ShapeTensorList") or isinstance(value, Value)):
        op.by_table(value=value)
        return
    if not isinstance(value, Value):
        value = op.emit("full", shape=[1], value=value, dtype=dtype)
    op.by_table("pd_op.full_with_tensor", value=value)


@special_case("fill_constant_batch_size_like")
def fill_like_batch(op: LegacyOp) -> None:
    """Of an input with LoD, the batch is its sequences, not its rows."""
    batch = op.input("Input")
    if op.attr("input_dim_idx", 0) == 0 and op.state.has_lengths(batch):
        batch = op.lengths("Input")
    op.by_table(input=batch, value=_fill_value(op))


@special_case("uniform_random_batch_size_like", "gaussian_random_batch_size_like")
def random_like_batch(op: LegacyOp) -> None:
    shape, sizes = op.attr("shape"), op.emit("shape64", op.input("Input"))
    source = op.attr("input_dim_idx", 0)
    batch = op.emit("slice", sizes, axes=[0], starts=[source], ends=[source + 1])
    shape[op.attr("output_dim_idx", 0)] = batch
    op.by_table(shape=shape)


@special_case("truncated_gaussian_random")
def truncated_gaussian(op: LegacyOp) -> None:
    """Before it had bounds, it stopped at two standard deviations."""
    mean, reach = op.attr("mean", 0), 2 * op.attr("std", 1)
    op.by_table(a=op.attr("a", mean - reach), b=op.attr("b", mean + reach))


@special_case("assign_value")
def assign_value(op: LegacyOp) -> None:
    op.by_table(values=literal_elements(op))


@special_case("range", "range_v2")
def arange(op: LegacyOp) -> None:
    op.by_table(dtype=op.input("Start").dtype)


@special_case("fill")
def fill(op: LegacyOp) -> None:
    """`value` lists every element."""
    op.by_table(values=op.attr("value"))


@special_case("data")
def data(op: LegacyOp) -> None:
    """An input without a `feed`. Its variable's declaration repeats the attributes."""
    op.ignore("name", "shape", "dtype", "place")
    op.give("out", op.state.add_input(op.desc.only("out")))
