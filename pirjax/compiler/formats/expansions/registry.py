"""The table of expansions, and the `Emitter` with which they build ops."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from pirjax.compiler.dtypes import DType
from pirjax.compiler.ir import Value
from pirjax.compiler.nests import listed
from pirjax.compiler.ops import Builder
from pirjax.errors import FormatError, UnsupportedError

F = TypeVar("F", bound=Callable[..., Any])


class Emitter:
    """Adds ops of the dialect `pd_op`. Its helpers add nothing where nothing would change."""

    def __init__(self, builder: Builder) -> None:
        self.builder = builder

    def __call__(self, name: str, /, *tensors: Any, **attrs: Any) -> Value:
        """Add an op, and return its first result."""
        return self.builder.one(f"pd_op.{name}", *tensors, **attrs)

    def all(self, name: str, /, *tensors: Any, **attrs: Any) -> list[Any]:
        return self.builder.emit(f"pd_op.{name}", *tensors, **attrs)

    def cast(self, x: Value, dtype: DType) -> Value:
        return x if x.dtype is dtype else self("cast", x, dtype=dtype)

    def plus(self, x: Value, y: Value | None) -> Value:
        return self("add", x, self.cast(y, x.dtype)) if y else x

    def times(self, x: Value, factor: float) -> Value:
        return x if factor == 1 else self("scale", x, scale=factor)

    def dropout(self, x: Value, p: float, is_test: bool, mode: str, seed: int | None) -> Value:
        """A `seed` fixes the mask."""
        if not p:
            return x
        fixing = {"seed": seed or 0, "fix_seed": seed is not None}
        return self("dropout", x, None, p=p, is_test=is_test, mode=mode, **fixing)


@dataclass(frozen=True)
class Expansion:
    """A function that takes an `Emitter`, an op's operands in order, and its attributes by name.

    It returns the first result, or a list of the first few with None for any that it leaves out.
    """

    function: Callable[..., Any]
    results: tuple[str, ...]
    lists: tuple[str, ...]
    """The operands that are lists of tensors."""
    ignores: tuple[str, ...]
    """The attributes that have no effect on the results."""
    order: tuple[str, ...]
    """The operands, if the op has them in another order than the function."""
    forwards: tuple[str, ...]
    """The attributes that the function takes as `**attrs`, and hands to the op that it adds."""

    @cached_property
    def _signature(self) -> inspect.Signature:
        return inspect.signature(self.function)

    @cached_property
    def operands(self) -> tuple[str, ...]:
        _, *parameters = self._signature.parameters.values()
        return self.order or tuple(p.name for p in parameters if p.kind is p.POSITIONAL_OR_KEYWORD)

    @cached_property
    def attrs(self) -> tuple[str, ...]:
        parameters = self._signature.parameters.values()
        return *(p.name for p in parameters if p.kind is p.KEYWORD_ONLY), *self.forwards

    def apply(
        self, emit: Emitter, operands: Sequence[Any], attrs: Mapping[str, Any]
    ) -> list[Value | None]:
        if any(operands[len(self.operands) :]):
            raise UnsupportedError(f"only the operands {', '.join(self.operands)} are supported")
        given = {name: x for name, x in zip(self.operands, operands) if x} | dict(attrs)
        for name in (*self.operands, *self.attrs):
            parameter = self._signature.parameters.get(name)
            if name not in given and parameter and parameter.default is parameter.empty:
                raise FormatError(f"{name} is missing")
        return listed(self.function(emit, **given))


EXPANSIONS: dict[str, Expansion] = {}
"""By the op's name without its dialect."""


def expands(
    *names: str,
    results: str = "out",
    lists: str = "",
    ignores: str = "",
    order: str = "",
    forwards: str = "",
) -> Callable[[F], F]:
    """Register an expansion. The keywords each list names, with spaces between them."""

    def register(function: F) -> F:
        fields = (tuple(text.split()) for text in (results, lists, ignores, order, forwards))
        EXPANSIONS.update(dict.fromkeys(names, Expansion(function, *fields)))
        return function

    return register


def refuse(**options: object) -> None:
    """Raise if any of these operands or attributes is in use."""
    if used := [name for name, is_used in options.items() if is_used]:
        raise UnsupportedError(f"it uses {', '.join(used)}, which is not supported")


def constant_elements(name: str, values: Sequence[Value]) -> list[Any]:
    """The elements of operands that stand for the attribute `name`, which must be a constant."""
    data = [item for value in values for item in getattr(value.meta, "data", None) or [None]]
    if not all(isinstance(item, (int, float)) for item in data):
        raise UnsupportedError(f"{name} must be a constant, but is computed by the program")
    return data
