"""Making complex numbers and taking them apart."""

from __future__ import annotations

import jax.numpy as jnp
from jax import Array, lax

from pirjax.compiler import dtypes
from pirjax.compiler.ops.families.binary import broadcast_rule
from pirjax.compiler.ops.families.precisions import complex_of
from pirjax.compiler.ops.families.unary import magnitude_rule
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Solver, TensorMeta
from pirjax.errors import DTypeError, ShapeError

lowering("pd_op.real")(jnp.real)
lowering("pd_op.imag")(jnp.imag)
lowering("pd_op.conj")(jnp.conj)


def _made_of(part: TensorMeta) -> TensorMeta:
    if part.dtype not in (dtypes.float32, dtypes.float64):
        raise DTypeError(f"the parts must be float32 or float64, not {part.dtype.label}")
    return part.like(dtype=complex_of(part.dtype))


@rule("complex")
def complex_rule(dims: Solver, real: TensorMeta, imag: TensorMeta) -> TensorMeta:
    return _made_of(broadcast_rule(dims, real, imag))


@lowering("pd_op.complex")
def complex_(real: Array, imag: Array) -> Array:
    return lax.complex(*jnp.broadcast_arrays(real, imag))


@rule("as_complex")
def as_complex_rule(dims: Solver, x: TensorMeta) -> TensorMeta:
    if x.rank == 0:
        raise ShapeError("x must have a last axis of size 2, but it is 0-D")
    dims.equal(x.shape[-1], 2, "x has size {} along its last axis, but must have {}")
    return _made_of(x.like(x.shape[:-1]))


@lowering("pd_op.as_complex")
def as_complex(x: Array) -> Array:
    return lax.complex(x[..., 0], x[..., 1])


@rule("as_real")
def as_real_rule(dims: Solver, x: TensorMeta) -> TensorMeta:
    return magnitude_rule(dims, x).like([*x.shape, 2])


@lowering("pd_op.as_real")
def as_real(x: Array) -> Array:
    return jnp.stack([x.real, x.imag], -1)


@lowering("pd_op.angle")
def angle(x: Array) -> Array:
    if not jnp.iscomplexobj(x):
        return lax.stop_gradient(jnp.where(jnp.isnan(x), x, jnp.where(x < 0, jnp.pi, 0)))
    # The gradient at zero is 0 in Paddle, and NaN in JAX.
    return jnp.angle(jnp.where(x == 0, lax.stop_gradient(x), x))
