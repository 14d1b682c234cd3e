"""Discrete Fourier transforms, and the frames that short-time transforms work on."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import jax.numpy as jnp
from jax import Array

from pirjax.compiler.dtypes import Kind
from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.families.checks import require_least_rank, require_positive
from pirjax.compiler.ops.families.common import normalize_axes, resized
from pirjax.compiler.ops.families.precisions import complex_of, real_of
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Solver, TensorMeta
from pirjax.errors import ArgumentError, DTypeError

_OPPOSITE = {"backward": "forward", "forward": "backward", "ortho": "ortho"}
"""The normalization that scales the other direction's transform alike."""
_MOST_AXES = 3
"""The most axes that XLA transforms in one op."""


def _last_axis(x: TensorMeta, axes: Sequence[int]) -> int:
    if not (listed := normalize_axes(axes, x.rank)):
        raise ArgumentError("a transform needs at least one axis")
    return listed[-1]


@rule("fft_c2c")
def fft_c2c_rule(dims: Solver, x: TensorMeta, *, axes: Sequence[int], **_: Any) -> TensorMeta:
    if x.dtype.kind != Kind.COMPLEX:
        raise DTypeError(f"x must be complex, not {x.dtype.label}")
    _last_axis(x, axes)
    return x.like()


@lowering("pd_op.fft_c2c")
def fft_c2c(x: Array, *, axes: Sequence[int], normalization: str, forward: bool) -> Array:
    transform = jnp.fft.fftn if forward else jnp.fft.ifftn
    for start in range(0, len(axes) if x.size != 0 else 0, _MOST_AXES):
        x = transform(x, axes=axes[start : start + _MOST_AXES], norm=normalization)
    return x


@rule("fft_r2c")
def fft_r2c_rule(
    dims: Solver, x: TensorMeta, *, axes: Sequence[int], onesided: bool, **_: Any
) -> TensorMeta:
    axis = _last_axis(x, axes)
    size = x.shape[axis] // 2 + 1 if onesided else x.shape[axis]
    return x.like(resized(x.shape, axis, size), complex_of(x.dtype))


@lowering("pd_op.fft_r2c")
def fft_r2c(
    ctx: Context,
    x: Array,
    *,
    axes: Sequence[int],
    normalization: str,
    forward: bool,
    onesided: bool,
) -> Array:
    if x.size == 0:
        return jnp.zeros(ctx.shape, ctx.dtype)
    if onesided:
        *axes, last = axes
        x = jnp.fft.rfft(x, axis=last, norm=normalization if forward else _OPPOSITE[normalization])
        x = x if forward else x.conj()
    return fft_c2c(x.astype(ctx.dtype), axes=axes, normalization=normalization, forward=forward)


@rule("fft_c2r")
def fft_c2r_rule(
    dims: Solver, x: TensorMeta, *, axes: Sequence[int], last_dim_size: int, **_: Any
) -> TensorMeta:
    axis = _last_axis(fft_c2c_rule(dims, x, axes=axes), axes)
    size = last_dim_size or 2 * (x.shape[axis] - 1)
    dims.at_least(size, 0, "the result would have {} points, but needs {} or more")
    return x.like(resized(x.shape, axis, size), real_of(x.dtype))


@lowering("pd_op.fft_c2r")
def fft_c2r(
    ctx: Context, x: Array, *, axes: Sequence[int], normalization: str, forward: bool, **_: int
) -> Array:
    if x.size == 0 or 0 in ctx.shape:
        return jnp.zeros(ctx.shape, ctx.dtype)
    *others, last = axes
    x = fft_c2c(x, axes=others, normalization=normalization, forward=forward)
    x, norm = (x.conj(), _OPPOSITE[normalization]) if forward else (x, normalization)
    return jnp.fft.irfft(x, ctx.shape[last], last, norm)


@rule("frame")
def frame_rule(
    dims: Solver, x: TensorMeta, *, frame_length: int, hop_length: int, axis: int
) -> TensorMeta:
    require_positive("frame_length", [frame_length])
    require_positive("hop_length", [hop_length])
    require_least_rank(x, "x", 1)
    dims.at_least(x.shape[axis], frame_length, "x has {} samples, but a frame needs {}")
    count = (x.shape[axis] - frame_length) // hop_length + 1
    return x.like(
        [*x.shape[:-1], frame_length, count] if axis else [count, frame_length, *x.shape[1:]]
    )


def _positions(frames: tuple[Any, ...], hop_length: int, axis: int) -> tuple[Any, ...]:
    """The index into the signal of frames that have this shape."""
    count, length = frames[:-3:-1] if axis else frames[:2]
    positions = hop_length * jnp.arange(count)[:, None] + jnp.arange(length)
    return (..., positions.T) if axis else (positions,)


@lowering("pd_op.frame")
def frame(ctx: Context, x: Array, *, frame_length: int, hop_length: int, axis: int) -> Array:
    return x[_positions(ctx.shape, hop_length, axis)]


@rule("overlap_add")
def overlap_add_rule(dims: Solver, x: TensorMeta, *, hop_length: int, axis: int) -> TensorMeta:
    require_positive("hop_length", [hop_length])
    require_least_rank(x, "x", 2)
    count, length = x.shape[:-3:-1] if axis else x.shape[:2]
    dims.at_least(length, hop_length, "a frame has {} samples, but hop_length is {}")
    size = (count - 1) * hop_length + length
    return x.like([*x.shape[:-2], size] if axis else [size, *x.shape[2:]])


@lowering("pd_op.overlap_add")
def overlap_add(ctx: Context, x: Array, *, hop_length: int, axis: int) -> Array:
    return jnp.zeros(ctx.shape, x.dtype).at[_positions(x.shape, hop_length, axis)].add(x)
