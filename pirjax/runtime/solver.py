"""The sizes that rules see while a program is lowered: ints or, in an export, JAX's symbols."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import jax

from pirjax.compiler.symbolic import Solver
from pirjax.errors import ShapeError, TracingError


@dataclass(frozen=True)
class ActualSizes(Solver):
    """Demands on ints are checked. Those on symbols were settled before the export began."""

    counts: Iterator[int] | None = None
    """The sizes that depend on data, once they have been read. Until then their bounds stand in."""

    def fresh(self, at_most: Any = None) -> Any:
        if self.counts is None and at_most is None:
            raise TracingError("a size depends on a tensor's elements, which are not known here")
        return at_most if self.counts is None else next(self.counts)

    def equal(self, a: Any, b: Any, rule: str) -> Any:
        _require(a, b, a == b, rule)
        return b if isinstance(b, int) else a

    def at_least(self, a: Any, b: Any, rule: str) -> None:
        _require(a, b, self.proves_at_least(a, b), rule)

    def divide(self, a: Any, b: Any, rule: str) -> Any:
        _require(a, b, b != 0 and a % b == 0, rule)
        return a // b

    def broadcast(self, a: Any, b: Any, rule: str) -> Any:
        return a if b == 1 else b if a == 1 else self.equal(a, b, rule)

    def proves_at_least(self, a: Any, b: Any) -> bool:
        try:
            return bool(a >= b)
        except jax.errors.InconclusiveDimensionOperation:
            return False

    def max(self, a: Any, b: Any) -> Any:
        return jax.core.max_dim(a, b)

    def min(self, a: Any, b: Any) -> Any:
        return jax.core.min_dim(a, b)


def _require(a: Any, b: Any, holds: bool, rule: str) -> None:
    if not holds and isinstance(a, int) and isinstance(b, int):
        raise ShapeError(rule.format(a, b))
