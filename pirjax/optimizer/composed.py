"""Optimizers whose update is composed of tensor functions, rather than being one fused op."""

from __future__ import annotations

import math
from types import SimpleNamespace
from typing import Any, ClassVar

import numpy as np

from pirjax import _C_ops
from pirjax.compiler import dtypes
from pirjax.compiler.ir import Block
from pirjax.errors import UsageError
from pirjax.frontend import Tensor, args_from, write
from pirjax.nn.clip import ClipGradBase
from pirjax.optimizer.accumulators import working_dtype
from pirjax.optimizer.groups import Decay, Parameters, attributes
from pirjax.optimizer.lr import LRScheduler
from pirjax.optimizer.stateful import SHARED_ARGS, Stateful, require_within
from pirjax.tensor import where

__all__ = ["ASGD", "Adadelta", "Adagrad", "RMSProp", "Rprop"]


class Composed(Stateful):
    """Computes the update with `_descent` in the working type, and writes back the results."""

    _fields: ClassVar[tuple[str, ...]]
    """The accumulators. Each has its name in the attribute `_<field>_acc_str`."""

    def _accumulator_name(self, field: str) -> str:
        name: str = getattr(self, f"_{field}_acc_str")
        return name

    def _add_moments_pows(self, p: Tensor) -> None:
        for field in self._fields:
            self._add_accumulator(self._accumulator_name(field), p)

    def _descent(self, s: Any, grad: Tensor) -> Any:
        """Return what to subtract from the parameter, and assign new accumulator values to `s`.

        `s` has the settings and the accumulators by name, the learning `rate`, the `param`, and
        its `value` in the working type.
        """
        raise NotImplementedError

    def _append_optimize_op(self, block: Block, param_and_grad: Any) -> None:
        param, grad = pair = self._ungrouped(param_and_grad)
        dtype, master = working_dtype(param.dtype), self._master_of(param)
        state = {
            field: self._get_accumulator_master(self._accumulator_name(field), param)
            for field in self._fields
        }

        def working(x: Any) -> Any:
            if isinstance(x, Tensor) and x.dtype.is_inexact:
                return x.astype(dtype)
            # Paddle's ops take their settings as float32, and `1 - beta` shows the rounding.
            return float(np.float32(x)) if isinstance(x, float) else x

        given = {key: getattr(self, name) for key, name in self._group_settings.items()} | state
        value = working(param if master is None else master)
        s = SimpleNamespace(param=param, value=value, rate=working(self._create_param_lr(pair)))
        vars(s).update({name: working(x) for name, x in given.items()})
        value = value - self._descent(s, working(grad))
        results = [(tensor, getattr(s, name)) for name, tensor in state.items()]
        for tensor, result in [*results, (param, value), (master, value)]:
            if tensor is not None:
                # A power, or a setting that is a tensor, gives a 0-D result one axis.
                fitted = result if result.ndim == tensor.ndim else result.reshape([])
                write(tensor, fitted.astype(tensor.dtype))


def moving_average(average: Tensor, latest: Tensor, decay: float | Tensor) -> Tensor:
    """Return the next value of an exponential moving average."""
    return average * decay + latest * (1 - decay)


@args_from(SHARED_ARGS)
class Adagrad(Composed):
    """Divide each gradient by the root of the sum of its squares so far.

    Args:
        initial_accumulator_value: What each sum of squares starts from.
    """

    _fields, _moment_acc_str = ("moment",), "moment"
    _group_settings: ClassVar[dict[str, str]] = {
        "epsilon": "_epsilon",
        "initial_accumulator_value": "initial_accumulator_value",
    }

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
        self._epsilon, self.initial_accumulator_value = epsilon, initial_accumulator_value
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)

    def _add_moments_pows(self, p: Tensor) -> None:
        self._add_accumulator(self._moment_acc_str, p, fill_value=self.initial_accumulator_value)

    def _descent(self, s: Any, grad: Tensor) -> Any:
        s.moment = s.moment + grad * grad
        return grad * s.rate / (s.moment.sqrt() + s.epsilon)


@args_from(SHARED_ARGS)
class Adadelta(Composed):
    """Scale each gradient by the running size of the updates over that of the gradients.

    Args:
        epsilon: Is added to both running squares, and so sets the size of the first steps.
        rho: The decay of the running squares of the gradients and the updates.
    """

    _fields = "avg_squared_grad", "avg_squared_update"
    _avg_squared_grad_acc_str = "_avg_squared_grad"
    _avg_squared_update_acc_str = "_avg_squared_update"
    _group_settings = attributes("epsilon rho")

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
        require_within(math.inf, epsilon=epsilon, rho=rho)
        self._epsilon, self._rho = epsilon, rho
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)

    def _descent(self, s: Any, grad: Tensor) -> Any:
        s.avg_squared_grad = moving_average(s.avg_squared_grad, grad * grad, s.rho)
        ratio = (s.avg_squared_update + s.epsilon) / (s.avg_squared_grad + s.epsilon)
        update = grad * ratio.sqrt()
        s.avg_squared_update = moving_average(s.avg_squared_update, update * update, s.rho)
        return update * s.rate


