"""What the built-in optimizers share."""

from __future__ import annotations

from numbers import Real
from typing import Any

from pirjax.compiler.ir import Block
from pirjax.errors import UsageError
from pirjax.frontend import Tensor
from pirjax.optimizer.base import Optimizer


class Stateful(Optimizer):
    """An optimizer whose accumulators belong to a parameter's master copy, if it has one."""

    def _create_accumulators(self, block: Block, parameters: Any) -> None:
        for param in self._ungrouped(parameters):
            if (key := self._key(param)) not in self._already_create_accumulator:
                master = self._master_of(param)
                self._add_state(param, param if master is None else master)
                self._already_create_accumulator.add(key)

    def _add_state(self, param: Tensor, owner: Tensor) -> None:
        self._add_moments_pows(owner)

    def _add_moments_pows(self, p: Tensor) -> None:
        """Add the accumulators of a parameter, or of its master copy."""


def require_within(high: float, **settings: Any) -> None:
    """Each setting that is not a tensor must lie in [0, high)."""
    for name, value in settings.items():
        fits = isinstance(value, Tensor) or (isinstance(value, Real) and 0 <= float(value) < high)
        UsageError.unless(fits, f"{name} must lie in [0, {high}), but is {value!r}")
