"""Limits on gradients, for an optimizer's `grad_clip`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeAlias

from pirjax import _C_ops, dtypes
from pirjax.dispatch import STATE, Tensor, grad_mode, write
from pirjax.errors import UsageError

__all__ = ["ClipGradByGlobalNorm", "ClipGradByNorm", "ClipGradByValue"]

Pairs: TypeAlias = list[tuple[Tensor, Tensor]]
"""Parameters, each with its gradient."""


def clip_by_norm(x: Tensor, max_norm: float, name: str | None = None) -> Tensor:
    """Scale x down to a Euclidean norm of `max_norm`, if it has a larger one."""
    return _C_ops.clip_by_norm(x, max_norm)


class ClipGradBase:
    """Maps (parameter, gradient) pairs to clipped ones. It skips parameters without `need_clip`."""

    def __call__(self, params_grads: Iterable[tuple[Tensor, Tensor | None]]) -> Pairs:
        pairs = [(param, grad) for param, grad in params_grads if grad is not None]
        chosen = [i for i, (param, _) in enumerate(pairs) if getattr(param, "need_clip", True)]
        if chosen:
            with grad_mode(False):
                for i, grad in zip(chosen, self._clipped([pairs[i][1] for i in chosen])):
                    pairs[i] = pairs[i][0], grad
        return pairs

    def _clipped(self, grads: list[Tensor]) -> list[Tensor]:
        raise NotImplementedError


class ClipGradByValue(ClipGradBase):
    """Clamp each element to [min, max]. `min` defaults to `-max`."""

    def __init__(self, max: float, min: float | None = None) -> None:
        UsageError.unless(min is not None or max > 0, f"max alone must be positive, not {max}")
        self.max, self.min = float(max), float(-max if min is None else min)

    def _clipped(self, grads: list[Tensor]) -> list[Tensor]:
        return [grad.clip(self.min, self.max) for grad in grads]


class ClipGradByNorm(ClipGradBase):
    """Limit the Euclidean norm of each gradient on its own."""

    def __init__(self, clip_norm: float) -> None:
        self.clip_norm = float(clip_norm)

    def _clipped(self, grads: list[Tensor]) -> list[Tensor]:
        return [clip_by_norm(grad, self.clip_norm) for grad in grads]


class ClipGradByGlobalNorm(ClipGradBase):
    """Limit the Euclidean norm of all gradients together, scaling them by one factor.

    As in Paddle, `.grad` itself is scaled unless it is 0-D. `group_name` and `auto_skip_clip`
    change no result.
    """

    def __init__(
        self, clip_norm: float, group_name: str = "default_group", auto_skip_clip: bool = False
    ) -> None:
        self.clip_norm = float(clip_norm)
        self.group_name, self.auto_skip_clip = group_name, auto_skip_clip

    def _clipped(self, grads: list[Tensor]) -> list[Tensor]:
        is_double = any(grad.dtype is dtypes.float64 for grad in grads)
        dtype = dtypes.float64 if is_double else dtypes.float32
        squares = [_C_ops.squared_l2_norm(grad.astype(dtype)) for grad in grads]
        norm = _C_ops.concat(squares, 0).sum().sqrt()
        factor = self.clip_norm / norm.maximum(_C_ops.full([], self.clip_norm, dtype))
        clipped = [grad * factor.astype(grad.dtype) for grad in grads]
        if not STATE.is_static:
            for grad, value in zip(grads, clipped):
                if grad.ndim:
                    write(grad, value)
        return clipped
