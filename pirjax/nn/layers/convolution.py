"""Convolution layers."""

from __future__ import annotations

import math
from typing import Any

from pirjax.dispatch import Tensor, TensorLike
from pirjax.errors import ArgumentError, UnsupportedError
from pirjax.nn import functional as F
from pirjax.nn.functional.image import Padding, Pair
from pirjax.nn.initializer import Normal
from pirjax.nn.layers.bases import Affine
from pirjax.nn.parameters import AttrLike
from pirjax.tensor.arguments import repeated

__all__ = ["Conv2D", "Conv2DTranspose"]


def _filter_shape(first: int, second: int, groups: int, kernel_size: Pair) -> list[int]:
    if groups < 1 or first % groups or second % groups:
        raise ArgumentError(f"{first} and {second} channels cannot form {groups} equal groups")
    return [first, second // groups, *repeated(kernel_size, 2, "kernel_size")]


class Conv2D(Affine):
    """`conv2d` with a weight and a bias of its own."""

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Pair,
        stride: Pair = 1,
        padding: Padding = 0,
        dilation: Pair = 1,
        groups: int = 1,
        *,
        bias: bool = True,
        padding_mode: str = "zeros",
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        data_format: str = "NCHW",
    ) -> None:
        if padding_mode != "zeros":
            raise UnsupportedError(f"Conv2D supports padding_mode 'zeros', not {padding_mode!r}")
        shape = _filter_shape(out_channels, in_channels, groups, kernel_size)
        spread = Normal(std=math.sqrt(2 / (in_channels * shape[2] * shape[3])))
        super().__init__(shape, out_channels, weight_attr, bias_attr if bias else False, spread)
        self._arguments = stride, padding, dilation, groups, data_format

    def forward(self, x: TensorLike) -> Tensor:
        return F.conv2d(x, self.weight, self.bias, *self._arguments)

    def extra_repr(self) -> str:
        outputs, inputs, *kernel = self.weight.shape
        return f"{inputs * self._arguments[3]}, {outputs}, kernel_size={kernel}"


class Conv2DTranspose(Affine):
    """`conv2d_transpose` with a weight and a bias of its own."""

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Pair,
        stride: Pair = 1,
        padding: Padding = 0,
        output_padding: Pair = 0,
        dilation: Pair = 1,
        groups: int = 1,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        data_format: str = "NCHW",
    ) -> None:
        shape = _filter_shape(in_channels, out_channels, groups, kernel_size)
        super().__init__(shape, out_channels, weight_attr, bias_attr)
        self._output_padding = output_padding
        self._arguments: dict[str, Any] = {
            "stride": stride,
            "padding": padding,
            "dilation": dilation,
            "groups": groups,
            "data_format": data_format,
        }

    def forward(self, x: TensorLike, output_size: Pair | None = None) -> Tensor:
        extra = self._output_padding if output_size is None else 0
        return F.conv2d_transpose(
            x,
            self.weight,
            self.bias,
            output_padding=extra,
            output_size=output_size,
            **self._arguments,
        )
