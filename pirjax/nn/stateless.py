"""Layers without parameters: a function, and the arguments to call it with."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any, ClassVar

from pirjax.dispatch import Tensor, TensorLike
from pirjax.nn import functional as F
from pirjax.nn.layer import Layer

__all__ = [
    "GELU",
    "AdaptiveAvgPool2D",
    "AvgPool2D",
    "Dropout",
    "Flatten",
    "Hardsigmoid",
    "Hardswish",
    "Identity",
    "LeakyReLU",
    "MaxPool2D",
    "ReLU",
    "ReLU6",
    "Sigmoid",
    "Silu",
    "Softmax",
    "Swish",
    "Tanh",
    "Upsample",
]


class _FunctionLayer(Layer):
    """The constructor takes the function's arguments after the first."""

    _function: ClassVar[Callable[..., Tensor]]

    def __init_subclass__(cls, function: Callable[..., Tensor] | None = None) -> None:
        if function is not None:
            cls._function = staticmethod(function)
            cls.__doc__ = cls.__doc__ or f"`{function.__name__}` as a layer."

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__()
        arguments = inspect.signature(type(self)._function).bind(None, *args, **kwargs).arguments
        self._arguments = dict(list(arguments.items())[1:])

    def forward(self, x: TensorLike) -> Tensor:
        return type(self)._function(x, **self._arguments)

    def extra_repr(self) -> str:
        return ", ".join(f"{name}={value}" for name, value in self._arguments.items())


class ReLU(_FunctionLayer, function=F.relu): ...


class ReLU6(_FunctionLayer, function=F.relu6): ...


class LeakyReLU(_FunctionLayer, function=F.leaky_relu): ...


class GELU(_FunctionLayer, function=F.gelu): ...


class Sigmoid(_FunctionLayer, function=F.sigmoid): ...


class Hardsigmoid(_FunctionLayer, function=F.hardsigmoid): ...


class Hardswish(_FunctionLayer, function=F.hardswish): ...


class Silu(_FunctionLayer, function=F.silu): ...


class Swish(_FunctionLayer, function=F.swish): ...


class Tanh(_FunctionLayer, function=F.tanh): ...


class Softmax(_FunctionLayer, function=F.softmax): ...


class MaxPool2D(_FunctionLayer, function=F.max_pool2d): ...


class AvgPool2D(_FunctionLayer, function=F.avg_pool2d): ...


class AdaptiveAvgPool2D(_FunctionLayer, function=F.adaptive_avg_pool2d): ...


class Upsample(_FunctionLayer, function=F.interpolate): ...


def flatten(x: Tensor, start_axis: int = 1, stop_axis: int = -1) -> Any:
    return x.flatten(start_axis, stop_axis)


class Flatten(_FunctionLayer, function=flatten):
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
