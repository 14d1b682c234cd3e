"""Activation layers."""

from __future__ import annotations

from pirjax import _C_ops
from pirjax.compiler.dtypes import as_dtype
from pirjax.errors import ArgumentError
from pirjax.frontend import Tensor, TensorLike, as_tensor
from pirjax.nn import functional as F
from pirjax.nn.base import Layer
from pirjax.nn.initializer import Constant
from pirjax.nn.layers.bases import FunctionLayer
from pirjax.nn.parameters import AttrLike
from pirjax.tensor.checks import require_rank

__all__ = [
    "CELU",
    "ELU",
    "GELU",
    "GLU",
    "SELU",
    "Hardshrink",
    "Hardsigmoid",
    "Hardswish",
    "Hardtanh",
    "LeakyReLU",
    "LogSigmoid",
    "LogSoftmax",
    "Maxout",
    "Mish",
    "PReLU",
    "RReLU",
    "ReLU",
    "ReLU6",
    "SiLU",
    "Sigmoid",
    "Silu",
    "Softmax",
    "Softmax2D",
    "Softplus",
    "Softshrink",
    "Softsign",
    "Swish",
    "Tanh",
    "Tanhshrink",
    "ThresholdedReLU",
]


def activated(x: Tensor, name: str | None) -> Tensor:
    """Apply an `act` argument. It names an op, and some ops have since lost an underscore."""
    if name is None:
        return x
    for module, key in ((F, name), (F, name.replace("_", "")), (_C_ops, name)):
        if hasattr(module, key):
            return as_tensor(getattr(module, key)(x))
    raise ArgumentError(f"there is no activation {name!r}")


class ReLU(FunctionLayer, function=F.relu): ...


class ReLU6(FunctionLayer, function=F.relu6): ...


class LeakyReLU(FunctionLayer, function=F.leaky_relu): ...


class ThresholdedReLU(FunctionLayer, function=F.thresholded_relu): ...


class ELU(FunctionLayer, function=F.elu): ...


class CELU(FunctionLayer, function=F.celu): ...


class SELU(FunctionLayer, function=F.selu): ...


class GELU(FunctionLayer, function=F.gelu): ...


class GLU(FunctionLayer, function=F.glu, aliases={"dim": "axis"}): ...


class Sigmoid(FunctionLayer, function=F.sigmoid): ...


class LogSigmoid(FunctionLayer, function=F.log_sigmoid): ...


class Hardsigmoid(FunctionLayer, function=F.hardsigmoid, takes="name"): ...


class Hardswish(FunctionLayer, function=F.hardswish): ...


class Silu(FunctionLayer, function=F.silu): ...


class Swish(FunctionLayer, function=F.swish): ...


class Mish(FunctionLayer, function=F.mish): ...


class Tanh(FunctionLayer, function=F.tanh): ...


class Hardtanh(FunctionLayer, function=F.hardtanh): ...


class Tanhshrink(FunctionLayer, function=F.tanhshrink): ...


class Hardshrink(FunctionLayer, function=F.hardshrink, aliases={"lambd": "threshold"}): ...


class Softshrink(FunctionLayer, function=F.softshrink, aliases={"lambd": "threshold"}): ...


class Softplus(FunctionLayer, function=F.softplus, beta=1, threshold=20): ...


class Softsign(FunctionLayer, function=F.softsign): ...


class Maxout(FunctionLayer, function=F.maxout): ...


class Softmax(FunctionLayer, function=F.softmax, takes="axis name"): ...


class LogSoftmax(FunctionLayer, function=F.log_softmax, takes="axis name"): ...


class Softmax2D(FunctionLayer, function=F.softmax, takes="name"):
    """The softmax over the channels of [C, H, W] or [N, C, H, W]."""

    def forward(self, x: TensorLike) -> Tensor:
        require_rank(x, "x", 3, 4)
        return F.softmax(x, -3)


class RReLU(FunctionLayer, function=F.rrelu):
    def extra_repr(self) -> str:
        mode = f"training={self.training}, dtype={as_dtype(self._dtype).label}"
        name = f", name={self.name}" if self.name else ""
        return f"lower={self.lower}, upper={self.upper}, {mode}{name}"


class PReLU(Layer):
    """`prelu` with one learned slope, or one for each channel."""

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


SiLU = Silu
