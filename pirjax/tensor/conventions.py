"""Decorators for what Paddle's functions share: argument aliases, `out=` and in-place variants."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar, cast

from pirjax.compiler.symbolic import format_shape, shapes_differ
from pirjax.errors import ArgumentError, DTypeError, ShapeError
from pirjax.frontend import STATE, Tensor, user_line, write
from pirjax.frontend.docstrings import parameter_names
from pirjax.frontend.policy import NO_POLICY

F = TypeVar("F", bound=Callable[..., Any])
P = ParamSpec("P")
R = TypeVar("R")

_ALIASES = {
    "axes": "dim",
    "axis": "dim",
    "epsilon": "eps",
    "label": "target",
    "shape": "size",
    "x": "input",
    "y": "other",
}
"""PyTorch's names for Paddle's parameters, which Paddle accepts as well."""


def aliased(**aliases: str) -> Callable[[F], F]:
    """Accept PyTorch's usual names for the parameters, and those given as `parameter="alias"`."""

    def decorate(function: F) -> F:
        names = parameter_names(function)
        originals = {
            alias: name
            for name, alias in [*_ALIASES.items(), *aliases.items()]
            if name in names and alias not in names
        }

        @functools.wraps(function)
        def call(*args: Any, **kwargs: Any) -> Any:
            if not kwargs:
                return function(*args)
            for alias in originals.keys() & kwargs:
                if originals[alias] in kwargs:
                    raise ArgumentError(f"{originals[alias]} and {alias} name the same argument")
                kwargs[originals[alias]] = kwargs.pop(alias)
            return function(*args, **kwargs)

        return cast(F, call)

    return decorate


def public(function: F) -> F:
    """Accept PyTorch's usual names for the parameters, and `out=`, where the result is stored."""
    accepting = aliased()(function)
    if "out" in parameter_names(function):
        return accepting

    @functools.wraps(function)
    def call(*args: Any, out: Any = None, **kwargs: Any) -> Any:
        result = accepting(*args, **kwargs) if kwargs else function(*args)
        return result if out is None else _stored(out, result)

    return cast(F, call)


def store(out: Any, result: R) -> R:
    """Write a result into `out`, if that is given, or each of several into its counterpart."""
    return result if out is None else cast(R, _stored(out, result))


def _stored(out: Any, result: Any) -> Any:
    if isinstance(result, Tensor) and isinstance(out, Tensor):
        if STATE.mode.has_values and STATE.records_gradients and out.is_leaf:
            out.stop_gradient = True  # Unlike an update in place, this may overwrite a leaf.
        write(out, result)
        return out
    is_several = isinstance(out, (list, tuple)) and isinstance(result, (list, tuple))
    if not is_several or len(out) != len(result):
        wanted = f"{len(result)} tensors" if isinstance(result, (list, tuple)) else "a tensor"
        raise DTypeError(f"out must be {wanted}, not {type(out).__name__}")
    return getattr(result, "_make", type(result))(map(_stored, out, result))


def in_place(function: Callable[P, Tensor]) -> Callable[P, Tensor]:
    """The variant of `function` that stores the result in the first argument, which it must fit."""
    name, first = f"{function.__name__}_", parameter_names(function)[0]

    @functools.wraps(function)
    def update(*args: P.args, **kwargs: P.kwargs) -> Tensor:
        with NO_POLICY:
            result = function(*args, **kwargs)
        x = args[0] if args else kwargs[first if first in kwargs else _ALIASES[first]]
        return overwrite(cast(Tensor, x), result, name)

    update.__name__ = update.__qualname__ = name
    sections = "".join((function.__doc__ or "").partition("\n")[1:])
    update.__doc__ = f"`{function.__name__}`, updating {first} in place.{sections}"
    return update


def overwrite(x: Tensor, result: Tensor, name: str) -> Tensor:
    """Store the result of the in-place function `name` in x, whose shape and type it must have."""
    if result.dtype is not x.dtype:
        message = f"{name} cannot store {result.dtype.label} in a tensor of {x.dtype.label}"
        raise DTypeError(message).within(user_line())
    if shapes_differ(x.meta.shape, result.meta.shape):
        shapes = format_shape(result.meta.shape), format_shape(x.meta.shape)
        message = "{} cannot store a result of shape {} in a tensor of shape {}"
        raise ShapeError(message.format(name, *shapes)).within(user_line())
    write(x, result)
    return x
