"""The base class of the built-in optimizers, and the arguments that they share."""

from __future__ import annotations

from numbers import Real
from typing import Any

from pirjax.compiler.ir import Block
from pirjax.errors import UsageError
from pirjax.frontend import Tensor
from pirjax.optimizer.base import Optimizer

SHARED_ARGS = """Args:
    learning_rate: The step size: a float, or an `LRScheduler` that you advance with its `step`.
    parameters: The tensors to update, or groups: dicts with tensors under "params" and settings of
        their own. A group's "learning_rate" is a factor on the optimizer's. Only a static program
        may omit this.
    weight_decay: A penalty whose gradient is added to each parameter's: a regularizer, or a number
        for `L2Decay`. A parameter's own regularizer takes precedence.
    grad_clip: Limits the gradients before the penalty is added, such as `nn.ClipGradByGlobalNorm`.
    multi_precision: Keep a float32 master copy of each 16-bit parameter, so that small steps add
        up.
    use_multi_tensor: Has no effect, since a compiled step is fused anyway.
    beta1: The decay of the gradient's running mean, at least 0 and below 1.
    beta2: The decay of the gradient's running square, at least 0 and below 1.
    epsilon: Is added to the step's denominator, to keep it from 0.
"""


class Stateful(Optimizer):
    """An optimizer whose accumulators belong to a parameter's master copy, if it has one."""

    def _create_accumulators(self, block: Block, parameters: Any) -> None:
        for param in self._ungrouped(parameters):
            if (key := self._key(param)) not in self._already_create_accumulator:
                self._add_state(param, self._master_or_param(param))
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
