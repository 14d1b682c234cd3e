"""AlexNet (Krizhevsky et al., 2012)."""

from __future__ import annotations

from functools import partial
from typing import Any

from pirjax import nn
from pirjax.frontend import Tensor, args_from
from pirjax.nn import functional as F
from pirjax.vision.models.blocks import (
    ARGS,
    chain,
    uniform,
    unscaled_dropout,
)
from pirjax.vision.models.weights import with_weights

_FEATURES = 256 * 6 * 6


def _conv(channels: int, filters: int, kernel: int, stride: int = 1) -> nn.Conv2D:
    start, padding = uniform(channels * kernel**2), min(kernel // 2, 2)
    return nn.Conv2D(channels, filters, kernel, stride, padding, weight_attr=start, bias_attr=start)


def _pooled(conv: nn.Conv2D) -> nn.Sequential:
    return chain(_conv=conv, relu=nn.ReLU(), _pool=nn.MaxPool2D(3, 2))


@args_from(ARGS)
class AlexNet(nn.Layer):
    """Five convolutions and three linear layers, for images of 224×224 pixels."""

    def __init__(self, num_classes: int = 1000) -> None:
        super().__init__()
        self.num_classes = num_classes
        self._conv1, self._conv2 = _pooled(_conv(3, 64, 11, 4)), _pooled(_conv(64, 192, 5))
        self._conv3, self._conv4 = _conv(192, 384, 3), _conv(384, 256, 3)
        self._conv5 = _pooled(_conv(256, 256, 3))
        if num_classes > 0:
            linear = partial(
                nn.Linear, weight_attr=uniform(_FEATURES), bias_attr=uniform(_FEATURES)
            )
            self._drop1, self._fc6 = unscaled_dropout(0.5), linear(_FEATURES, 4096)
            self._drop2, self._fc7 = unscaled_dropout(0.5), linear(4096, 4096)
            self._fc8 = linear(4096, num_classes)

    def forward(self, inputs: Tensor) -> Any:
        x = F.relu(self._conv3(self._conv2(self._conv1(inputs))))
        x = self._conv5(F.relu(self._conv4(x)))
        if self.num_classes <= 0:
            return x
        x = F.relu(self._fc6(self._drop1(x.flatten(1))))
        return self._fc8(F.relu(self._fc7(self._drop2(x))))


@args_from(ARGS)
def alexnet(pretrained: bool = False, **kwargs: Any) -> AlexNet:
    """An `AlexNet`."""
    return with_weights(AlexNet(**kwargs), "AlexNet", pretrained)
