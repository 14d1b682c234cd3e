"""Deformable convolution, and the usual block around a plain one."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pirjax import _C_ops
from pirjax.frontend import Tensor, TensorLike
from pirjax.nn import BatchNorm2D, Conv2D, Layer, ReLU, Sequential
from pirjax.nn.functional.convolution import with_bias
from pirjax.nn.functional.windows import Padding, PerAxis, per_axis
from pirjax.nn.layers.convolution import Filtering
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
    """Convolve with each tap moved by an offset in y and x, and weighed by the mask."""
    window = (
        per_axis(stride, 2, "stride"),
        per_axis(padding, 2, "padding"),
        per_axis(dilation, 2, "dilation"),
    )
    out = _C_ops.deformable_conv(x, offset, weight, mask, *window, deformable_groups, groups, 1)
    return with_bias(out, bias)


class DeformConv2D(Filtering):
    """`deform_conv2d` with a weight and a bias of its own."""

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
    """A convolution that by default keeps the size, and has a bias only if no norm follows it."""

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
