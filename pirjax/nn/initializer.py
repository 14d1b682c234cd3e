"""First values for parameters. They are drawn on the host, so making a layer compiles nothing."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np

from pirjax.dispatch import Tensor
from pirjax.dispatch.state import GENERATOR

__all__ = ["Assign", "Constant", "Initializer", "Normal", "Uniform", "XavierUniform"]

Shape = tuple[int, ...]


class Initializer(ABC):
    @abstractmethod
    def values(self, shape: Shape) -> Any:
        """An array of this shape."""

    def __call__(self, param: Tensor) -> None:
        param.set_value(Tensor(self.values(tuple(param.shape)), param.dtype))


def _random() -> np.random.Generator:
    return np.random.default_rng(GENERATOR.next_key())


@dataclass
class Constant(Initializer):
    value: float = 0.0

    def values(self, shape: Shape) -> Any:
        return np.full(shape, self.value)


@dataclass
class Assign(Initializer):
    value: Any
    name: str | None = None

    def values(self, shape: Shape) -> Any:
        return np.asarray(self.value).reshape(shape)


@dataclass
class Uniform(Initializer):
    low: float = -1.0
    high: float = 1.0
    name: str | None = None

    def values(self, shape: Shape) -> Any:
        return _random().uniform(self.low, self.high, shape)


@dataclass
class Normal(Initializer):
    mean: float = 0.0
    std: float = 1.0
    name: str | None = None

    def values(self, shape: Shape) -> Any:
        return _random().normal(self.mean, self.std, shape)


@dataclass
class XavierUniform(Initializer):
    fan_in: float | None = None
    fan_out: float | None = None
    gain: float = 1.0
    name: str | None = None

    def values(self, shape: Shape) -> Any:
        if len(shape) > 2:  # A filter: [out, in, *window].
            fans = shape[1] * math.prod(shape[2:]), shape[0] * math.prod(shape[2:])
        else:
            fans = (shape[0], shape[-1]) if shape else (1, 1)
        total = (self.fan_in or fans[0]) + (self.fan_out or fans[1])
        limit = self.gain * math.sqrt(6 / max(total, 1))
        return Uniform(-limit, limit).values(shape)
