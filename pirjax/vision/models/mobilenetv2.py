"""MobileNetV2 (Sandler et al., 2018)."""

from __future__ import annotations

from functools import partial
from typing import Any

from pirjax import nn
from pirjax.frontend import Tensor, args_from
from pirjax.vision.models.blocks import (
    ARGS,
    Classifier,
    round_channels,
)
from pirjax.vision.models.weights import with_weights
from pirjax.vision.ops import ConvNormActivation

_STAGES = (16, 1, 1), (24, 2, 2), (32, 3, 2), (64, 4, 2), (96, 3, 1), (160, 3, 2), (320, 1, 1)
"""The channels, the number of blocks and the first block's stride."""
_conv = partial(ConvNormActivation, activation_layer=nn.ReLU6)


class InvertedResidual(nn.Layer):
    """Widens, convolves each channel and narrows. The input is added if it has the same shape."""

    def __init__(self, inp: int, oup: int, stride: int, expand_ratio: float) -> None:
        super().__init__()
        wide = round(inp * expand_ratio)
        self.use_res_connect = (stride, inp) == (1, oup)
        self.conv = nn.Sequential(
            *([] if expand_ratio == 1 else [_conv(inp, wide, 1)]),
            _conv(wide, wide, 3, stride, groups=wide),
            nn.Conv2D(wide, oup, 1, bias_attr=False),
            nn.BatchNorm2D(oup),
        )

    def forward(self, x: Tensor) -> Any:
        return x + self.conv(x) if self.use_res_connect else self.conv(x)


@args_from(ARGS)
class MobileNetV2(Classifier):
    """A stack of inverted residual blocks."""

    def __init__(self, scale: float = 1.0, num_classes: int = 1000, with_pool: bool = True) -> None:
        super().__init__(num_classes, with_pool)
        channels, self.last_channel = (
            round_channels(32 * scale),
            round_channels(1280 * max(scale, 1)),
        )
        self.features = nn.Sequential(_conv(3, channels, stride=2))
        for stage, (width, count, first_stride) in enumerate(_STAGES):
            for stride in first_stride, *[1] * (count - 1):
                before, channels = channels, round_channels(width * scale)
                self.features.append(InvertedResidual(before, channels, stride, 6 if stage else 1))
        self.features.append(_conv(channels, self.last_channel, 1))
        if with_pool:
            self.pool2d_avg = nn.AdaptiveAvgPool2D(1)
        if num_classes > 0:
            self.classifier = nn.Sequential(
                nn.Dropout(0.2), nn.Linear(self.last_channel, num_classes)
            )

    def forward(self, x: Tensor) -> Any:
        x = self.features(x)
        x = self.pool2d_avg(x) if self.with_pool else x
        return self.classifier(x.flatten(1)) if self.num_classes > 0 else x


@args_from(ARGS)
def mobilenet_v2(pretrained: bool = False, scale: float = 1.0, **kwargs: Any) -> MobileNetV2:
    """A `MobileNetV2`."""
    return with_weights(MobileNetV2(scale, **kwargs), f"mobilenet_v2_x{float(scale)}", pretrained)
