"""Branches and loops on tensors. They are plain Python when eager, and regions when traced."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from pirjax.errors import ArgumentError, DTypeError
from pirjax.frontend import as_tensor, current_mode

__all__ = ["case", "cond", "switch_case", "while_loop"]

Branch = Callable[[], Any]


def cond(
    pred: Any,
    true_fn: Branch | None = None,
    false_fn: Branch | None = None,
    name: str | None = None,
) -> Any:
    """Return `true_fn()` if a predicate holds, and otherwise `false_fn()`.

    Both must return the same nesting, with tensors of the same types and ranks. Sizes may differ.

    Args:
        pred: A bool tensor of one element.
        true_fn: Takes no arguments. None stands for a function that returns None.
        false_fn: Likewise, for when the predicate is false.
    """
    branches = [_callable(true_fn or (lambda: None)), _callable(false_fn or (lambda: None))]
    return current_mode().cond(pred, *branches)


def case(
    pred_fn_pairs: Sequence[tuple[Any, Branch]],
    default: Branch | None = None,
    name: str | None = None,
) -> Any:
    """Return the result of the first function whose predicate holds.

    Args:
        pred_fn_pairs: A list of (predicate, function) tuples, each part as for `cond`.
        default: Is called if no predicate holds. None means the last function of the list.
    """
    if not all(isinstance(pair, tuple) and len(pair) == 2 for pair in pred_fn_pairs):
        raise DTypeError("pred_fn_pairs must be a list of (predicate, function) tuples")
    if not pred_fn_pairs:
        return _callable(default)()
    (pred, function), *rest = pred_fn_pairs
    if not rest and default is None:
        return _callable(function)()
    return cond(pred, function, lambda: case(rest, default))


def switch_case(
    branch_index: Any,
    branch_fns: Mapping[int, Branch] | Sequence[Any],
    default: Branch | None = None,
    name: str | None = None,
) -> Any:
    """Return the result of the function that an index selects.

    Args:
        branch_index: An integer tensor of one element.
        branch_fns: Functions without arguments, whose results must be alike, as for `cond`: a list
            of them, a list of (index, function) pairs, or a dict by index.
        default: Is called if no index matches. None means the function of the largest index.
    """
    items = branch_fns.items() if isinstance(branch_fns, Mapping) else branch_fns
    pairs: Any = [(i, item) if callable(item) else item for i, item in enumerate(items)]
    if len(functions := dict(pairs)) != len(pairs):
        raise ArgumentError("an index appears twice in branch_fns")
    if as_tensor(branch_index).dtype.is_inexact:
        raise DTypeError("branch_index must be an integer")
    return case([(branch_index == i, functions[i]) for i in sorted(functions)], default)


def while_loop(
    cond: Callable[..., Any],
    body: Callable[..., Any],
    loop_vars: Sequence[Any],
    is_test: bool = False,
    name: str | None = None,
) -> list[Any]:
    """Replace `loop_vars` by `body(*loop_vars)` for as long as `cond(*loop_vars)` holds.

    Args:
        cond: Takes the variables, and returns a bool tensor of one element.
        body: Takes the variables, and returns their next values. Each must keep its type and rank,
            but its sizes may change.
        loop_vars: A list of the first values of one or more variables.
        is_test: Has no effect: it is a hint for Paddle's own executor.

    Returns:
        A list of the variables' last values.
    """
    if not isinstance(loop_vars, (list, tuple)) or not loop_vars:
        raise ArgumentError("loop_vars must be a list of one or more variables")
    _callable(cond), _callable(body)

    def advance(*variables: Any) -> list[Any]:
        result, count = current_mode().convert(body)(*variables), len(variables)
        is_single = not isinstance(result, (list, tuple)) or (count == 1 and len(result) != 1)
        if len(following := [result] if is_single else list(result)) != count:
            raise ArgumentError(f"the body takes {count} variables, but returns {len(following)}")
        return following

    return current_mode().while_loop(current_mode().convert(cond), advance, list(loop_vars))


def _callable(function: Callable[..., Any] | None) -> Callable[..., Any]:
    if not callable(function):
        raise DTypeError(f"expected a function, not {type(function).__name__}")
    return function
