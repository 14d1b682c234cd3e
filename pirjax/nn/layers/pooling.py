"""Pooling layers."""

from __future__ import annotations

from pirjax.nn import functional as F
from pirjax.nn.layers.bases import FunctionLayer

__all__ = ["AdaptiveAvgPool2D", "AvgPool2D", "MaxPool2D"]


class MaxPool2D(FunctionLayer, function=F.max_pool2d): ...


class AvgPool2D(FunctionLayer, function=F.avg_pool2d): ...


class AdaptiveAvgPool2D(FunctionLayer, function=F.adaptive_avg_pool2d): ...
