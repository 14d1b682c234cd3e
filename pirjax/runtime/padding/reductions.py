"""Padding rules for the ops that sum, compare or sort along an axis."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import jax.numpy as jnp

from pirjax.compiler.ops.families.numerics import exact_divide, highest, lowest, upcast
from pirjax.compiler.ops.families.reduction import reduced_axes
from pirjax.compiler.symbolic import product
from pirjax.runtime.padding.ragged import Ragged, Rule
from pirjax.runtime.padding.sizes import Fill, minus_infinity, one, zero
from pirjax.runtime.values import RuntimeValue


def _reduced(call: Ragged) -> Sequence[int]:
    rank = call.meta(0).rank
    return range(rank) if call.attr("reduce_all") else reduced_axes(rank, call.attr("axis", ()))


def _reduction(fill: Fill, call: Ragged) -> list[RuntimeValue]:
    return call.mixing(fill, _reduced(call))


def _mean(call: Ragged) -> list[RuntimeValue]:
    meta, axes = call.meta(0), tuple(_reduced(call))
    if call.padded_axes(meta).isdisjoint(axes):
        return call.apart()
    call.require(meta.dtype.is_inexact)
    x = call.masked(zero, axes)[0].array
    total = upcast(x).sum(axes, keepdims=call.attr("keepdim", False))
    count = call.padding.length(product(meta.shape[axis] for axis in axes))
    mean = exact_divide(total, count.astype(total.dtype)).astype(x.dtype)
    return [RuntimeValue(meta.like(mean.shape), mean)]


def _softmax(call: Ragged) -> list[RuntimeValue]:
    return call.mixing(minus_infinity, [call.axis()])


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


def _ranking(direction: str, call: Ragged) -> list[RuntimeValue]:
    """The order is stable, so the padding stays last among equals. NaN is the largest."""
    last = (lambda _: jnp.nan) if call.meta(0).dtype.is_inexact else highest
    return call.mixing(lowest if call.attr(direction) else last, [call.axis()])


def _norm(call: Ragged) -> list[RuntimeValue]:
    call.require(call.attr("porder") >= 0)
    return call.mixing(zero, range(call.meta(0).rank) if call.attr("asvector") else [call.axis()])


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
    **dict.fromkeys(["sum", "nansum", "any", "frobenius_norm"], partial(_reduction, zero)),
    **dict.fromkeys(["var", "std"], lambda call: call.apart(_reduced(call))),
    **dict.fromkeys(["mean", "mean_all"], _mean),
    **dict.fromkeys(["prod", "all"], partial(_reduction, one)),
    **dict.fromkeys(["max", "amax"], partial(_reduction, lowest)),
    **dict.fromkeys(["min", "amin"], partial(_reduction, highest)),
    **dict.fromkeys(["softmax", "log_softmax"], _softmax),
    **dict.fromkeys(["cumsum", "cumprod"], _scan),
    "argmax": partial(_arg_extremum, lowest),
    "argmin": partial(_arg_extremum, highest),
    "argsort": partial(_ranking, "descending"),
    "logsumexp": partial(_reduction, minus_infinity),
    "nms": _nms,
    "p_norm": _norm,
    "searchsorted": _searchsorted,
    "squared_l2_norm": Ragged.evaluate,
    "topk": partial(_ranking, "largest"),
}
