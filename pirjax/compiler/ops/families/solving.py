"""Linear systems, inverses and determinants."""

from __future__ import annotations

from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, lax

from pirjax.compiler import dtypes
from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.families.common import broadcast_shapes, common_dtype, same_shape
from pirjax.compiler.ops.families.factoring import (
    adjoint,
    first_zero_pivot,
    matrices,
    squares,
    swaps_of,
)
from pirjax.compiler.ops.families.linalg import matmul
from pirjax.compiler.ops.families.numerics import check_all, upcast
from pirjax.compiler.ops.families.spectra import svd
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Dim, Solver, TensorMeta, symbols_of
from pirjax.errors import UnknownSizeError

_ROWS = "the matrix has {} rows, but the right-hand side has {}"


def _undecided(question: str, *sizes: Dim) -> UnknownSizeError:
    message = f"the result's shape depends on whether {question}"
    return UnknownSizeError(message, hint="fix those sizes", symbols=symbols_of(*sizes))


def _solve_factored(factors: tuple[Array, Array], side: Array, trans: int = 0) -> Array:
    """JAX loads `jax.scipy.linalg` on first use, which spares `import pirjax` its cost."""
    solution: Array = jax.scipy.linalg.lu_solve(factors, side, trans)
    return solution


def _batched(x: Array, batch: tuple[Any, ...], rank: int = 2) -> Array:
    return jnp.broadcast_to(x, (*batch, *x.shape[-rank:]))


@rule("linear_system")
def system_rule(dims: Solver, x: TensorMeta, y: TensorMeta, **_: Any) -> TensorMeta:
    (batch, n), (other_batch, rows, columns) = squares(dims, x), matrices(y)
    shape = *broadcast_shapes(dims, batch, other_batch), dims.equal(n, rows, _ROWS), columns
    return TensorMeta(shape, common_dtype(x, y))


def _holds_vectors(dims: Solver, x: TensorMeta, y: TensorMeta) -> bool:
    """Whether y is one vector, or has one for each matrix. Two open batch sizes count as equal."""
    if y.rank == 1 or y.rank != x.rank - 1:
        return y.rank == 1
    *batch, _ = pairs = list(zip(x.shape, y.shape))
    if any(dims.proves_at_least(m, n + 1) or dims.proves_at_least(n, m + 1) for m, n in pairs):
        return False
    is_alike = all(isinstance(m, int) == isinstance(n, int) for m, n in batch)
    if not is_alike or not dims.proves_equal(*pairs[-1]):
        raise _undecided("y holds a vector for each matrix", *x.shape, *y.shape)
    same_shape(dims, [x.shape[:-1], y.shape])
    return True


@rule("solve")
def solve_rule(dims: Solver, x: TensorMeta, y: TensorMeta) -> TensorMeta:
    if not _holds_vectors(dims, x, y):
        return system_rule(dims, x, y)
    out = system_rule(dims, x, y.like([*y.shape, 1]))
    return out.like(out.shape[:-1])


def _solve(ctx: Context, a: Array, b: Array) -> Array:
    """Each matrix is factored once: for its check, for its systems and for their gradients."""
    packed, swaps, _ = lax.linalg.lu(lax.stop_gradient(a))
    check_all(ctx, first_zero_pivot(packed) == 0, "matrix {} is singular")
    batch = jnp.broadcast_shapes(a.shape[:-2], b.shape[:-2])
    factors = _batched(packed, batch), _batched(swaps, batch, 1)
    solution: Array = lax.custom_linear_solve(
        lambda x: matmul(ctx, a, x),
        _batched(b, batch),
        solve=lambda _, side: _solve_factored(factors, side),
        transpose_solve=lambda _, side: _solve_factored(factors, side, trans=1),
    )
    return solution


@lowering("pd_op.solve")
def solve(ctx: Context, x: Array, y: Array) -> Array:
    if y.ndim == 1 or y.shape == x.shape[:-1]:
        return _solve(ctx, x, y[..., None])[..., 0]
    return _solve(ctx, x, y)


@lowering("pd_op.inverse")
def inverse(ctx: Context, x: Array) -> Array:
    return _solve(ctx, x, jnp.eye(x.shape[-1], dtype=x.dtype))


