"""Cholesky, QR and LU factorisations, and the helpers that all ops which call LAPACK share."""

from __future__ import annotations

from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, lax

from pirjax.compiler import dtypes
from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.families.builtin import overwrite
from pirjax.compiler.ops.families.checks import require_least_rank, require_shape
from pirjax.compiler.ops.families.numerics import check_all
from pirjax.compiler.ops.families.precisions import precision_of
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Dim, Shape, Solver, TensorMeta
from pirjax.errors import ArgumentError, OutOfRangeError


def matrices(x: TensorMeta) -> tuple[Shape, Dim, Dim]:
    """The shape of the batch, and the numbers of rows and columns."""
    precision_of(x.dtype)
    require_least_rank(x, "a matrix", 2)
    return x.shape[:-2], x.shape[-2], x.shape[-1]


def squares(dims: Solver, x: TensorMeta) -> tuple[Shape, Dim]:
    batch, m, n = matrices(x)
    return batch, dims.equal(m, n, "a matrix must be square, but has {} rows and {} columns")


@rule("square_matrices")
def square_matrices_rule(dims: Solver, x: TensorMeta, **_: Any) -> TensorMeta:
    batch, n = squares(dims, x)
    return x.like([*batch, n, n])


def is_finite(x: Array) -> Array:
    return jnp.isfinite(x).all((-2, -1))


def adjoint(x: Array) -> Array:
    return x.mT.conj()


def mirrored(x: Array, upper: bool) -> Array:
    """The matrices of which x holds one triangle. As in Paddle, both share the gradient."""
    lower = adjoint(x) if upper else x
    return overwrite(jnp.tril(lower) + adjoint(jnp.tril(lower, -1)), (x + adjoint(x)) / 2)


@lowering("pd_op.cholesky")
def cholesky(ctx: Context, x: Array, *, upper: bool) -> Array:
    x = mirrored(x, upper)
    lower = lax.linalg.cholesky(x, symmetrize_input=False)
    check_all(ctx, is_finite(lower) | ~is_finite(x), "matrix {} is not positive definite")
    return adjoint(lower) if upper else lower


@rule("qr")
def qr_rule(dims: Solver, x: TensorMeta, *, mode: str) -> tuple[TensorMeta, TensorMeta]:
    batch, m, n = matrices(x)
    k = m if mode == "complete" else dims.min(m, n)
    return x.like([0] if mode == "r" else [*batch, m, k]), x.like([*batch, k, n])


@partial(jax.custom_jvp, nondiff_argnums=(1,))
def _qr(x: Array, is_complete: bool) -> tuple[Array, Array]:
    return lax.linalg.qr(x, full_matrices=is_complete)


@_qr.defjvp
def _qr_tangents(is_complete: bool, primals: Any, tangents: Any) -> Any:
    """JAX's own rule leaves its products' precision open, which on a GPU means TF32."""
    with jax.default_matmul_precision("highest"):
        return jax.jvp(partial(lax.linalg.qr, full_matrices=is_complete), primals, tangents)


@lowering("pd_op.qr")
def qr(x: Array, *, mode: str) -> tuple[Array, Array]:
    q, r = _qr(x, mode == "complete")
    return jnp.zeros(0, x.dtype) if mode == "r" else q, r


@rule("lu")
def lu_rule(dims: Solver, x: TensorMeta, *, pivot: bool) -> tuple[TensorMeta, ...]:
    if not pivot:
        raise ArgumentError("pivot must be True: the rows are always swapped")
    batch, m, n = matrices(x)
    return x.like(), x.like([*batch, dims.min(m, n)], dtypes.int32), x.like(batch, dtypes.int32)


def first_zero_pivot(packed: Array) -> Array:
    """The position of the first zero on the diagonal, counted from 1, or 0 if there is none."""
    is_zero = jnp.diagonal(packed, 0, -2, -1) == 0
    before = (is_zero.cumsum(-1) == 0).sum(-1)
    return jnp.where(is_zero.any(-1), before + 1, 0).astype(jnp.int32)


@lowering("pd_op.lu")
def lu(x: Array, **_: bool) -> tuple[Array, Array, Array]:
    packed, swaps, _order = lax.linalg.lu(x)
    return packed, swaps + 1, first_zero_pivot(packed)


@rule("lu_unpack")
def lu_unpack_rule(
    dims: Solver, x: TensorMeta, y: TensorMeta, *, unpack_ludata: bool, unpack_pivots: bool
) -> tuple[TensorMeta, ...]:
    batch, m, n = matrices(x)
    k, nothing = dims.min(m, n), x.like([0])
    require_shape(dims, y, "y", [*batch, k])
    triangles = [x.like([*batch, m, k]), x.like([*batch, k, n])] if unpack_ludata else [nothing] * 2
    return x.like([*batch, m, m]) if unpack_pivots else nothing, *triangles


def swaps_of(ctx: Context, pivots: Array, rows: Any) -> Array:
    """The row that each step swapped with its own, counted from 0."""
    ok = (pivots >= 1) & (pivots <= rows)
    ctx.check(ok, pivots, OutOfRangeError, f"a pivot must be from 1 to {rows}, not {{}}")
    return (pivots - 1).astype(jnp.int32)


@lowering("pd_op.lu_unpack")
def lu_unpack(
    ctx: Context, x: Array, y: Array, *, unpack_ludata: bool, unpack_pivots: bool
) -> tuple[Array, Array, Array]:
    m, k = x.shape[-2], y.shape[-1]
    permutation = lower = upper = jnp.zeros(0, x.dtype)
    if unpack_pivots:
        order = lax.linalg.lu_pivots_to_permutation(swaps_of(ctx, y, m), m)
        permutation = (jnp.arange(m)[:, None] == order[..., None, :]).astype(x.dtype)
    if unpack_ludata:
        lower = jnp.tril(x[..., :k], -1) + jnp.eye(m, k, dtype=x.dtype)
        upper = jnp.triu(x[..., :k, :])
    return permutation, lower, upper
