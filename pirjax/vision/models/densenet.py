"""DenseNet (Huang et al., 2016)."""

from __future__ import annotations

from typing import Any

from pirjax import nn, tensor
from pirjax.frontend import Tensor, args_from
from pirjax.vision.models.blocks import (
    ARGS,
    Classifier,
    chain,
    look_up,
    uniform,
    unscaled_dropout,
)
from pirjax.vision.models.weights import with_weights

_SIZES = {
    121: (32, (6, 12, 24, 16)),
    161: (48, (6, 12, 36, 24)),
    169: (32, (6, 12, 32, 32)),
    201: (32, (6, 12, 48, 32)),
    264: (32, (6, 12, 64, 48)),
}
"""The growth rate, and the number of layers in each block."""


def _preactivated(channels: int, filters: int, kernel: int) -> nn.Sequential:
    return chain(
        _batch_norm=nn.BatchNorm(channels, "relu"),
        _conv=nn.Conv2D(channels, filters, kernel, padding=kernel // 2, bias_attr=False),
    )


class _DenseLayer(nn.Layer):
    """Appends `growth` channels to its input."""

    def __init__(self, channels: int, growth: int, bottleneck: int, dropout: float) -> None:
        super().__init__()
        self.bn_ac_func1 = _preactivated(channels, bottleneck, 1)
        self.bn_ac_func2 = _preactivated(bottleneck, growth, 3)
        self.dropout_func = unscaled_dropout(dropout) if dropout else None

    def forward(self, x: Tensor) -> Tensor:
        y = self.bn_ac_func2(self.bn_ac_func1(x))
        return tensor.concat([x, y if self.dropout_func is None else self.dropout_func(y)], 1)


@args_from(ARGS)
class DenseNet(Classifier):
    """Four blocks, in which each layer reads the results of all those before it.

    Args:
        layers: The depth: 121, 161, 169, 201 or 264.
        bn_size: The channels inside a layer, over those that it appends.
        dropout: The probability of dropping an element of a layer's result.
    """

    def __init__(
        self,
        layers: int = 121,
        bn_size: int = 4,
        dropout: float = 0.0,
        num_classes: int = 1000,
        with_pool: bool = True,
    ) -> None:
        super().__init__(num_classes, with_pool)
        growth, counts = look_up(_SIZES, layers, "layers")
        channels = 2 * growth
        self.conv1_func = chain(
            _conv=nn.Conv2D(3, channels, 7, 2, 3, bias_attr=False),
            _batch_norm=nn.BatchNorm(channels, "relu"),
        )
        self.pool2d_max = nn.MaxPool2D(3, 2, 1)
        self._stages = []
        for stage, count in enumerate(counts, 2):
            block = nn.Sequential()
            for index in range(1, count + 1):
                layer = _DenseLayer(channels, growth, bn_size * growth, dropout)
                block.add_sublayer(f"conv{stage}_{index}", layer)
                channels += growth
            self._stages.append(self.add_sublayer(f"db_conv_{stage}", block))
            if stage <= len(counts):
                halving = _preactivated(channels, channels // 2, 1)
                transition = chain(conv_ac_func=halving, pool2d_avg=nn.AvgPool2D(2, 2))
                self._stages.append(self.add_sublayer(f"tr_conv{stage}_blk", transition))
                channels //= 2
        self.batch_norm = nn.BatchNorm(channels, "relu")
        if with_pool:
            self.pool2d_avg = nn.AdaptiveAvgPool2D(1)
        if num_classes > 0:
            self.out = nn.Linear(channels, num_classes, uniform(channels))

    def forward(self, input: Tensor) -> Any:
        x = self.pool2d_max(self.conv1_func(input))
        for stage in *self._stages, self.batch_norm:
            x = stage(x)
        x = self.pool2d_avg(x) if self.with_pool else x
        return self.out(x.flatten(1)) if self.num_classes > 0 else x


@args_from(ARGS)
def densenet121(pretrained: bool = False, **kwargs: Any) -> DenseNet:
    """A `DenseNet` of depth 121."""
    return with_weights(DenseNet(121, **kwargs), "DenseNet121", pretrained)


@args_from(ARGS)
def densenet161(pretrained: bool = False, **kwargs: Any) -> DenseNet:
    """A `DenseNet` of depth 161."""
    return with_weights(DenseNet(161, **kwargs), "DenseNet161", pretrained)


@args_from(ARGS)
def densenet169(pretrained: bool = False, **kwargs: Any) -> DenseNet:
    """A `DenseNet` of depth 169."""
    return with_weights(DenseNet(169, **kwargs), "DenseNet169", pretrained)


@args_from(ARGS)
def densenet201(pretrained: bool = False, **kwargs: Any) -> DenseNet:
    """A `DenseNet` of depth 201."""
    return with_weights(DenseNet(201, **kwargs), "DenseNet201", pretrained)


@args_from(ARGS)
def densenet264(pretrained: bool = False, **kwargs: Any) -> DenseNet:
    """A `DenseNet` of depth 264."""
    return with_weights(DenseNet(264, **kwargs), "DenseNet264", pretrained)
