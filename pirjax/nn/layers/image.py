"""Layers that resize or rearrange images."""

from __future__ import annotations

from pirjax.nn import functional as F
from pirjax.nn.layers.bases import FunctionLayer

__all__ = ["Upsample"]


class Upsample(FunctionLayer, function=F.interpolate): ...
