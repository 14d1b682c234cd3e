"""What all optimizers share: the step, with its clipping and penalties, and checkpoints."""

from __future__ import annotations

import functools
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from types import FunctionType
from typing import Any

from pirjax.compiler.ir import Block, Operation
from pirjax.compiler.ops import Program
from pirjax.errors import UnsupportedError, UsageError
from pirjax.frontend import EAGER, Parameter, Tensor, current_mode, grad_mode, in_static_mode
from pirjax.frontend.autodiff import api
from pirjax.frontend.policy import NO_POLICY
from pirjax.nn.clip import ClipGradBase, Pairs
from pirjax.nn.guards import Guarded, fingerprint
from pirjax.optimizer.accumulators import Accumulators, abridged
from pirjax.optimizer.groups import Decay, ParameterGroups, Parameters, as_parameter, as_regularizer
from pirjax.optimizer.lr import LambdaDecay, LRScheduler
from pirjax.optimizer.rate import LearningRate
from pirjax.regularizer import WeightDecayRegularizer

_SCHEDULE = "LR_Scheduler"
_EAGER_PROGRAM = Program()
"""Paddle's hooks take a block in eager code too, so they get this program's. It stays empty."""
ENGINE_STATE = frozenset(
    {*vars(Accumulators(None)), "_dtype", "_param_groups", "_rate", "_rate_source"} - {"_name"}
)
"""The attributes that hold state, and are left out of the fingerprint of the settings."""
_UNCALLED_HOOKS = (
    "_create_master_grad",
    "_create_master_grad_states",
    "_create_multi_tensor_dict",
    "_declarative_step",
    "_get_device_for_param",
    "_maybe_refuse",
    "_update_param_device_map",
)
"""Hooks that only Paddle's engine calls. A step raises if a subclass defines one."""
_MULTI_TENSOR_HOOKS = "_multi_tensor_init", "_append_optimize_multi_tensor_op"


