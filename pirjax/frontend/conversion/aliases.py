"""Values that are one object in eager code on some paths, but two in the trace."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NoReturn

from pirjax.errors import TracingError
from pirjax.frontend.call_site import user_line
from pirjax.frontend.tensor import Tensor


class Aliases:
    """After `c = a if ... else b`, a write to c would not show in a, so a must not be read."""

    def __init__(self) -> None:
        self._sources: defaultdict[Tensor, set[Tensor]] = defaultdict(set)
        self._merged: defaultdict[Tensor, set[Tensor]] = defaultdict(set)
        self.stale: set[Tensor] = set()
        self._frozen: list[tuple[Callable[[], Any], Any, str]] = []

    def freeze(self, node: Any, contents: Callable[[Any], Any]) -> None:
        """A branch has chosen among lists, dicts or objects, and the result is only a copy."""
        self._frozen.append((partial(contents, node), contents(node), user_line()))

    def require_unchanged(self) -> None:
        for read, before, where in self._frozen:
            now = read()
            if now.keys() != before.keys() or any(now[key] is not before[key] for key in now):
                raise TracingError(
                    "a program cannot change a list, a dict or an object that a branch has chosen",
                    hint="change it inside the branch, or choose among copies",
                ).within(where)

    def note_merge(self, result: Tensor, sources: Iterable[Tensor]) -> None:
        for root in map(_root, sources):
            self.stale.update([result] if root in self.stale else [])
            for each in {root, *self._sources[root]} - {result}:
                self._sources[result].add(each)
                self._merged[each].add(result)

    def note_write(self, target: Tensor) -> None:
        sources = self._sources.get(target, set())
        if any(getattr(each, "write_back", True) for each in sources):  # An input or a weight.
            _refuse()
        siblings = (self._merged.get(each, ()) for each in (target, *sources))
        self.stale |= sources.union(*siblings) - {target}

    def require_current(self, values: Iterable[Any]) -> None:
        if any(isinstance(value, Tensor) and _root(value) in self.stale for value in values):
            _refuse()


def _root(tensor: Tensor) -> Tensor:
    while tensor.viewing is not None:
        tensor = tensor.viewing.base
    return tensor


def _refuse() -> NoReturn:
    raise TracingError(
        "a program cannot write to a tensor that a branch or a loop has handed on, "
        "and have the write show under the tensor's other name",
        hint="write inside the branch, or hand on a .clone() of it",
    ).within(user_line())
