"""MobileNet (Howard et al., 2017)."""

from __future__ import annotations

from typing import Any

from pirjax import nn
from pirjax.frontend import Tensor, args_from
from pirjax.vision.models.blocks import (
    ARGS,
    Classifier,
    chain,
)
from pirjax.vision.models.weights import with_weights
from pirjax.vision.ops import ConvNormActivation

_BLOCKS = {
    "conv2_1": (64, 1),
    "conv2_2": (128, 2),
    "conv3_1": (128, 1),
    "conv3_2": (256, 2),
    "conv4_1": (256, 1),
    "conv4_2": (512, 2),
    **{f"conv5_{index}": (512, 1) for index in range(1, 6)},
    "conv5_6": (1024, 2),
    "conv6": (1024, 1),
}
"""The channels and the stride of each."""


@args_from(ARGS)
class MobileNetV1(Classifier):
    """A stack of depthwise separable convolutions."""

    def __init__(self, scale: float = 1.0, num_classes: int = 1000, with_pool: bool = True) -> None:
        super().__init__(num_classes, with_pool)
        self.scale, channels = scale, int(32 * scale)
        self.conv1 = ConvNormActivation(3, channels, stride=2)
        self.dwsl = []
        for name, (width, stride) in _BLOCKS.items():
            block = chain(
                _depthwise_conv=ConvNormActivation(channels, channels, 3, stride, groups=channels),
                _pointwise_conv=ConvNormActivation(channels, int(width * scale), 1),
            )
            self.dwsl.append(self.add_sublayer(name, block))
            channels = int(width * scale)
        if with_pool:
            self.pool2d_avg = nn.AdaptiveAvgPool2D(1)
        if num_classes > 0:
            self.fc = nn.Linear(channels, num_classes)

    def forward(self, x: Tensor) -> Any:
        for block in self.conv1, *self.dwsl:
            x = block(x)
        x = self.pool2d_avg(x) if self.with_pool else x
        return self.fc(x.flatten(1)) if self.num_classes > 0 else x


@args_from(ARGS)
def mobilenet_v1(pretrained: bool = False, scale: float = 1.0, **kwargs: Any) -> MobileNetV1:
    """A `MobileNetV1`."""
    return with_weights(MobileNetV1(scale, **kwargs), f"mobilenetv1_{float(scale)}", pretrained)
