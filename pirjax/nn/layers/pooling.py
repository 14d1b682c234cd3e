"""Pooling layers."""

from __future__ import annotations

from typing import Any

from pirjax.frontend import Tensor, TensorLike
from pirjax.nn import functional as F
from pirjax.nn.functional.pooling import ceil_mode_fifth
from pirjax.nn.layers.described import Described
from pirjax.tensor.arguments import Ints
from pirjax.tensor.conventions import aliased

__all__ = [
    "AdaptiveAvgPool1D",
    "AdaptiveAvgPool1d",
    "AdaptiveAvgPool2D",
    "AdaptiveAvgPool2d",
    "AdaptiveAvgPool3D",
    "AdaptiveAvgPool3d",
    "AdaptiveMaxPool1D",
    "AdaptiveMaxPool1d",
    "AdaptiveMaxPool2D",
    "AdaptiveMaxPool2d",
    "AdaptiveMaxPool3D",
    "AdaptiveMaxPool3d",
    "AvgPool1D",
    "AvgPool2D",
    "AvgPool3D",
    "FractionalMaxPool2D",
    "FractionalMaxPool3D",
    "LPPool1D",
    "LPPool1d",
    "LPPool2D",
    "LPPool2d",
    "MaxPool1D",
    "MaxPool2D",
    "MaxPool3D",
    "MaxUnPool1D",
    "MaxUnPool2D",
    "MaxUnPool3D",
    "MaxUnpool1d",
    "MaxUnpool2d",
    "MaxUnpool3d",
]

_KSIZE = {"ksize": "kernel_size"}
_AVERAGE = _KSIZE | {"divisor": "divisor_override"}
_INDICES = {"return_indices": "return_mask"}


class _Sliding(Described, shows="kernel_size stride padding"): ...


class _LPPool(Described, shows="norm_type kernel_size stride padding"):
    @ceil_mode_fifth
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.norm_type: float = float(self.norm_type)


class _Resizing(Described, shows="output_size"): ...


class _BinMaxima(Described, shows="output_size return_mask"): ...


class _Unpool(_Resizing):
    @aliased()
    def forward(
        self, x: TensorLike, indices: TensorLike, output_size: Ints | None = None
    ) -> Tensor:
        """An `output_size` given here replaces the layer's."""
        given = {} if output_size is None else {"output_size": output_size}
        out: Tensor = type(self)._function(x, indices, **self._arguments | given)
        return out


class MaxPool1D(_Sliding, function=F.max_pool1d, aliases=_KSIZE): ...


class MaxPool2D(_Sliding, function=F.max_pool2d, aliases=_KSIZE): ...


class MaxPool3D(_Sliding, function=F.max_pool3d, aliases=_KSIZE): ...


class AvgPool1D(_Sliding, function=F.avg_pool1d, aliases=_KSIZE): ...


class AvgPool2D(_Sliding, function=F.avg_pool2d, aliases=_AVERAGE): ...


class AvgPool3D(_Sliding, function=F.avg_pool3d, aliases=_AVERAGE): ...


class LPPool1D(_LPPool, function=F.lp_pool1d, aliases=_KSIZE): ...


class LPPool2D(_LPPool, function=F.lp_pool2d, aliases=_KSIZE): ...


class AdaptiveAvgPool1D(_Resizing, function=F.adaptive_avg_pool1d): ...


class AdaptiveAvgPool2D(_Resizing, function=F.adaptive_avg_pool2d): ...


class AdaptiveAvgPool3D(_Resizing, function=F.adaptive_avg_pool3d): ...


class AdaptiveMaxPool1D(_BinMaxima, function=F.adaptive_max_pool1d, aliases=_INDICES): ...


class AdaptiveMaxPool2D(_BinMaxima, function=F.adaptive_max_pool2d, aliases=_INDICES): ...


class AdaptiveMaxPool3D(_BinMaxima, function=F.adaptive_max_pool3d, aliases=_INDICES): ...


class FractionalMaxPool2D(_BinMaxima, function=F.fractional_max_pool2d): ...


class FractionalMaxPool3D(_BinMaxima, function=F.fractional_max_pool3d): ...


class MaxUnPool1D(_Unpool, function=F.max_unpool1d, inputs=2, aliases=_KSIZE): ...


class MaxUnPool2D(_Unpool, function=F.max_unpool2d, inputs=2, aliases=_KSIZE): ...


class MaxUnPool3D(_Unpool, function=F.max_unpool3d, inputs=2, aliases=_KSIZE): ...


LPPool1d = LPPool1D
LPPool2d = LPPool2D
AdaptiveAvgPool1d = AdaptiveAvgPool1D
AdaptiveAvgPool2d = AdaptiveAvgPool2D
AdaptiveAvgPool3d = AdaptiveAvgPool3D
AdaptiveMaxPool1d = AdaptiveMaxPool1D
AdaptiveMaxPool2d = AdaptiveMaxPool2D
AdaptiveMaxPool3d = AdaptiveMaxPool3D
MaxUnpool1d, MaxUnpool2d, MaxUnpool3d = MaxUnPool1D, MaxUnPool2D, MaxUnPool3D
