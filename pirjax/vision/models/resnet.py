"""ResNet (He et al., 2015), with its ResNeXt and wide variants."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from pirjax import nn
from pirjax.errors import UnsupportedError
from pirjax.frontend import Tensor, args_from
from pirjax.vision.models.blocks import (
    ARGS,
    Classifier,
    look_up,
)
from pirjax.vision.models.weights import with_weights

_BLOCKS = {
    18: (2, 2, 2, 2),
    34: (3, 4, 6, 3),
    50: (3, 4, 6, 3),
    101: (3, 4, 23, 3),
    152: (3, 8, 36, 3),
}
_conv = partial(nn.Conv2D, bias_attr=False)


class BottleneckBlock(nn.Layer):
    """Adds to its input a 3×3 convolution between two 1×1 convolutions.

    Args:
        inplanes: The input's channels.
        planes: The result's channels over `expansion`.
        stride: That of the first 3×3 convolution.
        downsample: Gives the input the result's shape, if they differ.
        groups: Those of the 3×3 convolution.
        base_width: The channels of each group, for 64 planes.
        dilation: That of the 3×3 convolution.
        norm_layer: Makes a normalisation from a number of channels. None means `BatchNorm2D`.
    """

    expansion = 4

    def __init__(
        self,
        inplanes: int,
        planes: int,
        stride: int = 1,
        downsample: nn.Layer | None = None,
        groups: int = 1,
        base_width: int = 64,
        dilation: int = 1,
        norm_layer: Callable[[int], nn.Layer] | None = None,
    ) -> None:
        super().__init__()
        norm = norm_layer or nn.BatchNorm2D
        width, channels = planes * base_width // 64 * groups, planes * self.expansion
        self.conv1, self.bn1 = _conv(inplanes, width, 1), norm(width)
        self.conv2 = _conv(width, width, 3, stride, dilation, dilation, groups)
        self.bn2 = norm(width)
        self.conv3, self.bn3 = _conv(width, channels, 1), norm(channels)
        self.relu, self.downsample, self.stride = nn.ReLU(), downsample, stride

    def forward(self, x: Tensor) -> Any:
        y = self.relu(self.bn1(self.conv1(x)))
        y = self.bn3(self.conv3(self.relu(self.bn2(self.conv2(y)))))
        return self.relu(y + (x if self.downsample is None else self.downsample(x)))


@args_from(BottleneckBlock)
class BasicBlock(nn.Layer):
    """Adds to its input two 3×3 convolutions.

    Args:
        groups: Must be 1.
        base_width: Must be 64.
        dilation: Must be 1.
    """

    expansion = 1

    def __init__(
        self,
        inplanes: int,
        planes: int,
        stride: int = 1,
        downsample: nn.Layer | None = None,
        groups: int = 1,
        base_width: int = 64,
        dilation: int = 1,
        norm_layer: Callable[[int], nn.Layer] | None = None,
    ) -> None:
        super().__init__()
        if (groups, base_width, dilation) != (1, 64, 1):
            raise UnsupportedError(
                "a BasicBlock has 1 group, a width of 64 and a dilation of 1, "
                f"not {groups}, {base_width} and {dilation}",
                hint="use BottleneckBlock",
            )
        norm = norm_layer or nn.BatchNorm2D
        self.conv1, self.bn1 = _conv(inplanes, planes, 3, stride, 1), norm(planes)
        self.relu = nn.ReLU()
        self.conv2, self.bn2 = _conv(planes, planes, 3, 1, 1), norm(planes)
        self.downsample, self.stride = downsample, stride

    def forward(self, x: Tensor) -> Any:
        y = self.bn2(self.conv2(self.relu(self.bn1(self.conv1(x)))))
        return self.relu(y + (x if self.downsample is None else self.downsample(x)))


Block = type[BasicBlock] | type[BottleneckBlock]


@args_from(ARGS)
class ResNet(Classifier):
    """Four stages of residual blocks.

    Args:
        block: The class of the blocks, `BasicBlock` or `BottleneckBlock`.
        depth: 18, 34, 50, 101 or 152, which decides how many blocks each stage has.
        width: The blocks' `base_width`.
        groups: The blocks' `groups`.
    """

    def __init__(
        self,
        block: Block,
        depth: int = 50,
        width: int = 64,
        num_classes: int = 1000,
        with_pool: bool = True,
        groups: int = 1,
    ) -> None:
        super().__init__(num_classes, with_pool)
        counts = look_up(_BLOCKS, depth, "depth")
        self.groups, self.base_width, self._norm_layer = groups, width, nn.BatchNorm2D
        self.inplanes, self.dilation = 64, 1
        self.conv1, self.bn1 = _conv(3, 64, 7, 2, 3), nn.BatchNorm2D(64)
        self.relu, self.maxpool = nn.ReLU(), nn.MaxPool2D(3, 2, 1)
        self.layer1, self.layer2, self.layer3, self.layer4 = (
            self._make_layer(block, 64 * 2**stage, count, 2 if stage else 1)
            for stage, count in enumerate(counts)
        )
        if with_pool:
            self.avgpool = nn.AdaptiveAvgPool2D(1)
        if num_classes > 0:
            self.fc = nn.Linear(self.inplanes, num_classes)

    def _make_layer(
        self, block: Block, planes: int, blocks: int, stride: int = 1, dilate: bool = False
    ) -> nn.Sequential:
        """The next stage. With `dilate`, its stride becomes a dilation of the following stage."""
        inplanes, dilation, norm = self.inplanes, self.dilation, self._norm_layer
        if dilate:
            self.dilation, stride = dilation * stride, 1
        self.inplanes = channels = planes * block.expansion
        shortcut = None
        if (stride, inplanes) != (1, channels):
            shortcut = nn.Sequential(_conv(inplanes, channels, 1, stride), norm(channels))
        widths = self.groups, self.base_width
        return nn.Sequential(
            block(inplanes, planes, stride, shortcut, *widths, dilation, norm),
            *(block(channels, planes, 1, None, *widths, 1, norm) for _ in range(blocks - 1)),
        )

    def forward(self, x: Tensor) -> Any:
        x = self.maxpool(self.relu(self.bn1(self.conv1(x))))
        x = self.layer4(self.layer3(self.layer2(self.layer1(x))))
        x = self.avgpool(x) if self.with_pool else x
        return self.fc(x.flatten(1)) if self.num_classes > 0 else x


def _resnet(name: str, depth: int, pretrained: bool, **kwargs: Any) -> ResNet:
    block = BasicBlock if depth < 50 else BottleneckBlock
    return with_weights(ResNet(block, depth, **kwargs), name, pretrained)


@args_from(ARGS)
def resnet18(pretrained: bool = False, **kwargs: Any) -> ResNet:
    """A `ResNet` of depth 18."""
    return _resnet("resnet18", 18, pretrained, **kwargs)


@args_from(ARGS)
def resnet34(pretrained: bool = False, **kwargs: Any) -> ResNet:
    """A `ResNet` of depth 34."""
    return _resnet("resnet34", 34, pretrained, **kwargs)


@args_from(ARGS)
def resnet50(pretrained: bool = False, **kwargs: Any) -> ResNet:
    """A `ResNet` of depth 50."""
    return _resnet("resnet50", 50, pretrained, **kwargs)


@args_from(ARGS)
def resnet101(pretrained: bool = False, **kwargs: Any) -> ResNet:
    """A `ResNet` of depth 101."""
    return _resnet("resnet101", 101, pretrained, **kwargs)


@args_from(ARGS)
def resnet152(pretrained: bool = False, **kwargs: Any) -> ResNet:
    """A `ResNet` of depth 152."""
    return _resnet("resnet152", 152, pretrained, **kwargs)


@args_from(ARGS)
def resnext50_32x4d(pretrained: bool = False, **kwargs: Any) -> ResNet:
    """A `ResNet` of depth 50, with 32 groups of width 4."""
    return _resnet("resnext50_32x4d", 50, pretrained, groups=32, width=4, **kwargs)


@args_from(ARGS)
def resnext50_64x4d(pretrained: bool = False, **kwargs: Any) -> ResNet:
    """A `ResNet` of depth 50, with 64 groups of width 4."""
    return _resnet("resnext50_64x4d", 50, pretrained, groups=64, width=4, **kwargs)


@args_from(ARGS)
def resnext101_32x4d(pretrained: bool = False, **kwargs: Any) -> ResNet:
    """A `ResNet` of depth 101, with 32 groups of width 4."""
    return _resnet("resnext101_32x4d", 101, pretrained, groups=32, width=4, **kwargs)


@args_from(ARGS)
def resnext101_64x4d(pretrained: bool = False, **kwargs: Any) -> ResNet:
    """A `ResNet` of depth 101, with 64 groups of width 4."""
    return _resnet("resnext101_64x4d", 101, pretrained, groups=64, width=4, **kwargs)


@args_from(ARGS)
def resnext152_32x4d(pretrained: bool = False, **kwargs: Any) -> ResNet:
    """A `ResNet` of depth 152, with 32 groups of width 4."""
    return _resnet("resnext152_32x4d", 152, pretrained, groups=32, width=4, **kwargs)


@args_from(ARGS)
def resnext152_64x4d(pretrained: bool = False, **kwargs: Any) -> ResNet:
    """A `ResNet` of depth 152, with 64 groups of width 4."""
    return _resnet("resnext152_64x4d", 152, pretrained, groups=64, width=4, **kwargs)


@args_from(ARGS)
def wide_resnet50_2(pretrained: bool = False, **kwargs: Any) -> ResNet:
    """A `ResNet` of depth 50, whose bottlenecks are twice as wide."""
    return _resnet("wide_resnet50_2", 50, pretrained, width=128, **kwargs)


@args_from(ARGS)
def wide_resnet101_2(pretrained: bool = False, **kwargs: Any) -> ResNet:
    """A `ResNet` of depth 101, whose bottlenecks are twice as wide."""
    return _resnet("wide_resnet101_2", 101, pretrained, width=128, **kwargs)
