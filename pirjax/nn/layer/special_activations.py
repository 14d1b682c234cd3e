"""The activation layers that do more than call a function. The others are generated."""

from __future__ import annotations

from pirjax import _C_ops
from pirjax.errors import ArgumentError
from pirjax.frontend import Tensor, TensorLike, as_tensor
from pirjax.nn import functional as F
from pirjax.nn.base import Layer
from pirjax.nn.initializer import Constant
from pirjax.nn.layer.bases import FunctionLayer, synonym
from pirjax.nn.parameters import AttrLike
from pirjax.tensor.checks import require_rank


def activated(x: Tensor, name: str | None) -> Tensor:
    """Apply the activation that an `act` argument names, such as "relu" or "hard_swish"."""
    if name is None:
        return x
    for module, key in ((F, name), (F, name.replace("_", "")), (_C_ops, name)):
        if hasattr(module, key):
            return as_tensor(getattr(module, key)(x))
    raise ArgumentError(f"there is no activation {name!r}")


class Softmax2D(FunctionLayer):
    """The softmax over the channels of [C, H, W] or [N, C, H, W]."""

    _name = synonym("name")

    def __init__(self, name: str | None = None) -> None:
        super().__init__(name=name)

    def forward(self, x: TensorLike) -> Tensor:
        require_rank(x, "x", 3, 4)
        return F.softmax(x, -3)

    def extra_repr(self) -> str:
        return self._describe("name", name=None)


class PReLU(Layer):
    """`prelu` with one learned slope, or one for each channel.

    Args:
        num_parameters: How many slopes there are: 1, or the number of channels.
        init: The value that each slope starts with.
        weight_attr: A `ParamAttr`, an initializer or a name for the slopes.
        data_format: A layout such as "NCHW" if the channels are axis 1, or "NHWC" if they are last.
    """

    def __init__(
        self,
        num_parameters: int = 1,
        init: float = 0.25,
        weight_attr: AttrLike = None,
        data_format: str = "NCHW",
        name: str | None = None,
    ) -> None:
        super().__init__()
        self._num_parameters, self._init, self._data_format = num_parameters, init, data_format
        self._weight = self.create_parameter(
            [num_parameters], weight_attr, default_initializer=Constant(init)
        )

    def forward(self, x: TensorLike) -> Tensor:
        return F.prelu(x, self._weight, self._data_format)

    def extra_repr(self) -> str:
        return (
            f"num_parameters={self._num_parameters}, data_format={self._data_format}, "
            f"init={self._init}, dtype={self._weight.dtype.label}"
        )