@args_from(SHARED_ARGS)
class RMSProp(Composed):
    """Divide each gradient by the root of its running square or, if `centered`, its variance.

    Args:
        rho: The decay of the gradient's running square and running mean.
        epsilon: Is added to the running square, under the root.
        momentum: The share of the previous step that is added to each step.
        centered: Subtract the square of the running mean from the running square.
    """

    _fields = "momentum", "mean_square", "mean_grad"
    _momentum_acc_str, _mean_square_acc_str, _mean_grad_acc_str = _fields
    _group_settings = attributes("rho epsilon momentum centered")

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
        require_within(math.inf, rho=rho, epsilon=epsilon, momentum=momentum)
        self._rho, self._epsilon, self._momentum, self._centered = rho, epsilon, momentum, centered
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)

    def _descent(self, s: Any, grad: Tensor) -> Any:
        s.mean_square = spread = moving_average(s.mean_square, grad * grad, s.rho)
        if s.centered:
            s.mean_grad = moving_average(s.mean_grad, grad, s.rho)
            spread = spread - s.mean_grad * s.mean_grad
        # The accumulator has the same name as the setting, and hides it in `s`.
        kept = s.momentum * self._momentum
        s.momentum = descent = grad * s.rate / (spread + s.epsilon).sqrt() + kept
        return descent


@args_from(SHARED_ARGS)
class Rprop(Composed):
    """Give each element a step of its own, which grows while its gradient keeps its sign.

    Args:
        learning_rate: The first step of every element. As in Paddle, no later rate or factor
            applies.
        learning_rate_range: The smallest and the largest step.
        etas: The factors on a step when the gradient's sign changes, below 1, and when it stays,
            above 1.
    """

    _fields = "prevs", "learning_rates"
    _prevs_acc_str, _learning_rates_acc_str = _fields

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
        if not 0 < (span := learning_rate_range)[0] <= learning_rate <= span[1]:
            raise UsageError(f"{span} must be a positive range around the rate {learning_rate}")
        UsageError.unless(0 < etas[0] < 1 < etas[1], f"etas must lie either side of 1, not {etas}")
        self._multi_precision, self._initial_learning_rate = multi_precision, learning_rate
        self._learning_rate_range, self._etas = [learning_rate_range], [etas]  # Paddle's shapes.
        super().__init__(learning_rate, parameters, None, grad_clip, name)

    def _add_state(self, param: Tensor, owner: Tensor) -> None:
        first = self._initial_learning_rate
        self._add_accumulator(self._prevs_acc_str, owner, param.dtype)
        self._add_accumulator(self._learning_rates_acc_str, owner, param.dtype, first)

    def _descent(self, s: Any, grad: Tensor) -> Any:
        agreement, steps = grad * s.prevs, s.learning_rates
        shrunk, grown = (steps * eta for eta in np.ravel(self._etas).tolist())
        steps = where(agreement < 0, shrunk, where(agreement > 0, grown, steps))
        s.learning_rates = steps.clip(*np.ravel(self._learning_rate_range).tolist())
        s.prevs = where(agreement < 0, 0.0, grad)
        return _C_ops.sign(s.prevs) * s.learning_rates


@args_from(SHARED_ARGS)
class ASGD(Composed):
    """Descent along the mean of the last `batch_num` gradients.

    Args:
        batch_num: How many gradients are averaged. That many are stored for each parameter.
    """

    _fields = "d", "y", "m"
    _d_acc_str, _y_acc_str, _m_acc_str = _fields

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
        self._multi_precision, self._n = multi_precision, batch_num
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)

    def _add_state(self, param: Tensor, owner: Tensor) -> None:
        """The sum of the recent gradients, those gradients, and the number of steps."""
        self._add_accumulator(self._d_acc_str, owner, param.dtype)
        self._add_accumulator(self._y_acc_str, owner, param.dtype, 0, [self._n, *param.shape])
        self._add_accumulator(self._m_acc_str, owner, dtypes.int64, 0, [1])

    def _descent(self, s: Any, grad: Tensor) -> Any:
        oldest, s.m = s.m % self._n, s.m + 1
        s.d = total = grad + (s.d - _C_ops.gather(s.y, oldest, 0).squeeze(0))
        s.y = _C_ops.scatter(s.y, oldest, grad.unsqueeze(0), True)
        return total * (s.rate / s.m.clip(max=self._n).astype(grad.dtype))
