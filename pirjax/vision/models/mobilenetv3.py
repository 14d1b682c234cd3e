"""MobileNetV3 (Howard et al., 2019)."""

from __future__ import annotations

from functools import partial
from typing import Any, NamedTuple

from pirjax import nn
from pirjax.frontend import Tensor, args_from
from pirjax.nn import functional as F
from pirjax.vision.models.blocks import (
    ARGS,
    Classifier,
    round_channels,
)
from pirjax.vision.models.weights import with_weights
from pirjax.vision.ops import ConvNormActivation


class _Row(NamedTuple):
    kernel: int
    expanded: int
    channels: int
    excites: bool
    activation: type[nn.Layer]
    stride: int


_SMALL = [
    _Row(3, 16, 16, True, nn.ReLU, 2),
    _Row(3, 72, 24, False, nn.ReLU, 2),
    _Row(3, 88, 24, False, nn.ReLU, 1),
    _Row(5, 96, 40, True, nn.Hardswish, 2),
    *[_Row(5, 240, 40, True, nn.Hardswish, 1)] * 2,
    _Row(5, 120, 48, True, nn.Hardswish, 1),
    _Row(5, 144, 48, True, nn.Hardswish, 1),
    _Row(5, 288, 96, True, nn.Hardswish, 2),
    *[_Row(5, 576, 96, True, nn.Hardswish, 1)] * 2,
]
_LARGE = [
    _Row(3, 16, 16, False, nn.ReLU, 1),
    _Row(3, 64, 24, False, nn.ReLU, 2),
    _Row(3, 72, 24, False, nn.ReLU, 1),
    _Row(5, 72, 40, True, nn.ReLU, 2),
    *[_Row(5, 120, 40, True, nn.ReLU, 1)] * 2,
    _Row(3, 240, 80, False, nn.Hardswish, 2),
    _Row(3, 200, 80, False, nn.Hardswish, 1),
    *[_Row(3, 184, 80, False, nn.Hardswish, 1)] * 2,
    _Row(3, 480, 112, True, nn.Hardswish, 1),
    _Row(3, 672, 112, True, nn.Hardswish, 1),
    _Row(5, 672, 160, True, nn.Hardswish, 2),
    *[_Row(5, 960, 160, True, nn.Hardswish, 1)] * 2,
]
_conv = partial(ConvNormActivation, norm_layer=partial(nn.BatchNorm2D, momentum=0.99, epsilon=1e-3))


class _SqueezeExcitation(nn.Layer):
    """Weighs each channel by a function of all the channels' means."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        narrow = round_channels(channels // 4)
        self.fc1, self.fc2 = nn.Conv2D(channels, narrow, 1), nn.Conv2D(narrow, channels, 1)

    def forward(self, x: Tensor) -> Any:
        return F.hardsigmoid(self.fc2(F.relu(self.fc1(F.adaptive_avg_pool2d(x, 1))))) * x


class _InvertedResidual(nn.Layer):
    def __init__(self, channels: int, row: _Row, scale: float) -> None:
        super().__init__()
        wide, narrow = round_channels(row.expanded * scale), round_channels(row.channels * scale)
        activated = partial(_conv, activation_layer=row.activation)
        self.use_res_connect = (row.stride, channels) == (1, narrow)
        self.expand_conv = None if wide == channels else activated(channels, wide, 1)
        self.bottleneck_conv = activated(wide, wide, row.kernel, row.stride, groups=wide)
        self.mid_se = _SqueezeExcitation(wide) if row.excites else None
        self.linear_conv = _conv(wide, narrow, 1, activation_layer=None)

    def forward(self, x: Tensor) -> Any:
        y = self.bottleneck_conv(x if self.expand_conv is None else self.expand_conv(x))
        y = self.linear_conv(y if self.mid_se is None else self.mid_se(y))
        return x + y if self.use_res_connect else y


class _MobileNetV3(Classifier):
    def __init__(
        self, rows: list[_Row], hidden: int, scale: float, num_classes: int, with_pool: bool
    ) -> None:
        super().__init__(num_classes, with_pool)
        channels, self.last_channel = round_channels(16 * scale), round_channels(hidden * scale)
        self.conv = _conv(3, channels, stride=2, activation_layer=nn.Hardswish)
        self.blocks = nn.Sequential()
        for row in rows:
            self.blocks.append(_InvertedResidual(channels, row, scale))
            channels = round_channels(row.channels * scale)
        self.lastconv = _conv(channels, 6 * channels, 1, activation_layer=nn.Hardswish)
        if with_pool:
            self.avgpool = nn.AdaptiveAvgPool2D(1)
        if num_classes > 0:
            self.classifier = nn.Sequential(
                *(nn.Linear(6 * channels, self.last_channel), nn.Hardswish(), nn.Dropout(0.2)),
                nn.Linear(self.last_channel, num_classes),
            )

    def forward(self, x: Tensor) -> Any:
        x = self.lastconv(self.blocks(self.conv(x)))
        x = self.avgpool(x) if self.with_pool else x
        return self.classifier(x.flatten(1)) if self.num_classes > 0 else x


@args_from(ARGS)
class MobileNetV3Small(_MobileNetV3):
    """Eleven inverted residual blocks, some with squeeze and excitation."""

    def __init__(self, scale: float = 1.0, num_classes: int = 1000, with_pool: bool = True) -> None:
        super().__init__(_SMALL, 1024, scale, num_classes, with_pool)


@args_from(ARGS)
class MobileNetV3Large(_MobileNetV3):
    """Fifteen inverted residual blocks, some with squeeze and excitation."""

    def __init__(self, scale: float = 1.0, num_classes: int = 1000, with_pool: bool = True) -> None:
        super().__init__(_LARGE, 1280, scale, num_classes, with_pool)


@args_from(ARGS)
def mobilenet_v3_small(
    pretrained: bool = False, scale: float = 1.0, **kwargs: Any
) -> MobileNetV3Small:
    """A `MobileNetV3Small`."""
    name = f"mobilenet_v3_small_x{float(scale)}"
    return with_weights(MobileNetV3Small(scale, **kwargs), name, pretrained)


@args_from(ARGS)
def mobilenet_v3_large(
    pretrained: bool = False, scale: float = 1.0, **kwargs: Any
) -> MobileNetV3Large:
    """A `MobileNetV3Large`."""
    name = f"mobilenet_v3_large_x{float(scale)}"
    return with_weights(MobileNetV3Large(scale, **kwargs), name, pretrained)
