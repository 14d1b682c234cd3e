"""Padding rules for the ops that sum, compare or sort along an axis."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import jax.numpy as jnp

from pirjax.compiler.ops.families.numerics import exact_divide, highest, lowest, upcast
from pirjax.compiler.ops.families.reduction import reduced_axes
from pirjax.compiler.symbolic import product
from pirjax.runtime.padding.ragged import Ragged, Rule
from pirjax.runtime.padding.sizes import Fill, one, zero
from pirjax.runtime.values import RuntimeValue


def _minus_infinity(dtype: Any) -> float:
    return -math.inf


def _reduced(call: Ragged) -> Sequence[int]:
    rank = call.meta(0).rank
    return range(rank) if call.attr("reduce_all") else reduced_axes(rank, call.attr("axis"))


def _reduction(fill: Fill, call: Ragged) -> list[RuntimeValue]:
    return call.mixing(fill, _reduced(call))


def _mean(call: Ragged) -> list[RuntimeValue]:
    meta, axes = call.meta(0), tuple(_reduced(call))
    if call.padded_axes(meta).isdisjoint(axes):
        return call.apart()
    call.require(meta.dtype.is_inexact)
    x = call.masked(zero, axes)[0].array
    total = upcast(x).sum(axes, keepdims=call.attr("keepdim"))
    count = call.padding.length(product(meta.shape[axis] for axis in axes))
    mean = exact_divide(total, count.astype(total.dtype)).astype(x.dtype)
    return [RuntimeValue(meta.like(mean.shape), mean)]


def _softmax(call: Ragged) -> list[RuntimeValue]:
    return call.mixing(_minus_infinity, [call.axis()])


def _softmax_matmul(call: Ragged) -> list[RuntimeValue]:
    call.require_aligned(call.meta(position).shape[:-2] for position in (0, 1))
    return call.run([call.masked(_minus_infinity, [-1])[0], call.masked(zero, [], [-2])[1]])


def _matmul(call: Ragged) -> list[RuntimeValue]:
    x, y = call.meta(0), call.meta(1)
    call.require_aligned([x.shape[:-2], y.shape[:-2]])
    of_x = -2 if call.attr("transpose_x") and x.rank > 1 else -1
    of_y = -1 if call.attr("transpose_y") or y.rank == 1 else -2
    return call.mixing(zero, [of_x], [of_y])


def _linear(call: Ragged) -> list[RuntimeValue]:
    call.require_unpadded(1)
    call.require_unpadded(2)
    return call.apart([-1])


def _scan(call: Ragged) -> list[RuntimeValue]:
    """A running total never looks ahead, unless it runs backward."""
    is_product = call.op.op_name.startswith("pd_op.cumprod")
    call.require(not call.attr("flatten") or call.meta(0).rank == 1)
    axis = call.axis("dim" if is_product else "axis")
    return call.mixing(one if is_product else zero, [axis])


def _arg_extremum(fill: Fill, call: Ragged) -> list[RuntimeValue]:
    if call.attr("flatten"):
        call.require_unpadded(0, range(1, call.meta(0).rank))
    return call.mixing(fill, [0 if call.attr("flatten") else call.axis()])


def _argsort(call: Ragged) -> list[RuntimeValue]:
    """The sort is stable, so the padding stays last among equals."""
    last = (lambda _: jnp.nan) if call.meta(0).dtype.is_inexact else highest
    return call.mixing(lowest if call.attr("descending") else last, [call.axis()])


def _topk(call: Ragged) -> list[RuntimeValue]:
    return call.apart([call.axis()])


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


RULES: dict[str, Rule] = {
    **dict.fromkeys(["sum", "nansum", "any"], partial(_reduction, zero)),
    **dict.fromkeys(["prod", "all"], partial(_reduction, one)),
    **dict.fromkeys(["max", "amax"], partial(_reduction, lowest)),
    **dict.fromkeys(["min", "amin"], partial(_reduction, highest)),
    **dict.fromkeys(["softmax", "log_softmax"], _softmax),
    **dict.fromkeys(["matmul", "bmm"], _matmul),
    **dict.fromkeys(["cumsum", "cumprod"], _scan),
    "argmax": partial(_arg_extremum, lowest),
    "argmin": partial(_arg_extremum, highest),
    "argsort": _argsort,
    "cpu.softmax_matmul": _softmax_matmul,
    "linear_v2": _linear,
    "logsumexp": partial(_reduction, _minus_infinity),
    "mean": _mean,
    "nms": _nms,
    "searchsorted": _searchsorted,
    "topk": _topk,
}
