"""Argument checks. In a program, those on elements or open sizes are made each time it runs."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any

from pirjax import _C_ops
from pirjax.errors import ArgumentError, PirjaxError, ShapeError
from pirjax.frontend import Tensor, TensorLike, TracedTensor, as_tensor, bind, user_line
from pirjax.tensor.arguments import sizes


def require(condition: object, rule: str, error: type[PirjaxError] = ArgumentError) -> None:
    """Make the call raise unless a bool, or every element of a tensor, is true."""
    holds = _C_ops.all(condition) if isinstance(condition, Tensor) else condition
    if isinstance(holds, TracedTensor):
        bind("pd_op.assert", holds, None, message=rule)
    elif not holds:
        raise error(rule).within(user_line())


def require_choice(name: str, given: object, choices: Collection[object]) -> None:
    if given not in choices:
        listed = ", ".join(map(str, choices))
        raise ArgumentError(f"{name} must be one of {listed}, not {given!r}").within(user_line())


def require_at_least(name: str, given: Any, least: int) -> None:
    if given < least:
        raise ArgumentError(f"{name} must be {least} or more, not {given}").within(user_line())


def require_share(name: str, given: float) -> None:
    require(0 <= given <= 1, f"{name} must lie between 0 and 1, not {given}")


def require_rank(x: TensorLike, name: str, *ranks: int) -> None:
    if (rank := as_tensor(x).ndim) not in ranks:
        listed = " or ".join(map(str, ranks))
        raise ShapeError(f"{name} must have rank {listed}, not {rank}").within(user_line())


def require_least_rank(x: TensorLike, name: str, least: int) -> None:
    rank = as_tensor(x).ndim
    require(rank >= least, f"{name} must have rank {least} or more, not {rank}", ShapeError)


def require_shape(x: TensorLike, name: str, shape: Sequence[Any]) -> None:
    found = sizes(x)
    message = f"{name} must have shape {list(shape)}, not {found}"
    require(len(found) == len(shape), message, ShapeError)
    for size, wanted in zip(found, shape):
        require(size == wanted, message, ShapeError)
