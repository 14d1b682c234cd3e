"""What Paddle has in `paddle.nn.layer.conv`.

Generated from layers.yaml and pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from __future__ import annotations

from pirjax.compiler.dtypes import DTypeLike
from pirjax.nn import functional as F
from pirjax.nn.base import Layer
from pirjax.nn.functional.windows import Padding, PerAxis
from pirjax.nn.layer.conv_bases import _Conv, _ConvNd, _ConvTranspose
from pirjax.nn.parameters import AttrLike
from pirjax.runtime.devices import DeviceLike

__all__ = [
    "Conv1D",
    "Conv1DTranspose",
    "Conv1d",
    "Conv2D",
    "Conv2DTranspose",
    "Conv2d",
    "Conv3D",
    "Conv3DTranspose",
    "Conv3d",
    "Layer",
    "_ConvNd",
]


class Conv1D(_Conv):
    """A 1-D convolution, `conv1d`, with a weight and a bias of its own.

    Args:
        in_channels: The number of channels in the input.
        out_channels: The number of filters, and so of channels in the result.
        kernel_size: A filter's size: one int, or one for each spatial axis.
        stride: The step between windows: one int, or one for each spatial axis.
        padding: Zeros around the input: one int; one for each spatial axis; a flat list of before
            and after for each; a pair for every axis of the input; "VALID" for none; or "SAME" for
            a result of the input's size over the stride, rounded up.
        dilation: The step between the kernel's elements: one int, or one for each spatial axis.
        groups: Splits the input and output channels into this many independent convolutions.
        bias: With False, there is no bias.
        padding_mode: What fills the padding: "zeros", "reflect", "replicate" or "circular". The
            last three need `padding` to be one int.
        device: Where the parameters are made. None means the current device.
        dtype: The parameters' element type. None means the default float type.
        weight_attr: A `ParamAttr`, an initializer or a name for the weight.
        bias_attr: The same for the bias. False means no bias.
        data_format: "NCL", or the same with "C" last.
    """

    _rank = 1
    _function = staticmethod(F.conv1d)

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: PerAxis,
        stride: PerAxis = 1,
        padding: Padding = 0,
        dilation: PerAxis = 1,
        groups: int = 1,
        *,
        bias: bool = True,
        padding_mode: str = "zeros",
        device: DeviceLike = None,
        dtype: DTypeLike | None = None,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        data_format: str = "NCL",
    ) -> None:
        super().__init__(
            in_channels=in_channels,
            out_channels=out_channels,
            kernel_size=kernel_size,
            stride=stride,
            padding=padding,
            dilation=dilation,
            groups=groups,
            bias=bias,
            padding_mode=padding_mode,
            device=device,
            dtype=dtype,
            weight_attr=weight_attr,
            bias_attr=bias_attr,
            data_format=data_format,
        )


Conv1d = Conv1D


class Conv2D(_Conv):
    """A 2-D convolution, `conv2d`, with a weight and a bias of its own.

    Args:
        in_channels: The number of channels in the input.
        out_channels: The number of filters, and so of channels in the result.
        kernel_size: A filter's size: one int, or one for each spatial axis.
        stride: The step between windows: one int, or one for each spatial axis.
        padding: Zeros around the input: one int; one for each spatial axis; a flat list of before
            and after for each; a pair for every axis of the input; "VALID" for none; or "SAME" for
            a result of the input's size over the stride, rounded up.
        dilation: The step between the kernel's elements: one int, or one for each spatial axis.
        groups: Splits the input and output channels into this many independent convolutions.
        bias: With False, there is no bias.
        padding_mode: What fills the padding: "zeros", "reflect", "replicate" or "circular". The
            last three need `padding` to be one int.
        device: Where the parameters are made. None means the current device.
        dtype: The parameters' element type. None means the default float type.
        weight_attr: A `ParamAttr`, an initializer or a name for the weight.
        bias_attr: The same for the bias. False means no bias.
        data_format: "NCHW", or the same with "C" last.
    """

    _rank = 2
    _function = staticmethod(F.conv2d)

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: PerAxis,
        stride: PerAxis = 1,
        padding: Padding = 0,
        dilation: PerAxis = 1,
        groups: int = 1,
        *,
        bias: bool = True,
        padding_mode: str = "zeros",
        device: DeviceLike = None,
        dtype: DTypeLike | None = None,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        data_format: str = "NCHW",
    ) -> None:
        super().__init__(
            in_channels=in_channels,
            out_channels=out_channels,
            kernel_size=kernel_size,
            stride=stride,
            padding=padding,
            dilation=dilation,
            groups=groups,
            bias=bias,
            padding_mode=padding_mode,
            device=device,
            dtype=dtype,
            weight_attr=weight_attr,
            bias_attr=bias_attr,
            data_format=data_format,
        )


Conv2d = Conv2D


class Conv3D(_Conv):
    """A 3-D convolution, `conv3d`, with a weight and a bias of its own.

    Args:
        in_channels: The number of channels in the input.
        out_channels: The number of filters, and so of channels in the result.
        kernel_size: A filter's size: one int, or one for each spatial axis.
        stride: The step between windows: one int, or one for each spatial axis.
        padding: Zeros around the input: one int; one for each spatial axis; a flat list of before
            and after for each; a pair for every axis of the input; "VALID" for none; or "SAME" for
            a result of the input's size over the stride, rounded up.
        dilation: The step between the kernel's elements: one int, or one for each spatial axis.
        groups: Splits the input and output channels into this many independent convolutions.
        bias: With False, there is no bias.
        padding_mode: What fills the padding: "zeros", "reflect", "replicate" or "circular". The
            last three need `padding` to be one int.
        device: Where the parameters are made. None means the current device.
        dtype: The parameters' element type. None means the default float type.
        weight_attr: A `ParamAttr`, an initializer or a name for the weight.
        bias_attr: The same for the bias. False means no bias.
        data_format: "NCDHW", or the same with "C" last.
    """

    _rank = 3
    _function = staticmethod(F.conv3d)

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: PerAxis,
        stride: PerAxis = 1,
        padding: Padding = 0,
        dilation: PerAxis = 1,
        groups: int = 1,
        *,
        bias: bool = True,
        padding_mode: str = "zeros",
        device: DeviceLike = None,
        dtype: DTypeLike | None = None,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        data_format: str = "NCDHW",
    ) -> None:
        super().__init__(
            in_channels=in_channels,
            out_channels=out_channels,
            kernel_size=kernel_size,
            stride=stride,
            padding=padding,
            dilation=dilation,
            groups=groups,
            bias=bias,
            padding_mode=padding_mode,
            device=device,
            dtype=dtype,
            weight_attr=weight_attr,
            bias_attr=bias_attr,
            data_format=data_format,
        )


Conv3d = Conv3D


class Conv2DTranspose(_ConvTranspose):
    """A transposed 2-D convolution, `conv2d_transpose`, with a weight and a bias of its own.

    Args:
        in_channels: The number of channels in the input.
        out_channels: The number of channels in the result.
        kernel_size: A filter's size: one int, or one for each spatial axis.
        stride: The step in the result between neighbouring inputs: one int, or one for each spatial
            axis.
        padding: How much to cut from the result's borders: one int; one for each spatial axis; a
            flat list of before and after for each; a pair for every axis of the input; "VALID"; or
            "SAME".
        output_padding: Extends the end of each spatial axis of the result, by less than the stride.
        dilation: The step between the kernel's elements: one int, or one for each spatial axis.
        groups: Splits the input and output channels into this many independent convolutions.
        weight_attr: A `ParamAttr`, an initializer or a name for the weight.
        bias_attr: The same for the bias. False means no bias.
        data_format: "NCHW", or the same with "C" last.
    """

    _rank = 2
    _function = staticmethod(F.conv2d_transpose)

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: PerAxis,
        stride: PerAxis = 1,
        padding: Padding = 0,
        output_padding: PerAxis = 0,
        dilation: PerAxis = 1,
        groups: int = 1,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        data_format: str = "NCHW",
    ) -> None:
        super().__init__(
            in_channels=in_channels,
            out_channels=out_channels,
            kernel_size=kernel_size,
            stride=stride,
            padding=padding,
            output_padding=output_padding,
            dilation=dilation,
            groups=groups,
            weight_attr=weight_attr,
            bias_attr=bias_attr,
            data_format=data_format,
        )


class Conv3DTranspose(_ConvTranspose):
    """A transposed 3-D convolution, `conv3d_transpose`, with a weight and a bias of its own.

    Args:
        in_channels: The number of channels in the input.
        out_channels: The number of channels in the result.
        kernel_size: A filter's size: one int, or one for each spatial axis.
        stride: The step in the result between neighbouring inputs: one int, or one for each spatial
            axis.
        padding: How much to cut from the result's borders: one int; one for each spatial axis; a
            flat list of before and after for each; a pair for every axis of the input; "VALID"; or
            "SAME".
        output_padding: Extends the end of each spatial axis of the result, by less than the stride.
        dilation: The step between the kernel's elements: one int, or one for each spatial axis.
        groups: Splits the input and output channels into this many independent convolutions.
        weight_attr: A `ParamAttr`, an initializer or a name for the weight.
        bias_attr: The same for the bias. False means no bias.
        data_format: "NCDHW", or the same with "C" last.
    """

    _rank = 3
    _function = staticmethod(F.conv3d_transpose)

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: PerAxis,
        stride: PerAxis = 1,
        padding: Padding = 0,
        output_padding: PerAxis = 0,
        dilation: PerAxis = 1,
        groups: int = 1,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        data_format: str = "NCDHW",
    ) -> None:
        super().__init__(
            in_channels=in_channels,
            out_channels=out_channels,
            kernel_size=kernel_size,
            stride=stride,
            padding=padding,
            output_padding=output_padding,
            dilation=dilation,
            groups=groups,
            weight_attr=weight_attr,
            bias_attr=bias_attr,
            data_format=data_format,
        )


class Conv1DTranspose(_ConvTranspose):
    """A transposed 1-D convolution, `conv1d_transpose`, with a weight and a bias of its own.

    Args:
        in_channels: The number of channels in the input.
        out_channels: The number of channels in the result.
        kernel_size: A filter's size: one int, or one for each spatial axis.
        stride: The step in the result between neighbouring inputs: one int, or one for each spatial
            axis.
        padding: How much to cut from the result's borders: one int; one for each spatial axis; a
            flat list of before and after for each; a pair for every axis of the input; "VALID"; or
            "SAME".
        output_padding: Extends the end of each spatial axis of the result, by less than the stride.
        groups: Splits the input and output channels into this many independent convolutions.
        dilation: The step between the kernel's elements: one int, or one for each spatial axis.
        weight_attr: A `ParamAttr`, an initializer or a name for the weight.
        bias_attr: The same for the bias. False means no bias.
        data_format: "NCL", or the same with "C" last.
    """

    _rank = 1
    _function = staticmethod(F.conv1d_transpose)

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: PerAxis,
        stride: PerAxis = 1,
        padding: Padding = 0,
        output_padding: PerAxis = 0,
        groups: int = 1,
        dilation: PerAxis = 1,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        data_format: str = "NCL",
    ) -> None:
        super().__init__(
            in_channels=in_channels,
            out_channels=out_channels,
            kernel_size=kernel_size,
            stride=stride,
            padding=padding,
            output_padding=output_padding,
            groups=groups,
            dilation=dilation,
            weight_attr=weight_attr,
            bias_attr=bias_attr,
            data_format=data_format,
        )
