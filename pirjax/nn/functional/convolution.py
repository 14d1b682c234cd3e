"""Convolutions of signals, images and volumes, and their adjoints."""

from __future__ import annotations

from typing import Any

from pirjax.errors import ArgumentError
from pirjax.frontend import Tensor, TensorLike, args_from, as_tensor, bind
from pirjax.nn.functional.windows import Padding, PerAxis, Space, two_way_format
from pirjax.tensor import reshape
from pirjax.tensor.arguments import Ints
from pirjax.tensor.conventions import aliased

__all__ = ["conv1d", "conv1d_transpose", "conv2d", "conv2d_transpose", "conv3d", "conv3d_transpose"]

_WINDOW_ARGS = """Args:
    bias: Is added to each output channel, [out_channels].
    stride: The step between windows: one int, or one for each spatial axis.
    padding: Zeros around the input: one int; one for each spatial axis; a flat list of before and
        after for each; a pair for every axis of the input; "VALID" for none; or "SAME" for a result
        of the input's size over the stride, rounded up.
    dilation: The step between the kernel's elements: one int, or one for each spatial axis.
    groups: Splits the input and output channels into this many independent convolutions.
"""

_TRANSPOSED_ARGS = """Args:
    stride: The step in the result between neighbouring inputs: one int, or one for each spatial
        axis.
    padding: How much to cut from the result's borders: one int; one for each spatial axis; a flat
        list of before and after for each; a pair for every axis of the input; "VALID"; or "SAME".
    output_padding: Extends the end of each spatial axis of the result, by less than the stride.
    output_size: The result's spatial sizes, as another way to give `output_padding`.
"""


def _convolve(
    op: str,
    space: Space,
    x: TensorLike,
    weight: TensorLike,
    bias: TensorLike | None,
    stride: PerAxis,
    padding: Padding,
    dilation: PerAxis,
    groups: int,
    **attrs: Any,
) -> Tensor:
    x, weight = space.lift(x), Space(space.rank).lift(weight)
    if space.rank == 2 and groups > 1 and weight.meta.shape[1] == 1:
        # A transposed filter's second size counts outputs, and its first must be `groups` too.
        op = f"depthwise_{op}" if op == "conv2d" or weight.meta.shape[0] == groups else op
    attrs.setdefault("data_format", space.op_format)
    (out,) = bind(
        f"pd_op.{op}",
        x,
        weight,
        strides=space.numbers(stride, "stride"),
        dilations=space.numbers(dilation, "dilation"),
        groups=groups,
        **space.padding(padding),
        **attrs,
    )
    return with_bias(space.lower(out), bias, space.is_channels_last)


def with_bias(out: Tensor, bias: TensorLike | None, is_channels_last: bool = False) -> Tensor:
    """Add a number to each channel."""
    if bias is None:
        return out
    shape = [1, -1, *[1] * (out.ndim - 2)]
    return out + (as_tensor(bias) if is_channels_last else reshape(bias, shape))


def _convolve_transposed(
    space: Space, output_padding: PerAxis, output_size: Ints | None, *arguments: Any
) -> Tensor:
    extra = space.numbers(output_padding, "output_padding", neutral=0)
    if output_size is not None and any(extra):
        raise ArgumentError("give output_size or output_padding, not both")
    return _convolve(
        f"conv{space.op_rank}d_transpose",
        space,
        *arguments,
        output_padding=extra if any(extra) else [],
        output_size=[] if output_size is None else space.numbers(output_size, "output_size"),
        data_format=two_way_format(space.op_format),
    )


@aliased()
@args_from(_WINDOW_ARGS)
def conv1d(
    x: TensorLike,
    weight: TensorLike,
    bias: TensorLike | None = None,
    stride: PerAxis = 1,
    padding: Padding = 0,
    dilation: PerAxis = 1,
    groups: int = 1,
    data_format: str = "NCL",
    name: str | None = None,
) -> Tensor:
    """Slide filters along signals.

    Args:
        x: Signals, [batch, in_channels, length] by default.
        weight: The filters, [out_channels, in_channels / groups, kernel_length].
        data_format: "NCL", or "NLC" if the channels are last.
    """
    space = Space(1, data_format)
    return _convolve("conv2d", space, x, weight, bias, stride, padding, dilation, groups)


