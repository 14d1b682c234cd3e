"""Initializers for parameters. They run in NumPy, so creating a layer compiles nothing."""

from __future__ import annotations

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np

from pirjax.compiler.dtypes import Kind, default_float
from pirjax.compiler.symbolic import TensorMeta
from pirjax.errors import ArgumentError, DTypeError, ShapeError, TracingError, UnsupportedError
from pirjax.frontend import GENERATOR, Tensor, current_mode, grad_mode, to_device, write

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
"""For weights and for biases. They override a layer's default, but not a ParamAttr's."""
_GAINS = {"linear": 1, "sigmoid": 1, "tanh": 5 / 3, "relu": math.sqrt(2), "selu": 3 / 4} | {
    form.format(rank): 1
    for form in ("conv{}d", "conv{}d_transpose", "conv_transpose{}d")
    for rank in (1, 2, 3)
}


class Initializer:
    """Calling it fills a tensor. A subclass defines `values`, or `forward` as in Paddle.

    Each setting can also be read and set by Paddle's private name, such as `_value` or `_std_dev`.
    """

    _seed = 0
    """A nonzero seed makes every call draw the same values. With 0, `paddle.seed` decides."""

    def __getattr__(self, name: str) -> Any:
        if (setting := self._public_name(name)) is None:
            raise AttributeError(f"{type(self).__name__} has no attribute {name!r}")
        return vars(self)[setting]

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("_diag_num", "_diag_step", "_diag_val") and isinstance(self, Uniform):
            raise UnsupportedError(f"Uniform sets no diagonal, as {name} would ask")
        super().__setattr__(self._public_name(name) or name, value)

    def _public_name(self, name: str) -> str | None:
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
        """Return the initial values, as a NumPy array of this shape."""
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
    """Replace the layers' default initializers from now on. A `ParamAttr` still overrides them.

    Args:
        weight_init: The initializer of each parameter that is not a bias. None restores the
            defaults.
        bias_init: The initializer of each bias. None restores the defaults.
    """
    for given in (weight_init, bias_init):
        if not isinstance(given, Initializer | None):
            raise DTypeError(f"expected an Initializer or None, not {type(given).__name__}")
    current_mode().prevent_replay("it calls set_global_initializer")
    GLOBAL_INITIALIZERS[:] = weight_init, bias_init


def calculate_gain(nonlinearity: str, param: float | None = None) -> float:
    """Return the factor on a weight's standard deviation that suits an activation.

    Args:
        nonlinearity: "linear", "sigmoid", "tanh", "relu", "leaky_relu", "selu", or a convolution
            such as "conv2d" or "conv2d_transpose".
        param: The negative slope of "leaky_relu". None means 0.01.
    """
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
    """Fills a parameter with `value`."""

    value: float = 0.0

    def values(self, shape: Shape) -> Any:
        return np.full(shape, float(self.value))


@dataclass(eq=False)
class Assign(Initializer):
    """Gives a parameter the elements and the shape of `value`: an array, a list or a tensor."""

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
    """Draws from a uniform distribution.

    Args:
        low: The lower bound.
        high: The upper bound, which must not be below `low`.
    """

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
    """Draws from a normal distribution.

    Args:
        mean: The distribution's centre. For a complex parameter, its real part is the centre of
            both the real and the imaginary parts.
        std: The standard deviation. The two parts of a complex parameter each get half the
            variance.
    """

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
    """Draws from a normal distribution, restricted to [a, b].

    Args:
        mean: The distribution's centre before it is truncated.
        std: Its standard deviation before it is truncated.
        a: The lower bound, as a value and not a multiple of `std`.
        b: The upper bound, likewise.
    """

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
    """Draws a matrix, of the first axis by the rest, whose rows or columns are orthonormal."""

    gain: float = 1.0
    name: str | None = None

    def values(self, shape: Shape) -> Any:
        if len(shape) < 2:
            raise ShapeError(f"Orthogonal needs 2 or more axes, not {list(shape)}")
        rows, columns = shape[0], math.prod(shape[1:])
        q, r = np.linalg.qr(self._random().normal(size=(max(rows, columns), min(rows, columns))))
        q *= self.gain * np.sign(np.diag(r))
        return (q.T if rows < columns else q).reshape(shape)


