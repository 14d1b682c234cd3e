"""Generated from opdefs/pooling.yaml by `python -m pirjax.codegen`. Do not edit."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.dispatch import Tensor, TensorLike, bind

__all__ = [
    "pool2d",
]


def pool2d(
    x: TensorLike,
    kernel_size: Sequence[TensorLike] | TensorLike,
    strides: Sequence[int],
    paddings: Sequence[int],
    ceil_mode: bool,
    exclusive: bool,
    data_format: str,
    pooling_type: str,
    global_pooling: bool = False,
    adaptive: bool = False,
    padding_algorithm: str = "EXPLICIT",
) -> Tensor:
    """Take the maximum or the average of each window; if adaptive, kernel_size is the output's."""
    result: Tensor = bind(
        "pd_op.pool2d",
        x,
        kernel_size=kernel_size,
        strides=strides,
        paddings=paddings,
        ceil_mode=ceil_mode,
        exclusive=exclusive,
        data_format=data_format,
        pooling_type=pooling_type,
        global_pooling=global_pooling,
        adaptive=adaptive,
        padding_algorithm=padding_algorithm,
    )[0]
    return result
