"""Generated from opdefs/strided.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.compiler.dtypes import DTypeLike
from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "as_strided",
    "tensor_unfold",
    "view_dtype",
]


def as_strided(
    input: TensorLike,
    dims: Sequence[int] = (),
    stride: Sequence[int] = (),
    offset: int = 0,
) -> Tensor:
    """Read the flattened input in steps of stride along each axis, from an offset in bytes."""
    result: Tensor = bind("pd_op.as_strided", input, dims=dims, stride=stride, offset=offset)[0]
    return result


def tensor_unfold(input: TensorLike, axis: int, size: int, step: int) -> Tensor:
    """Slide a window along an axis, and lay each window's entries along a new last axis."""
    result: Tensor = bind("pd_op.tensor_unfold", input, axis=axis, size=size, step=step)[0]
    return result


def view_dtype(input: TensorLike, dtype: DTypeLike | None) -> Tensor:
    """Read the same bytes as another element type, which scales the last axis."""
    result: Tensor = bind("pd_op.view_dtype", input, dtype=dtype)[0]
    return result
