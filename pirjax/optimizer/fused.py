"""The optimizers whose step is one op for each parameter.

Gradients are always dense and a compiled step is fused anyway, so `lazy_mode` and
`use_multi_tensor` change nothing.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from pirjax import _C_ops
from pirjax.dispatch import Tensor
from pirjax.errors import UsageError
from pirjax.nn.clip import ClipGradBase
from pirjax.optimizer.base import Decay, Group, Optimizer, Parameters, require_within
from pirjax.optimizer.lr import LRScheduler
from pirjax.optimizer.state import Slot, State
from pirjax.regularizer import L2Decay

__all__ = ["SGD", "Adam", "AdamW", "Momentum"]


class SGD(Optimizer):
    """Plain gradient descent."""

    def __init__(
        self,
        learning_rate: float | LRScheduler = 0.001,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: ClipGradBase | None = None,
        multi_precision: bool = False,
        name: str | None = None,
    ) -> None:
        self._multi_precision = multi_precision
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)

    def _update(self, param: Tensor, grad: Tensor, state: State, group: Group) -> None:
        _C_ops.sgd_(param, self._rate(param), grad, state.master, state.master is not None)


class Momentum(Optimizer):
    """Descent along a decaying sum of the gradients. An L2 penalty is added after rescaling."""

    def __init__(
        self,
        learning_rate: float | LRScheduler = 0.001,
        momentum: float = 0.9,
        parameters: Parameters = None,
        use_nesterov: bool = False,
        weight_decay: Decay = None,
        grad_clip: ClipGradBase | None = None,
        multi_precision: bool = False,
        rescale_grad: float = 1.0,
        use_multi_tensor: bool = False,
        name: str | None = None,
    ) -> None:
        require_within(math.inf, momentum=momentum)
        self._multi_precision = multi_precision
        self._settings = {
            "momentum": momentum,
            "use_nesterov": use_nesterov,
            "rescale_grad": rescale_grad,
        }
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)

    def _set_penalty(self, param: Tensor, weight_decay: Decay) -> None:
        """Here alone, a group's None turns the optimizer's L2 penalty off."""
        is_off = weight_decay is None and isinstance(self.regularization, L2Decay)
        super()._set_penalty(param, 0.0 if is_off else weight_decay)

    def _slots(self, param: Tensor, group: Group) -> dict[str, Slot]:
        return {"velocity": Slot(dtype=None if self._multi_precision else param.dtype)}

    def _penalized(self, param: Tensor, grad: Tensor) -> Tensor:
        is_fused = isinstance(self._penalty(param), L2Decay)
        return grad if is_fused else super()._penalized(param, grad)

    def _update(self, param: Tensor, grad: Tensor, state: State, group: Group) -> None:
        penalty = self._penalty(param)
        coeff = penalty.coeff if isinstance(penalty, L2Decay) else 0.0
        _C_ops.momentum_(
            param,
            grad,
            state.accumulators["velocity"],
            self._rate(param),
            state.master,
            group["momentum"],
            bool(group["use_nesterov"]),
            "l2_decay" if coeff else "",
            coeff,
            state.master is not None,
            group["rescale_grad"],
        )


def adam_settings(beta1: Any, beta2: Any, epsilon: Any) -> dict[str, Any]:
    require_within(1, beta1=beta1, beta2=beta2)
    require_within(math.inf, epsilon=epsilon)
    return {"beta1": beta1, "beta2": beta2, "epsilon": epsilon}


def power_slots(group: Group) -> dict[str, Slot]:
    """The betas' running powers. As in Paddle, that of a tensor starts from the default beta."""
    return {
        f"{name}_pow_acc": Slot(default if isinstance(group[name], Tensor) else group[name], (1,))
        for name, default in (("beta1", 0.9), ("beta2", 0.999))
    }


class _AdamBase(Optimizer):
    _amsgrad: bool
    _narrow_moments = False

    def _slots(self, param: Tensor, group: Group) -> dict[str, Slot]:
        moment = Slot(dtype=param.dtype if self._narrow_moments else None)
        names = ["moment1", "moment2", *(["moment2_max"] if self._amsgrad else [])]
        return dict.fromkeys(names, moment) | power_slots(group)

    def _apply(
        self,
        op: Callable[..., object],
        param: Tensor,
        grad: Tensor,
        state: State,
        group: Group,
        **attrs: Any,
    ) -> None:
        names = "moment1", "moment2", "moment2_max", "beta1_pow_acc", "beta2_pow_acc"
        op(
            param,
            grad,
            self._rate(param),
            *map(state.accumulators.get, names),
            state.master,
            None,
            group["beta1"],
            group["beta2"],
            group["epsilon"],
            multi_precision=state.master is not None,
            amsgrad=self._amsgrad,
            **attrs,
        )


class Adam(_AdamBase):
    """Descent along the gradient's running mean, divided by the root of its running square."""

    def __init__(
        self,
        learning_rate: float | LRScheduler = 0.001,
        beta1: float | Tensor = 0.9,
        beta2: float | Tensor = 0.999,
        epsilon: float | Tensor = 1e-8,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: ClipGradBase | None = None,
        lazy_mode: bool = False,
        multi_precision: bool = False,
        use_multi_tensor: bool = False,
        amsgrad: bool = False,
        name: str | None = None,
    ) -> None:
        self._multi_precision, self._amsgrad = multi_precision, amsgrad
        self._settings = adam_settings(beta1, beta2, epsilon)
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)

    def _update(self, param: Tensor, grad: Tensor, state: State, group: Group) -> None:
        self._apply(_C_ops.adam_, param, grad, state, group)


class AdamW(_AdamBase):
    """Adam, with a weight decay that shrinks the parameters instead of entering the gradient.

    `apply_decay_param_fun` is asked with a parameter's name, and `lr_ratio` with the parameter.
    """

    def __init__(
        self,
        learning_rate: float | LRScheduler = 0.001,
        beta1: float | Tensor = 0.9,
        beta2: float | Tensor = 0.999,
        epsilon: float | Tensor = 1e-8,
        parameters: Parameters = None,
        weight_decay: float | Tensor = 0.01,
        use_lowprecision_moment: bool = False,
        lr_ratio: Callable[[Tensor], float] | None = None,
        apply_decay_param_fun: Callable[[str], bool] | None = None,
        grad_clip: ClipGradBase | None = None,
        lazy_mode: bool = False,
        multi_precision: bool = False,
        amsgrad: bool = False,
        name: str | None = None,
    ) -> None:
        UsageError.unless(
            isinstance(weight_decay, (int, float, Tensor)),
            f"AdamW's weight_decay must be a number, not {weight_decay!r}",
        )
        self._multi_precision, self._amsgrad = multi_precision, amsgrad
        self._narrow_moments = use_lowprecision_moment and not multi_precision
        self._lr_ratio, self._decays = lr_ratio, apply_decay_param_fun
        decay = {"weight_decay": float(weight_decay)}
        self._settings = adam_settings(beta1, beta2, epsilon) | decay
        super().__init__(learning_rate, parameters, None, grad_clip, name)

    def _set_penalty(self, param: Tensor, weight_decay: Decay) -> None:
        """The weight decay is no penalty, so a parameter keeps its own."""

    def _update(self, param: Tensor, grad: Tensor, state: State, group: Group) -> None:
        attrs = {
            "lr_ratio": 1.0 if self._lr_ratio is None else self._lr_ratio(param),
            "coeff": float(group["weight_decay"]),
            "with_decay": self._decays is None or bool(self._decays(param.name)),
        }
        self._apply(_C_ops.adamw_, param, grad, state, group, **attrs)
