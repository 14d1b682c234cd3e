"""Deformable convolution, and the usual block around a plain one."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pirjax import _C_ops
from pirjax.frontend import Tensor, TensorLike, args_from
from pirjax.nn import BatchNorm2D, Conv2D, Layer, ReLU, Sequential
from pirjax.nn.functional.convolution import with_bias
from pirjax.nn.functional.windows import Padding, PerAxis, per_axis
from pirjax.nn.layer.conv_bases import Filtering
from pirjax.nn.parameters import AttrLike

__all__ = ["ConvNormActivation", "DeformConv2D", "deform_conv2d"]


def deform_conv2d(
    x: TensorLike,
    offset: TensorLike,
    weight: TensorLike,
    bias: TensorLike | None = None,
    stride: PerAxis = 1,
    padding: PerAxis = 0,
    dilation: PerAxis = 1,
    deformable_groups: int = 1,
    groups: int = 1,
    mask: TensorLike | None = None,
    name: str | None = None,
) -> Tensor:
    """Convolve images, reading each kernel element at a learned offset by bilinear sampling.

    Args:
        x: Images, [batch, in_channels, height, width].
        offset: A shift in y and then in x for each kernel element, in pixels: [batch,
            deformable_groups * kernel_height * kernel_width * 2, out_height, out_width].
        weight: The filters, [out_channels, in_channels / groups, kernel_height, kernel_width].
        bias: Is added to each output channel, [out_channels].
        stride: The steps between windows, down and across, or one int for both.
        padding: The rows and the columns of zeros on each side, or one int for both.
        dilation: The steps between the kernel's elements, down and across, or one int for both.
        deformable_groups: How many groups of input channels have offsets of their own.
        groups: Splits the input and output channels into this many independent convolutions.
        mask: A factor for each sample, shaped like `offset` but with half its channels. None means
            ones.
    """
    window = (
        per_axis(stride, 2, "stride"),
        per_axis(padding, 2, "padding"),
        per_axis(dilation, 2, "dilation"),
    )
    out = _C_ops.deformable_conv(x, offset, weight, mask, *window, deformable_groups, groups, 1)
    return with_bias(out, bias)


@args_from(deform_conv2d)
class DeformConv2D(Filtering):
    """`deform_conv2d` with a weight and a bias of its own.

    Args:
        in_channels: The size of the input's axis 1.
        out_channels: The number of filters, which is the size of the result's axis 1.
        kernel_size: The filters' height and width, or one int for both.
        weight_attr: A `ParamAttr` or an initializer for the filters.
        bias_attr: A `ParamAttr` or an initializer for the bias. With False there is no bias.
    """

    _rank = 2

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: PerAxis,
        stride: PerAxis = 1,
        padding: PerAxis = 0,
        dilation: PerAxis = 1,
        deformable_groups: int = 1,
        groups: int = 1,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
    ) -> None:
        window = kernel_size, stride, per_axis(padding, 2, "padding"), dilation, groups
        super().__init__(in_channels, out_channels, *window, weight_attr, bias_attr)
        self._deformable_groups = deformable_groups

    def forward(self, x: TensorLike, offset: TensorLike, mask: TensorLike | None = None) -> Tensor:
        options: dict[str, Any] = self._window() | {"deformable_groups": self._deformable_groups}
        return deform_conv2d(x, offset, self.weight, self.bias, mask=mask, **options)


class ConvNormActivation(Sequential):
    """A `Conv2D`, a normalisation and an activation in sequence.

    Args:
        in_channels: The size of the input's axis 1.
        out_channels: The number of filters, which is the size of the result's axis 1.
        kernel_size: The side of the square filters.
        stride: The steps between windows, down and across, or one int for both.
        padding: As for `Conv2D`. None keeps the size, for an odd kernel and a stride of 1.
        groups: Splits the input and output channels into this many independent convolutions.
        norm_layer: Makes the normalisation from `out_channels`. None leaves it out.
        activation_layer: Makes the activation from no arguments. None leaves it out.
        dilation: The step between the kernel's elements.
        bias: Whether the convolution has a bias. With None, it has one only without a `norm_layer`.
    """

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: int = 3,
        stride: PerAxis = 1,
        padding: Padding | None = None,
        groups: int = 1,
        norm_layer: Callable[[int], Layer] | None = BatchNorm2D,
        activation_layer: Callable[[], Layer] | None = ReLU,
        dilation: int = 1,
        bias: bool | None = None,
    ) -> None:
        padding = (kernel_size - 1) // 2 * dilation if padding is None else padding
        window = kernel_size, stride, padding, dilation, groups
        has_bias = norm_layer is None if bias is None else bias
        super().__init__(
            Conv2D(in_channels, out_channels, *window, bias_attr=has_bias),
            *([] if norm_layer is None else [norm_layer(out_channels)]),
            *([] if activation_layer is None else [activation_layer()]),
        )
