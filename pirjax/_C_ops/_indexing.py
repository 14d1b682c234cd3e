"""Generated from opdefs/indexing.yaml by `python -m pirjax.codegen`. Do not edit."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.dispatch import Tensor, TensorLike, bind

__all__ = [
    "gather",
    "gather_nd",
    "index_put",
    "index_put_",
    "one_hot",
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


def gather(x: TensorLike, index: TensorLike, axis: TensorLike = 0) -> Tensor:
    """Take the entries at some positions along an axis."""
    result: Tensor = bind("pd_op.gather", x, index, axis=axis)[0]
    return result


def gather_nd(x: TensorLike, index: TensorLike) -> Tensor:
    """Take the entries whose leading coordinates are the rows of index."""
    result: Tensor = bind("pd_op.gather_nd", x, index)[0]
    return result


def index_put(
    x: TensorLike,
    indices: Sequence[TensorLike],
    value: TensorLike,
    accumulate: bool = False,
) -> Tensor:
    """Write, or add, broadcast values where the leading coordinates are the given ones."""
    result: Tensor = bind("pd_op.index_put", x, indices, value, accumulate=accumulate)[0]
    return result


def index_put_(
    x: TensorLike,
    indices: Sequence[TensorLike],
    value: TensorLike,
    accumulate: bool = False,
) -> Tensor:
    """`index_put`, updating x in place."""
    result: Tensor = bind("pd_op.index_put_", x, indices, value, accumulate=accumulate)[0]
    return result


def one_hot(x: TensorLike, num_classes: TensorLike) -> Tensor:
    """Give each index a float32 row that is 1 at that position and 0 elsewhere."""
    result: Tensor = bind("pd_op.one_hot", x, num_classes=num_classes)[0]
    return result
