"""L-BFGS. Its decisions depend on values, so it runs eagerly; its closure may be compiled."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NoReturn

from pirjax import _C_ops
from pirjax.errors import UnsupportedError, UsageError
from pirjax.frontend import Tensor, current_mode, grad_mode
from pirjax.nn.utils import vector_to_parameters
from pirjax.optimizer.base import Optimizer
from pirjax.optimizer.groups import Parameters
from pirjax.optimizer.inverse_hessian import InverseHessian
from pirjax.optimizer.line_search import Point, strong_wolfe

_LEAST_CURVATURE = 1e-10


class LBFGS(Optimizer):
    """Quasi-Newton descent on all parameters as one vector. `state` has Paddle's keys.

    Args:
        learning_rate: The length of a move along the search direction, or a line search's first
            trial.
        max_iter: The most iterations in one `step`.
        max_eval: A `step` ends once it has called the closure this often. None means
            `max_iter * 5 // 4`.
        tolerance_grad: A `step` ends once no element of the gradient is larger than this.
        tolerance_change: A `step` ends once the loss or the parameters change by less than this.
        history_size: How many recent moves the estimate of the curvature uses.
        line_search_fn: "strong_wolfe", or None for moves of a fixed length.
        parameters: The tensors to update, or a list of one group.
        weight_decay: Must be None. Add a penalty to the closure's loss instead.
        grad_clip: Must be None, since clipping would spoil the estimate of the curvature.
    """

    def __init__(
        self,
        learning_rate: float = 1.0,
        max_iter: int = 20,
        max_eval: int | None = None,
        tolerance_grad: float = 1e-7,
        tolerance_change: float = 1e-9,
        history_size: int = 100,
        line_search_fn: str | None = None,
        parameters: Parameters = None,
        weight_decay: None = None,
        grad_clip: None = None,
        name: str | None = None,
    ) -> None:
        if line_search_fn not in (None, "strong_wolfe"):
            raise UsageError(
                f'line_search_fn must be None or "strong_wolfe", not {line_search_fn!r}'
            )
        super().__init__(float(learning_rate), parameters, weight_decay or None, grad_clip, name)
        self._require_supported_settings()
        self.max_iter, self.history_size = max_iter, history_size
        self.max_eval = max_iter * 5 // 4 if max_eval is None else max_eval
        self.tolerance_grad, self.tolerance_change = tolerance_grad, tolerance_change
        self.line_search_fn = line_search_fn
        self.state: dict[str, Any] = {}
        self._inverse_hessian = InverseHessian()

    def step(self, closure: Callable[[], Tensor]) -> Tensor:  # type: ignore[override]
        """Iterate, and return the first loss. `closure` computes it and sets each `.grad`."""
        current_mode().forbid_side_effect("LBFGS.step()")
        self._require_supported_settings()
        state = self.state = {"func_evals": 0, "n_iter": 0} | self.state
        budget = state["func_evals"] + self.max_eval
        with grad_mode(False):
            first_loss, gradient = self._evaluate(closure)
            if _max_abs(gradient) <= self.tolerance_grad:
                return first_loss
            loss = float(first_loss)
            for left in reversed(range(self.max_iter)):
                direction, length = self._direction(gradient), self.get_lr()
                if state["n_iter"] == 0:
                    length *= min(1.0, 1 / float(gradient.abs().sum()))
                state["n_iter"] += 1
                state.update(d=direction, alpha=length, prev_flat_grad=gradient, prev_loss=loss)
                start = Point(0.0, loss, gradient, _dot(gradient, direction))
                if start.slope > -self.tolerance_change:
                    break
                length, loss, gradient, _ = self._advance(closure, start, is_last=not left)
                state["alpha"] = length
                if (
                    _max_abs(gradient) <= self.tolerance_grad
                    or _max_abs(direction) * abs(length) <= self.tolerance_change
                    or abs(loss - start.loss) < self.tolerance_change
                    or state["func_evals"] >= budget
                ):
                    break
        return first_loss

    def _require_supported_settings(self) -> None:
        groups = self._dict_groups()
        settings = [self.regularization, self._grad_clip]
        settings += [group[key] for group in groups for key in ("weight_decay", "grad_clip")]
        if any(settings) or len(groups) > 1:
            raise UnsupportedError(
                "LBFGS takes no weight_decay, grad_clip or second group; Paddle's ignores them",
                hint="add a penalty to the closure's loss",
            )

    def _evaluate(self, closure: Callable[[], Tensor]) -> tuple[Tensor, Tensor]:
        self.state["func_evals"] += 1
        with grad_mode(True):
            loss = closure()
        params = self._all_parameters()
        return loss, _concat([_C_ops.full_like(p, 0) if p.grad is None else p.grad for p in params])

    def _advance(self, closure: Callable[[], Tensor], start: Point, is_last: bool) -> Point:
        """Move the parameters along the direction, and say where they have arrived."""
        direction, length = self.state["d"], self.state["alpha"]
        origin, reached = _concat(params := self._all_parameters()), 0.0

        def move(length: float) -> None:
            nonlocal reached
            if length != reached:
                vector_to_parameters(origin + direction * length, params)
                reached = length

        def visit(length: float) -> Point:
            move(length)
            loss, gradient = self._evaluate(closure)
            return Point(length, float(loss), gradient, _dot(gradient, direction))

        if self.line_search_fn is not None:
            point = strong_wolfe(visit, start, length, _max_abs(direction))
        elif is_last:
            point = start._replace(length=length)  # No iteration is left to use an evaluation.
        else:
            return visit(length)
        move(point.length)
        return point

    def _direction(self, gradient: Tensor) -> Tensor:
        """Learn from the latest move, then apply the estimated inverse Hessian to -gradient."""
        state = self.state
        if state["n_iter"] == 0:
            state.update(old_yk=[], old_sk=[], ro=[], H_diag=1.0)
            return -gradient
        change, move = gradient - state["prev_flat_grad"], state["d"] * float(state["alpha"])
        if (curvature := _dot(change, move)) > _LEAST_CURVATURE:
            for key, item in (("old_yk", change), ("old_sk", move), ("ro", 1 / curvature)):
                state[key] = [*state[key], item][-self.history_size :]
            state["H_diag"] = curvature / _dot(change, change)
        return self._inverse_hessian.times(-gradient, state, self.history_size)

    def state_dict(self) -> dict[str, Any]:
        return {"state": dict(self.state)}

    def set_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        UsageError.unless("state" in state_dict, 'the state of LBFGS must be under "state"')
        self.state = dict(state_dict["state"])

    def _apply_optimize(self, *args: object, **kwargs: object) -> NoReturn:
        raise UnsupportedError("LBFGS evaluates the loss many times", hint="call step(closure)")


def _concat(tensors: list[Tensor]) -> Tensor:
    return _C_ops.concat([tensor.snapshot().reshape([-1]) for tensor in tensors], 0)


def _dot(x: Tensor, y: Tensor) -> float:
    return float((x * y).sum())


def _max_abs(x: Tensor) -> float:
    return float(x.abs().max())
