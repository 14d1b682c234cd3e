"""Reaching the weights of static programs by name."""

from __future__ import annotations

import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Self

from pirjax.dispatch import Tensor, as_tensor, tracing
from pirjax.dispatch.tensor import NDArray
from pirjax.errors import UnsupportedError
from pirjax.ops import Program
from pirjax.static.graph import default_main_program

__all__ = ["Scope", "global_scope", "scope_guard"]


class Variable:
    """A weight, which `np.array` reads and `set` writes."""

    def __init__(self, weight: Tensor) -> None:
        self._weight = weight

    def get_tensor(self) -> Self:
        return self

    def shape(self) -> list[int]:
        return list(self._weight.shape)

    def set(self, array: Any, place: object = None) -> None:
        with tracing(None):
            self._weight.set_value(array)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray:
        with tracing(None):
            return self._weight.__array__(dtype)


class Scope:
    """The weights of the default program, and of the programs that have run in this scope.

    A program has one set of weights, so one that writes to them can run in only one scope.
    """

    def __init__(self) -> None:
        self._programs: weakref.WeakSet[Program] = weakref.WeakSet()

    def adopt(self, program: Program) -> None:
        if _SCOPE_OF.setdefault(program, self) is not self and program.ops_with("write"):
            raise UnsupportedError(
                "this program has run in another scope, and cannot keep a state for each",
                hint="run copy.deepcopy(program), which has weights of its own",
            )
        self._programs.add(program)

    def find_var(self, name: str) -> Variable | None:
        programs = default_main_program(), *self._programs
        found = [program.weights[name] for program in programs if name in program.weights]
        return Variable(as_tensor(found[0])) if found else None


_SCOPE_OF: weakref.WeakKeyDictionary[Program, Scope] = weakref.WeakKeyDictionary()
_CURRENT = ContextVar("scope", default=Scope())  # noqa: B039 - one scope is meant to be shared


def global_scope() -> Scope:
    return _CURRENT.get()


@contextmanager
def scope_guard(scope: Scope) -> Iterator[None]:
    """Make `scope` the global one for a while."""
    token = _CURRENT.set(scope)
    try:
        yield
    finally:
        _CURRENT.reset(token)
