"""Comparisons within a tolerance, and of whole tensors."""

from __future__ import annotations

from typing import Any

import jax.numpy as jnp
from jax import Array

from pirjax.compiler import dtypes
from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.families.common import common_dtype, same_shape
from pirjax.compiler.ops.families.numerics import accumulator
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Solver, TensorMeta
from pirjax.errors import TracingError


@rule("isclose")
def isclose_rule(dims: Solver, x: TensorMeta, y: TensorMeta, **_: Any) -> TensorMeta:
    common_dtype(x, y)
    return TensorMeta(same_shape(dims, [x.shape, y.shape]), dtypes.bool_)


@lowering("pd_op.isclose")
def isclose(x: Array, y: Array, *, rtol: Array, atol: Array, equal_nan: bool) -> Array:
    wide = accumulator(x.dtype) if jnp.issubdtype(x.dtype, jnp.inexact) else float
    return jnp.isclose(x.astype(wide), y.astype(wide), rtol, atol, equal_nan)


@rule("allclose")
def allclose_rule(dims: Solver, x: TensorMeta, y: TensorMeta, **_: Any) -> TensorMeta:
    return isclose_rule(dims, x, y).like(())


@lowering("pd_op.allclose")
def allclose(x: Array, y: Array, **attrs: Any) -> Array:
    return isclose(x, y, **attrs).all()


@rule("equal_all")
def equal_all_rule(dims: Solver, x: TensorMeta, y: TensorMeta) -> TensorMeta:
    common_dtype(x, y)
    return TensorMeta((), dtypes.bool_)


@lowering("pd_op.equal_all")
def equal_all(ctx: Context, x: Array, y: Array) -> Array:
    if x.shape == y.shape:
        return (x == y).all()
    gaps = (gap for m, n in zip(x.shape, y.shape) for gap in (m - n, n - m))
    if x.ndim == y.ndim and not any(ctx.dims.proves_at_least(gap, 1) for gap in gaps):
        raise TracingError(
            f"the shapes {x.shape} and {y.shape} may or may not be equal",
            hint="give sizes that are equal the same name",
        )
    return jnp.asarray(False)
