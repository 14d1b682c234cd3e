"""Pooling layers."""

from __future__ import annotations

from pirjax.nn import functional as F
from pirjax.nn.layers.bases import FunctionLayer

__all__ = [
    "AdaptiveAvgPool1D",
    "AdaptiveAvgPool2D",
    "AdaptiveAvgPool3D",
    "AdaptiveMaxPool1D",
    "AdaptiveMaxPool2D",
    "AdaptiveMaxPool3D",
    "AvgPool1D",
    "AvgPool2D",
    "AvgPool3D",
    "MaxPool1D",
    "MaxPool2D",
    "MaxPool3D",
]


class MaxPool1D(FunctionLayer, function=F.max_pool1d): ...


class MaxPool2D(FunctionLayer, function=F.max_pool2d): ...


class MaxPool3D(FunctionLayer, function=F.max_pool3d): ...


class AvgPool1D(FunctionLayer, function=F.avg_pool1d): ...


class AvgPool2D(FunctionLayer, function=F.avg_pool2d): ...


class AvgPool3D(FunctionLayer, function=F.avg_pool3d): ...


class AdaptiveAvgPool1D(FunctionLayer, function=F.adaptive_avg_pool1d): ...


class AdaptiveAvgPool2D(FunctionLayer, function=F.adaptive_avg_pool2d): ...


class AdaptiveAvgPool3D(FunctionLayer, function=F.adaptive_avg_pool3d): ...


class AdaptiveMaxPool1D(FunctionLayer, function=F.adaptive_max_pool1d): ...


class AdaptiveMaxPool2D(FunctionLayer, function=F.adaptive_max_pool2d): ...


class AdaptiveMaxPool3D(FunctionLayer, function=F.adaptive_max_pool3d): ...
