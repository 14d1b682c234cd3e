"""VGG (Simonyan and Zisserman, 2014)."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pirjax import nn
from pirjax.frontend import Tensor, args_from
from pirjax.vision.models.blocks import (
    ARGS,
    Classifier,
)
from pirjax.vision.models.weights import with_weights

_WIDTHS = 64, 128, 256, 512, 512
_CONVOLUTIONS = {11: (1, 1, 2, 2, 2), 13: (2, 2, 2, 2, 2), 16: (2, 2, 3, 3, 3), 19: (2, 2, 4, 4, 4)}
_ARGS = ARGS + "    batch_norm: Whether a batch normalisation follows each convolution.\n"


@args_from(ARGS)
class VGG(Classifier):
    """Three linear layers on top of a stack of convolutions.

    Args:
        features: Maps images to 512 channels, as the result of `make_layers` does.
        with_pool: Whether the feature map is averaged to 7×7, so that images can have any size.
    """

    def __init__(self, features: nn.Layer, num_classes: int = 1000, with_pool: bool = True) -> None:
        super().__init__(num_classes, with_pool)
        self.features = features
        if with_pool:
            self.avgpool = nn.AdaptiveAvgPool2D(7)
        if num_classes > 0:
            self.classifier = nn.Sequential(
                *(nn.Linear(512 * 7 * 7, 4096), nn.ReLU(), nn.Dropout()),
                *(nn.Linear(4096, 4096), nn.ReLU(), nn.Dropout()),
                nn.Linear(4096, num_classes),
            )

    def forward(self, x: Tensor) -> Any:
        x = self.features(x)
        x = self.avgpool(x) if self.with_pool else x
        return self.classifier(x.flatten(1)) if self.num_classes > 0 else x


@args_from(_ARGS)
def make_layers(cfg: Sequence[int | str], batch_norm: bool = False) -> nn.Sequential:
    """The convolutions of a `VGG`.

    Args:
        cfg: The number of filters for each 3×3 convolution, and "M" for each max pooling.
    """
    layers, channels = nn.Sequential(), 3
    for step in cfg:
        if step == "M":
            layers.append(nn.MaxPool2D(2, 2))
        else:
            conv, channels = nn.Conv2D(channels, int(step), 3, padding=1), int(step)
            layers.extend([conv, *([nn.BatchNorm2D(channels)] if batch_norm else []), nn.ReLU()])
    return layers


def _vgg(depth: int, pretrained: bool, batch_norm: bool, **kwargs: Any) -> VGG:
    cfg: list[int | str] = []
    for width, count in zip(_WIDTHS, _CONVOLUTIONS[depth]):
        cfg += [*[width] * count, "M"]
    name = f"vgg{depth}_bn" if batch_norm else f"vgg{depth}"
    return with_weights(VGG(make_layers(cfg, batch_norm), **kwargs), name, pretrained)


@args_from(_ARGS)
def vgg11(pretrained: bool = False, batch_norm: bool = False, **kwargs: Any) -> VGG:
    """A `VGG` with 11 layers of weights."""
    return _vgg(11, pretrained, batch_norm, **kwargs)


@args_from(_ARGS)
def vgg13(pretrained: bool = False, batch_norm: bool = False, **kwargs: Any) -> VGG:
    """A `VGG` with 13 layers of weights."""
    return _vgg(13, pretrained, batch_norm, **kwargs)


@args_from(_ARGS)
def vgg16(pretrained: bool = False, batch_norm: bool = False, **kwargs: Any) -> VGG:
    """A `VGG` with 16 layers of weights."""
    return _vgg(16, pretrained, batch_norm, **kwargs)


@args_from(_ARGS)
def vgg19(pretrained: bool = False, batch_norm: bool = False, **kwargs: Any) -> VGG:
    """A `VGG` with 19 layers of weights."""
    return _vgg(19, pretrained, batch_norm, **kwargs)
