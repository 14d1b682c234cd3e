"""Evenly spaced numbers. The bounds are first converted to the result's type."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

from pirjax.compiler import dtypes
from pirjax.compiler.dtypes import DType
from pirjax.compiler.ops.context import Context, index_dtype, jax_dtype
from pirjax.compiler.ops.elements import is_small, with_data
from pirjax.compiler.ops.families.checks import require_dtype, require_size
from pirjax.compiler.ops.families.common import as_size, ceil_divide
from pirjax.compiler.ops.families.numerics import exact_divide, rounded
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Dim, Element, Solver, TensorMeta
from pirjax.errors import ArgumentError, ShapeError


@rule("arange")
def arange_rule(
    dims: Solver, *bounds: Sequence[Element], dtype: DType, is_closed: bool = False, **_: Any
) -> TensorMeta:
    if any(len(bound) != 1 for bound in bounds):
        raise ShapeError("start, end and step must each have one element")
    start, end, step = (_bound(bound[0], require_dtype(dtype)) for bound in bounds)
    if step == 0:
        raise ArgumentError("step must not be 0")
    meta = TensorMeta((_count(dims, start, end, step, dtype, is_closed),), dtype)
    if not is_small(meta) or any(isinstance(n, float) or n is None for n in (start, step)):
        return meta
    return with_data(meta, (start + step * i for i in range(meta.size)))  # type: ignore[arg-type]


rule("closed_range")(partial(arange_rule, is_closed=True))


def _bound(number: Any, dtype: DType) -> Any:
    if not isinstance(number, float):
        return number
    if not math.isfinite(number):
        raise ArgumentError(f"start, end and step must be finite, not {number}")
    return number if dtype.is_inexact and not number.is_integer() else int(number)


def _count(dims: Solver, start: Any, end: Any, step: Any, dtype: DType, is_closed: bool) -> Dim:
    numbers = start, end, step
    if all(isinstance(n, (int, float)) for n in numbers) and float in map(type, numbers):
        # The precision decides whether 2.1 is in the range from 0 to 2.1 in steps of 0.3.
        first, last, stride = np.array(numbers, np.float64 if dtype is dtypes.float64 else "f4")
        steps = (last - first) / stride
        return max(math.floor(steps + 1) if is_closed else math.ceil(steps), 0)
    if any(n is None or isinstance(n, float) for n in numbers):
        return dims.fresh()
    if isinstance(step, int):
        distance = end - start if step > 0 else start - end
        return ceil_divide(dims.max(distance + int(is_closed), 0), abs(step))
    dims.at_least(step, 1, "a symbolic step ({}) must be {} or more")
    return (dims.max(end - start + int(is_closed), 0) + step - 1) // step  # type: ignore[no-any-return]


@lowering("pd_op.arange", "pd_op.range_v2")
def arange(ctx: Context, start: Any, end: Any, step: Any, *, dtype: DType, **_: Any) -> Array:
    first, stride = _bound(start[0], dtype), _bound(step[0], dtype)
    return jnp.astype(jnp.arange(ctx.shape[0], dtype=index_dtype()) * stride + first, ctx.dtype)


@rule("linspace")
def linspace_rule(
    dims: Solver, start: TensorMeta, stop: TensorMeta, number: Any, *, dtype: DType, **_: Any
) -> TensorMeta:
    for size in start.size, stop.size, len(number):
        dims.equal(size, 1, "start, stop or number has {} elements, but each must have {}")
    return TensorMeta((as_size(dims, _bound(number[0], dtypes.int64)),), require_dtype(dtype))


@rule("logspace")
def logspace_rule(
    dims: Solver, start: TensorMeta, stop: TensorMeta, num: Any, base: TensorMeta, **attrs: Any
) -> TensorMeta:
    require_size(dims, 1, base=base)
    return linspace_rule(dims, start, stop, num, **attrs)


def _spaced(ctx: Context, start: Array, stop: Array) -> Array:
    """Evenly spaced float64 values. Each half is counted from its own end, so both are exact."""
    (count,), wide = ctx.shape, jnp.promote_types(ctx.dtype, jax_dtype(dtypes.float64))
    start, stop = (end.reshape(()).astype(ctx.dtype) for end in (start, stop))
    step = exact_divide((stop - start).astype(wide), jnp.asarray(ctx.dims.max(count - 1, 1), wide))
    ahead = jnp.arange(count, dtype=index_dtype())
    rising = start + rounded(step * ahead)
    falling = stop - rounded(step * (count - 1 - ahead))
    return jnp.where((ahead == 0) | (ahead < count // 2), rising, falling)


@lowering("pd_op.linspace")
def linspace(ctx: Context, start: Array, stop: Array, *_: Any, **__: Any) -> Array:
    return _spaced(ctx, start, stop).astype(ctx.dtype)


@lowering("pd_op.logspace")
def logspace(ctx: Context, start: Array, stop: Array, num: Any, base: Array, **_: Any) -> Array:
    return (base.reshape(()).astype(ctx.dtype) ** _spaced(ctx, start, stop)).astype(ctx.dtype)
