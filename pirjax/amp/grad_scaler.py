"""Loss scaling, which keeps small gradients from vanishing in float16.

What changes from step to step is kept in tensors and decided on the device, so that a whole step
compiles to one program.
"""

from __future__ import annotations

import enum
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from pirjax import _C_ops
from pirjax.compiler import dtypes
from pirjax.errors import UsageError
from pirjax.frontend import (
    EAGER,
    Tensor,
    args_from,
    current_mode,
    grad_mode,
    in_static_mode,
    to_device,
    unique_name,
    write,
)
from pirjax.frontend.policy import NO_POLICY
from pirjax.nn.guards import Guarded
from pirjax.optimizer import Optimizer
from pirjax.optimizer.accumulators import working_dtype
from pirjax.optimizer.base import gradients_of
from pirjax.optimizer.skipping import skipped_if

_SETTINGS = "incr_ratio", "decr_ratio", "incr_every_n_steps", "decr_every_n_nan_or_inf"


class OptimizerState(enum.Enum):
    """How far an optimizer has come since the scale was last updated."""

    INIT = 0
    UNSCALED = 1
    STEPPED = 2


class _Progress(NamedTuple):
    state: OptimizerState
    overflowed: Tensor


class AmpScaler(Guarded):
    """Scales the loss up and its gradients down again, and skips the steps in which they overflow.

    Args:
        enable: If False, nothing is scaled or skipped.
        init_loss_scaling: The first scale.
        incr_ratio: The factor by which the scale grows, above 1.
        decr_ratio: The factor by which it shrinks, below 1.
        incr_every_n_steps: It grows after so many steps in a row with finite gradients.
        decr_every_n_nan_or_inf: It shrinks after so many skipped steps in a row.
        use_dynamic_loss_scaling: If False, the scale stays as it is.
    """

    def __init__(
        self,
        enable: bool = True,
        init_loss_scaling: float = 2.0**15,
        incr_ratio: float = 2.0,
        decr_ratio: float = 0.5,
        incr_every_n_steps: int = 1000,
        decr_every_n_nan_or_inf: int = 1,
        use_dynamic_loss_scaling: bool = True,
    ) -> None:
        self._enable = enable
        self._use_dynamic_loss_scaling = enable and use_dynamic_loss_scaling
        self._init_loss_scaling = init_loss_scaling if enable else 1.0
        self.set_incr_ratio(incr_ratio)
        self.set_decr_ratio(decr_ratio)
        self._incr_every_n_steps = incr_every_n_steps
        self._decr_every_n_nan_or_inf = decr_every_n_nan_or_inf
        self._scale = _state("loss_scaling", np.array([self._init_loss_scaling], np.float32))
        self._incr_count = _state("num_good_steps", np.int32(0))
        self._decr_count = _state("num_bad_steps", np.int32(0))
        self._found_inf = self._cache_found_inf = _state("found_inf", np.bool_(False))
        """Whether any optimizer's gradients have overflowed in the latest step."""
        self._progress: dict[int, _Progress] = {}
        """By the id of each optimizer whose gradients have been unscaled since the last update."""

    def scale(self, var: Tensor) -> Tensor:
        """Multiply the loss by the scale. As in Paddle, a 0-D loss comes back with shape [1]."""
        if not isinstance(var, Tensor):
            raise UsageError(f"the loss must be a tensor, not {type(var).__name__}")
        self._guard_trace()
        if not self._enable:
            return var
        with NO_POLICY:
            return var * self._scale

    def minimize(self, optimizer: Optimizer, *args: Any, **kwargs: Any) -> Any:
        """Unscale, call the optimizer's `minimize` unless that overflowed, and update the scale.

        Args:
            optimizer: Its parameters have the gradients of the scaled loss.
            *args: For its `minimize`, beginning with the scaled loss.
            **kwargs: Likewise.
        """
        self._guard_trace()
        if not self._enable:
            return optimizer.minimize(*args, **kwargs)
        with skipped_if(self._begin_step(optimizer), optimizer):
            result = optimizer.minimize(*args, **kwargs)
        self._update()
        return result

    def _begin_step(self, optimizer: Optimizer) -> Tensor:
        """Returns whether to skip the step."""
        if id(optimizer) not in self._progress:
            self._unscale(optimizer)
        state, overflowed = self._progress[id(optimizer)]
        if state is OptimizerState.STEPPED:
            raise UsageError("step() has already been called since the last update()")
        self._progress[id(optimizer)] = _Progress(OptimizerState.STEPPED, overflowed)
        return overflowed

    def _unscale(self, optimizer: Optimizer) -> None:
        self._guard_trace()
        if not self._enable:
            return
        if in_static_mode():
            raise UsageError("a static program has no loss scaling", hint="use jit.to_static")
        if (progress := self._progress.get(id(optimizer))) is not None:
            earlier = "step()" if progress.state is OptimizerState.STEPPED else "unscale_()"
            raise UsageError(f"{earlier} has already been called since the last update()")
        with NO_POLICY, grad_mode(False):
            factor = self._scale.reshape([]).reciprocal()
            finite = [_unscaled(grad, factor) for grad in gradients_of(optimizer)]
            overflowed = ~_C_ops.stack(finite or [_C_ops.full([], True, dtypes.bool_)], 0).all()
            write(self._found_inf, self._found_inf | overflowed if self._progress else overflowed)
        self._progress[id(optimizer)] = _Progress(OptimizerState.UNSCALED, overflowed)

    def _update(self) -> None:
        self._guard_trace()
        self._progress.clear()
        if not self._use_dynamic_loss_scaling:
            return
        with NO_POLICY, grad_mode(False):
            failed, scale = self._found_inf.astype(dtypes.int32), self._scale
            good, bad = (self._incr_count + 1) * (1 - failed), (self._decr_count + 1) * failed
            grows = (good >= self._incr_every_n_steps) & ~self._found_inf
            shrinks = (bad >= self._decr_every_n_nan_or_inf) & self._found_inf
            larger = scale * self._incr_ratio
            scale = _C_ops.where(grows & larger.isfinite(), larger, scale)
            write(self._scale, _C_ops.where(shrinks, scale * self._decr_ratio, scale))
            write(self._incr_count, good * (~grows).astype(dtypes.int32))
            write(self._decr_count, bad * (~shrinks).astype(dtypes.int32))

    # Settings

    def is_enable(self) -> bool:
        return self._enable

    def is_use_dynamic_loss_scaling(self) -> bool:
        return self._use_dynamic_loss_scaling

    def get_init_loss_scaling(self) -> float:
        return self._init_loss_scaling

    def set_init_loss_scaling(self, new_init_loss_scaling: float) -> None:
        """This sets the present scale too."""
        current_mode().forbid_side_effect("set_init_loss_scaling()")
        self._init_loss_scaling = new_init_loss_scaling
        self._scale.hold(to_device([new_init_loss_scaling], dtypes.float32))

    def get_incr_ratio(self) -> float:
        return self._incr_ratio

    def set_incr_ratio(self, new_incr_ratio: float) -> None:
        UsageError.unless(new_incr_ratio > 1, f"incr_ratio must be above 1, not {new_incr_ratio}")
        self._incr_ratio = new_incr_ratio

    def get_decr_ratio(self) -> float:
        return self._decr_ratio

    def set_decr_ratio(self, new_decr_ratio: float) -> None:
        UsageError.unless(new_decr_ratio < 1, f"decr_ratio must be below 1, not {new_decr_ratio}")
        self._decr_ratio = new_decr_ratio

    def get_incr_every_n_steps(self) -> int:
        return self._incr_every_n_steps

    def set_incr_every_n_steps(self, new_incr_every_n_steps: int) -> None:
        self._incr_every_n_steps = new_incr_every_n_steps

    def get_decr_every_n_nan_or_inf(self) -> int:
        return self._decr_every_n_nan_or_inf

    def set_decr_every_n_nan_or_inf(self, new_decr_every_n_nan_or_inf: int) -> None:
        self._decr_every_n_nan_or_inf = new_decr_every_n_nan_or_inf

    # Checkpoints

    def state_dict(self) -> dict[str, Any]:
        """The scale, the counts and the settings, as in Paddle. It is empty unless enabled."""
        if not self._enable:
            return {}
        return {
            "scale": self._scale.numpy(),
            **{name: getattr(self, f"_{name}") for name in _SETTINGS},
            "incr_count": int(self._incr_count),
            "decr_count": int(self._decr_count),
            "use_dynamic_loss_scaling": self._use_dynamic_loss_scaling,
        }

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        """Go on from a `state_dict`. Compiled steps see the loaded scale and counts."""
        if not self._enable:
            return
        if not state_dict:
            raise UsageError("the state is empty, as that of a scaler that was not enabled is")
        self.set_init_loss_scaling(np.asarray(state_dict["scale"]).item())
        for name in *_SETTINGS, "use_dynamic_loss_scaling":
            setattr(self, f"_{name}", state_dict[name])
        self._incr_count.hold(to_device(state_dict["incr_count"], dtypes.int32))
        self._decr_count.hold(to_device(state_dict["decr_count"], dtypes.int32))


