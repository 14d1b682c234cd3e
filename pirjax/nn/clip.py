"""Gradient clipping, for an optimizer's `grad_clip` argument."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from pirjax import _C_ops
from pirjax.compiler import dtypes
from pirjax.errors import UnsupportedError, UsageError
from pirjax.frontend import Tensor, grad_mode, in_static_mode, write
from pirjax.nn.guards import GuardedOnRead

__all__ = ["ClipGradByGlobalNorm", "ClipGradByNorm", "ClipGradByValue"]

Pairs: TypeAlias = list[tuple[Tensor, Tensor]]
"""Parameters, each with its gradient."""


def clip_by_norm(x: Tensor, max_norm: float, name: str | None = None) -> Tensor:
    """Scale x down to a Euclidean norm of `max_norm`, if it has a larger one."""
    return _C_ops.clip_by_norm(x, max_norm)


def _squared_l2_norm(x: Tensor) -> Tensor:
    """This is private in Paddle, but the gradient clips in its model libraries import it."""
    return _C_ops.squared_l2_norm(x)


class ClipGradBase(GuardedOnRead):
    """Maps (parameter, gradient) pairs to clipped ones. A subclass defines `_dygraph_clip`.

    That method is used in eager and traced code, and in static programs too unless the subclass
    also defines `_pir_clip`.
    """

    def __call__(self, params_grads: Iterable[tuple[Tensor, Any]]) -> Pairs:
        with grad_mode(False):
            clip = self._pir_clip if in_static_mode() else self._dygraph_clip
            return clip(list(params_grads))

    def _dygraph_clip(self, params_grads: Pairs) -> Pairs:
        raise NotImplementedError(f"{type(self).__name__} must define _dygraph_clip")

    def _pir_clip(self, params_grads: Pairs) -> Pairs:
        is_built_in = self._dygraph_clip.__module__ == __name__
        for hook in "_static_clip", "_process_context", "_create_operators":
            if is_built_in and hasattr(self, hook):
                raise UnsupportedError(
                    f"{type(self).__name__}.{hook} is for a ProgramDesc, and programs are in PIR",
                    hint="define _pir_clip or _dygraph_clip",
                )
        return self._dygraph_clip(params_grads)


GradientClipBase = ClipGradBase


def _clip_wanted(params_grads: Pairs, clip: Callable[[list[Tensor]], list[Tensor]]) -> Pairs:
    """Apply `clip` to the gradients of the parameters that have `need_clip`, all at once."""
    pairs = [(param, grad) for param, grad in params_grads if grad is not None]
    chosen = [i for i, (param, _) in enumerate(pairs) if getattr(param, "need_clip", True)]
    if chosen:
        with grad_mode(False):
            for i, grad in zip(chosen, clip([pairs[i][1] for i in chosen])):
                pairs[i] = pairs[i][0], grad
    return pairs


class ClipGradByValue(ClipGradBase):
    """Clamp each element of each gradient to [min, max].

    Args:
        max: The greatest value that an element keeps.
        min: The least. None means `-max`, and `max` must then be positive.
    """

    def __init__(self, max: float, min: float | None = None) -> None:
        UsageError.unless(min is not None or max > 0, f"max alone must be positive, not {max}")
        self.max, self.min = float(max), float(-max if min is None else min)

    def _dygraph_clip(self, params_grads: Pairs) -> Pairs:
        return _clip_wanted(params_grads, lambda gs: [g.clip(self.min, self.max) for g in gs])


class ClipGradByNorm(ClipGradBase):
    """Limit the Euclidean norm of each gradient on its own."""

    def __init__(self, clip_norm: float) -> None:
        self.clip_norm = float(clip_norm)

    def _dygraph_clip(self, params_grads: Pairs) -> Pairs:
        return self._clip_gradients(params_grads)

    def _clip_gradients(self, params_grads: Pairs) -> Pairs:
        return _clip_wanted(params_grads, lambda gs: [clip_by_norm(g, self.clip_norm) for g in gs])


class ClipGradByGlobalNorm(ClipGradBase):
    """Limit the Euclidean norm of all gradients together, scaling them by one factor.

    As in Paddle, `.grad` itself is scaled unless it is 0-D.

    Args:
        clip_norm: The limit for the norm of all the gradients, taken as one vector.
        group_name: Is only a label.
        auto_skip_clip: Leave the gradients unscaled if their norm is NaN. Otherwise the NaN spreads
            to all of them.
    """

    def __init__(
        self, clip_norm: float, group_name: str = "default_group", auto_skip_clip: bool = False
    ) -> None:
        self.clip_norm = float(clip_norm)
        self.group_name, self.auto_skip_clip = group_name, auto_skip_clip

    def _dygraph_clip(self, params_grads: Pairs) -> Pairs:
        return _clip_wanted(params_grads, self._scaled)

    def _scaled(self, grads: list[Tensor]) -> list[Tensor]:
        is_double = any(grad.dtype is dtypes.float64 for grad in grads)
        dtype = dtypes.float64 if is_double else dtypes.float32
        squares = [_squared_l2_norm(grad.astype(dtype)) for grad in grads]
        norm = _C_ops.concat(squares, 0).sum().sqrt()
        larger = _C_ops.fmax if self.auto_skip_clip else _C_ops.maximum
        factor = self.clip_norm / larger(norm, _C_ops.full([], self.clip_norm, dtype))
        clipped = [grad * factor.astype(grad.dtype) for grad in grads]
        if not in_static_mode():
            for grad, value in zip(grads, clipped):
                if grad.ndim:
                    write(grad, value)
        return clipped
