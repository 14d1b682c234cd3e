"""The interface through which shape rules compare sizes and place requirements on them."""

from __future__ import annotations

from abc import ABC, abstractmethod

from pirjax.compiler.symbolic.expr import Dim


class Solver(ABC):
    """Proves relations between sizes, and records those that an op requires.

    Each requirement comes with a `rule`: an error message with a `{}` for each of the two sizes,
    which is raised if they break it.
    """

    @abstractmethod
    def fresh(self, at_most: Dim | None = None) -> Dim:
        """A size that depends on data."""

    @abstractmethod
    def equal(self, a: Dim, b: Dim, rule: str) -> Dim:
        """Require `a == b` and return that size."""

    @abstractmethod
    def at_least(self, a: Dim, b: Dim, rule: str) -> None:
        """Require `a >= b`."""

    @abstractmethod
    def divide(self, a: Dim, b: Dim, rule: str) -> Dim:
        """Require that `b` divides `a` and return the quotient."""

    @abstractmethod
    def broadcast(self, a: Dim, b: Dim, rule: str) -> Dim:
        """Require that the sizes are equal or that one is 1, and return the other."""

    @abstractmethod
    def proves_at_least(self, a: Dim, b: Dim) -> bool:
        """Whether `a >= b` is certain. False means no, or not known."""

    @abstractmethod
    def max(self, a: Dim, b: Dim) -> Dim: ...

    @abstractmethod
    def min(self, a: Dim, b: Dim) -> Dim: ...

    def proves_equal(self, a: Dim, b: Dim) -> bool:
        return a == b or (self.proves_at_least(a, b) and self.proves_at_least(b, a))
