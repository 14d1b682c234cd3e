"""Generated from opdefs/manipulation.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "concat",
    "flatten",
    "flatten_",
    "flip",
    "reshape",
    "reshape_",
    "reverse",
    "roll",
    "split",
    "split_with_num",
    "squeeze",
    "squeeze_",
    "stack",
    "transpose",
    "transpose_",
    "unbind",
    "unsqueeze",
    "unsqueeze_",
    "unstack",
]


def reshape(x: TensorLike, shape: Sequence[TensorLike] | TensorLike) -> Tensor:
    """Rearrange into a shape, in which 0 copies a size of x and -1 takes what is left."""
    result: Tensor = bind("pd_op.reshape", x, shape=shape)[0]
    return result


def reshape_(x: TensorLike, shape: Sequence[TensorLike] | TensorLike) -> Tensor:
    """`reshape`, updating x in place."""
    result: Tensor = bind("pd_op.reshape_", x, shape=shape)[0]
    return result


def flatten(x: TensorLike, start_axis: int = 1, stop_axis: int = 1) -> Tensor:
    """Merge a range of axes into one."""
    result: Tensor = bind("pd_op.flatten", x, start_axis=start_axis, stop_axis=stop_axis)[0]
    return result


def flatten_(x: TensorLike, start_axis: int = 1, stop_axis: int = 1) -> Tensor:
    """`flatten`, updating x in place."""
    result: Tensor = bind("pd_op.flatten_", x, start_axis=start_axis, stop_axis=stop_axis)[0]
    return result


def squeeze(x: TensorLike, axis: Sequence[TensorLike] | TensorLike = ()) -> Tensor:
    """Remove those of the listed axes, or of all axes, that have size 1."""
    result: Tensor = bind("pd_op.squeeze", x, axis=axis)[0]
    return result


def squeeze_(x: TensorLike, axis: Sequence[TensorLike] | TensorLike = ()) -> Tensor:
    """`squeeze`, updating x in place."""
    result: Tensor = bind("pd_op.squeeze_", x, axis=axis)[0]
    return result


def unsqueeze(x: TensorLike, axis: Sequence[TensorLike] | TensorLike = ()) -> Tensor:
    """Insert axes of size 1, one after another."""
    result: Tensor = bind("pd_op.unsqueeze", x, axis=axis)[0]
    return result


def unsqueeze_(x: TensorLike, axis: Sequence[TensorLike] | TensorLike = ()) -> Tensor:
    """`unsqueeze`, updating x in place."""
    result: Tensor = bind("pd_op.unsqueeze_", x, axis=axis)[0]
    return result


def transpose(x: TensorLike, perm: Sequence[int]) -> Tensor:
    """Reorder the axes."""
    result: Tensor = bind("pd_op.transpose", x, perm=perm)[0]
    return result


def transpose_(x: TensorLike, perm: Sequence[int]) -> Tensor:
    """`transpose`, updating x in place."""
    result: Tensor = bind("pd_op.transpose_", x, perm=perm)[0]
    return result


def concat(x: Sequence[TensorLike], axis: TensorLike = 0) -> Tensor:
    """Join tensors along an axis."""
    result: Tensor = bind("pd_op.concat", x, axis=axis)[0]
    return result


def stack(x: Sequence[TensorLike], axis: int = 0) -> Tensor:
    """Join tensors along a new axis."""
    result: Tensor = bind("pd_op.stack", x, axis=axis)[0]
    return result


def split(
    x: TensorLike,
    sections: Sequence[TensorLike] | TensorLike,
    axis: TensorLike,
) -> list[Tensor]:
    """Cut along an axis into parts of the given sizes, of which one may be -1."""
    result: list[Tensor] = bind("pd_op.split", x, sections=sections, axis=axis)[0]
    return result


def split_with_num(x: TensorLike, num: int, axis: TensorLike) -> list[Tensor]:
    """Cut along an axis into equal parts."""
    result: list[Tensor] = bind("pd_op.split_with_num", x, num=num, axis=axis)[0]
    return result


def unstack(x: TensorLike, axis: int = 0, num: int = 0) -> list[Tensor]:
    """List the entries along an axis, of which there must be num unless that is 0."""
    result: list[Tensor] = bind("pd_op.unstack", x, axis=axis, num=num)[0]
    return result


def unbind(input: TensorLike, axis: int = 0) -> list[Tensor]:
    """List the entries along an axis."""
    result: list[Tensor] = bind("pd_op.unbind", input, axis=axis)[0]
    return result


def flip(x: TensorLike, axis: Sequence[int]) -> Tensor:
    """Reverse the order along some axes."""
    result: Tensor = bind("pd_op.flip", x, axis=axis)[0]
    return result


def reverse(x: TensorLike, axis: Sequence[TensorLike] | TensorLike) -> Tensor:
    """Reverse the order along some axes, under the older name."""
    result: Tensor = bind("pd_op.reverse", x, axis=axis)[0]
    return result


def roll(
    x: TensorLike,
    shifts: Sequence[TensorLike] | TensorLike = (),
    axis: Sequence[int] = (),
) -> Tensor:
    """Shift cyclically along some axes, or along the flattened tensor if none is listed."""
    result: Tensor = bind("pd_op.roll", x, shifts=shifts, axis=axis)[0]
    return result
