"""Rewrites, applied on saving, for the ops that Paddle 3 lacks or accepts in fewer forms."""

from __future__ import annotations

import string
from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any

from pirjax.compiler import dtypes
from pirjax.compiler.formats.legacy.control_flow import add_if
from pirjax.compiler.ir import Operation, Value, locate
from pirjax.compiler.ops import Builder, opdef_of
from pirjax.compiler.ops.families.einsum import parse_equation
from pirjax.errors import UnsupportedError

Substitute = Callable[[Builder, Operation], Sequence[Value | None] | None]
"""Gives the values that replace the op's first results, or None if the op stays, perhaps edited."""
SUBSTITUTES: dict[str, Substitute] = {}
_AXES = {"axis", "axes", "decrease_axis", "decrease_axes", "dim1", "dim2", "begin_norm_axis"}


def _replaces(*names: str) -> Callable[[Substitute], Substitute]:
    def register(function: Substitute) -> Substitute:
        SUBSTITUTES.update(dict.fromkeys(names, function))
        return function

    return register


def _and_in_place(*names: str) -> list[str]:
    return [f"pd_op.{name}{end}" for name in names for end in ("", "_")]


def _tensors(op: Operation) -> list[Any]:
    return op.inputs[: len(opdef_of(op).tensors)]


def _attrs(op: Operation) -> dict[str, Any]:
    return opdef_of(op).convert_attrs(op.attributes)


def _rows(builder: Builder, x: Value) -> Value:
    return builder.one("pd_op.slice", builder.one("pd_op.shape", x), axes=[0], starts=[0], ends=[1])


@_replaces("builtin.overwrite", "builtin.barrier", "dist_op.reshard")
def _plain_value(builder: Builder, op: Operation) -> list[Value]:
    return _tensors(op)[:1]


@_replaces("pd_op.full", "pd_op.assign_value", "pd_op.assign_value_")
def _as_quotient(builder: Builder, op: Operation) -> list[Value] | None:
    """Paddle reads back neither a NaN nor a negative zero, so they become 0 / 0 and 0 / -1."""
    numbers = op.attributes.get("values") or [op.attributes.get("value")]
    divisors = [0 if n != n else -1 if str(n) == "-0.0" else 1 for n in numbers]
    if set(divisors) == {1} or not op.result(0).dtype.is_inexact:
        return None

    def literal(values: list[Any]) -> Value:
        attrs = {name: op.attributes[name] for name in ("shape", "dtype")}
        if op.op_name == "pd_op.full":
            return builder.one("pd_op.full", value=values[0], **attrs)
        return builder.one("pd_op.assign_value", values=values, **attrs)

    dividends = [n if divisor == 1 else 0 for n, divisor in zip(numbers, divisors)]
    return [builder.one("pd_op.divide", literal(dividends), literal(divisors))]


@_replaces("pd_op.where", "pd_op.where_", "pd_op.atan2", "pd_op.gammaincc", "pd_op.gammaincc_")
def _with_equal_shapes(builder: Builder, op: Operation) -> list[Value] | None:
    if len({operand.symbolic_shape.shape for operand in _tensors(op)}) == 1:
        return None
    zeros = [builder.one("pd_op.full_like", x, value=0, dtype="float32") for x in _tensors(op)]
    shape = builder.one("pd_op.shape64", reduce(partial(builder.one, "pd_op.add"), zeros))
    expanded = [builder.one("pd_op.expand", x, shape=shape) for x in _tensors(op)]
    return [builder.one(op.op_name.removesuffix("_"), *expanded)]


@_replaces("pd_op.einsum")
def _with_small_letters_and_two_operands(builder: Builder, op: Operation) -> list[Value] | None:
    equation, operands = op.attributes["equation"], _tensors(op)[0]
    inputs, output = parse_equation(equation, [x.rank for x in operands.meta])
    labels = dict.fromkeys(label for term in inputs for label in term)
    if len(labels) > len(string.ascii_lowercase):
        message = f"Paddle's einsum has 26 labels, too few for {equation}"
        raise UnsupportedError(message).within(*locate(op))
    letters = dict(zip(labels, string.ascii_lowercase))
    *terms, result = ("".join(letters[label] for label in term) for term in (*inputs, output))
    if len(terms) <= 2:
        op.attributes["equation"] = f"{','.join(terms)}->{result}"
        return None
    product, *factors = operands.get_defining_op().inputs
    for factor in factors:
        first, second, *terms = terms
        needed = set(first + second) & set("".join(terms) + result)
        terms.insert(0, "".join(sorted(needed)) if terms else result)
        step = f"{first},{second}->{terms[0]}"
        product = builder.one("pd_op.einsum", builder.combine([product, factor]), equation=step)
    return [product]


@_replaces("pd_op.strided_slice", "pd_op.take_along_axis", "pd_op.layer_norm")
@_replaces("pd_op.fft_c2c", "pd_op.fft_r2c", "pd_op.fft_c2r")
@_replaces(*_and_in_place("put_along_axis", "fill_diagonal_tensor", "renorm"))
def _with_axes_from_the_front(builder: Builder, op: Operation) -> None:
    """These kernels crash on a negative axis, or read the wrong elements."""
    rank = max(len(_tensors(op)[0].shape), 1)
    for name in op.attributes.keys() & _AXES:
        axes: Any = op.attributes[name]
        op.attributes[name] = (
            axes % rank if isinstance(axes, int) else tuple(a % rank for a in axes)
        )


