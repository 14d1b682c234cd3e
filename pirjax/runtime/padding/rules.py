"""For each op, how to run it on padded operands so that the entries that count come out exact."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import Any

import jax.numpy as jnp
from jax import lax

from pirjax.compiler.ir import Operation
from pirjax.compiler.ops import opdef_of, tensors_in
from pirjax.compiler.ops.families.numerics import exact_divide, highest, lowest
from pirjax.compiler.ops.families.reduction import reduced_axes
from pirjax.compiler.ops.registry import is_replaced
from pirjax.compiler.symbolic import Dim, TensorMeta, product
from pirjax.errors import OutOfRangeError
from pirjax.runtime.evaluate import evaluate
from pirjax.runtime.padding import boxes
from pirjax.runtime.padding.ragged import Fill, Ragged, Rule, refuse
from pirjax.runtime.values import RuntimeValue


def _require_aligned(call: Ragged, shapes: Iterable[tuple[Dim, ...]]) -> None:
    """A padded size may broadcast against 1 or itself, but no other size."""
    simplify, shapes = call.facts.simplify, list(shapes)
    for back in range(1, max(map(len, shapes)) + 1):
        sizes = {simplify(shape[-back]) for shape in shapes if len(shape) >= back} - {1}
        call.require(len(sizes) < 2 or not any(map(call.padding.is_padded, sizes)))


def _elementwise(call: Ragged) -> list[RuntimeValue]:
    """Where sizes may differ, an operand is first stretched to the result's, if its own is 1."""
    operands = call.filled(lambda _: 1)  # 1 is safe to divide by, and to take the log of.
    padding, (result, *_) = call.padding, tensors_in(call.op.outputs[0].meta)
    for position in range(len(opdef_of(call.op).tensors)):
        if not isinstance(meta := call.meta(position), TensorMeta):
            _require_aligned(call, (tensor.shape for tensor in tensors_in(meta, result)))
            continue
        for axis in range(-meta.rank, 0):
            own, whole = (call.facts.simplify(each.shape[axis]) for each in (meta, result))
            if own not in (1, whole) and (padding.is_padded(own) or padding.is_padded(whole)):
                index = jnp.arange(padding.capacity(whole)) * (padding.length(own) != 1)
                x = jnp.take(operands[position].array, index, axis, mode="fill", fill_value=1)
                operands[position] = RuntimeValue(meta.like(x.shape), x)
    return evaluate(padding.state, call.op, operands)


def _broadcasting(call: Ragged) -> list[RuntimeValue]:
    metas = list(map(call.meta, range(len(opdef_of(call.op).tensors))))
    results = [] if call.op.has("sized") else [call.op.outputs[0].meta]
    _require_aligned(call, (tensor.shape for tensor in tensors_in(*metas, *results)))
    return call.evaluate()


def _matmul(call: Ragged) -> list[RuntimeValue]:
    _require_aligned(call, (call.meta(position).shape[:-2] for position in (0, 1)))
    return call.evaluate()


def _softmax_matmul(call: Ragged) -> list[RuntimeValue]:
    _require_aligned(call, (call.meta(position).shape[:-2] for position in (0, 1)))
    scores, values = call.filled(_least_finite)[0], call.filled(lambda _: 0)[1]
    return evaluate(call.padding.state, call.op, [scores, values])


def _least_finite(dtype: Any) -> Any:
    return jnp.finfo(dtype).min


def _by_rows(call: Ragged) -> list[RuntimeValue]:
    """For ops that treat the rows of their first operand apart, or only regroup them."""
    others = [call.meta(position) for position in range(1, len(call.operands))]
    call.require(call.padded_axes(call.meta(0)) == call.padded_axes(call.op.outputs[0].meta) == {0})
    call.require(not call.padded_axes(*others))
    return call.evaluate()


def _layer_norm(call: Ragged) -> list[RuntimeValue]:
    call.require(call.attr("begin_norm_axis") % call.meta(0).rank > 0)
    return _by_rows(call)


def _batch_norm(call: Ragged) -> list[RuntimeValue]:
    is_inference = call.attr("is_test") and not call.attr("trainable_statistics")
    call.require(call.attr("use_global_stats") or is_inference)
    return _by_rows(call)


def _mean(call: Ragged) -> list[RuntimeValue]:
    meta, x = call.meta(0), call.filled(lambda _: 0)[0].array
    call.require(meta.dtype.is_inexact)
    axes = reduced_axes(meta.rank, call.attr("axis"))
    count = call.padding.length(product(meta.shape[axis] for axis in axes))
    result = call.evaluate()[0]
    total = x.sum(axes, keepdims=call.attr("keepdim"))
    return [result._replace(array=exact_divide(total, count.astype(x.dtype)))]


def _arg_extremum(fill: Fill, call: Ragged) -> list[RuntimeValue]:
    call.require(not call.attr("flatten") or call.padded_axes(call.meta(0)) == {0})
    return call.evaluate(fill)


def _argsort(call: Ragged) -> list[RuntimeValue]:
    """The sort is stable, so the padding stays last among equals."""
    is_float = call.meta(0).dtype.is_inexact
    return call.evaluate(
        lowest if call.attr("descending") else (lambda _: jnp.nan) if is_float else highest
    )


def _topk(call: Ragged) -> list[RuntimeValue]:
    call.require(call.attr("axis") % call.meta(0).rank > 0)
    return _by_rows(call)


