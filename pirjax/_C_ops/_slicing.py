"""Generated from opdefs/slicing.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "crop",
    "set_value",
    "set_value_",
    "set_value_with_tensor",
    "set_value_with_tensor_",
    "slice",
    "strided_slice",
]


def slice(
    input: TensorLike,
    axes: Sequence[int],
    starts: Sequence[TensorLike] | TensorLike,
    ends: Sequence[TensorLike] | TensorLike,
    infer_flags: Sequence[int] = (),
    decrease_axis: Sequence[int] = (),
) -> Tensor:
    """Take a range along some axes; those in decrease_axis are then removed."""
    result: Tensor = bind(
        "pd_op.slice",
        input,
        axes=axes,
        starts=starts,
        ends=ends,
        infer_flags=infer_flags,
        decrease_axis=decrease_axis,
    )[0]
    return result


def strided_slice(
    x: TensorLike,
    axes: Sequence[int],
    starts: Sequence[TensorLike] | TensorLike,
    ends: Sequence[TensorLike] | TensorLike,
    strides: Sequence[TensorLike] | TensorLike,
) -> Tensor:
    """Take a range with a step along some axes."""
    result: Tensor = bind(
        "pd_op.strided_slice",
        x,
        axes=axes,
        starts=starts,
        ends=ends,
        strides=strides,
    )[0]
    return result


def set_value_with_tensor(
    x: TensorLike,
    values: TensorLike,
    starts: Sequence[TensorLike] | TensorLike,
    ends: Sequence[TensorLike] | TensorLike,
    steps: Sequence[TensorLike] | TensorLike,
    axes: Sequence[int],
    decrease_axes: Sequence[int] = (),
    none_axes: Sequence[int] = (),
) -> Tensor:
    """Overwrite a slice of x with broadcast values."""
    result: Tensor = bind(
        "pd_op.set_value_with_tensor",
        x,
        values,
        starts=starts,
        ends=ends,
        steps=steps,
        axes=axes,
        decrease_axes=decrease_axes,
        none_axes=none_axes,
    )[0]
    return result


def set_value_with_tensor_(
    x: TensorLike,
    values: TensorLike,
    starts: Sequence[TensorLike] | TensorLike,
    ends: Sequence[TensorLike] | TensorLike,
    steps: Sequence[TensorLike] | TensorLike,
    axes: Sequence[int],
    decrease_axes: Sequence[int] = (),
    none_axes: Sequence[int] = (),
) -> Tensor:
    """`set_value_with_tensor`, updating x in place."""
    result: Tensor = bind(
        "pd_op.set_value_with_tensor_",
        x,
        values,
        starts=starts,
        ends=ends,
        steps=steps,
        axes=axes,
        decrease_axes=decrease_axes,
        none_axes=none_axes,
    )[0]
    return result


def set_value(
    x: TensorLike,
    starts: Sequence[TensorLike] | TensorLike,
    ends: Sequence[TensorLike] | TensorLike,
    steps: Sequence[TensorLike] | TensorLike,
    axes: Sequence[int],
    decrease_axes: Sequence[int],
    none_axes: Sequence[int],
    shape: Sequence[int],
    values: Sequence[complex],
) -> Tensor:
    """Overwrite a slice of x with broadcast numbers, which are listed in row-major order."""
    result: Tensor = bind(
        "pd_op.set_value",
        x,
        starts=starts,
        ends=ends,
        steps=steps,
        axes=axes,
        decrease_axes=decrease_axes,
        none_axes=none_axes,
        shape=shape,
        values=values,
    )[0]
    return result


def set_value_(
    x: TensorLike,
    starts: Sequence[TensorLike] | TensorLike,
    ends: Sequence[TensorLike] | TensorLike,
    steps: Sequence[TensorLike] | TensorLike,
    axes: Sequence[int],
    decrease_axes: Sequence[int],
    none_axes: Sequence[int],
    shape: Sequence[int],
    values: Sequence[complex],
) -> Tensor:
    """`set_value`, updating x in place."""
    result: Tensor = bind(
        "pd_op.set_value_",
        x,
        starts=starts,
        ends=ends,
        steps=steps,
        axes=axes,
        decrease_axes=decrease_axes,
        none_axes=none_axes,
        shape=shape,
        values=values,
    )[0]
    return result


def crop(
    x: TensorLike,
    shape: Sequence[TensorLike] | TensorLike = (),
    offsets: Sequence[TensorLike] | TensorLike = (),
) -> Tensor:
    """Take the block of a shape that starts at the offsets; a size of -1 reaches to the end."""
    result: Tensor = bind("pd_op.crop", x, shape=shape, offsets=offsets)[0]
    return result
