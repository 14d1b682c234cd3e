"""Linear maps, dropout, and layers that only reshape."""

from __future__ import annotations

from typing import Any

from pirjax.dispatch import Tensor, TensorLike
from pirjax.nn import functional as F
from pirjax.nn.layer import Layer
from pirjax.nn.layers.bases import Affine, FunctionLayer
from pirjax.nn.parameters import AttrLike

__all__ = ["Dropout", "Flatten", "Identity", "Linear"]


class Linear(Affine):
    """`x @ weight + bias`, where the weight is [in_features, out_features]."""

    def __init__(
        self,
        in_features: int,
        out_features: int,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        name: str | None = None,
    ) -> None:
        super().__init__([in_features, out_features], out_features, weight_attr, bias_attr)

    def forward(self, input: TensorLike) -> Tensor:
        return F.linear(input, self.weight, self.bias)

    def extra_repr(self) -> str:
        return "in_features={}, out_features={}".format(*self.weight.shape)


def flatten(x: Tensor, start_axis: int = 1, stop_axis: int = -1) -> Any:
    return x.flatten(start_axis, stop_axis)


class Flatten(FunctionLayer, function=flatten):
    """Merges the axes after the batch, or the given range of them."""


class Identity(Layer):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__()

    def forward(self, input: Any) -> Any:
        return input


class Dropout(Layer):
    """`dropout` as a layer. It drops only in training mode."""

    def __init__(
        self,
        p: float = 0.5,
        axis: Any = None,
        inplace: bool = False,
        mode: str = "upscale_in_train",
        name: str | None = None,
    ) -> None:
        super().__init__()
        self.p, self.axis, self.inplace, self.mode = p, axis, inplace, mode

    def forward(self, input: TensorLike) -> Tensor:
        return F.dropout(input, self.p, self.axis, self.training, self.inplace, self.mode)

    def extra_repr(self) -> str:
        return f"p={self.p}, axis={self.axis}, mode={self.mode}"