def _slice(call: Ragged) -> list[RuntimeValue]:
    """Along a padded axis, only a range that starts at a fixed place and runs forward will do."""
    padded = call.padded_axes(call.meta(0))
    axes = [axis % call.meta(0).rank for axis in call.attr("axes")]
    for axis, start, end, step in zip(
        axes, call.attr("starts"), call.attr("ends"), call.attr("strides", [1] * len(axes))
    ):
        if (
            axis in padded
            or start is None
            or end is None
            or any(map(call.padding.is_padded, (start, end)))
        ):
            is_forward = not call.padding.is_padded(end) or call.facts.proves_at_least(end, 0)
            call.require(isinstance(start, int) and start >= 0 and step > 0 and is_forward)
    return call.evaluate()


def _arange(call: Ragged) -> list[RuntimeValue]:
    (start,), (step,) = call.attr("start"), call.attr("step")
    call.require(isinstance(start, (int, float)) and isinstance(step, (int, float)) and step > 0)
    return call.evaluate()


def _split(call: Ragged) -> list[RuntimeValue]:
    axis = call.attr("axis") % call.meta(0).rank
    call.require(axis not in call.padded_axes(call.meta(0), call.op.outputs[0].meta))
    return call.evaluate()


def _concat(call: Ragged) -> list[RuntimeValue]:
    """Each part begins where the entries that count of the one before end."""
    (joined,), axis = call.evaluate(), call.attr("axis") % call.meta(0)[0].rank
    array, offset = joined.array, call.padding.length(0)
    if axis in call.padded_axes(call.meta(0)):
        for meta, part in zip(call.meta(0), call.filled(lambda _: 0)[0].array):
            array = lax.dynamic_update_slice_in_dim(array, part, offset, axis)
            offset += call.padding.length(meta.shape[axis])
    return [joined._replace(array=array)]


def _gather(call: Ragged) -> list[RuntimeValue]:
    size = call.meta(0).shape[call.attr("axis")]
    if call.padding.is_padded(size):
        index, length = call.operands[1], call.padding.length(size)
        is_inside = RuntimeValue(None, (index.array >= -length) & (index.array < length))
        ok = call.padding.filled(call.meta(1), is_inside, lambda _: True).array
        call.padding.check(
            ok, index.array, OutOfRangeError, f"index {{}} is out of range for {size}"
        )
        wrapped = jnp.where(index.array < 0, index.array + length, index.array).astype(
            index.array.dtype
        )
        call.operands[1] = RuntimeValue(index.meta.like(), wrapped)  # type: ignore[union-attr]
    return call.evaluate()


def _gather_nd(call: Ragged) -> list[RuntimeValue]:
    call.require(all(axis >= call.meta(1).shape[-1] for axis in call.padded_axes(call.meta(0))))
    return call.evaluate()


def _searchsorted(call: Ragged) -> list[RuntimeValue]:
    """NaN sorts last. A value may still land behind the padding, if it equals it."""
    (found,) = call.evaluate((lambda _: jnp.nan) if call.meta(0).dtype.is_inexact else highest)
    end = call.padding.length(call.meta(0).shape[-1]).astype(found.array.dtype)
    return [found._replace(array=jnp.minimum(found.array, end))]


def _nms(call: Ragged) -> list[RuntimeValue]:
    """Boxes in the padding come last, so they suppress none that count."""
    ((meta, kept),) = call.evaluate()
    is_real = (jnp.arange(kept.array.size) < kept.counts) & (
        kept.array < call.padding.length(call.meta(0).shape[0])
    )
    return [
        RuntimeValue(
            meta, kept._replace(counts=is_real.sum(dtype=kept.counts.dtype, keepdims=True))
        )
    ]


def _filling(fill: Fill) -> Rule:
    return lambda call: call.evaluate(fill)


_RULES: dict[str, Rule] = {
    **boxes.RULES,
    **dict.fromkeys(
        ["transpose", "unsqueeze", "squeeze", "stack", "add_n", "nonzero"], Ragged.evaluate
    ),
    **dict.fromkeys(
        ["full_like", "full_with_tensor", "uniform", "gaussian", "dropout"], Ragged.evaluate
    ),
    **dict.fromkeys(["sum", "any"], Ragged.evaluate),
    **dict.fromkeys(["prod", "all"], _filling(lambda _: 1)),
    **dict.fromkeys(["softmax", "log_softmax"], _filling(_least_finite)),
    **dict.fromkeys(["expand", "masked_select"], _broadcasting),
    **dict.fromkeys(
        ["reshape", "flatten", "linear_v2", "pool2d", "nearest_interp", "bilinear_interp"], _by_rows
    ),
    **dict.fromkeys(["conv2d", "depthwise_conv2d", "conv2d_transpose", "cpu.conv2d"], _by_rows),
    **dict.fromkeys(["slice", "strided_slice"], _slice),
    **dict.fromkeys(["split", "split_with_num"], _split),
    "max": _filling(lowest),
    "min": _filling(highest),
    "argmax": partial(_arg_extremum, lowest),
    "argmin": partial(_arg_extremum, highest),
    "arange": _arange,
    "argsort": _argsort,
    "batch_norm": _batch_norm,
    "concat": _concat,
    "cpu.softmax_matmul": _softmax_matmul,
    "embedding": _by_rows,
    "gather": _gather,
    "gather_nd": _gather_nd,
    "layer_norm": _layer_norm,
    "matmul": _matmul,
    "mean": _mean,
    "nms": _nms,
    "searchsorted": _searchsorted,
    "topk": _topk,
}


def rule_for(op: Operation) -> Rule:
    opdef = opdef_of(op).variant_of or opdef_of(op)
    if op.has("elementwise"):
        return _elementwise
    if opdef.name.startswith("builtin."):
        return Ragged.evaluate
    if is_replaced(opdef):  # The rules rely on what the built-in ops compute.
        return refuse
    return _RULES.get(opdef.name.removeprefix("pd_op."), refuse)