@_replaces(*_and_in_place("set_value", "set_value_with_tensor"))
def _with_an_end_for_each_index(builder: Builder, op: Operation) -> None:
    """An index that turns out to be -1 ends at 0, which Paddle takes for an empty range."""
    _with_axes_from_the_front(builder, op)
    attrs, position = _attrs(op), opdef_of(op).operand_names.index("ends")
    dropped = attrs.get("decrease_axis") or attrs.get("decrease_axes") or ()
    stack: Any = op.inputs[position]
    if not dropped or not stack.defined_by("pd_op.stack") or stack.meta.is_known:
        return
    ends = builder.split(stack.owner.inputs[0])
    for i in (i for i, axis in enumerate(attrs["axes"]) if axis in dropped):
        zero, far = (builder.one("pd_op.full_like", ends[i], value=n) for n in (0, 2**31 - 1))
        ends[i] = builder.one(
            "pd_op.where", builder.one("pd_op.equal", ends[i], zero), far, ends[i]
        )
    op.set_operand(position, builder.one("pd_op.stack", ends))


@_replaces("pd_op.slice")
def _along_some_axis(builder: Builder, op: Operation) -> list[Value] | None:
    _with_an_end_for_each_index(builder, op)
    return None if op.attributes["axes"] else _tensors(op)


@_replaces("pd_op.split", "pd_op.split_with_num")
def _with_axis_from_the_front(builder: Builder, op: Operation) -> None:
    x, axis = _tensors(op)[0], op.inputs[-1]
    assert axis
    (number,) = getattr(axis.meta, "data", [None])
    if isinstance(number, int) and number < 0:
        positive = builder.mutable(opdef_of(op).attrs[1], number + len(x.shape))
        op.set_operand(len(op.inputs) - 1, positive)


@_replaces("pd_op.transpose_")
def _into_new_memory(builder: Builder, op: Operation) -> list[Value]:
    """In a program, Paddle's kernel overwrites elements before it has read them."""
    return builder.emit("pd_op.transpose", *_tensors(op), **_attrs(op))


@_replaces("pd_op.expand_as")
def _with_target_shape(builder: Builder, op: Operation) -> None:
    if y := _tensors(op)[1]:
        op.attributes["target_shape"] = tuple(y.shape)


@_replaces(
    *(f"pd_op.{m}_interp" for m in ("nearest", "linear", "bilinear", "trilinear", "bicubic"))
)
def _with_float32_scale(builder: Builder, op: Operation) -> None:
    if (scale := op.inputs[3]) and scale.dtype is not dtypes.float32:
        op.set_operand(3, builder.one("pd_op.cast", scale, dtype="float32"))


@_replaces("pd_op.unique")
def _sorted(builder: Builder, op: Operation) -> None:
    op.attributes["is_sorted"] = True


@_replaces("pd_op.pool2d")
def _adaptive_maximum(builder: Builder, op: Operation) -> list[Value] | None:
    """Paddle's pool2d ignores `adaptive` when it takes maxima."""
    attrs, (x, sizes) = _attrs(op), op.reads()
    if not attrs["adaptive"] or attrs["pooling_type"] != "max" or attrs["global_pooling"]:
        return None
    is_last = attrs["data_format"] == "NHWC"
    x = builder.one("pd_op.transpose", x, perm=[0, 3, 1, 2]) if is_last else x
    size = getattr(sizes.meta, "data", None)
    out = builder.one("pd_op.max_pool2d_with_index", x, kernel_size=size, adaptive=True)
    return [builder.one("pd_op.transpose", out, perm=[0, 2, 3, 1]) if is_last else out]


@_replaces("pd_op.sync_batch_norm_")
def _on_one_device(builder: Builder, op: Operation) -> list[Value]:
    return builder.emit("pd_op.batch_norm_", *_tensors(op), **_attrs(op))


@_replaces("pd_op.batch_norm")
def _in_place(builder: Builder, op: Operation) -> Sequence[Value | None] | None:
    """Only in this form do the running statistics move when the loaded model is trained."""
    has_state = all(x.defined_by("builtin.parameter") for x in _tensors(op)[1:3])
    return _on_one_device(builder, op) if has_state and _attrs(op)["is_test"] else None


@_replaces("pd_op.roi_align", "pd_op.roi_pool", "pd_op.psroi_pool")
def _with_box_counts(builder: Builder, op: Operation) -> None:
    _, boxes, counts = _tensors(op)
    op.set_operand(2, counts or _rows(builder, boxes))


@_replaces("pd_op.rnn", "pd_op.rnn_")
def _with_dropout_state(builder: Builder, op: Operation) -> None:
    state = op.inputs[4] or builder.one("pd_op.full", shape=[0], value=0, dtype="uint8")
    op.set_operand(4, state)


@_replaces("pd_op.assert")
def _with_data(builder: Builder, op: Operation) -> None:
    condition, data = _tensors(op)
    op.set_operand(1, data or builder.combine([condition]))
    op.attributes.pop("message", None)  # Paddle's op has none.


@_replaces("legacy.multiclass_nms")
def _third_version(builder: Builder, op: Operation) -> list[Value] | None:
    if op.result(1).uses:
        return None
    found = builder.one("pd_op.multiclass_nms3", *_tensors(op), **_attrs(op))
    nothing = builder.one("pd_op.full", shape=[1, 1], value=-1, dtype=found.dtype)
    has_rows = builder.one("pd_op.cast", _rows(builder, found), dtype="bool")
    return list(add_if(builder, has_rows, [(found, nothing)]))
