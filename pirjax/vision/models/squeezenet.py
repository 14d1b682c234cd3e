"""SqueezeNet (Iandola et al., 2016)."""

from __future__ import annotations

from typing import Any

from pirjax import nn
from pirjax.frontend import Tensor, args_from
from pirjax.nn import functional as F
from pirjax.vision.models.blocks import (
    ARGS,
    Branches,
    Classifier,
    chain,
    look_up,
    unscaled_dropout,
)
from pirjax.vision.models.weights import with_weights

_VERSIONS = {"1.0": (96, 7, 0, (0, 3, 7)), "1.1": (64, 3, 1, (0, 2, 4))}
"""The first convolution's filters, kernel and padding, and which fire modules follow a pooling."""


def _conv(channels: int, filters: int, kernel: int) -> nn.Sequential:
    return chain(_conv=nn.Conv2D(channels, filters, kernel, padding=kernel // 2), relu=nn.ReLU())


def _fire(channels: int, narrow: int) -> Branches:
    """Its result has 8 times `narrow` channels."""
    squeeze = {"_conv": _conv(channels, narrow, 1)}
    return Branches(
        squeeze | {"_conv_path1": _conv(narrow, 4 * narrow, 1)},
        squeeze | {"_conv_path2": _conv(narrow, 4 * narrow, 3)},
    )


@args_from(ARGS)
class SqueezeNet(Classifier):
    """Eight fire modules, each of which squeezes its channels and then expands them.

    Args:
        version: "1.0", or "1.1", which pools earlier.
        with_pool: Whether the classes' maps are rectified and averaged.
    """

    def __init__(self, version: str, num_classes: int = 1000, with_pool: bool = True) -> None:
        super().__init__(num_classes, with_pool)
        channels, kernel, padding, self._pooled = look_up(_VERSIONS, version, "version")
        self._conv, self._pool = nn.Conv2D(3, channels, kernel, 2, padding), nn.MaxPool2D(3, 2)
        self._fires = []
        for index, narrow in enumerate((16, 16, 32, 32, 48, 48, 64, 64), 1):
            self._fires.append(self.add_sublayer(f"_conv{index}", _fire(channels, narrow)))
            channels = 8 * narrow
        if num_classes > 0:
            self._drop, self._conv9 = unscaled_dropout(0.5), nn.Conv2D(channels, num_classes, 1)
        self._avg_pool = nn.AdaptiveAvgPool2D(1)

    def forward(self, inputs: Tensor) -> Any:
        x = F.relu(self._conv(inputs))
        for index, fire in enumerate(self._fires):
            x = fire(self._pool(x) if index in self._pooled else x)
        x = self._conv9(self._drop(x)) if self.num_classes > 0 else x
        return self._avg_pool(F.relu(x)).flatten(1) if self.with_pool else x


@args_from(ARGS)
def squeezenet1_0(pretrained: bool = False, **kwargs: Any) -> SqueezeNet:
    """A `SqueezeNet` of version 1.0."""
    return with_weights(SqueezeNet("1.0", **kwargs), "SqueezeNet1_0", pretrained)


@args_from(ARGS)
def squeezenet1_1(pretrained: bool = False, **kwargs: Any) -> SqueezeNet:
    """A `SqueezeNet` of version 1.1."""
    return with_weights(SqueezeNet("1.1", **kwargs), "SqueezeNet1_1", pretrained)
