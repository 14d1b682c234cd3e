"""Optimizers whose step is written with tensor functions."""

from __future__ import annotations

import math
from types import SimpleNamespace
from typing import Any

import numpy as np

from pirjax import _C_ops, dtypes
from pirjax.dispatch import Tensor, write
from pirjax.errors import UsageError
from pirjax.nn.clip import ClipGradBase
from pirjax.optimizer.base import Decay, Group, Optimizer, Parameters, require_within
from pirjax.optimizer.lr import LRScheduler
from pirjax.optimizer.state import Slot, State, working_dtype
from pirjax.tensor import where

__all__ = ["ASGD", "Adadelta", "Adagrad", "RMSProp", "Rprop"]


class Composed(Optimizer):
    """Runs `_descent` in the working type, and stores what it leaves in the accumulators."""

    def _descent(self, s: Any, grad: Tensor) -> Any:
        """What to subtract. `s` has the settings, the accumulators, `rate`, `param` and `value`."""
        raise NotImplementedError

    def _update(self, param: Tensor, grad: Tensor, state: State, group: Group) -> None:
        dtype = working_dtype(param)

        def working(x: Any) -> Any:
            if isinstance(x, Tensor) and x.dtype.is_inexact:
                return x.astype(dtype)
            # Paddle's ops take their settings as float32, and `1 - beta` shows the rounding.
            return float(np.float32(x)) if isinstance(x, float) else x

        given = {name: group[name] for name in self._settings} | state.accumulators
        value = working(param if state.master is None else state.master)
        s = SimpleNamespace(param=param, value=value, rate=self._rate(param))
        vars(s).update({name: working(x) for name, x in given.items()})
        value = value - self._descent(s, working(grad))
        results = [(tensor, getattr(s, name)) for name, tensor in state.accumulators.items()]
        for tensor, result in [*results, (param, value), (state.master, value)]:
            if tensor is not None:
                # A power, or a setting that is a tensor, gives a 0-D result one axis.
                fitted = result if result.ndim == tensor.ndim else result.reshape([])
                write(tensor, fitted.astype(tensor.dtype))


def blend(average: Tensor, latest: Tensor, decay: float | Tensor) -> Tensor:
    """The next value of a running average."""
    return average * decay + latest * (1 - decay)


class Adagrad(Composed):
    """Divide each gradient by the root of the sum of its squares so far."""

    def __init__(
        self,
        learning_rate: float | LRScheduler,
        epsilon: float = 1e-6,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: ClipGradBase | None = None,
        name: str | None = None,
        initial_accumulator_value: float = 0.0,
    ) -> None:
        require_within(math.inf, epsilon=epsilon)
        self._settings = {
            "epsilon": epsilon,
            "initial_accumulator_value": initial_accumulator_value,
        }
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)

    def _slots(self, param: Tensor, group: Group) -> dict[str, Slot]:
        return {"moment": Slot(group["initial_accumulator_value"], dtype=param.dtype)}

    def _descent(self, s: Any, grad: Tensor) -> Any:
        s.moment = s.moment + grad * grad
        return grad * s.rate / (s.moment.sqrt() + s.epsilon)


class Adadelta(Composed):
    """Scale each gradient by the running size of the updates over that of the gradients."""

    def __init__(
        self,
        learning_rate: float | LRScheduler = 0.001,
        epsilon: float = 1e-6,
        rho: float = 0.95,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: ClipGradBase | None = None,
        name: str | None = None,
    ) -> None:
        self._settings = {"epsilon": epsilon, "rho": rho}
        require_within(math.inf, **self._settings)
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)

    def _slots(self, param: Tensor, group: Group) -> dict[str, Slot]:
        return dict.fromkeys(["_avg_squared_grad", "_avg_squared_update"], Slot(dtype=param.dtype))

    def _descent(self, s: Any, grad: Tensor) -> Any:
        s._avg_squared_grad = blend(s._avg_squared_grad, grad * grad, s.rho)
        ratio = (s._avg_squared_update + s.epsilon) / (s._avg_squared_grad + s.epsilon)
        update = grad * ratio.sqrt()
        s._avg_squared_update = blend(s._avg_squared_update, update * update, s.rho)
        return update * s.rate


