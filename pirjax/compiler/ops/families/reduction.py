"""Reductions. An empty list of axes means all of them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from pirjax.compiler import dtypes
from pirjax.compiler.dtypes import DType
from pirjax.compiler.ops.context import Context, index_dtype
from pirjax.compiler.ops.elements import Elements
from pirjax.compiler.ops.families.checks import require_stretches_to
from pirjax.compiler.ops.families.common import normalize_axes
from pirjax.compiler.ops.families.numerics import accumulator, converted, exact_divide, upcast
from pirjax.compiler.ops.families.subnormals import is_nonzero
from pirjax.compiler.ops.registry import data_rule, lowering, rule
from pirjax.compiler.symbolic import Ratio, Solver, TensorMeta, product
from pirjax.errors import ShapeError


def reduced_axes(rank: int, axis: Sequence[int], reduce_all: bool = False) -> tuple[int, ...]:
    return normalize_axes(axis, rank) if axis and not reduce_all else tuple(range(rank))


@rule("reduce")
def reduce_rule(
    dims: Solver, x: TensorMeta, *, axis: Sequence[int], keepdim: bool, reduce_all: bool = False
) -> TensorMeta:
    axes = reduced_axes(x.rank, axis, reduce_all)
    return x.like(1 if i in axes else n for i, n in enumerate(x.shape) if keepdim or i not in axes)


@rule("reduce_all")
def reduce_all_rule(dims: Solver, x: TensorMeta) -> TensorMeta:
    return x.like(())


@rule("sum")
def sum_rule(dims: Solver, x: TensorMeta, *, dtype: DType | None, **attrs: Any) -> TensorMeta:
    widened = dtypes.int64 if x.dtype in (dtypes.bool_, dtypes.int32) else x.dtype
    return reduce_rule(dims, x, **attrs).like(dtype=dtype or widened)


@rule("spread")
def spread_rule(
    dims: Solver, x: TensorMeta, *, axis: Sequence[int], keepdim: bool, **_: Any
) -> TensorMeta:
    return reduce_rule(dims, x, axis=axis, keepdim=keepdim)


@rule("reduce_as")
def reduce_as_rule(dims: Solver, x: TensorMeta, target: TensorMeta) -> TensorMeta:
    if target.rank > x.rank:
        raise ShapeError(f"target must have rank {x.rank} or less, not {target.rank}")
    for size, whole in zip(reversed(target.shape), reversed(x.shape)):
        require_stretches_to(dims, size, whole)
    return sum_rule(dims, x, dtype=None, axis=[], keepdim=False).like(target.shape)


@rule("reduce_to_bool")
def reduce_to_bool_rule(dims: Solver, x: TensorMeta, **attrs: Any) -> TensorMeta:
    return reduce_rule(dims, x, **attrs).like(dtype=dtypes.bool_)


@rule("extremum")
def extremum_rule(dims: Solver, x: TensorMeta, *, axis: Sequence[int], keepdim: bool) -> TensorMeta:
    for i in reduced_axes(x.rank, axis):
        message = f"axis {i} has {{}} elements, but an extremum needs {{}} or more"
        dims.at_least(x.shape[i], 1, message)
    return reduce_rule(dims, x, axis=axis, keepdim=keepdim)


@rule("arg_extremum")
def arg_extremum_rule(
    dims: Solver, x: TensorMeta, *, axis: int, keepdims: bool, flatten: bool, dtype: DType
) -> TensorMeta:
    out = extremum_rule(dims, x, axis=[] if flatten else [axis], keepdim=keepdims)
    return out.like(dtype=dtype)


@lowering("pd_op.sum")
def sum_(ctx: Context, x: Array, *, axis: Sequence[int], keepdim: bool, **_: Any) -> Array:
    total = jnp.sum(converted(x, ctx.dtype), reduced_axes(x.ndim, axis), keepdims=keepdim)
    return total.astype(ctx.dtype)


@lowering("pd_op.nansum")
def nansum(ctx: Context, x: Array, **attrs: Any) -> Array:
    return sum_(ctx, jnp.where(x == x, x, jnp.zeros_like(x)), **attrs)


@lowering("pd_op.reduce_as")
def reduce_as(ctx: Context, x: Array, target: Array) -> Array:
    kept = (1,) * (x.ndim - target.ndim) + target.shape
    axes = [axis for axis, size in enumerate(kept) if size == 1]
    return jnp.sum(x, axes).astype(ctx.dtype).reshape(ctx.shape)


@lowering("pd_op.mean", "pd_op.mean_all")
def mean(x: Array, *, axis: Sequence[int] = (), keepdim: bool = False) -> Array:
    axes = reduced_axes(x.ndim, axis)
    is_inexact = jnp.issubdtype(x.dtype, jnp.inexact)
    wide = accumulator(x.dtype) if is_inexact else index_dtype()
    total = jnp.sum(x, axes, dtype=wide, keepdims=keepdim)
    count = jnp.asarray(product(x.shape[i] for i in axes)).astype(wide)
    if x.dtype == bool:
        return total > 0
    return (exact_divide(total, count) if is_inexact else lax.div(total, count)).astype(x.dtype)


def _variance(
    x: Array, *, axis: Sequence[int], keepdim: bool, correction: float, **_: Any
) -> Array:
    """As in Paddle, `unbiased` only notes where `correction` came from."""
    axes, wide = reduced_axes(x.ndim, axis), upcast(x)
    total = jnp.sum((wide - mean(wide, axis=axis, keepdim=True)) ** 2, axes, keepdims=keepdim)
    freedom = jnp.asarray(product(x.shape[i] for i in axes)).astype(wide.dtype) - correction
    return total / jnp.where(freedom < 0, jnp.inf, freedom)


@lowering("pd_op.var")
def var(x: Array, **attrs: Any) -> Array:
    return _variance(x, **attrs).astype(x.dtype)


@lowering("pd_op.std")
def std(x: Array, **attrs: Any) -> Array:
    return jnp.sqrt(_variance(x, **attrs)).astype(x.dtype)


@lowering("pd_op.prod")
def prod(x: Array, *, axis: Sequence[int], keepdim: bool, reduce_all: bool) -> Array:
    return jnp.prod(x, reduced_axes(x.ndim, axis, reduce_all), x.dtype, keepdims=keepdim)


@lowering("pd_op.logsumexp")
def logsumexp(x: Array, *, axis: Sequence[int], keepdim: bool, reduce_all: bool) -> Array:
    axes = reduced_axes(x.ndim, axis, reduce_all)
    return jax.nn.logsumexp(upcast(x), axes, keepdims=keepdim).astype(x.dtype)


def extremum(
    function: Callable[..., Array], x: Array, *, axis: Sequence[int], keepdim: bool
) -> Array:
    axes = reduced_axes(x.ndim, axis)
    found = function(x, axes, keepdims=keepdim)
    if not jnp.issubdtype(x.dtype, jnp.floating):
        return found
    # On a CPU, XLA's large reductions lose a NaN.
    return jnp.where(jnp.isnan(x).any(axes, keepdims=keepdim), jnp.nan, found)


def _logical(
    function: Callable[..., Array], x: Array, *, axis: Sequence[int], keepdim: bool
) -> Array:
    return function(is_nonzero(x), reduced_axes(x.ndim, axis), keepdims=keepdim)


def _arg_extremum(
    function: Callable[..., Array], ctx: Context, x: Array, *, axis: int, flatten: bool, **_: Any
) -> Array:
    found = function(x, None if flatten or not x.ndim else axis)
    return found.astype(ctx.dtype).reshape(ctx.shape)


lowering("pd_op.max", "pd_op.amax")(partial(extremum, jnp.max))
lowering("pd_op.min", "pd_op.amin")(partial(extremum, jnp.min))
lowering("pd_op.all")(partial(_logical, jnp.all))
lowering("pd_op.any")(partial(_logical, jnp.any))
lowering("pd_op.argmax")(partial(_arg_extremum, jnp.argmax))
lowering("pd_op.argmin")(partial(_arg_extremum, jnp.argmin))


def _fold(
    combine: Callable[[Solver, Any, Any], Any], dims: Solver, x: Elements, **attrs: Any
) -> Any:
    if not x.size or any(item is None or isinstance(item, (float, Ratio)) for item in x.flat):
        return None
    fold = np.frompyfunc(partial(combine, dims), 2, 1)
    for axis in reduced_axes(x.ndim, attrs["axis"], attrs.get("reduce_all", False)):
        x = fold.reduce(x, axis, keepdims=True)
    return x


data_rule("pd_op.sum")(partial(_fold, lambda dims, a, b: a + b))
data_rule("pd_op.prod")(partial(_fold, lambda dims, a, b: a * b))
data_rule("pd_op.max")(partial(_fold, lambda dims, a, b: dims.max(a, b)))
data_rule("pd_op.min")(partial(_fold, lambda dims, a, b: dims.min(a, b)))