@aliased()
@args_from(_WINDOW_ARGS)
def conv2d(
    x: TensorLike,
    weight: TensorLike,
    bias: TensorLike | None = None,
    stride: PerAxis = 1,
    padding: Padding = 0,
    dilation: PerAxis = 1,
    groups: int = 1,
    data_format: str = "NCHW",
    name: str | None = None,
) -> Tensor:
    """Slide filters over images.

    Args:
        x: Images, [batch, in_channels, height, width] by default.
        weight: The filters, [out_channels, in_channels / groups, kernel_height, kernel_width].
        data_format: "NCHW", or "NHWC" if the channels are last.
    """
    space = Space(2, data_format)
    return _convolve("conv2d", space, x, weight, bias, stride, padding, dilation, groups)


@aliased()
@args_from(_WINDOW_ARGS)
def conv3d(
    x: TensorLike,
    weight: TensorLike,
    bias: TensorLike | None = None,
    stride: PerAxis = 1,
    padding: Padding = 0,
    dilation: PerAxis = 1,
    groups: int = 1,
    data_format: str = "NCDHW",
    name: str | None = None,
) -> Tensor:
    """Slide filters through volumes.

    Args:
        x: Volumes, [batch, in_channels, depth, height, width] by default.
        weight: The filters, [out_channels, in_channels / groups, *kernel_size].
        data_format: "NCDHW", or "NDHWC" if the channels are last.
    """
    space = Space(3, data_format)
    return _convolve("conv3d", space, x, weight, bias, stride, padding, dilation, groups)


@args_from(_TRANSPOSED_ARGS, conv1d)
def conv1d_transpose(
    x: TensorLike,
    weight: TensorLike,
    bias: TensorLike | None = None,
    stride: PerAxis = 1,
    padding: Padding = 0,
    output_padding: PerAxis = 0,
    groups: int = 1,
    dilation: PerAxis = 1,
    output_size: Ints | None = None,
    data_format: str = "NCL",
    name: str | None = None,
) -> Tensor:
    """Apply the adjoint of `conv1d`, which lengthens signals by the stride.

    Args:
        weight: The filters, [in_channels, out_channels / groups, kernel_length].
    """
    arguments = x, weight, bias, stride, padding, dilation, groups
    return _convolve_transposed(Space(1, data_format), output_padding, output_size, *arguments)


@args_from(_TRANSPOSED_ARGS, conv2d)
def conv2d_transpose(
    x: TensorLike,
    weight: TensorLike,
    bias: TensorLike | None = None,
    stride: PerAxis = 1,
    padding: Padding = 0,
    output_padding: PerAxis = 0,
    dilation: PerAxis = 1,
    groups: int = 1,
    output_size: Ints | None = None,
    data_format: str = "NCHW",
    name: str | None = None,
) -> Tensor:
    """Apply the adjoint of `conv2d`, which enlarges images by the stride.

    Args:
        weight: The filters, [in_channels, out_channels / groups, kernel_height, kernel_width].
    """
    arguments = x, weight, bias, stride, padding, dilation, groups
    return _convolve_transposed(Space(2, data_format), output_padding, output_size, *arguments)


@args_from(_TRANSPOSED_ARGS, conv3d)
def conv3d_transpose(
    x: TensorLike,
    weight: TensorLike,
    bias: TensorLike | None = None,
    stride: PerAxis = 1,
    padding: Padding = 0,
    output_padding: PerAxis = 0,
    groups: int = 1,
    dilation: PerAxis = 1,
    output_size: Ints | None = None,
    data_format: str = "NCDHW",
    name: str | None = None,
) -> Tensor:
    """Apply the adjoint of `conv3d`, which enlarges volumes by the stride.

    Args:
        weight: The filters, [in_channels, out_channels / groups, *kernel_size].
    """
    arguments = x, weight, bias, stride, padding, dilation, groups
    return _convolve_transposed(Space(3, data_format), output_padding, output_size, *arguments)
