"""Turning the windows of images into columns, and back."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array

from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.families.checks import require_length, require_positive, require_rank
from pirjax.compiler.ops.families.windows import Layout, Window, windows
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Dim, Shape, Solver, TensorMeta, product


def patch_windows(
    dims: Solver, sizes: Shape, *, kernel_sizes: Any, paddings: Sequence[int], **attrs: Any
) -> tuple[list[Window], list[Dim]]:
    """The window along each axis, and how many places it takes."""
    require_positive("kernel_sizes", kernel_sizes, 2)
    require_length("paddings", paddings, 4)
    top, left, bottom, right = paddings
    found = windows(dims, sizes, kernel_sizes, paddings=(top, bottom, left, right), **attrs)
    return found, [window.places(dims, size) for window, size in zip(found, sizes)]


@rule("unfold")
def unfold_rule(dims: Solver, x: TensorMeta, **attrs: Any) -> TensorMeta:
    batch, channels, sizes = Layout.of("NCHW").take_apart(x)
    _, counts = patch_windows(dims, sizes, **attrs)
    return x.like([batch, channels * product(attrs["kernel_sizes"]), product(counts)])


@lowering("pd_op.unfold")
def unfold(ctx: Context, x: Array, **attrs: Any) -> Array:
    batch, channels, *sizes = x.shape
    found, counts = patch_windows(ctx.dims, tuple(sizes), **attrs)
    padding = [w.reaching(ctx.dims, *axis).padding for w, *axis in zip(found, sizes, counts)]
    x = jnp.pad(x, [(0, 0), (0, 0), *padding])
    for axis, window, count in reversed(list(zip((2, 3), found, counts))):
        x = jnp.take(x, window.positions(count) + window.padding[0], axis, mode="clip")
    shape = (batch, channels * product(attrs["kernel_sizes"]), product(counts))
    return x.transpose(0, 1, 3, 5, 2, 4).reshape(shape)


@rule("fold")
def fold_rule(dims: Solver, x: TensorMeta, *, output_sizes: Any, **attrs: Any) -> TensorMeta:
    require_rank(x, "x", 3)
    require_positive("output_sizes", output_sizes, 2)
    batch, rows, columns = x.shape
    _, counts = patch_windows(dims, output_sizes, **attrs)
    dims.equal(columns, product(counts), "x has {} columns, but the output has {} windows")
    message = "columns of {} elements do not fill windows of {}"
    return x.like(
        [batch, dims.divide(rows, product(attrs["kernel_sizes"]), message), *output_sizes]
    )


@lowering("pd_op.fold")
def fold(ctx: Context, x: Array, *, output_sizes: Any, **attrs: Any) -> Array:
    images = jax.ShapeDtypeStruct(ctx.shape, x.dtype)
    folded: Array = jax.linear_transpose(partial(unfold, ctx, **attrs), images)(x)[0]
    return folded
