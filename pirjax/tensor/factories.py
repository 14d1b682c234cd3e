"""The keywords that the functions which make a new tensor have in common."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numpy as np

from pirjax.errors import UnsupportedError
from pirjax.frontend import SymbolicSize, Tensor, TensorLike, TracedTensor, current_mode
from pirjax.runtime import DeviceLike, find_device
from pirjax.tensor.conventions import aliased, store

F = TypeVar("F", bound=Callable[..., Tensor])

Scalar: TypeAlias = TensorLike
"""A number, or a tensor with one element."""

_SIZES = (int, np.integer, SymbolicSize, Tensor)


def factory(function: F) -> F:
    """Accept `out`, `device`, `requires_grad` and `pin_memory`, and `f(2, 3)` for `f([2, 3])`."""
    accepting = aliased(num_rows="n", num_columns="m", stop="end", num="steps")(function)
    takes_sizes = function.__code__.co_varnames[:2] == ("shape", "dtype")

    @functools.wraps(function)
    def call(
        *args: Any,
        out: Tensor | None = None,
        device: DeviceLike = None,
        requires_grad: bool = False,
        pin_memory: bool = False,
        **kwargs: Any,
    ) -> Tensor:
        if pin_memory:
            raise UnsupportedError(f"{function.__name__}: JAX offers no pinned memory")
        if takes_sizes and len(args) > 1 and isinstance(args[1], _SIZES):
            args = (list(args),)
        tensor = store(out, _placed(accepting(*args, **kwargs), device))
        if requires_grad:
            tensor.stop_gradient = False
        return tensor

    return cast(F, call)


def _placed(tensor: Tensor, device: DeviceLike) -> Tensor:
    """A program runs on one device as a whole, so in a trace the device need only exist."""
    if device is None:
        return tensor
    found = find_device(device)
    return tensor if isinstance(tensor, TracedTensor) else current_mode().copy(tensor, None, found)
