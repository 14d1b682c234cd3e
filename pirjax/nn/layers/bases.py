"""What near-identical layers share."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from pirjax.dispatch import Tensor, TensorLike
from pirjax.nn.initializer import Initializer
from pirjax.nn.layer import Layer
from pirjax.nn.parameters import AttrLike


class FunctionLayer(Layer):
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


class Affine(Layer):
    def __init__(
        self,
        weight_shape: Sequence[int],
        bias_size: int,
        weight_attr: AttrLike,
        bias_attr: AttrLike,
        initializer: Initializer | None = None,
    ) -> None:
        super().__init__()
        self.weight = self.create_parameter(
            weight_shape, weight_attr, default_initializer=initializer
        )
        self.bias = self.create_parameter([bias_size], bias_attr, is_bias=True)
