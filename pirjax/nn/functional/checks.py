"""Checks of arguments that also hold in a compiled program."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any

from pirjax.dispatch import Tensor, TensorLike, bind
from pirjax.errors import ArgumentError, PirjaxError, ShapeError
from pirjax.tensor.arguments import sizes


def require(holds: Any, message: str, error: type[PirjaxError] = ArgumentError) -> None:
    """Raise unless a bool, or every element of a tensor, is true. A trace gets an assertion."""
    if isinstance(holds, Tensor):
        try:
            bind("pd_op.assert", holds.all(), None)
        except ArgumentError:
            raise error(message) from None
    elif not holds:
        raise error(message)


def require_shape(x: TensorLike, name: str, shape: Sequence[Any]) -> None:
    found = sizes(x)
    message = f"{name} must have shape {list(shape)}, not {list(found)}"
    require(len(found) == len(shape), message, ShapeError)
    for size, wanted in zip(found, shape):
        require(size == wanted, message, ShapeError)


def require_rank(x: Tensor, name: str, *ranks: int) -> None:
    if x.ndim not in ranks:
        raise ShapeError(f"{name} must have rank {' or '.join(map(str, ranks))}, not {x.ndim}")


def require_choice(name: str, given: Any, choices: Collection[Any]) -> None:
    if given not in choices:
        raise ArgumentError(f"{name} must be one of {', '.join(map(str, choices))}, not {given!r}")


def require_share(name: str, given: float) -> None:
    require(0 <= given <= 1, f"{name} must lie between 0 and 1, not {given}")
