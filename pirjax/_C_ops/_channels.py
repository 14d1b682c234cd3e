"""Generated from opdefs/channels.yaml by `python -m pirjax.codegen`. Do not edit."""

from __future__ import annotations

from pirjax.dispatch import Tensor, TensorLike, bind

__all__ = [
    "affine_channel",
    "affine_channel_",
    "prelu",
]


def affine_channel(
    x: TensorLike,
    scale: TensorLike,
    bias: TensorLike,
    data_layout: str = "AnyLayout",
) -> Tensor:
    """Scale and shift each channel; AnyLayout means that the channels come last."""
    result: Tensor = bind("pd_op.affine_channel", x, scale, bias, data_layout=data_layout)[0]
    return result


def affine_channel_(
    x: TensorLike,
    scale: TensorLike,
    bias: TensorLike,
    data_layout: str = "AnyLayout",
) -> Tensor:
    """`affine_channel`, updating x in place."""
    result: Tensor = bind("pd_op.affine_channel_", x, scale, bias, data_layout=data_layout)[0]
    return result


def prelu(x: TensorLike, alpha: TensorLike, data_format: str = "NCHW", mode: str = "all") -> Tensor:
    """Scale negative elements by one alpha, or by one for each channel or each element."""
    result: Tensor = bind("pd_op.prelu", x, alpha, data_format=data_format, mode=mode)[0]
    return result