@lowering("pd_op.matrix_power")
def matrix_power(ctx: Context, x: Array, *, n: int) -> Array:
    if n < 0:
        return matrix_power(ctx, inverse(ctx, x), n=-n)
    if n <= 1:
        return x if n else jnp.broadcast_to(jnp.eye(x.shape[-1], dtype=x.dtype), x.shape)
    half = matrix_power(ctx, x, n=n // 2)
    even = matmul(ctx, half, half)
    return matmul(ctx, even, x) if n % 2 else even


@lowering("pd_op.triangular_solve")
def triangular_solve(
    ctx: Context, x: Array, y: Array, *, upper: bool, transpose: bool, unitriangular: bool
) -> Array:
    return lax.linalg.triangular_solve(
        _batched(x, ctx.shape[:-2]),
        _batched(y, ctx.shape[:-2]),
        left_side=True,
        lower=not upper,
        transpose_a=transpose,
        unit_diagonal=unitriangular,
    )


@rule("factored_system")
def factored_system_rule(dims: Solver, x: TensorMeta, y: TensorMeta, **_: Any) -> TensorMeta:
    return system_rule(dims, y, x)


@lowering("pd_op.cholesky_solve")
def cholesky_solve(ctx: Context, x: Array, y: Array, *, upper: bool) -> Array:
    lower = adjoint(y) if upper else y
    x = triangular_solve(ctx, lower, x, upper=False, transpose=False, unitriangular=False)
    return triangular_solve(ctx, lower.conj(), x, upper=False, transpose=True, unitriangular=False)


@rule("lu_solve")
def lu_solve_rule(
    dims: Solver, b: TensorMeta, lu: TensorMeta, pivots: TensorMeta, *, trans: str
) -> TensorMeta:
    same_shape(dims, [lu.shape[:-1], b.shape[:-1], pivots.shape])
    return system_rule(dims, lu, b)


@lowering("pd_op.lu_solve")
def lu_solve(ctx: Context, b: Array, lu: Array, pivots: Array, *, trans: str) -> Array:
    factors = lu, swaps_of(ctx, pivots, lu.shape[-1])
    return _solve_factored(factors, b, "NTC".index(trans))


def _has_residuals(dims: Solver, rows: Dim, columns: Dim, driver: str) -> bool:
    if driver == "gelsy" or dims.proves_at_least(columns, rows):
        return False
    if not dims.proves_at_least(rows, columns + 1):
        raise _undecided("x has more rows than columns", rows, columns)
    return True


@rule("lstsq")
def lstsq_rule(
    dims: Solver, x: TensorMeta, y: TensorMeta, *, driver: str, **_: Any
) -> tuple[TensorMeta, ...]:
    (batch, m, n), (other_batch, rows, k) = matrices(x), matrices(y)
    batch, m = same_shape(dims, [batch, other_batch]), dims.equal(m, rows, _ROWS)
    return (
        TensorMeta((*batch, n, k), common_dtype(x, y)),
        x.like([*batch, k] if _has_residuals(dims, m, n, driver) else [0]),
        x.like(batch, dtypes.int32),
        x.like([*batch, dims.min(m, n)]),
    )


@lowering("pd_op.lstsq")
def lstsq(ctx: Context, x: Array, y: Array, *, rcond: Array, driver: str) -> tuple[Array, ...]:
    """The drivers all go through the SVD. `gels` takes no `rcond`, since it needs full rank."""
    u, s, vh = svd(ctx, x, full_matrices=False)
    is_given = (rcond >= 0) & (driver != "gels")
    is_kept = s > jnp.where(is_given, rcond, jnp.finfo(s.dtype).eps) * s[..., :1]
    if driver == "gels":
        check_all(ctx, is_kept.all(-1), "matrix {} does not have full rank")
    solution = matmul(ctx, vh.mT, jnp.where(is_kept, 1 / s, 0)[..., None] * matmul(ctx, u.mT, y))
    residuals = jnp.zeros(0, x.dtype)
    if _has_residuals(ctx.dims, x.shape[-2], x.shape[-1], driver):
        residuals = jnp.square(matmul(ctx, x, solution) - y).sum(-2)
    return solution, residuals, is_kept.sum(-1, jnp.int32), s


@rule("det")
def det_rule(dims: Solver, x: TensorMeta) -> TensorMeta:
    """Unlike the other ops that factor a matrix, `det` also takes 16-bit floats."""
    return x.like(squares(dims, x.like(dtype=dtypes.float32))[0])


@lowering("pd_op.det")
def det(x: Array) -> Array:
    out: Array = jnp.linalg.det(upcast(x))
    return out.astype(x.dtype)


@rule("slogdet")
def slogdet_rule(dims: Solver, x: TensorMeta) -> TensorMeta:
    return x.like([2, *squares(dims, x)[0]])


@lowering("pd_op.slogdet")
def slogdet(x: Array) -> Array:
    return jnp.stack(jnp.linalg.slogdet(x), dtype=x.dtype)
