"""Variants of Adam whose update is composed of tensor functions."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from pirjax import _C_ops
from pirjax.compiler.ir import Block
from pirjax.frontend import Tensor, args_from, write
from pirjax.nn.clip import ClipGradBase
from pirjax.optimizer.accumulators import working_dtype
from pirjax.optimizer.composed import Composed, moving_average
from pirjax.optimizer.fused import WithBetas
from pirjax.optimizer.groups import Decay, Parameters, attributes
from pirjax.optimizer.lr import LRScheduler
from pirjax.optimizer.stateful import SHARED_ARGS, require_within
from pirjax.tensor import where

__all__ = ["Adamax", "Lamb", "NAdam", "RAdam"]


def _update_moments(s: Any, grad: Tensor) -> None:
    s.moment1 = moving_average(s.moment1, grad, s.beta1)
    s.moment2 = moving_average(s.moment2, grad * grad, s.beta2)


class _AdamLike(Composed, WithBetas):
    def __init__(
        self,
        learning_rate: float | LRScheduler = 0.001,
        beta1: float | Tensor = 0.9,
        beta2: float | Tensor = 0.999,
        epsilon: float | Tensor = 1e-8,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: ClipGradBase | None = None,
        name: str | None = None,
    ) -> None:
        self._set_betas(beta1, beta2, epsilon)
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)

    def _add_moments_pows(self, p: Tensor) -> None:
        """The running products, which start from 1, and then the two moments."""
        for field in self._fields[:-2]:
            self._add_accumulator(self._accumulator_name(field), p, working_dtype(p.dtype), 1.0)
        self._add_moments(p, working_dtype(p.dtype))


@args_from(SHARED_ARGS)
class Adamax(_AdamLike):
    """Adam with a decaying maximum of the gradient's size in place of its running square.

    Args:
        beta2: The decay of the running maximum, at least 0 and below 1.
    """

    _fields = "moment", "inf_norm"
    _moment_acc_str, _inf_norm_acc_str = _fields

    def _add_moments_pows(self, p: Tensor) -> None:
        self._add_accumulator(self._moment_acc_str, p, working_dtype(p.dtype))
        self._add_accumulator(self._inf_norm_acc_str, p, working_dtype(p.dtype))
        self._add_accumulator(self._beta1_pow_acc_str, p, None, float(self._beta1), [1])

    def _descent(self, s: Any, grad: Tensor) -> Any:
        s.moment = moment = moving_average(s.moment, grad, s.beta1)
        s.inf_norm = grad.abs().maximum(s.inf_norm * s.beta2 + s.epsilon)
        power = self._get_accumulator_master(self._beta1_pow_acc_str, s.param)
        return moment / s.inf_norm * (s.rate / (1 - power.astype(grad.dtype)))

    def _finish_update(self, block: Block, parameters_and_grads: Any) -> None:
        for param, grad in self._ungrouped(parameters_and_grads):
            if grad is not None and not param.stop_gradient:
                power = self._get_accumulator_master(self._beta1_pow_acc_str, param)
                advanced = power.astype(working_dtype(power.dtype)) * self._beta1
                write(power, advanced.astype(power.dtype))


@args_from(SHARED_ARGS)
class RAdam(_AdamLike):
    """Adam, damped while the second moment has few samples; with very few, plain momentum."""

    _fields = "beta1_pow", "beta2_pow", "rho", "moment1", "moment2"
    _beta1_pow_acc_str, _beta2_pow_acc_str, _rho_acc_str = _fields[:3]

    def _descent(self, s: Any, grad: Tensor) -> Any:
        _update_moments(s, grad)
        s.beta1_pow, s.beta2_pow = s.beta1_pow * s.beta1, s.beta2_pow * s.beta2
        # After t steps, rho is t * beta2**t / (1 - beta2**t).
        s.rho = (s.rho * (s.beta2 - s.beta2_pow) + s.beta2_pow) / (1 - s.beta2_pow)
        most = 2 / (1 - s.beta2) - 1
        samples = most - 2 * s.rho
        damping = (samples - 4) * (samples - 2) * most / (samples * ((most - 4) * (most - 2)))
        adaptive = (damping * (1 - s.beta2_pow)).sqrt() / (s.moment2.sqrt() + s.epsilon)
        scale = where(samples > 5, adaptive, 1.0)
        return scale * s.rate * s.moment1 / (1 - s.beta1_pow)


@args_from(SHARED_ARGS)
class NAdam(_AdamLike):
    """Adam with Nesterov's look-ahead, and a momentum that rises towards `beta1`.

    Args:
        momentum_decay: How fast the momentum rises. At step t it is
            `beta1 * (1 - 0.96 ** (t * momentum_decay) / 2)`.
    """

    _BASE = 0.96
    _fields = "momentum_decay_pow", "beta2_pow", "mu_product", "moment1", "moment2"
    _momentum_decay_pow_acc_str, _beta2_pow_acc_str, _mu_product_acc_str = _fields[:3]
    _group_settings = attributes("beta1 beta2 epsilon momentum_decay")

    def __init__(
        self,
        learning_rate: float | LRScheduler = 0.002,
        beta1: float | Tensor = 0.9,
        beta2: float | Tensor = 0.999,
        epsilon: float = 1e-8,
        momentum_decay: float = 0.004,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: ClipGradBase | None = None,
        name: str | None = None,
    ) -> None:
        require_within(math.inf, momentum_decay=momentum_decay)
        self._momentum_decay = momentum_decay
        super().__init__(
            learning_rate, beta1, beta2, epsilon, parameters, weight_decay, grad_clip, name
        )

    def _descent(self, s: Any, grad: Tensor) -> Any:
        _update_moments(s, grad)
        s.momentum_decay_pow, s.beta2_pow = s.momentum_decay_pow * self._BASE, s.beta2_pow * s.beta2
        gap = self._decayed(s) / 2
        mu, next_mu = (1 - gap) * s.beta1, (1 - gap * self._BASE**s.momentum_decay) * s.beta1
        s.mu_product = s.mu_product * mu
        mean = grad * (1 - mu) / (1 - s.mu_product)
        mean = mean + next_mu * s.moment1 / (1 - s.mu_product * next_mu)
        return mean * s.rate / ((s.moment2 / (1 - s.beta2_pow)).sqrt() + s.epsilon)

    def _decayed(self, s: Any) -> Any:
        """Return 0.96 ** (t * momentum_decay). If 0.96 ** t underflows, t comes from beta2 ** t."""
        log_beta2 = s.beta2.log() if isinstance(s.beta2, Tensor) else math.log(s.beta2 or 0.5)
        late = s.beta2_pow ** (s.momentum_decay * math.log(self._BASE) / log_beta2)
        early = s.momentum_decay_pow**s.momentum_decay
        return where(s.momentum_decay_pow > 1e-30, early, late)


@args_from(SHARED_ARGS)
class Lamb(_AdamLike):
    """AdamW, with each decaying parameter's step scaled to that parameter's own norm.

    Args:
        lamb_weight_decay: This multiple of the parameter is added to Adam's update before scaling.
        exclude_from_weight_decay_fn: Takes a parameter, and returns True if it should not decay.
        always_adapt: Scale the steps of the parameters that do not decay, too.
    """

    _fields = "moment1", "moment2", "beta1_pow", "beta2_pow"
    _group_settings = attributes(
        "beta1 beta2 epsilon lamb_weight_decay exclude_from_weight_decay_fn"
    )

    def __init__(
        self,
        learning_rate: float | LRScheduler = 0.001,
        lamb_weight_decay: float = 0.01,
        beta1: float | Tensor = 0.9,
        beta2: float | Tensor = 0.999,
        epsilon: float | Tensor = 1e-6,
        parameters: Parameters = None,
        grad_clip: ClipGradBase | None = None,
        exclude_from_weight_decay_fn: Callable[[Tensor], bool] | None = None,
        multi_precision: bool = False,
        always_adapt: bool = False,
        name: str | None = None,
    ) -> None:
        self._multi_precision, self.always_adapt = multi_precision, always_adapt
        self._lamb_weight_decay = lamb_weight_decay
        self._exclude_from_weight_decay_fn = exclude_from_weight_decay_fn
        super().__init__(learning_rate, beta1, beta2, epsilon, parameters, None, grad_clip, name)

    def _add_moments_pows(self, p: Tensor) -> None:
        self._add_moments(p, working_dtype(p.dtype))
        self._add_powers(p)

    def _descent(self, s: Any, grad: Tensor) -> Any:
        _update_moments(s, grad)
        excludes = s.exclude_from_weight_decay_fn
        decay = 0.0 if excludes and excludes(s.param) else s.lamb_weight_decay
        spread = (s.moment2 / (1 - s.beta2_pow)).sqrt() + s.epsilon
        update = s.moment1 / (1 - s.beta1_pow) / spread + s.value * decay
        s.beta1_pow, s.beta2_pow = s.beta1_pow * s.beta1, s.beta2_pow * s.beta2
        if decay > 0 or self.always_adapt:
            size, length = (_C_ops.squared_l2_norm(x).sqrt() for x in (s.value, update))
            update = update * where((size > 0) & (length > 0), size / length, 1.0)
        return update * s.rate
