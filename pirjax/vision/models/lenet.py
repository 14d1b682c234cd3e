"""LeNet (LeCun et al., 1998)."""

from __future__ import annotations

from typing import Any

from pirjax import nn
from pirjax.frontend import Tensor


class LeNet(nn.Layer):
    """Classifies gray images of 28×28 pixels.

    Args:
        num_classes: How many logits an image gets. With 0 or less, the result is the feature map.
    """

    def __init__(self, num_classes: int = 10) -> None:
        super().__init__()
        self.num_classes = num_classes
        self.features = nn.Sequential(
            *(nn.Conv2D(1, 6, 3, padding=1), nn.ReLU(), nn.MaxPool2D(2, 2)),
            *(nn.Conv2D(6, 16, 5), nn.ReLU(), nn.MaxPool2D(2, 2)),
        )
        if num_classes > 0:
            self.fc = nn.Sequential(*map(nn.Linear, (400, 120, 84), (120, 84, num_classes)))

    def forward(self, inputs: Tensor) -> Any:
        x = self.features(inputs)
        return self.fc(x.flatten(1)) if self.num_classes > 0 else x
