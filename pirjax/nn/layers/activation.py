"""Activation layers."""

from __future__ import annotations

from pirjax.nn import functional as F
from pirjax.nn.layers.bases import FunctionLayer

__all__ = [
    "GELU",
    "Hardsigmoid",
    "Hardswish",
    "LeakyReLU",
    "ReLU",
    "ReLU6",
    "Sigmoid",
    "Silu",
    "Softmax",
    "Swish",
    "Tanh",
]


class ReLU(FunctionLayer, function=F.relu): ...


class ReLU6(FunctionLayer, function=F.relu6): ...


class LeakyReLU(FunctionLayer, function=F.leaky_relu): ...


class GELU(FunctionLayer, function=F.gelu): ...


class Sigmoid(FunctionLayer, function=F.sigmoid): ...


class Hardsigmoid(FunctionLayer, function=F.hardsigmoid): ...


class Hardswish(FunctionLayer, function=F.hardswish): ...


class Silu(FunctionLayer, function=F.silu): ...


class Swish(FunctionLayer, function=F.swish): ...


class Tanh(FunctionLayer, function=F.tanh): ...


class Softmax(FunctionLayer, function=F.softmax): ...
