"""Generated from opdefs/repetition.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "broadcast_tensors",
    "expand",
    "expand_as",
    "meshgrid",
    "repeat_interleave",
    "repeat_interleave_with_tensor_index",
    "tile",
]


def expand(x: TensorLike, shape: Sequence[TensorLike] | TensorLike = ()) -> Tensor:
    """Broadcast to a shape, in which -1 keeps a size of x."""
    result: Tensor = bind("pd_op.expand", x, shape=shape)[0]
    return result


def tile(x: TensorLike, repeat_times: Sequence[TensorLike] | TensorLike = ()) -> Tensor:
    """Repeat x along each axis."""
    result: Tensor = bind("pd_op.tile", x, repeat_times=repeat_times)[0]
    return result


def expand_as(x: TensorLike, y: TensorLike | None, target_shape: Sequence[int] = ()) -> Tensor:
    """Broadcast to the shape of y or, without y, to target_shape."""
    result: Tensor = bind("pd_op.expand_as", x, y, target_shape=target_shape)[0]
    return result


def broadcast_tensors(input: Sequence[TensorLike]) -> list[Tensor]:
    """Broadcast tensors to their common shape.

    Args:
        input: A list of tensors whose shapes broadcast together.

    Returns:
        A list with one tensor for each.
    """
    result: list[Tensor] = bind("pd_op.broadcast_tensors", input)[0]
    return result


def meshgrid(inputs: Sequence[TensorLike]) -> list[Tensor]:
    """Lay each vector along its own axis of a grid, and repeat it along the others."""
    result: list[Tensor] = bind("pd_op.meshgrid", inputs)[0]
    return result


def repeat_interleave(x: TensorLike, repeats: int, axis: int, output_size: int = -1) -> Tensor:
    """Repeat each entry along an axis; output_size, unless negative, is the total."""
    result: Tensor = bind(
        "pd_op.repeat_interleave",
        x,
        repeats=repeats,
        axis=axis,
        output_size=output_size,
    )[0]
    return result


def repeat_interleave_with_tensor_index(
    x: TensorLike,
    repeats: TensorLike,
    axis: int,
    output_size: int = -1,
) -> Tensor:
    """Repeat each entry along an axis as often as its own count says."""
    result: Tensor = bind(
        "pd_op.repeat_interleave_with_tensor_index",
        x,
        repeats,
        axis=axis,
        output_size=output_size,
    )[0]
    return result
