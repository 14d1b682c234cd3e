"""Checks and arithmetic on boxes, which are x1, y1, x2, y2. The detection ops share them.

Where coordinates number pixels, both ends belong to a box, so its sides are longer by an `extra` 1.
"""

from __future__ import annotations

import jax.numpy as jnp
from jax import Array

from pirjax.compiler.ops.families.checks import require_least_rank, require_rank
from pirjax.compiler.ops.families.numerics import rounded
from pirjax.compiler.symbolic import Dim, Solver, TensorMeta


def require_boxes(dims: Solver, boxes: TensorMeta, name: str, *ranks: int) -> None:
    """Without `ranks`, the boxes may be arranged in any number of axes."""
    if ranks:
        require_rank(boxes, name, *ranks)
    else:
        require_least_rank(boxes, name, 2)
    message = f"a row of {name} has {{}} numbers, but must have {{}}, one for each side of a box"
    dims.equal(boxes.shape[-1], 4, message)


def count_images(lengths: TensorMeta | None, name: str) -> Dim:
    """The number of images, given the number of boxes in each. Without `lengths` it is 1."""
    if lengths is None:
        return 1
    require_rank(lengths, name, 1)
    return lengths.shape[0]


def require_per_image(dims: Solver, x: TensorMeta, name: str, images: Dim, columns: int) -> None:
    require_rank(x, name, 2)
    dims.equal(x.shape[0], images, f"{name} has {{}} rows, but there are {{}} images")
    dims.equal(x.shape[1], columns, f"{name} has {{}} columns, but must have {{}}")


def centres_and_sides(boxes: Array, extra: int) -> tuple[Array, Array]:
    sides = boxes[..., 2:] - boxes[..., :2] + extra
    return boxes[..., :2] + sides / 2, sides


def corners(centres: Array, sides: Array, extra: int = 0) -> Array:
    return jnp.concatenate([centres - sides / 2, centres + sides / 2 - extra], -1)


def decode(priors: Array, offsets: Array, extra: int) -> Array:
    """An offset is a shift in units of the prior's sides, then the logarithms of their growth."""
    centres, sides = centres_and_sides(priors, extra)
    return corners(offsets[..., :2] * sides + centres, jnp.exp(offsets[..., 2:]) * sides, extra)


def clip(boxes: Array, height_and_width: Array, extra: int) -> Array:
    last = jnp.tile(height_and_width[..., ::-1], 2) - extra
    return jnp.maximum(jnp.minimum(boxes, last), 0)


def cells(height: int, width: int, dtype: jnp.dtype) -> Array:
    """The column and the row of each cell of a map: [height, width, 2]."""
    return jnp.stack(jnp.meshgrid(*(jnp.arange(n).astype(dtype) for n in (width, height))), -1)


def area(boxes: Array, extra: int) -> Array:
    """Each box's area, or 0 if it is inverted. Coordinates are on the first axis, to vectorise."""
    x1, y1, x2, y2 = boxes
    return rounded(jnp.where((x2 < x1) | (y2 < y1), 0, (x2 - x1 + extra) * (y2 - y1 + extra)))


def overlap(a: Array, b: Array, extra: int) -> Array:
    """Intersection over union, with the coordinates on the first axis. Boxes that are less than a
    pixel apart share nothing, even with `extra`."""
    is_apart = (b[0] > a[2]) | (b[2] < a[0]) | (b[1] > a[3]) | (b[3] < a[1])
    width, height = (jnp.minimum(a[i + 2], b[i + 2]) - jnp.maximum(a[i], b[i]) for i in (0, 1))
    shared = rounded((width + extra) * (height + extra))
    return jnp.where(is_apart, 0, shared / (area(a, extra) + area(b, extra) - shared))
