"""Generated from opdefs/creation.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.compiler.dtypes import DTypeLike
from pirjax.compiler.ir import Place
from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "assign_value",
    "assign_value_",
    "empty",
    "empty_like",
    "full",
    "full_",
    "full_batch_size_like",
    "full_int_array",
    "full_like",
    "full_with_tensor",
    "is_empty",
    "numel",
    "shape",
    "shape64",
]


def full(
    shape: Sequence[int],
    value: complex,
    dtype: DTypeLike | None = "float32",
    place: Place | None = None,
) -> Tensor:
    """Fill a tensor of fixed shape with a number."""
    result: Tensor = bind("pd_op.full", shape=shape, value=value, dtype=dtype, place=place)[0]
    return result


def full_(
    output: TensorLike,
    shape: Sequence[int],
    value: complex,
    dtype: DTypeLike | None = "float32",
    place: Place | None = None,
) -> Tensor:
    """Replace a tensor by one of fixed shape that is filled with a number."""
    result: Tensor = bind(
        "pd_op.full_",
        output,
        shape=shape,
        value=value,
        dtype=dtype,
        place=place,
    )[0]
    return result


def full_int_array(
    value: Sequence[int],
    dtype: DTypeLike | None = "int64",
    place: Place | None = None,
) -> Tensor:
    """Make a vector of the given integers."""
    result: Tensor = bind("pd_op.full_int_array", value=value, dtype=dtype, place=place)[0]
    return result


def full_with_tensor(
    value: TensorLike,
    shape: Sequence[TensorLike] | TensorLike,
    dtype: DTypeLike | None = "float32",
) -> Tensor:
    """Fill a tensor with the one element of another."""
    result: Tensor = bind("pd_op.full_with_tensor", value, shape=shape, dtype=dtype)[0]
    return result


def full_like(
    x: TensorLike,
    value: TensorLike,
    dtype: DTypeLike | None = None,
    place: Place | None = None,
) -> Tensor:
    """Fill a tensor shaped like x with a number."""
    result: Tensor = bind("pd_op.full_like", x, value=value, dtype=dtype, place=place)[0]
    return result


def assign_value(
    shape: Sequence[int],
    dtype: DTypeLike | None,
    values: Sequence[complex],
    place: Place | None = None,
) -> Tensor:
    """Make a tensor from its elements in row-major order."""
    result: Tensor = bind(
        "pd_op.assign_value",
        shape=shape,
        dtype=dtype,
        values=values,
        place=place,
    )[0]
    return result


def assign_value_(
    output: TensorLike,
    shape: Sequence[int],
    dtype: DTypeLike | None,
    values: Sequence[complex],
    place: Place | None = None,
) -> Tensor:
    """Replace a tensor by the given elements."""
    result: Tensor = bind(
        "pd_op.assign_value_",
        output,
        shape=shape,
        dtype=dtype,
        values=values,
        place=place,
    )[0]
    return result


def shape64(input: TensorLike) -> Tensor:
    """Give the shape as an int64 vector."""
    result: Tensor = bind("pd_op.shape64", input)[0]
    return result


def shape(input: TensorLike) -> Tensor:
    """Give the shape as an int32 vector."""
    result: Tensor = bind("pd_op.shape", input)[0]
    return result


def numel(x: TensorLike) -> Tensor:
    """Count the elements.

    Args:
        x: A tensor of any shape and type.

    Returns:
        A 0-D int64 tensor.
    """
    result: Tensor = bind("pd_op.numel", x)[0]
    return result


def is_empty(x: TensorLike) -> Tensor:
    """Test whether there are no elements.

    Args:
        x: A tensor of any shape and type.

    Returns:
        A 0-D bool tensor.
    """
    result: Tensor = bind("pd_op.is_empty", x)[0]
    return result


def full_batch_size_like(
    input: TensorLike,
    shape: Sequence[int],
    dtype: DTypeLike | None,
    value: complex,
    input_dim_idx: int = 0,
    output_dim_idx: int = 0,
    place: Place | None = None,
) -> Tensor:
    """Fill a shape, one of whose sizes is taken from the input, with a number."""
    result: Tensor = bind(
        "pd_op.full_batch_size_like",
        input,
        shape=shape,
        dtype=dtype,
        value=value,
        input_dim_idx=input_dim_idx,
        output_dim_idx=output_dim_idx,
        place=place,
    )[0]
    return result


def empty(
    shape: Sequence[TensorLike] | TensorLike,
    dtype: DTypeLike | None = "float32",
    place: Place | None = None,
) -> Tensor:
    """Make a tensor whose elements do not matter; they are 0."""
    result: Tensor = bind("pd_op.empty", shape=shape, dtype=dtype, place=place)[0]
    return result


def empty_like(x: TensorLike, dtype: DTypeLike | None = None, place: Place | None = None) -> Tensor:
    """Make a tensor shaped like x whose elements do not matter; they are 0."""
    result: Tensor = bind("pd_op.empty_like", x, dtype=dtype, place=place)[0]
    return result
