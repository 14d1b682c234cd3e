"""Generated from opdefs/patches.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "fold",
    "unfold",
]


def unfold(
    x: TensorLike,
    kernel_sizes: Sequence[int],
    strides: Sequence[int],
    paddings: Sequence[int],
    dilations: Sequence[int],
) -> Tensor:
    """Make a column of each window; paddings is top, left, bottom, right."""
    result: Tensor = bind(
        "pd_op.unfold",
        x,
        kernel_sizes=kernel_sizes,
        strides=strides,
        paddings=paddings,
        dilations=dilations,
    )[0]
    return result


def fold(
    x: TensorLike,
    output_sizes: Sequence[int],
    kernel_sizes: Sequence[int],
    strides: Sequence[int],
    paddings: Sequence[int],
    dilations: Sequence[int],
) -> Tensor:
    """Add each column into its window of an image; the adjoint of unfold."""
    result: Tensor = bind(
        "pd_op.fold",
        x,
        output_sizes=output_sizes,
        kernel_sizes=kernel_sizes,
        strides=strides,
        paddings=paddings,
        dilations=dilations,
    )[0]
    return result
