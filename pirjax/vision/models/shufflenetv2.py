"""ShuffleNet V2 (Ma et al., 2018)."""

from __future__ import annotations

from typing import Any

from pirjax import nn, tensor
from pirjax.frontend import Tensor, args_from
from pirjax.nn import functional as F
from pirjax.vision.models.blocks import (
    ARGS,
    Branches,
    Classifier,
    look_up,
)
from pirjax.vision.models.weights import with_weights
from pirjax.vision.ops import ConvNormActivation

_CHANNELS = {
    0.25: (24, 48, 96, 512),
    0.33: (32, 64, 128, 512),
    0.5: (48, 96, 192, 1024),
    1.0: (116, 232, 464, 1024),
    1.5: (176, 352, 704, 1024),
    2.0: (224, 488, 976, 2048),
}
"""For each scale, those of the three stages and of the last convolution."""
_ACTIVATIONS = {"relu": nn.ReLU, "swish": nn.Swish, None: None}
_Activation = type[nn.Layer] | None


def _pointwise(channels: int, filters: int, activation: _Activation) -> nn.Layer:
    return ConvNormActivation(channels, filters, 1, activation_layer=activation)


def _depthwise(channels: int, stride: int) -> nn.Layer:
    return ConvNormActivation(channels, channels, 3, stride, groups=channels, activation_layer=None)


class _Unit(nn.Layer):
    """Transforms the second half of the channels."""

    def __init__(self, half: int, activation: _Activation) -> None:
        super().__init__()
        self._conv_pw, self._conv_dw = _pointwise(half, half, activation), _depthwise(half, 1)
        self._conv_linear = _pointwise(half, half, activation)

    def forward(self, x: Tensor) -> Tensor:
        kept, y = x.split(2, 1)
        return tensor.concat([kept, self._conv_linear(self._conv_dw(self._conv_pw(y)))], 1)


def _downsampling_unit(channels: int, half: int, activation: _Activation) -> Branches:
    return Branches(
        {
            "_conv_dw_1": _depthwise(channels, 2),
            "_conv_linear_1": _pointwise(channels, half, activation),
        },
        {
            "_conv_pw_2": _pointwise(channels, half, activation),
            "_conv_dw_2": _depthwise(half, 2),
            "_conv_linear_2": _pointwise(half, half, activation),
        },
    )


@args_from(ARGS)
class ShuffleNetV2(Classifier):
    """Sixteen units, after each of which the two halves of the channels are interleaved.

    Args:
        scale: The width: 0.25, 0.33, 0.5, 1.0, 1.5 or 2.0.
        act: The activation: "relu", "swish" or None.
    """

    def __init__(
        self,
        scale: float = 1.0,
        act: str | None = "relu",
        num_classes: int = 1000,
        with_pool: bool = True,
    ) -> None:
        super().__init__(num_classes, with_pool)
        *widths, features = look_up(_CHANNELS, scale, "scale")
        activation, channels = look_up(_ACTIVATIONS, act, "act"), 24
        self._conv1 = ConvNormActivation(3, channels, stride=2, activation_layer=activation)
        self._max_pool = nn.MaxPool2D(3, 2, 1)
        self._units = []
        for stage, count, width in zip((2, 3, 4), (4, 8, 4), widths):
            first = _downsampling_unit(channels, width // 2, activation)
            others = (_Unit(width // 2, activation) for _ in range(count - 1))
            for index, unit in enumerate([first, *others], 1):
                self._units.append(self.add_sublayer(f"{stage}_{index}", unit))
            channels = width
        self._last_conv = _pointwise(channels, features, activation)
        if with_pool:
            self._pool2d_avg = nn.AdaptiveAvgPool2D(1)
        if num_classes > 0:
            self._fc = nn.Linear(features, num_classes)

    def forward(self, inputs: Tensor) -> Any:
        x = self._max_pool(self._conv1(inputs))
        for unit in self._units:
            x = F.channel_shuffle(unit(x), 2)
        x = self._last_conv(x)
        x = self._pool2d_avg(x) if self.with_pool else x
        return self._fc(x.flatten(1)) if self.num_classes > 0 else x


@args_from(ARGS)
def shufflenet_v2_x0_25(pretrained: bool = False, **kwargs: Any) -> ShuffleNetV2:
    """A `ShuffleNetV2` of scale 0.25."""
    return with_weights(ShuffleNetV2(0.25, **kwargs), "shufflenet_v2_x0_25", pretrained)


@args_from(ARGS)
def shufflenet_v2_x0_33(pretrained: bool = False, **kwargs: Any) -> ShuffleNetV2:
    """A `ShuffleNetV2` of scale 0.33."""
    return with_weights(ShuffleNetV2(0.33, **kwargs), "shufflenet_v2_x0_33", pretrained)


@args_from(ARGS)
def shufflenet_v2_x0_5(pretrained: bool = False, **kwargs: Any) -> ShuffleNetV2:
    """A `ShuffleNetV2` of scale 0.5."""
    return with_weights(ShuffleNetV2(0.5, **kwargs), "shufflenet_v2_x0_5", pretrained)


@args_from(ARGS)
def shufflenet_v2_x1_0(pretrained: bool = False, **kwargs: Any) -> ShuffleNetV2:
    """A `ShuffleNetV2` of scale 1.0."""
    return with_weights(ShuffleNetV2(1.0, **kwargs), "shufflenet_v2_x1_0", pretrained)


@args_from(ARGS)
def shufflenet_v2_x1_5(pretrained: bool = False, **kwargs: Any) -> ShuffleNetV2:
    """A `ShuffleNetV2` of scale 1.5."""
    return with_weights(ShuffleNetV2(1.5, **kwargs), "shufflenet_v2_x1_5", pretrained)


@args_from(ARGS)
def shufflenet_v2_x2_0(pretrained: bool = False, **kwargs: Any) -> ShuffleNetV2:
    """A `ShuffleNetV2` of scale 2.0."""
    return with_weights(ShuffleNetV2(2.0, **kwargs), "shufflenet_v2_x2_0", pretrained)


@args_from(ARGS)
def shufflenet_v2_swish(pretrained: bool = False, **kwargs: Any) -> ShuffleNetV2:
    """A `ShuffleNetV2` of scale 1.0, with swish in place of ReLU."""
    return with_weights(ShuffleNetV2(1.0, "swish", **kwargs), "shufflenet_v2_swish", pretrained)
