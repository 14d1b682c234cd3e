"""What a shape rule may ask about sizes."""

from __future__ import annotations

from abc import ABC, abstractmethod

from pirjax.compiler.symbolic.expr import Dim


class Solver(ABC):
    """Decides and demands facts about sizes.

    A demand comes with the `rule` that it enforces: a sentence with a `{}` for each of the two
    sizes, which becomes the message if they break it.
    """

    @abstractmethod
    def fresh(self, at_most: Dim | None = None) -> Dim:
        """A size that depends on data."""

    @abstractmethod
    def equal(self, a: Dim, b: Dim, rule: str) -> Dim:
        """Demand `a == b` and return that size."""

    @abstractmethod
    def at_least(self, a: Dim, b: Dim, rule: str) -> None:
        """Demand `a >= b`."""

    @abstractmethod
    def divide(self, a: Dim, b: Dim, rule: str) -> Dim:
        """Demand that `b` divides `a` and return the quotient."""

    @abstractmethod
    def broadcast(self, a: Dim, b: Dim, rule: str) -> Dim:
        """Demand that the sizes are equal or that one is 1, and return the other."""

    @abstractmethod
    def proves_at_least(self, a: Dim, b: Dim) -> bool:
        """Whether `a >= b` is certain. False means no, or not known."""

    @abstractmethod
    def max(self, a: Dim, b: Dim) -> Dim: ...

    @abstractmethod
    def min(self, a: Dim, b: Dim) -> Dim: ...

    def proves_equal(self, a: Dim, b: Dim) -> bool:
        return a == b or (self.proves_at_least(a, b) and self.proves_at_least(b, a))
