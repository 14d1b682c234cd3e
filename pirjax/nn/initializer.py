"""First values for parameters. They are drawn on the host, so making a layer compiles nothing."""

from __future__ import annotations

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np

from pirjax.compiler.dtypes import Kind, default_float
from pirjax.compiler.symbolic import TensorMeta
from pirjax.errors import ArgumentError, DTypeError, ShapeError, TracingError, UnsupportedError
from pirjax.frontend import Tensor, current_mode, grad_mode, write
from pirjax.frontend.state import GENERATOR
from pirjax.frontend.tensor import to_device

__all__ = [
    "Assign",
    "Bilinear",
    "Constant",
    "Dirac",
    "Initializer",
    "KaimingNormal",
    "KaimingUniform",
    "Normal",
    "Orthogonal",
    "TruncatedNormal",
    "Uniform",
    "XavierNormal",
    "XavierUniform",
    "calculate_gain",
    "set_global_initializer",
]

Shape = tuple[int, ...]
GLOBAL_INITIALIZERS: list[Initializer | None] = [None, None]
"""For weights and for biases. They outrank a layer's default, but not a ParamAttr's."""
_GAINS = {"linear": 1, "sigmoid": 1, "tanh": 5 / 3, "relu": math.sqrt(2), "selu": 3 / 4} | {
    form.format(rank): 1
    for form in ("conv{}d", "conv{}d_transpose", "conv_transpose{}d")
    for rank in (1, 2, 3)
}


class Initializer:
    """Calling it fills a tensor. A subclass defines `values`, or `forward` as in Paddle.

    Each setting also answers to Paddle's name for it, such as `_value` or `_std_dev`.
    """

    _seed = 0
    """Any other number fixes the draws."""

    def __getattr__(self, name: str) -> Any:
        if (setting := self._setting_behind(name)) is None:
            raise AttributeError(f"{type(self).__name__} has no attribute {name!r}")
        return vars(self)[setting]

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("_diag_num", "_diag_step", "_diag_val") and isinstance(self, Uniform):
            raise UnsupportedError(f"Uniform sets no diagonal, as {name} would ask")
        super().__setattr__(self._setting_behind(name) or name, value)

    def _setting_behind(self, name: str) -> str | None:
        setting = "std" if name == "_std_dev" else name[1:]
        is_setting = name[:1] == "_" and setting in getattr(type(self), "__dataclass_fields__", ())
        return setting if is_setting and setting in vars(self) else None

    def _compute_fans(self, var: Tensor | TensorMeta) -> tuple[int, int]:
        shape: Any = var.shape
        return fans(tuple(shape))

    def _random(self) -> np.random.Generator:
        if not current_mode().has_values:
            raise TracingError(
                "a random initializer draws on the host, so a program would repeat one draw",
                hint="use paddle.uniform or paddle.normal",
            )
        return np.random.default_rng(self._seed or GENERATOR.next_key())

    def values(self, shape: Shape) -> Any:
        """An array of this shape."""
        raise UnsupportedError(f"{type(self).__name__} defines neither values nor forward")

    def forward(self, param: Tensor, block: None = None) -> None:
        values = self.values(tuple(map(int, param.shape)))
        write(param, Tensor.holding(to_device(values, param.dtype)))

    def __call__(self, param: Tensor, block: None = None) -> None:
        with current_mode().loading_weights(param), grad_mode(False):
            self.forward(param, block)


def set_global_initializer(
    weight_init: Initializer | None, bias_init: Initializer | None = None
) -> None:
    """Replace the layers' default initializers from now on. None restores them."""
    for given in (weight_init, bias_init):
        if not isinstance(given, Initializer | None):
            raise DTypeError(f"expected an Initializer or None, not {type(given).__name__}")
    GLOBAL_INITIALIZERS[:] = weight_init, bias_init


def calculate_gain(nonlinearity: str, param: float | None = None) -> float:
    """The factor on a weight's spread that suits an activation. `param` is leaky_relu's slope."""
    if nonlinearity == "leaky_relu":
        return math.sqrt(2 / (1 + (0.01 if param is None else param) ** 2))
    if nonlinearity not in _GAINS:
        raise ArgumentError(f"no gain is known for {nonlinearity!r}")
    return _GAINS[nonlinearity]


def fans(shape: Shape) -> tuple[int, int]:
    """How many inputs and outputs a unit has. A matrix is [in, out]; a filter [out, in, ...]."""
    if len(shape) > 2:
        return shape[1] * math.prod(shape[2:]), shape[0] * math.prod(shape[2:])
    return (shape[0], shape[-1]) if shape else (1, 1)


# Fixed values


@dataclass(eq=False)
class Constant(Initializer):
    value: float = 0.0

    def values(self, shape: Shape) -> Any:
        return np.full(shape, float(self.value))


@dataclass(eq=False)
class Assign(Initializer):
    """The given values, whose shape the parameter takes."""

    value: Any
    name: str | None = None

    def __post_init__(self) -> None:
        self.value = np.array(self.value)

    def values(self, shape: Shape) -> Any:
        return np.asarray(self.value)


class Bilinear(Initializer):
    """Square filters with which a transposed convolution interpolates."""

    def values(self, shape: Shape) -> Any:
        if len(shape) != 4 or shape[2] != shape[3]:
            raise ShapeError(f"Bilinear needs 4 axes, the last two equal, not {list(shape)}")
        factor = math.ceil(shape[3] / 2)
        centre = factor - (1 + factor % 2) / 2
        tent = 1 - abs(np.arange(shape[3]) - centre) / factor
        return np.broadcast_to(np.outer(tent, tent), shape)


