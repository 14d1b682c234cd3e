"""Scopes, which look up the weights of static programs by name."""

from __future__ import annotations

import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from pirjax.compiler.ops import Program
from pirjax.errors import UnsupportedError
from pirjax.frontend import as_tensor
from pirjax.static.graph import default_main_program
from pirjax.tensor.memory import Storage

__all__ = ["Scope", "global_scope", "scope_guard"]


class Scope:
    """The weights of the default program, and of the programs that have run in this scope.

    A program has one set of weights, so one that writes to them can run in only one scope.
    """

    def __init__(self) -> None:
        self._programs: weakref.WeakSet[Program] = weakref.WeakSet()

    def register(self, program: Program) -> None:
        if _SCOPE_OF.setdefault(program, self) is not self and program.ops_with("write"):
            raise UnsupportedError(
                "this program has run in another scope, and cannot keep a state for each",
                hint="run copy.deepcopy(program), which has weights of its own",
            )
        self._programs.add(program)

    def find_var(self, name: str) -> Storage | None:
        programs = default_main_program(), *self._programs
        found = [program.weights[name] for program in programs if name in program.weights]
        return Storage(as_tensor(found[0])) if found else None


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
