"""Dropout layers. They drop only in training mode."""

from __future__ import annotations

from pirjax.nn import functional as F
from pirjax.nn.layers.bases import FunctionLayer

__all__ = ["AlphaDropout", "Dropout", "Dropout2D", "Dropout3D", "FeatureAlphaDropout"]


class Dropout(FunctionLayer, function=F.dropout, takes="p inplace axis mode name"):
    def extra_repr(self) -> str:
        name = f", name={self.name}" if self.name else ""
        return f"p={self.p}, axis={self.axis}, mode={self.mode}{name}, inplace={self.inplace}"


class Dropout2D(FunctionLayer, function=F.dropout2d): ...


class Dropout3D(FunctionLayer, function=F.dropout3d): ...


class AlphaDropout(FunctionLayer, function=F.alpha_dropout): ...


class FeatureAlphaDropout(FunctionLayer, function=F.feature_alpha_dropout): ...