@args_from(AmpScaler)
class GradScaler(AmpScaler):
    """Loss scaling: `scale(loss).backward()`, then `step(optimizer)`, and then `update()`."""

    def __init__(
        self,
        enable: bool = True,
        init_loss_scaling: float = 2.0**16,
        incr_ratio: float = 2.0,
        decr_ratio: float = 0.5,
        incr_every_n_steps: int = 2000,
        decr_every_n_nan_or_inf: int = 1,
        use_dynamic_loss_scaling: bool = True,
    ) -> None:
        steps = incr_every_n_steps, decr_every_n_nan_or_inf
        super().__init__(
            enable, init_loss_scaling, incr_ratio, decr_ratio, *steps, use_dynamic_loss_scaling
        )

    def unscale_(self, optimizer: Optimizer) -> None:
        """Divide the optimizer's gradients by the scale now, so as to read or clip them."""
        self._unscale(optimizer)

    def step(self, optimizer: Optimizer) -> None:
        """Unscale if that is still to do, and step unless a gradient has an infinity or a NaN."""
        self._guard_trace()
        if not self._enable:
            optimizer.step()
            return
        with skipped_if(self._begin_step(optimizer), optimizer):
            optimizer.step()
        if not self._use_dynamic_loss_scaling:
            del self._progress[id(optimizer)]

    def update(self) -> None:
        """Grow or shrink the scale, once all optimizers have stepped."""
        self._update()


def _state(name: str, value: Any) -> Tensor:
    with EAGER:
        tensor = Tensor(np.asarray(value))
    tensor.name, tensor.persistable = unique_name(name), True
    return tensor


def _unscaled(grad: Tensor, factor: Tensor) -> Tensor:
    """Multiply a gradient in place. Returns whether all of it is finite."""
    write(grad, (grad.astype(working_dtype(grad.dtype)) * factor).astype(grad.dtype))
    return grad.isfinite().all()
