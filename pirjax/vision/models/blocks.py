"""What several families of models are made of.

The names of sublayers are the keys of Paddle's weights, so none of them is ours to choose.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar

from pirjax import nn, tensor
from pirjax.errors import UsageError
from pirjax.frontend import Tensor

_T = TypeVar("_T")

ARGS = """Args:
    pretrained: Load Paddle's ImageNet weights, which are downloaded unless they are in its cache.
    scale: A factor for the numbers of channels.
    num_classes: How many logits an image gets. With 0 or less, the result is the feature map.
    with_pool: Whether the last feature map is averaged before the classifier.
    kwargs: For the model's class, such as `num_classes`.
"""


class Classifier(nn.Layer):
    """A network whose last pooling and whose head can each be left out."""

    def __init__(self, num_classes: int, with_pool: bool) -> None:
        super().__init__()
        self.num_classes, self.with_pool = num_classes, with_pool


class Branches(nn.Layer):
    """Joins the channels of several chains of named layers. Chains can share their first layers."""

    def __init__(self, *chains: Mapping[str, nn.Layer]) -> None:
        super().__init__()
        self._chains = [list(each) for each in chains]
        for name, layer in {name: each[name] for each in chains for name in each}.items():
            self.add_sublayer(name, layer)

    def forward(self, x: Tensor) -> Tensor:
        layers: Mapping[str, Any] = self._sub_layers
        results: dict[str, Tensor] = {}
        for names in self._chains:
            y = x
            for name in names:
                if name not in results:
                    results[name] = layers[name](y)
                y = results[name]
        return tensor.concat([results[names[-1]] for names in self._chains], 1)


def chain(**layers: nn.Layer) -> nn.Sequential:
    return nn.Sequential(layers)


def unscaled_dropout(p: float) -> nn.Dropout:
    """Dropout that leaves the scaling to evaluation."""
    return nn.Dropout(p, mode="downscale_in_infer")


def uniform(fan_in: float) -> nn.initializer.Uniform:
    return nn.initializer.Uniform(-(fan_in**-0.5), fan_in**-0.5)


def round_channels(count: float) -> int:
    """The nearest multiple of 8 that is at least 90% of `count`."""
    nearest = max(8, int(count + 4) // 8 * 8)
    return nearest + 8 if nearest < 0.9 * count else nearest


def look_up(table: Mapping[Any, _T], key: object, name: str) -> _T:
    UsageError.unless(key in table, f"{name} must be one of {list(table)}, not {key!r}")
    return table[key]
