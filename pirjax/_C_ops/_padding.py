"""Generated from opdefs/padding.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "pad",
    "pad3d",
]


def pad(x: TensorLike, paddings: Sequence[int], pad_value: TensorLike = 0) -> Tensor:
    """Put pad_value before and after each axis; paddings starts with the first axis's pair."""
    result: Tensor = bind("pd_op.pad", x, paddings=paddings, pad_value=pad_value)[0]
    return result


def pad3d(
    x: TensorLike,
    paddings: Sequence[TensorLike] | TensorLike,
    mode: str = "constant",
    pad_value: float = 0.0,
    data_format: str = "NCDHW",
) -> Tensor:
    """Pad volumes on the left, right, top, bottom, front and back."""
    result: Tensor = bind(
        "pd_op.pad3d",
        x,
        paddings=paddings,
        mode=mode,
        pad_value=pad_value,
        data_format=data_format,
    )[0]
    return result