class Optimizer(ParameterGroups, LearningRate, Guarded):
    """A subclass makes its state in `_create_accumulators`, and steps in `_append_optimize_op`.

    `parameters` is a list of tensors or of groups. A group's `learning_rate` is a factor on the
    optimizer's, and its other settings replace the optimizer's. For a group, each hook is given a
    dict of its settings, with what it would otherwise be given under "params".

    The hooks and the attributes are Paddle's. Attributes are read at each step, and a compiled step
    is traced again when one has changed, unless that is the learning rate.

    Args:
        learning_rate: The step size: a float, or an `LRScheduler` that you advance with its `step`.
        parameters: The tensors to update, or groups of them. Only a static program may omit this.
        weight_decay: A penalty whose gradient is added to each parameter's: a regularizer, or a
            number for `L2Decay`. A parameter's own regularizer takes precedence.
        grad_clip: Limits the gradients before the penalty is added, such as
            `nn.ClipGradByGlobalNorm`.
    """

    _use_multi_tensor = False

    def __init_subclass__(cls, **options: Any) -> None:
        """Guard a subclass's own `step` and `minimize`, which may never call the base class."""
        super().__init_subclass__(**options)
        for name in "step", "minimize":
            if isinstance(method := vars(cls).get(name), FunctionType):
                setattr(cls, name, _with_guard(method))

    def __init__(
        self,
        learning_rate: float | LRScheduler,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: ClipGradBase | None = None,
        name: str | None = None,
    ) -> None:
        if not isinstance(learning_rate, (float, LRScheduler)):
            raise UsageError(
                f"learning_rate must be a float or an LRScheduler, not {learning_rate!r}"
            )
        if not isinstance(grad_clip, ClipGradBase | None):
            raise UsageError(f"grad_clip must be one of nn.ClipGradBy*, not {grad_clip!r}")
        if isinstance(parameters, (Tensor, dict)) or (parameters is None and not in_static_mode()):
            hint = "only a static program may omit it"
            raise UsageError("parameters must be a list of tensors or of groups", hint=hint)
        super().__init__(name)
        self._rate = None
        self._learning_rate = learning_rate
        self.regularization, self._grad_clip = as_regularizer(weight_decay), grad_clip
        self._auxiliary_vars: dict[str, Any] = {}
        self._default_dict = {"weight_decay": self.regularization, "grad_clip": grad_clip} | {
            key: getattr(self, attribute) for key, attribute in self._group_settings.items()
        }
        self._param_groups = []
        for item in () if parameters is None else parameters:
            if isinstance(item, dict):
                self._add_param_group(dict(item))
            else:
                self._param_groups.append(as_parameter(item))
        self._dtype = next((param.dtype for param in self._all_parameters()), None)

    # What a subclass defines

    def _create_accumulators(self, block: Block, parameters: Any) -> None:
        """Call `_add_accumulator` for each parameter. It runs eagerly, before every step."""

    def _append_optimize_op(self, block: Block, param_and_grad: Any) -> Any:
        """Update one parameter and its accumulators in place."""
        raise NotImplementedError(f"{type(self).__name__} must define _append_optimize_op")

    def _finish_update(self, block: Block, parameters_and_grads: Any) -> None:
        """It is called once all the parameters, or all those of a group, have been updated."""

    # Stepping

    def step(self) -> None:
        """Update each trainable parameter that has a `.grad`."""
        UsageError.unless(not in_static_mode(), "a static program is trained with minimize(loss)")
        self._apply_by_group(None, None, _with_gradients(_trainable(self._all_parameters())))

    def clear_grad(self, set_to_zero: bool = True) -> None:
        """Set the trainable parameters' gradients to zeros, or to None."""
        self._guard_trace()
        for param in _trainable(self._all_parameters()):
            param.clear_gradient(set_to_zero)

    def clear_gradients(self, set_to_zero: bool = True) -> None:
        self.clear_grad(set_to_zero)

    def zero_grad(self, set_to_none: bool = True) -> None:
        self.clear_grad(not set_to_none)

    def minimize(
        self,
        loss: Tensor,
        startup_program: Program | None = None,
        parameters: Sequence[Any] | None = None,
        no_grad_set: Iterable[Any] | None = None,
    ) -> tuple[list[Operation], Pairs]:
        """Call `backward`, and then update the parameters.

        Args:
            loss: A tensor of one element. In eager code, call its `backward()` first.
            startup_program: Nothing is added to it, since the optimizer's state gets its value at
                once.
            parameters: The parameters to update. None means the optimizer's or, if it has none, the
                static program's.
            no_grad_set: In a static program, tensors or parameters' names that no gradient passes
                through.

        Returns:
            The update ops that a static program has gained, and the (parameter, gradient) pairs.
        """
        pairs = self.backward(loss, startup_program, parameters, no_grad_set)
        return self._apply_by_group(loss, startup_program, pairs), pairs

    def backward(
        self,
        loss: Tensor,
        startup_program: Program | None = None,
        parameters: Sequence[Any] | None = None,
        no_grad_set: Iterable[Any] | None = None,
        callbacks: None = None,
    ) -> Pairs:
        """Pair parameters with their gradients. As in Paddle, only static mode computes them here.

        Args:
            loss: A tensor of one element. In eager code, call its `backward()` first.
            startup_program: Has no effect.
            parameters: The parameters whose gradients are wanted. None means the optimizer's or, if
                it has none, the static program's.
            no_grad_set: In a static program, tensors or parameters' names that no gradient passes
                through.
            callbacks: Must be None.
        """
        if callbacks is not None:
            raise UnsupportedError("backward takes no callbacks")
        params = list(map(as_parameter, parameters or self._all_parameters()))
        if (program := current_mode().static_program) is None:
            return _with_gradients(params)
        UsageError.unless(loss.size == 1, f"the loss must have one element, not shape {loss.shape}")
        params = params or [w for w in program.weights.values() if isinstance(w, Parameter)]
        params = _trainable(params)
        blocked = list(map(as_parameter, self._get_no_grad_set(loss, no_grad_set)))
        grads = api.grad(loss, params, retain_graph=True, allow_unused=True, no_grad_vars=blocked)
        return [(param, grad) for param, grad in zip(params, grads) if grad is not None]

    def _get_no_grad_set(self, loss: Tensor, no_grad_set: Iterable[Any] | None = None) -> set[Any]:
        return set(no_grad_set or ())

    def apply_gradients(self, params_grads: Iterable[tuple[Any, Tensor | None]]) -> list[Operation]:
        """Clip, add the penalties and update. Returns the ops that a static program has gained."""
        return self._apply_by_group(None, None, params_grads)

    def _apply_by_group(
        self, loss: Tensor | None, startup: Program | None, given: Iterable[tuple[Any, Any]]
    ) -> list[Operation]:
        """Call `_apply_optimize` for the parameters outside any group, and for each group."""
        self._guard_trace()
        self._refuse_uncalled_hooks()
        block = _block() if in_static_mode() else None
        earlier = set(block.ops if block else ())
        groups = self._dict_groups()
        batches: list[Any] = [group | {"params": []} for group in groups]
        batch_of = {p: new["params"] for old, new in zip(groups, batches) for p in old["params"]}
        ungrouped: Pairs = []
        for param, grad in ((as_parameter(item), grad) for item, grad in given):
            if grad is not None and not param.stop_gradient:
                batch_of.get(param, ungrouped).append((param, grad))
        with grad_mode(False), NO_POLICY:
            if ungrouped or not groups:
                self._apply_optimize(loss, startup, ungrouped)
            for index, batch in enumerate(batches):
                with self._restoring_settings():
                    self._apply_optimize(loss, startup, batch, index)
        return [op for op in block.ops if op not in earlier] if block else []

    def _apply_optimize(
        self,
        loss: Tensor | None,
        startup_program: Program | None,
        params_grads: Any,
        param_group_idx: int = 0,
    ) -> None:
        """Clip, add the penalties and update: for a list of pairs, or for a group."""
        self._guard_trace()
        is_group = isinstance(params_grads, dict)
        clip = params_grads.get("grad_clip") if is_group else self._grad_clip
        pairs = _params_of(params_grads)
        with grad_mode(False), NO_POLICY:
            pairs = pairs if clip is None else clip(pairs)
            pairs = self.append_regularization_ops(pairs, self.regularization)
            batch = _with_params(params_grads, pairs)
            if in_static_mode():
                self._pir_create_optimization_pass(batch, param_group_idx)
            else:
                self._create_optimization_pass(batch, param_group_idx)

    def _pir_create_optimization_pass(
        self, parameters_and_grads: Any, param_group_idx: int = 0
    ) -> None:
        self._create_optimization_pass(parameters_and_grads, param_group_idx)

    def _create_optimization_pass(
        self, parameters_and_grads: Any, param_group_idx: int = 0
    ) -> None:
        self._guard_trace()
        current_mode().guard(self._accumulators, self._tensors_in_use)
        block = _block()
        pairs = [pair for pair in _params_of(parameters_and_grads) if not pair[0].stop_gradient]
        self._dtype = self._dtype or next((param.dtype for param, _ in pairs), None)
        self._create_global_learning_rate()
        # First, so that a checkpoint that does not fit fails before anything has moved.
        self._create_state(block, parameters_and_grads, [param for param, _ in pairs])
        if not self._get_auxiliary_var("found_inf"):
            for pair in pairs:
                if pair[1] is not None:
                    self._append_optimize_op(block, _with_params(parameters_and_grads, pair))
        self._finish_update(block, parameters_and_grads)

    def _create_state(self, block: Block, batch: Any, params: list[Tensor]) -> None:
        """Call `_create_accumulators` eagerly, so that the state outlives any trace."""
        done = self._already_create_accumulator
        renamed = {p: key for p in params if (key := self._key(p)) != p.name and key not in done}
        with EAGER:
            # These share another parameter's name, and a subclass may skip a name that it has seen.
            for param, key in renamed.items():
                was_done = param.name in done
                done.discard(param.name)
                self._create_accumulators(block, _with_params(batch, [param]))
                (done.add if was_done else done.discard)(param.name)
                done.add(key)
            others = [param for param in params if param not in renamed]
            self._create_accumulators(block, _with_params(batch, others))

    def _refuse_uncalled_hooks(self) -> None:
        for hook in _UNCALLED_HOOKS + (_MULTI_TENSOR_HOOKS if self._use_multi_tensor else ()):
            if hasattr(self, hook):
                raise UnsupportedError(
                    f"{type(self).__name__} defines {hook}, which pirjax's step never calls",
                    hint="put its work in _create_accumulators, _append_optimize_op or step",
                )

    def _set_auxiliary_var(self, key: str, val: Any) -> None:
        """While "found_inf" is true, steps update nothing."""
        self._auxiliary_vars[key] = val

    def _get_auxiliary_var(self, key: str) -> Any:
        return self._auxiliary_vars.get(key)

    # Penalties

    def append_regularization_ops(
        self, parameters_and_grads: Pairs, regularization: Decay = None
    ) -> Pairs:
        """Return the pairs with the gradient of each parameter's penalty added to its gradient.

        Args:
            parameters_and_grads: A list of (parameter, gradient). A gradient of None stays None.
            regularization: The penalty for parameters without a regularizer of their own: a
                regularizer, or a number for `L2Decay`.
        """
        penalty = as_regularizer(regularization)
        return [
            (param, self._create_regularization_of_grad(param, grad, penalty))
            for param, grad in parameters_and_grads
        ]

    def _create_regularization_of_grad(
        self, param: Tensor, grad: Tensor, regularization: WeightDecayRegularizer | None = None
    ) -> Tensor:
        penalty = getattr(param, "regularizer", None) or regularization
        if penalty is None or grad is None:
            return grad
        if grad.dtype is not param.dtype:
            param = self._master_or_param(param).astype(grad.dtype)
        return grad + penalty(param, grad, _block())

    # What a trace depends on

    def _fingerprint(self) -> Any:
        fields, groups = vars(self), self._dict_groups()
        return (
            [(name, fingerprint(x)) for name, x in fields.items() if name not in ENGINE_STATE],
            [fingerprint(group | {"params": len(group["params"])}) for group in groups],
            _parameter_settings(self._all_parameters()),
        )

    def _tensors_in_use(self) -> Any:
        """Which parameters are frozen and which state exists. Both may change during a trace."""
        tables = *self._accumulators.values(), self._master_weights
        frozen = [param._stop_gradient for param in self._all_parameters()]
        return frozen, [list(map(id, table.values())) for table in tables]

    # Checkpoints

    def state_dict(self) -> dict[str, Any]:
        """The accumulators, master copies and schedule, as in Paddle's `.pdopt` files."""
        if self._shard_state is not None:  # A sharded checkpoint is loaded into these tensors.
            self._create_state_of(_trainable)
        state = self._saved_state()
        if isinstance(self._learning_rate, LRScheduler):
            state[_SCHEDULE] = self._learning_rate.state_dict()
        return state

    def set_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        """Load a `state_dict`. An entry that fits no parameter warns, and a missing one raises."""
        current_mode().forbid_side_effect("set_state_dict()")
        state = dict(state_dict)
        schedule, rate = state.pop(_SCHEDULE, None), self._learning_rate
        if isinstance(rate, LRScheduler) and (schedule or not isinstance(rate, LambdaDecay)):
            UsageError.unless(schedule, f'the state lacks "{_SCHEDULE}", which a scheduler needs')
            rate.set_state_dict(schedule)
        self._load_state(state)
        self._create_loaded_state()

    def _create_loaded_state(self) -> None:
        """Create the accumulators for the loaded entries now, so that a mismatch raises at once."""
        owners, _ = self._owners_of_loaded()
        self._create_state_of(lambda params: [x for x in params if self._key(x) in owners])
        if self._keys and (unowned := self._owners_of_loaded()[1]):
            message = f"this optimizer state belongs to no parameter: {abridged(unowned)}"
            warnings.warn(message, stacklevel=3)

    def _create_state_of(self, choose: Callable[[list[Tensor]], list[Tensor]]) -> None:
        ungrouped = [item for item in self._param_groups if not isinstance(item, dict)]
        for batch in [ungrouped, *self._dict_groups()]:
            if params := choose(_params_of(batch)):
                with self._restoring_settings():
                    self._create_state(_block(), batch, params)

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        self.set_state_dict(state_dict)


