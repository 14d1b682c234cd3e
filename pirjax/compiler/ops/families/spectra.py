"""Singular values and eigenvalues, with their vectors, and the rank that they give."""

from __future__ import annotations

from typing import Any

import jax.numpy as jnp
from jax import Array, lax

from pirjax.compiler import dtypes
from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.families.builtin import overwrite
from pirjax.compiler.ops.families.common import broadcast_shapes
from pirjax.compiler.ops.families.factoring import is_finite, matrices, mirrored, squares
from pirjax.compiler.ops.families.numerics import check_all
from pirjax.compiler.ops.families.precisions import complex_of, real_of
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Solver, TensorMeta


def _finite(ctx: Context, x: Array) -> Array:
    """Report NaN and infinities, and replace them by 0, since LAPACK might never finish on them."""
    check_all(ctx, is_finite(x), "matrix {} has an element that is not finite")
    return jnp.where(jnp.isfinite(x), x, 0)


@rule("svd")
def svd_rule(dims: Solver, x: TensorMeta, *, full_matrices: bool) -> tuple[TensorMeta, ...]:
    batch, m, n = matrices(x)
    k = dims.min(m, n)
    u, vh = ([m, m], [n, n]) if full_matrices else ([m, k], [k, n])
    return x.like([*batch, *u]), x.like([*batch, k], real_of(x.dtype)), x.like([*batch, *vh])


@lowering("pd_op.svd")
def svd(ctx: Context, x: Array, *, full_matrices: bool) -> tuple[Array, Array, Array]:
    x = _finite(ctx, x)
    thin = lax.linalg.svd(x, full_matrices=False, compute_uv=True)
    if not full_matrices:
        return thin

    # The further vectors are arbitrary, so only those of the thin factors have a gradient.
    def extended(whole: Array, part: Array) -> Array:
        padded = jnp.pad(part, [(0, m - n) for m, n in zip(whole.shape, part.shape)])
        return overwrite(whole, padded)

    u, s, vh = map(extended, lax.linalg.svd(lax.stop_gradient(x), full_matrices=True), thin)
    return u, s, vh


@rule("svdvals")
def svdvals_rule(dims: Solver, x: TensorMeta) -> TensorMeta:
    return svd_rule(dims, x, full_matrices=False)[1]


@lowering("pd_op.svdvals")
def svdvals(ctx: Context, x: Array) -> Array:
    return lax.linalg.svd(_finite(ctx, x), full_matrices=False, compute_uv=False)


@rule("eig")
def eig_rule(dims: Solver, x: TensorMeta) -> tuple[TensorMeta, TensorMeta]:
    batch, n = squares(dims, x)
    return x.like([*batch, n], complex_of(x.dtype)), x.like([*batch, n, n], complex_of(x.dtype))


@lowering("pd_op.eig")
def eig(ctx: Context, x: Array) -> list[Array]:
    x = _finite(ctx, x)
    return lax.linalg.eig(x, compute_left_eigenvectors=False, enable_eigvec_derivs=True)


@rule("eigvals")
def eigvals_rule(dims: Solver, x: TensorMeta) -> TensorMeta:
    return eig_rule(dims, x)[0]


@lowering("pd_op.eigvals")
def eigvals(ctx: Context, x: Array) -> Array:
    # Paddle hands LAPACK the transpose, which decides the order of the values.
    values: Array = jnp.linalg.eigvals(_finite(ctx, x).mT)
    return values


@rule("eigh")
def eigh_rule(dims: Solver, x: TensorMeta, **_: Any) -> tuple[TensorMeta, TensorMeta]:
    batch, n = squares(dims, x)
    return x.like([*batch, n], real_of(x.dtype)), x.like([*batch, n, n])


@lowering("pd_op.eigh")
def eigh(x: Array, *, UPLO: str) -> tuple[Array, Array]:
    x = mirrored(x, UPLO == "U")
    vectors, values = lax.linalg.eigh(x, lower=UPLO == "L", symmetrize_input=False)
    return values, vectors


@lowering("pd_op.eigvalsh")
def eigvalsh(x: Array, *, uplo: str, is_test: bool) -> tuple[Array, Array]:
    """`is_test` tells Paddle that no gradient will need the vectors."""
    return eigh(x, UPLO=uplo)


@rule("matrix_rank")
def matrix_rank_rule(
    dims: Solver, x: TensorMeta, *tolerances: TensorMeta | None, hermitian: bool, **_: Any
) -> TensorMeta:
    batch = squares(dims, x)[0] if hermitian else matrices(x)[0]
    for tolerance in filter(None, tolerances):
        batch = broadcast_shapes(dims, batch, tolerance.shape)
    return x.like(batch, dtypes.int64)


def _rounding_error(x: Array) -> Array:
    return jnp.finfo(x.dtype).eps * jnp.maximum(*x.shape[-2:]).astype(x.real.dtype)


def _rank(ctx: Context, x: Array, atol: Any, rtol: Any, hermitian: bool) -> Array:
    values = jnp.abs(eigh(x, UPLO="L")[0]) if hermitian else svdvals(ctx, x)
    threshold = jnp.maximum(atol, rtol * values.max(-1, initial=0))
    return (values > threshold[..., None]).sum(-1, ctx.dtype)


@lowering("pd_op.matrix_rank_atol_rtol")
def matrix_rank_atol_rtol(
    ctx: Context, x: Array, atol: Array, rtol: Array | None, *, hermitian: bool
) -> Array:
    rtol = jnp.where(atol > 0, 0, _rounding_error(x)) if rtol is None else rtol
    return _rank(ctx, x, atol, rtol, hermitian)


@lowering("pd_op.matrix_rank_tol")
def matrix_rank_tol(
    ctx: Context, x: Array, atol: Array | float, *, use_default_tol: bool, hermitian: bool
) -> Array:
    return _rank(ctx, x, atol, _rounding_error(x) if use_default_tol else 0, hermitian)


@lowering("pd_op.matrix_rank")
def matrix_rank(ctx: Context, x: Array, *, tol: float, **attrs: bool) -> Array:
    return matrix_rank_tol(ctx, x, 0 if attrs["use_default_tol"] else tol, **attrs)