class _FanScaled(Initializer):
    """Draws around 0, with a standard deviation that `_std_for` computes from the fans."""

    _uniform = False

    def _std_for(self, fan_in: int, fan_out: int) -> float:
        raise NotImplementedError

    def values(self, shape: Shape) -> Any:
        std = self._std_for(*self._compute_fans(TensorMeta(shape, default_float())))
        if self._uniform:
            return math.sqrt(3) * std * self._random().uniform(-1, 1, shape)
        return std * self._random().normal(size=shape)


@dataclass(eq=False)
class _Xavier(_FanScaled):
    fan_in: float | None = None
    fan_out: float | None = None
    gain: float = 1.0
    name: str | None = None

    def _std_for(self, fan_in: int, fan_out: int) -> float:
        given = self.fan_in, self.fan_out
        both = [found if fan is None else fan for fan, found in zip(given, (fan_in, fan_out))]
        return self.gain * math.sqrt(2 / sum(both)) if all(both) else 0.0


class XavierNormal(_Xavier):
    """Draws from a normal distribution of variance `2 * gain ** 2 / (fan_in + fan_out)`.

    Args:
        fan_in: The number of inputs to a unit. None takes it from the shape: [in, out] for a
            matrix, and [out, in, *kernel_size] for filters.
        fan_out: The number of outputs from a unit. None takes it from the shape.
        gain: Multiplies the draws. `calculate_gain` gives one for each activation.
    """


class XavierUniform(_Xavier):
    """Draws from a uniform distribution of variance `2 * gain ** 2 / (fan_in + fan_out)`.

    Args:
        fan_in: The number of inputs to a unit. None takes it from the shape: [in, out] for a
            matrix, and [out, in, *kernel_size] for filters.
        fan_out: The number of outputs from a unit. None takes it from the shape.
        gain: Multiplies the draws. `calculate_gain` gives one for each activation.
    """

    _uniform = True


@dataclass(eq=False)
class _Kaiming(_FanScaled):
    fan_in: float | None = None
    negative_slope: float = 0.0
    nonlinearity: str = "relu"
    mode: str = "fan_in"

    def __post_init__(self) -> None:
        if self.mode != "fan_in" and (self.mode != "fan_out" or self.fan_in is not None):
            raise ArgumentError("mode must be 'fan_in', or 'fan_out' if no fan_in is given")

    def _std_for(self, fan_in: int, fan_out: int) -> float:
        fan = self.fan_in or (fan_out if self.mode == "fan_out" else fan_in) or 1
        return calculate_gain(self.nonlinearity, self.negative_slope) / math.sqrt(fan)


class KaimingNormal(_Kaiming):
    """Draws from a normal distribution of variance `gain ** 2 / fan`, with an activation's gain.

    Args:
        fan_in: The number of inputs to a unit. None takes it from the shape: [in, out] for a
            matrix, and [out, in, *kernel_size] for filters.
        negative_slope: The slope below 0, if the activation is "leaky_relu".
        nonlinearity: The activation that follows, by a name that `calculate_gain` knows.
        mode: "fan_in" preserves the variance of activations, and "fan_out" that of gradients. The
            latter cannot be combined with a given `fan_in`.
    """


class KaimingUniform(_Kaiming):
    """Draws from a uniform distribution of variance `gain ** 2 / fan`, with an activation's gain.

    Args:
        fan_in: The number of inputs to a unit. None takes it from the shape: [in, out] for a
            matrix, and [out, in, *kernel_size] for filters.
        negative_slope: The slope below 0, if the activation is "leaky_relu".
        nonlinearity: The activation that follows, by a name that `calculate_gain` knows.
        mode: "fan_in" preserves the variance of activations, and "fan_out" that of gradients. The
            latter cannot be combined with a given `fan_in`.
    """

    _uniform = True