@dataclass(eq=False)
class Dirac(Initializer):
    """Filters with which each group of a convolution passes its input channels on."""

    groups: int = 1
    name: str | None = None

    def values(self, shape: Shape) -> Any:
        if len(shape) not in (3, 4, 5) or self.groups < 1 or shape[0] % self.groups:
            raise ShapeError(f"{list(shape)} is no shape of filters in {self.groups} groups")
        filters, identity = np.zeros(shape), np.eye(shape[0] // self.groups, shape[1])
        centre: Any = (..., *(size // 2 for size in shape[2:]))
        filters[centre] = np.tile(identity, (self.groups, 1))
        return filters


# Random values


@dataclass(eq=False)
class Uniform(Initializer):
    low: float = -1.0
    high: float = 1.0
    name: str | None = None

    def __post_init__(self) -> None:
        if self.low > self.high:
            raise ArgumentError(f"low, {self.low}, must not exceed high, {self.high}")

    def values(self, shape: Shape) -> Any:
        return self._random().uniform(self.low, self.high, shape)


@dataclass(eq=False)
class Normal(Initializer):
    mean: complex = 0.0
    std: float = 1.0
    name: str | None = None

    def values(self, shape: Shape) -> Any:
        return self._random().normal(complex(self.mean).real, self.std, shape)

    def forward(self, param: Tensor, block: None = None) -> None:
        if param.dtype.kind is not Kind.COMPLEX:
            return super().forward(param)
        center, spread = complex(self.mean).real, self.std / math.sqrt(2)
        real, imag = self._random().normal(center, spread, (2, *param.shape))
        return Assign(real + 1j * imag).forward(param)


@dataclass(eq=False)
class TruncatedNormal(Initializer):
    """Normal draws from `a` to `b`, which are values and not multiples of `std`."""

    mean: float = 0.0
    std: float = 1.0
    a: float = -2.0
    b: float = 2.0
    name: str | None = None

    def values(self, shape: Shape) -> Any:
        draws = self._random().normal(self.mean, self.std, shape)
        outside = (draws < self.a) | (draws > self.b)
        if self.std and outside.any():  # Inverting is slow, so only these are drawn that way.
            law = NormalDist(self.mean, self.std)
            levels = self._random().uniform(law.cdf(self.a), law.cdf(self.b), outside.sum())
            draws[outside] = list(map(law.inv_cdf, levels.clip(1e-300, 1 - 1e-16)))
        return draws.clip(self.a, self.b)


@dataclass(eq=False)
class Orthogonal(Initializer):
    """As a matrix of the first axis by the rest, it has orthonormal rows or columns."""

    gain: float = 1.0
    name: str | None = None

    def values(self, shape: Shape) -> Any:
        if len(shape) < 2:
            raise ShapeError(f"Orthogonal needs 2 or more axes, not {list(shape)}")
        rows, columns = shape[0], math.prod(shape[1:])
        q, r = np.linalg.qr(self._random().normal(size=(max(rows, columns), min(rows, columns))))
        q *= self.gain * np.sign(np.diag(r))
        return (q.T if rows < columns else q).reshape(shape)


class _Scaled(Initializer):
    """Draws whose spread follows from the fans."""

    _uniform = False

    def _spread(self, fan_in: int, fan_out: int) -> float:
        raise NotImplementedError

    def values(self, shape: Shape) -> Any:
        std = self._spread(*self._compute_fans(TensorMeta(shape, default_float())))
        if self._uniform:
            return math.sqrt(3) * std * self._random().uniform(-1, 1, shape)
        return std * self._random().normal(size=shape)


@dataclass(eq=False)
class _Xavier(_Scaled):
    fan_in: float | None = None
    fan_out: float | None = None
    gain: float = 1.0
    name: str | None = None

    def _spread(self, fan_in: int, fan_out: int) -> float:
        given = self.fan_in, self.fan_out
        both = [found if fan is None else fan for fan, found in zip(given, (fan_in, fan_out))]
        return self.gain * math.sqrt(2 / sum(both)) if all(both) else 0.0


class XavierNormal(_Xavier):
    """Normal, with a variance of `gain²` over the mean of the fans."""


class XavierUniform(_Xavier):
    """Uniform, with a variance of `gain²` over the mean of the fans."""

    _uniform = True


@dataclass(eq=False)
class _Kaiming(_Scaled):
    fan_in: float | None = None
    negative_slope: float = 0.0
    nonlinearity: str = "relu"
    mode: str = "fan_in"

    def __post_init__(self) -> None:
        if self.mode != "fan_in" and (self.mode != "fan_out" or self.fan_in is not None):
            raise ArgumentError("mode must be 'fan_in', or 'fan_out' if no fan_in is given")

    def _spread(self, fan_in: int, fan_out: int) -> float:
        fan = self.fan_in or (fan_out if self.mode == "fan_out" else fan_in) or 1
        return calculate_gain(self.nonlinearity, self.negative_slope) / math.sqrt(fan)


class KaimingNormal(_Kaiming):
    """Normal, with a variance of the activation's squared gain over one fan."""


class KaimingUniform(_Kaiming):
    """Uniform, with a variance of the activation's squared gain over one fan."""

    _uniform = True
