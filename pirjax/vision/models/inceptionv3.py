"""Inception v3 (Szegedy et al., 2015)."""

from __future__ import annotations

from typing import Any

from pirjax import nn
from pirjax.frontend import Tensor, args_from
from pirjax.vision.models.blocks import (
    ARGS,
    Branches,
    Classifier,
    chain,
    uniform,
    unscaled_dropout,
)
from pirjax.vision.models.weights import with_weights
from pirjax.vision.ops import ConvNormActivation

_ROW, _COLUMN = (1, 7), (7, 1)


def _conv(channels: int, filters: int, kernel: Any, stride: int = 1) -> nn.Layer:
    """It keeps the size, unless it has a stride."""
    sides = (kernel, kernel) if isinstance(kernel, int) else kernel
    padding = [side // 2 for side in sides] if stride == 1 else 0
    return ConvNormActivation(channels, filters, kernel, stride, padding)


def _branch(name: str, channels: int, *steps: tuple[Any, ...]) -> dict[str, nn.Layer]:
    """A step has the filters, the kernel and perhaps the stride of a convolution."""
    layers = {}
    for index, step in enumerate(steps, 1):
        layers[f"branch{name}_{index}"] = _conv(channels, *step)
        channels = step[0]
    return layers


def _averaged(channels: int, filters: int) -> dict[str, nn.Layer]:
    pool = nn.AvgPool2D(3, 1, 1, exclusive=False)
    return {"branch_pool": pool, "branch_pool_conv": _conv(channels, filters, 1)}


def _block_35(channels: int, pooled: int) -> Branches:
    """Blocks are named by the side of their feature maps."""
    return Branches(
        {"branch1x1": _conv(channels, 64, 1)},
        _branch("5x5", channels, (48, 1), (64, 5)),
        _branch("3x3dbl", channels, (64, 1), (96, 3), (96, 3)),
        _averaged(channels, pooled),
    )


def _block_35_to_17() -> Branches:
    return Branches(
        {"branch3x3": _conv(288, 384, 3, 2)},
        _branch("3x3dbl", 288, (64, 1), (96, 3), (96, 3, 2)),
        {"branch_pool": nn.MaxPool2D(3, 2)},
    )


def _block_17(width: int) -> Branches:
    point, row, column = (width, 1), (width, _ROW), (width, _COLUMN)
    return Branches(
        {"branch1x1": _conv(768, 192, 1)},
        _branch("7x7", 768, point, row, (192, _COLUMN)),
        _branch("7x7dbl", 768, point, column, row, column, (192, _ROW)),
        _averaged(768, 192),
    )


def _block_17_to_8() -> Branches:
    return Branches(
        _branch("3x3", 768, (192, 1), (320, 3, 2)),
        _branch("7x7x3", 768, (192, 1), (192, _ROW), (192, _COLUMN), (192, 3, 2)),
        {"branch_pool": nn.MaxPool2D(3, 2)},
    )


def _block_8(channels: int) -> Branches:
    def forked(name: str, *steps: tuple[int, int]) -> list[dict[str, nn.Layer]]:
        trunk, last = _branch(name, channels, *steps), f"branch{name}_{len(steps) + 1}"
        kernels = {"a": (1, 3), "b": (3, 1)}
        return [trunk | {last + end: _conv(384, 384, kernel)} for end, kernel in kernels.items()]

    return Branches(
        {"branch1x1": _conv(channels, 320, 1)},
        *forked("3x3", (384, 1)),
        *forked("3x3dbl", (448, 1), (384, 3)),
        _averaged(channels, 192),
    )


@args_from(ARGS)
class InceptionV3(Classifier):
    """Eleven inception modules with factorised convolutions, for images of 299×299 pixels."""

    def __init__(self, num_classes: int = 1000, with_pool: bool = True) -> None:
        super().__init__(num_classes, with_pool)
        self.inception_stem = chain(
            conv_1a_3x3=_conv(3, 32, 3, 2),
            conv_2a_3x3=ConvNormActivation(32, 32, padding=0),
            conv_2b_3x3=_conv(32, 64, 3),
            max_pool=nn.MaxPool2D(3, 2),
            conv_3b_1x1=_conv(64, 80, 1),
            conv_4a_3x3=ConvNormActivation(80, 192, padding=0),
            last_pool=nn.MaxPool2D(3, 2),
        )
        self.inception_block_list = nn.Sequential(
            *map(_block_35, (192, 256, 288), (32, 64, 64)),
            _block_35_to_17(),
            *map(_block_17, (128, 160, 160, 192)),
            _block_17_to_8(),
            *map(_block_8, (1280, 2048)),
        )
        if with_pool:
            self.avg_pool = nn.AdaptiveAvgPool2D(1)
        if num_classes > 0:
            self.dropout = unscaled_dropout(0.2)
            self.fc = nn.Linear(2048, num_classes, uniform(2048))

    def forward(self, x: Tensor) -> Any:
        x = self.inception_block_list(self.inception_stem(x))
        x = self.avg_pool(x) if self.with_pool else x
        return self.fc(self.dropout(x.flatten(1))) if self.num_classes > 0 else x


@args_from(ARGS)
def inception_v3(pretrained: bool = False, **kwargs: Any) -> InceptionV3:
    """An `InceptionV3`."""
    return with_weights(InceptionV3(**kwargs), "inception_v3", pretrained)