def _with_guard(method: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(method)
    def call(self: Optimizer, /, *args: Any, **kwargs: Any) -> Any:
        self._guard_trace()
        with NO_POLICY:
            return method(self, *args, **kwargs)

    return call


def _params_of(batch: Any) -> Any:
    """What a hook's argument holds: a group's "params", or else the argument itself."""
    return batch["params"] if isinstance(batch, dict) else batch


def _with_params(batch: Any, params: Any) -> Any:
    """Put `params` in the form of a hook's argument: into a copy of `batch`, if it is a group."""
    return batch | {"params": params} if isinstance(batch, dict) else params


def _block() -> Block:
    block = current_mode().block
    return (_EAGER_PROGRAM if block is None else block.program).global_block()


def gradients_of(optimizer: Optimizer) -> list[Tensor]:
    """Those that its next step would use, each once."""
    params = dict.fromkeys(_trainable(optimizer._all_parameters()))
    return [grad for _, grad in _with_gradients(params)]


def _with_gradients(params: Iterable[Tensor]) -> Pairs:
    """As in Paddle, a parameter's `main_grad` counts instead of its `grad`."""
    pairs = (
        (p, p.grad if vars(p).get("main_grad") is None else vars(p)["main_grad"]) for p in params
    )
    return [(param, grad) for param, grad in pairs if grad is not None]


def _trainable(params: Iterable[Tensor]) -> list[Tensor]:
    return [param for param in params if not param.stop_gradient]


def _parameter_settings(params: list[Tensor]) -> Any:
    """Fingerprint the parameters' own settings. It must be cheap: each compiled step calls it."""
    fields = list(map(vars, params))
    factors = [(each.get("optimize_attr") or {}).get("learning_rate", 1.0) for each in fields]
    penalties = [each.get("regularizer") for each in fields]
    return (
        list(map(id, params)),
        factors if set(map(type, factors)) <= {float} else fingerprint(factors),
        fingerprint(penalties) if any(penalties) else None,
        [each.get("need_clip") for each in fields],
        [id(each["main_grad"]) for each in fields if "main_grad" in each],
    )
