"""GoogLeNet (Szegedy et al., 2014)."""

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
    uniform,
    unscaled_dropout,
)
from pirjax.vision.models.weights import with_weights


def _conv(channels: int, filters: int, kernel: int, stride: int = 1) -> nn.Sequential:
    return chain(_conv=nn.Conv2D(channels, filters, kernel, stride, kernel // 2, bias_attr=False))


def _linear(features: int, results: int, fan_in: int = 1024) -> nn.Linear:
    return nn.Linear(features, results, uniform(fan_in / 3))


class _Inception(Branches):
    """The arguments count channels: the input's, and each convolution's in the paper's order."""

    def __init__(
        self, channels: int, one: int, to_three: int, three: int, to_five: int, five: int, pool: int
    ) -> None:
        super().__init__(
            {"_conv1": _conv(channels, one, 1)},
            {"_conv3r": _conv(channels, to_three, 1), "_conv3": _conv(to_three, three, 3)},
            {"_conv5r": _conv(channels, to_five, 1), "_conv5": _conv(to_five, five, 5)},
            {"_pool": nn.MaxPool2D(3, 1, 1), "_convprj": _conv(channels, pool, 1)},
        )

    def forward(self, x: Tensor) -> Tensor:
        return F.relu(super().forward(x))


@args_from(ARGS)
class GoogLeNet(Classifier):
    """Nine inception modules, for images of 224×224 pixels.

    It returns three results: that of the last module, and the auxiliary ones of 4a and 4d.
    """

    def __init__(self, num_classes: int = 1000, with_pool: bool = True) -> None:
        super().__init__(num_classes, with_pool)
        self._conv, self._pool = _conv(3, 64, 7, 2), nn.MaxPool2D(3, 2)
        self._conv_1, self._conv_2 = _conv(64, 64, 1), _conv(64, 192, 3)
        self._ince3a = _Inception(192, 64, 96, 128, 16, 32, 32)
        self._ince3b = _Inception(256, 128, 128, 192, 32, 96, 64)
        self._ince4a = _Inception(480, 192, 96, 208, 16, 48, 64)
        self._ince4b = _Inception(512, 160, 112, 224, 24, 64, 64)
        self._ince4c = _Inception(512, 128, 128, 256, 24, 64, 64)
        self._ince4d = _Inception(512, 112, 144, 288, 32, 64, 64)
        self._ince4e = _Inception(528, 256, 160, 320, 32, 128, 128)
        self._ince5a = _Inception(832, 256, 160, 320, 32, 128, 128)
        self._ince5b = _Inception(832, 384, 192, 384, 48, 128, 128)
        if with_pool:
            self._pool_5 = nn.AdaptiveAvgPool2D(1)
            self._pool_o1, self._pool_o2 = nn.AvgPool2D(5, 3), nn.AvgPool2D(5, 3)
        if num_classes > 0:
            self._drop, self._fc_out = unscaled_dropout(0.4), _linear(1024, num_classes)
            self._conv_o1, self._fc_o1 = _conv(512, 128, 1), _linear(1152, 1024, 2048)
            self._drop_o1, self._out1 = unscaled_dropout(0.7), _linear(1024, num_classes)
            self._conv_o2, self._fc_o2 = _conv(528, 128, 1), _linear(1152, 1024, 2048)
            self._drop_o2, self._out2 = unscaled_dropout(0.7), _linear(1024, num_classes)

    def forward(self, inputs: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        x = self._pool(self._conv_2(self._conv_1(self._pool(self._conv(inputs)))))
        early = self._ince4a(self._pool(self._ince3b(self._ince3a(x))))
        middle = self._ince4d(self._ince4c(self._ince4b(early)))
        last = self._ince5b(self._ince5a(self._pool(self._ince4e(middle))))
        if self.with_pool:
            last, early, middle = self._pool_5(last), self._pool_o1(early), self._pool_o2(middle)
        if self.num_classes > 0:
            last = self._fc_out(self._drop(last).flatten(1))
            early = self._out1(self._drop_o1(F.relu(self._fc_o1(self._conv_o1(early).flatten(1)))))
            middle = self._out2(self._drop_o2(self._fc_o2(self._conv_o2(middle).flatten(1))))
        return last, early, middle


@args_from(ARGS)
def googlenet(pretrained: bool = False, **kwargs: Any) -> GoogLeNet:
    """A `GoogLeNet`."""
    return with_weights(GoogLeNet(**kwargs), "GoogLeNet", pretrained)
