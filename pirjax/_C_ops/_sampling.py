"""Generated from opdefs/sampling.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "affine_grid",
    "deformable_conv",
    "grid_sample",
]


def grid_sample(
    x: TensorLike,
    grid: TensorLike,
    mode: str = "bilinear",
    padding_mode: str = "zeros",
    align_corners: bool = True,
) -> Tensor:
    """Read images or volumes at the grid's points, whose x, y and z run from -1 to 1.

    Args:
        x: Images, [batch, channels, height, width], or volumes, with a depth before the height.
        grid: The points, [batch, out_height, out_width, 2] as (x, y), or for volumes [batch,
            out_depth, out_height, out_width, 3] as (x, y, z).
        mode: How to read between pixels, "bilinear" or "nearest".
        padding_mode: What lies outside the image, "zeros", "border" or "reflection".
        align_corners: Whether -1 and 1 are the centres of the corner pixels, not their outer edges.

    Returns:
        The samples, [batch, channels, *grid.shape[1:-1]].
    """
    result: Tensor = bind(
        "pd_op.grid_sample",
        x,
        grid,
        mode=mode,
        padding_mode=padding_mode,
        align_corners=align_corners,
    )[0]
    return result


def affine_grid(
    input: TensorLike,
    output_shape: Sequence[TensorLike] | TensorLike = (),
    align_corners: bool = True,
) -> Tensor:
    """Map the pixels of images or volumes through affine matrices, for grid_sample.

    Args:
        input: Affine matrices, [batch, 2, 3] for images or [batch, 3, 4] for volumes.
        output_shape: The sizes [batch, channels, height, width], with a depth before the height for
            volumes.
        align_corners: Whether -1 and 1 are the centres of the corner pixels, not their outer edges.

    Returns:
        A grid, [batch, height, width, 2] or [batch, depth, height, width, 3].
    """
    result: Tensor = bind(
        "pd_op.affine_grid",
        input,
        output_shape=output_shape,
        align_corners=align_corners,
    )[0]
    return result


def deformable_conv(
    x: TensorLike,
    offset: TensorLike,
    filter: TensorLike,
    mask: TensorLike | None,
    strides: Sequence[int] = (1, 1),
    paddings: Sequence[int] = (0, 0),
    dilations: Sequence[int] = (1, 1),
    deformable_groups: int = 1,
    groups: int = 1,
    im2col_step: int = 64,
) -> Tensor:
    """Convolve with each tap moved by an offset in y and x, and weighed by the mask."""
    result: Tensor = bind(
        "pd_op.deformable_conv",
        x,
        offset,
        filter,
        mask,
        strides=strides,
        paddings=paddings,
        dilations=dilations,
        deformable_groups=deformable_groups,
        groups=groups,
        im2col_step=im2col_step,
    )[0]
    return result