class RMSProp(Composed):
    """Divide each gradient by the root of its running square or, if `centered`, its variance."""

    def __init__(
        self,
        learning_rate: float | LRScheduler,
        rho: float = 0.95,
        epsilon: float = 1e-6,
        momentum: float = 0.0,
        centered: bool = False,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: ClipGradBase | None = None,
        name: str | None = None,
    ) -> None:
        numbers = {"rho": rho, "epsilon": epsilon, "momentum": momentum}
        require_within(math.inf, **numbers)
        self._settings = numbers | {"centered": centered}
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)

    def _slots(self, param: Tensor, group: Group) -> dict[str, Slot]:
        return dict.fromkeys(["momentum", "mean_square", "mean_grad"], Slot(dtype=param.dtype))

    def _descent(self, s: Any, grad: Tensor) -> Any:
        s.mean_square = spread = blend(s.mean_square, grad * grad, s.rho)
        if s.centered:
            s.mean_grad = blend(s.mean_grad, grad, s.rho)
            spread = spread - s.mean_grad * s.mean_grad
        # The accumulator has the same name as the setting, and hides it in `s`.
        kept = s.momentum * self._group(s.param)["momentum"]
        s.momentum = descent = grad * s.rate / (spread + s.epsilon).sqrt() + kept
        return descent


class Rprop(Composed):
    """Give each element a step of its own, which grows while its gradient keeps its sign.

    `learning_rate` is only the first step. As in Paddle, no later rate or factor applies.
    """

    def __init__(
        self,
        learning_rate: float = 0.001,
        learning_rate_range: tuple[float, float] = (1e-5, 50),
        parameters: Parameters = None,
        etas: tuple[float, float] = (0.5, 1.2),
        grad_clip: ClipGradBase | None = None,
        multi_precision: bool = False,
        name: str | None = None,
    ) -> None:
        UsageError.unless(
            0 < learning_rate_range[0] <= learning_rate <= learning_rate_range[1],
            f"{learning_rate_range} must be a positive range around the rate {learning_rate}",
        )
        UsageError.unless(0 < etas[0] < 1 < etas[1], f"etas must lie either side of 1, not {etas}")
        self._multi_precision, self._first_step = multi_precision, learning_rate
        self._range, self._etas = learning_rate_range, etas
        super().__init__(learning_rate, parameters, None, grad_clip, name)

    def _slots(self, param: Tensor, group: Group) -> dict[str, Slot]:
        steps = Slot(self._first_step, dtype=param.dtype)
        return {"prevs": Slot(dtype=param.dtype), "learning_rates": steps}

    def _descent(self, s: Any, grad: Tensor) -> Any:
        agreement, steps = grad * s.prevs, s.learning_rates
        shrunk, grown = (steps * eta for eta in self._etas)
        steps = where(agreement < 0, shrunk, where(agreement > 0, grown, steps))
        s.learning_rates = steps.clip(*self._range)
        s.prevs = where(agreement < 0, 0.0, grad)
        return _C_ops.sign(s.prevs) * s.learning_rates


class ASGD(Composed):
    """Descent along the mean of the last `batch_num` gradients."""

    def __init__(
        self,
        learning_rate: float | LRScheduler = 0.001,
        batch_num: int = 1,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: ClipGradBase | None = None,
        multi_precision: bool = False,
        name: str | None = None,
    ) -> None:
        UsageError.unless_counts(batch_num=batch_num)
        self._multi_precision, self._window = multi_precision, batch_num
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)

    def _slots(self, param: Tensor, group: Group) -> dict[str, Slot]:
        """The sum of the recent gradients, those gradients, and the number of steps."""
        return {
            "d": Slot(dtype=param.dtype),
            "y": Slot(0, (self._window, *param.shape), param.dtype),
            "m": Slot(0, (1,), dtypes.int64),
        }

    def _descent(self, s: Any, grad: Tensor) -> Any:
        oldest, s.m = s.m % self._window, s.m + 1
        s.d = total = grad + (s.d - _C_ops.gather(s.y, oldest, 0).squeeze(0))
        s.y = _C_ops.scatter(s.y, oldest, grad.unsqueeze(0), True)
        return total * (s.rate / s.m.clip(max=self._window).astype(grad.dtype))
