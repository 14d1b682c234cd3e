"""Layers with parameters, under Paddle's names and in its layouts."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from pirjax.dispatch import Tensor, TensorLike
from pirjax.errors import ArgumentError, UnsupportedError
from pirjax.nn import functional as F
from pirjax.nn.functional.image import Padding, Pair
from pirjax.nn.initializer import Constant, Initializer, Normal
from pirjax.nn.layer import Layer
from pirjax.nn.parameters import AttrLike, ParamAttr
from pirjax.tensor.arguments import as_ints, repeated

__all__ = ["BatchNorm2D", "Conv2D", "Conv2DTranspose", "LayerNorm", "Linear"]


class _Affine(Layer):
    def __init__(
        self,
        weight_shape: Sequence[int],
        bias_size: int,
        weight_attr: AttrLike,
        bias_attr: AttrLike,
        initializer: Initializer | None = None,
    ) -> None:
        super().__init__()
        self.weight = self.create_parameter(
            weight_shape, weight_attr, default_initializer=initializer
        )
        self.bias = self.create_parameter([bias_size], bias_attr, is_bias=True)


class Linear(_Affine):
    """`x @ weight + bias`, where the weight is [in_features, out_features]."""

    def __init__(
        self,
        in_features: int,
        out_features: int,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        name: str | None = None,
    ) -> None:
        super().__init__([in_features, out_features], out_features, weight_attr, bias_attr)

    def forward(self, input: TensorLike) -> Tensor:
        return F.linear(input, self.weight, self.bias)

    def extra_repr(self) -> str:
        return "in_features={}, out_features={}".format(*self.weight.shape)


def _filter_shape(first: int, second: int, groups: int, kernel_size: Pair) -> list[int]:
    if groups < 1 or first % groups or second % groups:
        raise ArgumentError(f"{first} and {second} channels cannot form {groups} equal groups")
    return [first, second // groups, *repeated(kernel_size, 2, "kernel_size")]


class Conv2D(_Affine):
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


class Conv2DTranspose(_Affine):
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


class BatchNorm2D(_Affine):
    """`batch_norm` with its weight, bias and running statistics."""

    def __init__(
        self,
        num_features: int,
        momentum: float = 0.9,
        epsilon: float = 1e-5,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        data_format: str = "NCHW",
        use_global_stats: bool | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__([num_features], num_features, weight_attr, bias_attr, Constant(1))
        self._mean, self._variance = (
            self.create_parameter([num_features], ParamAttr(None, Constant(start), trainable=False))
            for start in (0, 1)
        )
        self._arguments = momentum, epsilon, data_format, use_global_stats

    def forward(self, input: TensorLike) -> Tensor:
        tensors = self._mean, self._variance, self.weight, self.bias
        return F.batch_norm(input, *tensors, self.training, *self._arguments)


class LayerNorm(_Affine):
    """`layer_norm` with a weight and a bias, which are stored flat."""

    def __init__(
        self,
        normalized_shape: int | Sequence[int],
        epsilon: float = 1e-5,
        *,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        name: str | None = None,
    ) -> None:
        size = math.prod(as_ints(normalized_shape))
        super().__init__([size], size, weight_attr, bias_attr, Constant(1))
        self._normalized_shape, self._epsilon = normalized_shape, epsilon

    def forward(self, input: TensorLike) -> Tensor:
        return F.layer_norm(input, self._normalized_shape, self.weight, self.bias, self._epsilon)
