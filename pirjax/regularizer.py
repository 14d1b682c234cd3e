"""Penalties on a parameter's size, which an optimizer adds to its gradient."""

from __future__ import annotations

from pirjax.frontend import Tensor

__all__ = ["L1Decay", "L2Decay"]


class WeightDecayRegularizer:
    """Called with a parameter, it gives the penalty's gradient."""

    def __init__(self, coeff: float = 0.0) -> None:
        self._coeff = float(coeff)

    @property
    def coeff(self) -> float:
        return self._coeff

    @coeff.setter
    def coeff(self, coeff: float) -> None:
        self._coeff = coeff

    def __call__(self, param: Tensor, grad: Tensor, block: object) -> Tensor:
        raise NotImplementedError(f"{type(self).__name__} must define __call__")

    def __str__(self) -> str:
        return f"{type(self).__name__}, coeff={self._coeff:f}"


class L1Decay(WeightDecayRegularizer):
    """The penalty `coeff * sum(|w|)`."""

    def __call__(self, param: Tensor, grad: Tensor, block: object) -> Tensor:
        sign: Tensor = param.sign()
        return sign * self._coeff


class L2Decay(WeightDecayRegularizer):
    """The penalty `coeff * sum(w ** 2) / 2`."""

    def __call__(self, param: Tensor, grad: Tensor, block: object) -> Tensor:
        return param * self._coeff
