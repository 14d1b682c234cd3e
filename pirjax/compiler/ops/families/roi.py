"""What `roi_align` and `roi_pool` share: their checks, and the loop over boxes.

Both move the channels last, so that a pixel is one contiguous row of a table, and work through
the boxes in steps, so that scratch memory does not grow with their number. A GPU's step is so
large that one usually takes them all.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, TypeVar

import jax
import jax.numpy as jnp
from jax import Array, lax

from pirjax.compiler.ops.context import Context, index_dtype
from pirjax.compiler.ops.families.checks import require_positive, require_rank
from pirjax.compiler.ops.families.common import common_dtype
from pirjax.compiler.symbolic import Solver, TensorMeta
from pirjax.errors import ArgumentError

T = TypeVar("T")

BOXES_PER_STEP, BOXES_PER_CPU_STEP = 64, 4
"""A CPU wants each step to fit in its cache."""
RESULTS_PER_GPU_STEP = 2**25


def pooled_meta(
    dims: Solver,
    x: TensorMeta,
    boxes: TensorMeta,
    boxes_num: TensorMeta | None,
    *,
    pooled_height: int,
    pooled_width: int,
    spatial_scale: float,
    **_: Any,
) -> TensorMeta:
    require_rank(x, "x", 4)
    require_rank(boxes, "boxes", 2)
    require_positive("output_size", [pooled_height, pooled_width], 2)
    if not spatial_scale > 0:
        raise ArgumentError(f"spatial_scale must be positive, not {spatial_scale}")
    dims.equal(boxes.shape[1], 4, "a box has {} coordinates, but must have {}: x1, y1, x2, y2")
    if boxes_num is None:
        dims.equal(x.shape[0], 1, "x has {} images, but without boxes_num it must have {}")
    else:
        require_rank(boxes_num, "boxes_num", 1)
        dims.equal(boxes_num.shape[0], x.shape[0], "boxes_num has {} entries, but x has {} images")
    shape = (boxes.shape[0], x.shape[1], pooled_height, pooled_width)
    return TensorMeta(shape, common_dtype(x, boxes))


def image_numbers(ctx: Context, name: str, lengths: Array | None, count: Any) -> Array:
    """The image of each of `count` boxes, given how many each image has. None means one image."""
    if lengths is None:
        return jnp.zeros(count, jnp.int32)
    total = lengths.sum()
    ctx.check(lengths >= 0, lengths, ArgumentError, f"{name} holds {{}}, which is negative")
    message = f"{name} adds up to {{}}, but there are {count} boxes"
    ctx.check(total == count, total, ArgumentError, message)
    return (jnp.arange(count)[:, None] >= jnp.cumsum(lengths)[:-1]).sum(1, dtype=jnp.int32)


def first_rows(ctx: Context, x: Array, boxes: Array, boxes_num: Array | None) -> Array:
    """For each box, the row of the pixel table at which its image begins."""
    images, _, height, width = x.shape
    # Narrow indices are faster, and any table that fits in memory nearly always allows them.
    is_huge = isinstance(x.size, int) and images * height * width >= 2**31
    dtype = index_dtype() if is_huge else jnp.int32
    image = image_numbers(ctx, "boxes_num", boxes_num, boxes.shape[0])
    return image.astype(dtype) * jnp.asarray(height * width).astype(dtype)


def to_table(x: Array) -> Array:
    """[N, C, H, W] to [N * H * W, C]."""
    images, channels, height, width = x.shape
    return x.transpose(0, 2, 3, 1).reshape(images * height * width, channels)


def from_table(table: Array, shape: tuple[int, ...]) -> Array:
    images, channels, height, width = shape
    return table.reshape(images, height, width, channels).transpose(0, 3, 1, 2)


def take_rows(table: Array, rows: Array) -> Array:
    return table.at[rows].get(mode="promise_in_bounds", wrap_negative_indices=False)


def gpu_step(shape: tuple[Any, ...]) -> int | None:
    """How many boxes a GPU takes at a time, for a result of this shape. None means all."""
    if not isinstance(results := math.prod(shape), int) or results <= RESULTS_PER_GPU_STEP:
        return None
    steps = -(-results // RESULTS_PER_GPU_STEP)
    return -(-int(shape[0]) // steps)


def _numbers(count: Any) -> Array:
    """The numbers of all boxes, and that of the spare one if there is one."""
    return jnp.arange(count if isinstance(count, int) else count + 1, dtype=jnp.int32)


def _steps(count: Any, size: int) -> Any:
    """JAX needs to see that a symbolic number of steps is not 0."""
    return (count + size - 1) // size if isinstance(count, int) else count // size + 1


def fold_boxes(step: Callable[[Array, T], T], count: Any, size: int | None, start: T) -> T:
    """Call `step` with `size` box numbers at a time. The last call's may reach past `count`."""
    if size is None:
        return step(_numbers(count), start)
    offsets = jnp.arange(size, dtype=jnp.int32)

    def body(number: Array, state: T) -> T:
        return step(number * size + offsets, state)

    steps = jnp.asarray(_steps(count, size)).astype(jnp.int32)
    final: T = lax.fori_loop(jnp.int32(0), steps, body, start)
    return final


def map_boxes(compute: Callable[[Array], Any], count: Any, size: int | None) -> Any:
    """Concatenate `compute`'s results for `size` box numbers at a time. None means all at once."""
    if size is None:
        return jax.tree.map(lambda x: x[:count], compute(_numbers(count)))
    steps = _steps(count, size)
    numbers = jnp.arange(steps * size, dtype=jnp.int32).reshape(steps, size)
    stacked = lax.map(compute, numbers)
    return jax.tree.map(lambda x: x.reshape(steps * size, *x.shape[2:])[:count], stacked)


def with_a_spare(x: Array) -> Array:
    """A symbolic number of boxes may turn out to be 0, and XLA cannot gather from nothing."""
    return x if isinstance(x.shape[0], int) else jnp.pad(x, [(0, 1)] + [(0, 0)] * (x.ndim - 1))


def of_boxes(x: Array, numbers: Array) -> Array:
    return jnp.take(with_a_spare(x), numbers, axis=0, mode="clip")
