"""Generated from opdefs/convolution.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "conv2d",
    "conv2d_transpose",
    "conv3d",
    "conv3d_transpose",
    "depthwise_conv2d",
    "depthwise_conv2d_transpose",
]


def conv2d(
    input: TensorLike,
    filter: TensorLike,
    strides: Sequence[int] = (1, 1),
    paddings: Sequence[int] = (0, 0),
    padding_algorithm: str = "EXPLICIT",
    dilations: Sequence[int] = (1, 1),
    groups: int = 1,
    data_format: str = "NCHW",
) -> Tensor:
    """Convolve images with filters shaped [out, in / groups, height, width]."""
    result: Tensor = bind(
        "pd_op.conv2d",
        input,
        filter,
        strides=strides,
        paddings=paddings,
        padding_algorithm=padding_algorithm,
        dilations=dilations,
        groups=groups,
        data_format=data_format,
    )[0]
    return result


def depthwise_conv2d(
    input: TensorLike,
    filter: TensorLike,
    strides: Sequence[int] = (1, 1),
    paddings: Sequence[int] = (0, 0),
    padding_algorithm: str = "EXPLICIT",
    groups: int = 1,
    dilations: Sequence[int] = (1, 1),
    data_format: str = "NCHW",
) -> Tensor:
    """Convolve each channel with filters of its own."""
    result: Tensor = bind(
        "pd_op.depthwise_conv2d",
        input,
        filter,
        strides=strides,
        paddings=paddings,
        padding_algorithm=padding_algorithm,
        groups=groups,
        dilations=dilations,
        data_format=data_format,
    )[0]
    return result


def conv2d_transpose(
    x: TensorLike,
    filter: TensorLike,
    strides: Sequence[int] = (1, 1),
    paddings: Sequence[int] = (0, 0),
    output_padding: Sequence[int] = (),
    output_size: Sequence[TensorLike] | TensorLike = (),
    padding_algorithm: str = "EXPLICIT",
    groups: int = 1,
    dilations: Sequence[int] = (1, 1),
    data_format: str = "NCHW",
) -> Tensor:
    """Apply the adjoint of conv2d, with filters shaped [in, out / groups, height, width]."""
    result: Tensor = bind(
        "pd_op.conv2d_transpose",
        x,
        filter,
        strides=strides,
        paddings=paddings,
        output_padding=output_padding,
        output_size=output_size,
        padding_algorithm=padding_algorithm,
        groups=groups,
        dilations=dilations,
        data_format=data_format,
    )[0]
    return result


def depthwise_conv2d_transpose(
    x: TensorLike,
    filter: TensorLike,
    strides: Sequence[int] = (1, 1),
    paddings: Sequence[int] = (0, 0),
    output_padding: Sequence[int] = (),
    output_size: Sequence[TensorLike] | TensorLike = (),
    padding_algorithm: str = "EXPLICIT",
    groups: int = 1,
    dilations: Sequence[int] = (1, 1),
    data_format: str = "NCHW",
) -> Tensor:
    """Apply the adjoint of depthwise_conv2d."""
    result: Tensor = bind(
        "pd_op.depthwise_conv2d_transpose",
        x,
        filter,
        strides=strides,
        paddings=paddings,
        output_padding=output_padding,
        output_size=output_size,
        padding_algorithm=padding_algorithm,
        groups=groups,
        dilations=dilations,
        data_format=data_format,
    )[0]
    return result


def conv3d(
    input: TensorLike,
    filter: TensorLike,
    strides: Sequence[int] = (1, 1, 1),
    paddings: Sequence[int] = (0, 0, 0),
    padding_algorithm: str = "EXPLICIT",
    groups: int = 1,
    dilations: Sequence[int] = (1, 1, 1),
    data_format: str = "NCDHW",
) -> Tensor:
    """Convolve volumes with filters shaped [out, in / groups, depth, height, width]."""
    result: Tensor = bind(
        "pd_op.conv3d",
        input,
        filter,
        strides=strides,
        paddings=paddings,
        padding_algorithm=padding_algorithm,
        groups=groups,
        dilations=dilations,
        data_format=data_format,
    )[0]
    return result


def conv3d_transpose(
    x: TensorLike,
    filter: TensorLike,
    strides: Sequence[int] = (1, 1, 1),
    paddings: Sequence[int] = (0, 0, 0),
    output_padding: Sequence[int] = (),
    output_size: Sequence[int] = (),
    padding_algorithm: str = "EXPLICIT",
    groups: int = 1,
    dilations: Sequence[int] = (1, 1, 1),
    data_format: str = "NCHW",
) -> Tensor:
    """Apply the adjoint of conv3d."""
    result: Tensor = bind(
        "pd_op.conv3d_transpose",
        x,
        filter,
        strides=strides,
        paddings=paddings,
        output_padding=output_padding,
        output_size=output_size,
        padding_algorithm=padding_algorithm,
        groups=groups,
        dilations=dilations,
        data_format=data_format,
    )[0]
    return result
