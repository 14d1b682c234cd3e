"""Ops that make tensors from numbers and shapes."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import repeat
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

from pirjax.compiler import dtypes
from pirjax.compiler.dtypes import DType
from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.elements import is_small, with_data
from pirjax.compiler.ops.families.checks import require_dtype, require_size
from pirjax.compiler.ops.families.common import Sizes, as_shape, normalize_axis
from pirjax.compiler.ops.families.numerics import converted
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Solver, TensorMeta
from pirjax.errors import ShapeError


def _filled(meta: TensorMeta, value: Any) -> TensorMeta:
    return with_data(meta, repeat(value, meta.size)) if is_small(meta) else meta  # type: ignore[arg-type]


def literal(values: Any, dtype: np.dtype[Any]) -> Array:
    """Convert Python numbers as a C++ cast would: overflow wraps, or gives an infinity."""
    exact = np.asarray(values)
    with np.errstate(all="ignore"):
        return jnp.asarray((exact if dtype.kind == "c" else exact.real).astype(dtype))


@rule("full")
def full_rule(
    dims: Solver, *_: TensorMeta, shape: Sizes, value: Any, dtype: DType, **__: Any
) -> TensorMeta:
    return _filled(TensorMeta(as_shape(dims, shape), require_dtype(dtype)), value)


@rule("full_batch_size_like")
def full_batch_size_like_rule(
    dims: Solver,
    input: TensorMeta,
    *,
    shape: Sizes,
    input_dim_idx: int,
    output_dim_idx: int,
    **attrs: Any,
) -> TensorMeta:
    if not input.rank or not shape:
        raise ShapeError("input and shape must each have an axis for the batch")
    sizes = list(shape)
    batch = input.shape[normalize_axis(input_dim_idx, input.rank)]
    sizes[normalize_axis(output_dim_idx, len(shape))] = batch
    return full_rule(dims, shape=sizes, **attrs)


@rule("empty")
def empty_rule(dims: Solver, **attrs: Any) -> TensorMeta:
    return full_rule(dims, value=0, **attrs)


@rule("empty_like")
def empty_like_rule(dims: Solver, x: TensorMeta, *, dtype: DType | None, **_: Any) -> TensorMeta:
    return x.like(dtype=dtype)


@lowering("pd_op.full", "pd_op.full_", "pd_op.full_batch_size_like")
@lowering("pd_op.empty", "pd_op.empty_like")
def full(ctx: Context, *_: Array, value: complex = 0, **__: Any) -> Array:
    return jnp.full(ctx.shape, literal(value, ctx.dtype))


@rule("full_with_tensor")
def full_with_tensor_rule(dims: Solver, value: TensorMeta, **attrs: Any) -> TensorMeta:
    require_size(dims, 1, value=value)
    return full_rule(dims, value=value.data[0] if value.data else None, **attrs)


@lowering("pd_op.full_with_tensor")
def full_with_tensor(ctx: Context, value: Array, **_: Any) -> Array:
    return jnp.full(ctx.shape, converted(value.reshape(()), ctx.dtype))


@rule("full_like")
def full_like_rule(
    dims: Solver, x: TensorMeta, *, value: TensorMeta, dtype: DType | None, **_: Any
) -> TensorMeta:
    return _filled(x.like(dtype=dtype), value.data[0] if value.data else None)


@lowering("pd_op.full_like")
def full_like(ctx: Context, x: Array, *, value: Array, **_: Any) -> Array:
    return full_with_tensor(ctx, value)


@rule("full_int_array")
def full_int_array_rule(
    dims: Solver, *, value: Sequence[int], dtype: DType, **_: Any
) -> TensorMeta:
    # However long the list, an op that takes it as a size must see it.
    meta = TensorMeta((len(value),), require_dtype(dtype))
    return meta._replace(data=tuple(value)) if dtype is dtypes.int64 else with_data(meta, value)


@lowering("pd_op.full_int_array")
def full_int_array(ctx: Context, *, value: Sequence[int], **_: Any) -> Array:
    return literal(value, ctx.dtype)


@rule("assign_value")
def assign_value_rule(
    dims: Solver, *_: TensorMeta, shape: Sizes, dtype: DType, values: Sequence[Any], **__: Any
) -> TensorMeta:
    meta = TensorMeta(as_shape(dims, shape), require_dtype(dtype))
    dims.equal(len(values), meta.size, "{} values cannot fill a shape of {} elements")
    return with_data(meta, values)


@lowering("pd_op.assign_value", "pd_op.assign_value_")
def assign_value(ctx: Context, *_: Array, values: Sequence[complex], **__: Any) -> Array:
    return literal(values, ctx.dtype).reshape(ctx.shape)


@rule("shape64")
def shape64_rule(dims: Solver, input: TensorMeta) -> TensorMeta:
    return TensorMeta((input.rank,), dtypes.int64, input.shape)


@rule("shape32")
def shape32_rule(dims: Solver, input: TensorMeta) -> TensorMeta:
    return TensorMeta((input.rank,), dtypes.int32, input.shape)


@lowering("pd_op.shape64", "pd_op.shape")
def shape(ctx: Context, input: Array) -> Array:
    return jnp.array(input.shape, ctx.dtype)


@rule("numel")
def numel_rule(dims: Solver, x: TensorMeta) -> TensorMeta:
    return TensorMeta((), dtypes.int64, (x.size,))


@lowering("pd_op.numel")
def numel(ctx: Context, x: Array) -> Array:
    return jnp.array(x.size, ctx.dtype)


@rule("is_empty")
def is_empty_rule(dims: Solver, x: TensorMeta) -> TensorMeta:
    answer = True if 0 in x.shape else False if dims.proves_at_least(x.size, 1) else None
    return with_data(TensorMeta((), dtypes.bool_), [answer])


@lowering("pd_op.is_empty")
def is_empty(x: Array) -> Array:
    return jnp.asarray(x.size) == 0
