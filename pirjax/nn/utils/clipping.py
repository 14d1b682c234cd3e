"""Clipping the `.grad` of parameters in place."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

from pirjax import _C_ops
from pirjax.errors import GradientError, UsageError
from pirjax.frontend import Tensor, constant, grad_mode, in_static_mode, write
from pirjax.tensor.checks import require_choice

__all__ = ["clip_grad_norm_", "clip_grad_value_"]


def clip_grad_norm_(
    parameters: Iterable[Tensor] | Tensor,
    max_norm: float,
    norm_type: float = 2.0,
    error_if_nonfinite: bool = False,
) -> Tensor:
    """Scale the gradients to a joint norm of at most `max_norm`, and return the norm they had.

    Args:
        parameters: A tensor or several, whose `.grad` is changed in place. Those without one are
            skipped.
        max_norm: The limit for the norm of all the gradients, taken as one vector.
        norm_type: The order of the norm: 0, 1, 2 or infinity.
        error_if_nonfinite: Raise `GradientError` if the norm is NaN or infinite. It reads the
            norm's value, so it waits for the device.
    """
    require_choice("norm_type", norm_type, (0, 1, 2, math.inf))
    grads = _gradients(parameters)
    if not grads:
        return constant(0.0)

    def norm(x: Tensor) -> Tensor:
        return _C_ops.p_norm(x.reshape([-1]), float(norm_type), 0)

    with grad_mode(False):
        total = norm(_C_ops.stack(list(map(norm, grads)), 0))
        if error_if_nonfinite and not math.isfinite(total):
            raise GradientError(f"the gradients cannot be clipped: their norm is {float(total)}")
        factor = (float(max_norm) / (total + 1e-6)).clip(max=1.0)
        for grad in grads:
            write(grad, grad * factor)
    return total


def clip_grad_value_(parameters: Iterable[Tensor] | Tensor, clip_value: float) -> None:
    """Clamp each element of the gradients to [-clip_value, clip_value].

    Args:
        parameters: A tensor or several, whose `.grad` is changed in place. Those without one are
            skipped.
        clip_value: The greatest magnitude that an element keeps.
    """
    with grad_mode(False):
        for grad in _gradients(parameters):
            write(grad, grad.clip(-float(clip_value), float(clip_value)))


def _gradients(parameters: Iterable[Tensor] | Tensor) -> list[Tensor]:
    if in_static_mode():
        raise UsageError("a static program has no .grad", hint="give the optimizer a grad_clip")
    listed: Any = [parameters] if isinstance(parameters, Tensor) else parameters
    return [param.grad for param in listed if param.grad is not None]
