"""Entropies and divergences from the gradient of a log normalizer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pirjax.autograd import grad, is_grad_enabled
from pirjax.distribution.base import Distribution
from pirjax.distribution.numerics import broadcast, sum_last
from pirjax.errors import UnsupportedError
from pirjax.frontend import Tensor, args_from, grad_mode


@args_from(Distribution)
class ExponentialFamily(Distribution):
    """Distributions with the density `exp(natural · statistics(x) - normalizer + carrier(x))`.

    A subclass gets `entropy` and `kl_divergence` by defining `_natural_parameters`,
    `_log_normalizer` and `_mean_carrier_measure`. Those here have closed forms instead.
    """

    @property
    def _natural_parameters(self) -> Sequence[Tensor]:
        raise self._lacks("_natural_parameters")

    @property
    def _mean_carrier_measure(self) -> Tensor | float:
        raise self._lacks("_mean_carrier_measure")

    def _log_normalizer(self, *natural: Tensor) -> Tensor:
        raise self._lacks("_log_normalizer")

    def entropy(self) -> Tensor:
        return self._cross_entropy(self) - self._mean_carrier_measure

    def kl_divergence(self, other: Any) -> Tensor:
        if type(other) is not type(self):
            names = f"{type(self).__name__} and {type(other).__name__}"
            raise UnsupportedError(f"there is no divergence between {names}")
        return self._cross_entropy(other) - self._cross_entropy(self)

    def _cross_entropy(self, other: ExponentialFamily) -> Tensor:
        """Without the carrier's term, which does not depend on `other`."""
        natural = other._natural_parameters
        total = other._log_normalizer(*natural)
        for parameter, statistic in zip(natural, self._mean_statistics()):
            total = total - sum_last(parameter * statistic, len(self.event_shape))
        return total

    def _mean_statistics(self) -> list[Tensor]:
        natural = broadcast(*self._natural_parameters)
        is_recorded = is_grad_enabled() and not all(x.stop_gradient for x in natural)
        with grad_mode(True):
            inputs = [x.clone() for x in natural]
            for x in inputs:
                x.stop_gradient = False
            return grad(self._log_normalizer(*inputs), inputs, create_graph=is_recorded)
