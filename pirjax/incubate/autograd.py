"""Products of a function's Jacobian with vectors. They can be differentiated in turn."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pirjax.autograd import grad
from pirjax.compiler.nests import listed
from pirjax.frontend import Tensor, as_tensor
from pirjax.frontend.autodiff.api import Tensors
from pirjax.tensor import zeros_like

__all__ = ["jvp", "vjp"]


def vjp(func: Callable[..., Any], xs: Tensors, v: Tensors | None = None) -> tuple[Any, Any]:
    """Call a function, and multiply its Jacobian by `v` from the left.

    Args:
        func: Gives a tensor or a sequence of them.
        xs: Its argument, or a sequence of its arguments.
        v: A tensor shaped like each result. None stands for ones.

    Returns:
        The function's results, and the product: a tensor, or a tuple of them, like `xs`.
    """
    inputs = list(map(_variable, listed(xs)))
    ys = func(*inputs)
    return ys, _like(xs, _pull_back(ys, inputs, v))


def jvp(func: Callable[..., Any], xs: Tensors, v: Tensors | None = None) -> tuple[Any, Any]:
    """Call a function, and multiply its Jacobian by `v` from the right.

    Args:
        func: Gives a tensor or a sequence of them.
        xs: Its argument, or a sequence of its arguments.
        v: A tensor shaped like each argument. None stands for ones.

    Returns:
        The function's results, and the product: a tensor, or a tuple of them, like the results.
    """
    inputs = list(map(_variable, listed(xs)))
    ys = func(*inputs)
    # A backward pass is linear in its seeds, so a backward pass through it is its transpose.
    seeds = [_variable(zeros_like(y)) for y in listed(ys)]
    return ys, _like(ys, _pull_back(_pull_back(ys, inputs, seeds), seeds, v))


def _variable(x: Tensor) -> Tensor:
    """A copy that has a gradient of its own, even if x is given twice or `func` closes over it."""
    copy = as_tensor(x).clone()
    copy.stop_gradient = False
    return copy


def _pull_back(ys: Tensors, xs: list[Tensor], seeds: Tensors | None) -> list[Tensor]:
    found = grad(ys, xs, seeds, create_graph=True, allow_unused=True)
    return [zeros_like(x) if gradient is None else gradient for x, gradient in zip(xs, found)]


def _like(structure: object, tensors: list[Tensor]) -> Any:
    return tuple(tensors) if isinstance(structure, (list, tuple)) else tensors[0]
