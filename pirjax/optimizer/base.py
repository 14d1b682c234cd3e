"""What all optimizers share: groups, the rate, clipping, penalties and checkpoints."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any, TypeAlias

from pirjax.dispatch import STATE, Parameter, Tensor, TracedTensor, grad_mode, gradients
from pirjax.dtypes import DType
from pirjax.errors import UnsupportedError, UsageError
from pirjax.ir import Operation, Value
from pirjax.nn.clip import ClipGradBase, Pairs
from pirjax.ops import Program
from pirjax.optimizer.lr import LambdaDecay, LRScheduler
from pirjax.optimizer.lr.scheduler import require_untraced
from pirjax.optimizer.state import Rate, Slot, State, States, value_of, working_dtype
from pirjax.regularizer import L2Decay, WeightDecayRegularizer

Group: TypeAlias = dict[str, Any]
"""Under "params", some parameters; under the other keys, the settings for their updates."""
Parameters: TypeAlias = Iterable[Tensor] | Iterable[Group] | None
Decay: TypeAlias = float | WeightDecayRegularizer | None

_SCHEDULE = "LR_Scheduler"


class Optimizer:
    """A subclass names its accumulators in `_slots`, and moves one parameter in `_update`.

    `parameters` is a list of tensors or of groups. A group's `learning_rate` is a factor on the
    optimizer's, and its other settings replace the optimizer's.
    """

    _multi_precision = False
    """Subclasses set this and `_settings` before they call `__init__`."""
    _settings: Mapping[str, Any] = {}

    def __init__(
        self,
        learning_rate: float | LRScheduler,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: ClipGradBase | None = None,
        name: str | None = None,
    ) -> None:
        UsageError.unless(
            isinstance(learning_rate, (float, LRScheduler)),
            f"learning_rate must be a float or an LRScheduler, not {learning_rate!r}",
        )
        UsageError.unless(
            isinstance(grad_clip, ClipGradBase | None),
            f"grad_clip must be one of nn.ClipGradBy*, not {grad_clip!r}",
        )
        UsageError.unless(
            not isinstance(parameters, (Tensor, dict))
            and (parameters is not None or STATE.is_static),
            "parameters must be a list of tensors or of groups; only a static program may omit it",
        )
        self._rates: dict[DType, Rate] = {}
        self._learning_rate = learning_rate
        self.regularization = as_regularizer(weight_decay)
        self._defaults = {"weight_decay": weight_decay, "grad_clip": grad_clip, **self._settings}
        self._states = States(name, self._multi_precision)
        self._parameter_list: list[Tensor] = []
        self._param_groups: list[Group] = []
        self._group_of: dict[Tensor, Group] = {}
        for item in () if parameters is None else parameters:
            if isinstance(item, dict):
                self._add_param_group(item)
            else:
                self._parameter_list.append(_weight(item))

    @property
    def _grad_clip(self) -> Any:
        return self._defaults["grad_clip"]

    @_grad_clip.setter
    def _grad_clip(self, grad_clip: ClipGradBase | None) -> None:
        self._defaults["grad_clip"] = grad_clip

    def _add_param_group(self, group: Group) -> None:
        given = group.get("params")
        UsageError.unless(
            given is not None and not isinstance(given, set), 'a group needs a list under "params"'
        )
        params = list(map(_weight, [given] if isinstance(given, Tensor) else group["params"]))
        shared = [param.name for param in params if param in self._group_of]
        UsageError.unless(not shared, f"these parameters are in more than one group: {shared}")
        group = {**self._defaults, **group, "params": params}
        self._param_groups.append(group)
        self._parameter_list += params
        for param in params:
            self._group_of[param] = group
            factor = {"learning_rate": group.get("learning_rate", 1.0)}
            vars(param).setdefault("optimize_attr", {}).update(factor)
            self._set_penalty(param, group["weight_decay"])

    def _set_penalty(self, param: Tensor, weight_decay: Decay) -> None:
        """As in Paddle, a group's weight decay replaces the parameter's own regularizer."""
        vars(param)["regularizer"] = as_regularizer(weight_decay)

    # What a subclass defines

    def _slots(self, param: Tensor, group: Group) -> dict[str, Slot]:
        return {}

    def _update(self, param: Tensor, grad: Tensor, state: State, group: Group) -> None:
        raise NotImplementedError(f"{type(self).__name__} must define _update")

    # Stepping

    def step(self) -> None:
        """Update each trainable parameter that has a `.grad`."""
        UsageError.unless(not STATE.is_static, "a static program is trained with minimize(loss)")
        self.apply_gradients(_with_gradients(self._parameter_list))

    def clear_grad(self, set_to_zero: bool = True) -> None:
        """Set the trainable parameters' gradients to zeros, or to None."""
        for param in self._parameter_list:
            if not param.stop_gradient:
                param.clear_gradient(set_to_zero)

    clear_gradients = clear_grad

    def zero_grad(self, set_to_none: bool = True) -> None:
        self.clear_grad(not set_to_none)

    def minimize(
        self,
        loss: Tensor,
        startup_program: Program | None = None,
        parameters: Sequence[Any] | None = None,
        no_grad_set: Iterable[Any] | None = None,
    ) -> tuple[list[Operation], Pairs]:
        """`backward`, then `apply_gradients`. State gets its value at once: nothing starts up."""
        pairs = self.backward(loss, startup_program, parameters, no_grad_set)
        return self.apply_gradients(pairs), pairs

    def backward(
        self,
        loss: Tensor,
        startup_program: Program | None = None,
        parameters: Sequence[Any] | None = None,
        no_grad_set: Iterable[Any] | None = None,
        callbacks: None = None,
    ) -> Pairs:
        """Parameters and their gradients. As in Paddle, only static mode computes them here."""
        if callbacks is not None:
            raise UnsupportedError("backward takes no callbacks")
        params = list(map(_weight, parameters or self._parameter_list))
        if STATE.trace is None or not STATE.is_static:
            return _with_gradients(params)
        program = STATE.trace.program
        UsageError.unless(loss.size == 1, f"the loss must have one element, not shape {loss.shape}")
        params = params or [w for w in program.weights.values() if isinstance(w, Parameter)]
        params = [param for param in params if not param.stop_gradient]
        blocked = [_weight(item) for item in no_grad_set or ()]
        grads = gradients.grad(
            loss, params, retain_graph=True, allow_unused=True, no_grad_vars=blocked
        )
        return [(param, grad) for param, grad in zip(params, grads) if grad is not None]

    def apply_gradients(self, params_grads: Iterable[tuple[Any, Tensor | None]]) -> list[Operation]:
        """Clip, add the penalties and update. Returns the ops that a static program has gained."""
        block = STATE.trace.program.global_block() if STATE.trace and STATE.is_static else None
        earlier = set(block.ops if block else ())
        by_group: dict[int, Pairs] = {}
        for given, grad in params_grads:
            param = _weight(given)
            if grad is not None and not param.stop_gradient:
                by_group.setdefault(id(self._group(param)), []).append((param, grad))
        with grad_mode(False):
            for pairs in by_group.values():
                group = self._group(pairs[0][0])
                # First, so that a checkpoint that does not fit fails before anything has moved.
                states = {param: self._states.of(param, self._slots_of) for param, _ in pairs}
                for param, grad in group["grad_clip"](pairs) if group["grad_clip"] else pairs:
                    self._update(param, self._penalized(param, grad), states[param], group)
        return [op for op in block.ops if op not in earlier] if block else []

    def _group(self, param: Tensor) -> Group:
        return self._group_of.get(param, self._defaults)

    def _slots_of(self, param: Tensor) -> dict[str, Slot]:
        return self._slots(param, self._group(param))

    def _penalty(self, param: Tensor) -> WeightDecayRegularizer | None:
        return getattr(param, "regularizer", None) or self.regularization

    def _penalized(self, param: Tensor, grad: Tensor) -> Tensor:
        penalty = self._penalty(param)
        return grad if penalty is None else grad + penalty(param, grad, None)

    # The learning rate

    @property
    def _learning_rate(self) -> float | LRScheduler:
        return self._rate_source

    @_learning_rate.setter
    def _learning_rate(self, source: float | LRScheduler) -> None:
        self._rate_source = source
        for rate in self._rates.values():
            rate.source = source

    def _rate(self, param: Tensor) -> Tensor:
        dtype = working_dtype(param)
        if dtype not in self._rates:
            self._rates[dtype] = Rate(self._learning_rate, dtype)
        factor = getattr(param, "optimize_attr", {}).get("learning_rate", 1.0)
        return self._rates[dtype] if factor == 1 else self._rates[dtype] * factor

    def get_lr(self) -> float:
        """The present rate. A traced function that asks for it is traced again when it changes."""
        if STATE.trace is not None:
            STATE.trace.guards[id(self)] = lambda: value_of(self._learning_rate)
        return value_of(self._learning_rate)

    def set_lr(self, value: float) -> None:
        require_untraced("set_lr()")
        UsageError.unless(isinstance(value, Real), f"the rate must be a number, not {value!r}")
        UsageError.unless(
            not isinstance(self._learning_rate, LRScheduler),
            "set_lr cannot change a rate that a scheduler sets",
        )
        self._learning_rate = float(value)

    def set_lr_scheduler(self, scheduler: LRScheduler) -> None:
        require_untraced("set_lr_scheduler()")
        UsageError.unless(isinstance(scheduler, LRScheduler), f"{scheduler!r} is no LRScheduler")
        self._learning_rate = scheduler

    # Checkpoints

    def state_dict(self) -> dict[str, Any]:
        """The accumulators, master copies and schedule, as in Paddle's `.pdopt` files."""
        state = self._states.saved()
        if isinstance(self._learning_rate, LRScheduler):
            state[_SCHEDULE] = self._learning_rate.state_dict()
        return state

    def set_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        """Resume. An entry that fits no parameter warns, and a step that lacks one raises."""
        require_untraced("set_state_dict()")
        state = dict(state_dict)
        schedule, rate = state.pop(_SCHEDULE, None), self._learning_rate
        if isinstance(rate, LRScheduler) and (schedule or not isinstance(rate, LambdaDecay)):
            UsageError.unless(schedule, f'the state lacks "{_SCHEDULE}", which a scheduler needs')
            rate.set_state_dict(schedule)
        self._states.load(state, self._parameter_list, self._slots_of)

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        self.set_state_dict(state_dict)


def as_regularizer(weight_decay: Decay) -> WeightDecayRegularizer | None:
    if isinstance(weight_decay, (int, float)):
        return L2Decay(weight_decay)
    UsageError.unless(
        weight_decay is None or callable(weight_decay),
        f"weight_decay must be a number or a regularizer, not {weight_decay!r}",
    )
    return weight_decay


def require_within(high: float, **settings: Any) -> None:
    """Each setting that is not a tensor must lie in [0, high)."""
    for name, value in settings.items():
        fits = isinstance(value, Tensor) or (isinstance(value, Real) and 0 <= float(value) < high)
        UsageError.unless(fits, f"{name} must lie in [0, {high}), but is {value!r}")


def _with_gradients(params: Iterable[Tensor]) -> Pairs:
    return [(param, param.grad) for param in params if param.grad is not None]


def _weight(item: Any) -> Tensor:
    """A static program's parameter may also be given by its name or its value."""
    if STATE.trace and STATE.is_static and isinstance(item, (str, Value, TracedTensor)):
        item = STATE.trace.program.weights.get(item if isinstance(item, str) else item.name, item)
    if not isinstance(item, Tensor):
        raise UsageError(f"expected a parameter, not {item!r}")
    return item
