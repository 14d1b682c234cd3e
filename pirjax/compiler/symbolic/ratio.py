"""Sizes that have passed through floating-point arithmetic, as in `int(h * 0.5)`."""

from __future__ import annotations

from dataclasses import dataclass

from pirjax.compiler.symbolic.expr import Dim

_LARGEST_PART = 1024


@dataclass(frozen=True)
class Ratio:
    """A size times a short binary fraction. Floats hold such a number exactly.

    Arithmetic whose result a float might round gives None.
    """

    numerator: Dim
    denominator: int = 1

    @staticmethod
    def of(number: Ratio | float) -> Ratio | None:
        if isinstance(number, Ratio):
            return number
        numerator, denominator = number.as_integer_ratio()
        is_short = max(abs(numerator), denominator) <= _LARGEST_PART
        return Ratio(numerator, denominator) if is_short else None

    def __add__(self, number: Ratio | float) -> Ratio | None:
        if (other := Ratio.of(number)) is None:
            return None
        common = max(self.denominator, other.denominator)
        left, right = (r.numerator * (common // r.denominator) for r in (self, other))
        return Ratio(left + right, common)

    def __mul__(self, number: Ratio | float) -> Ratio | None:
        other = Ratio.of(number)
        return other and Ratio(
            self.numerator * other.numerator, self.denominator * other.denominator
        )

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Ratio:
        return Ratio(-self.numerator, self.denominator)

    def __sub__(self, number: Ratio | float) -> Ratio | None:
        return self + -number

    def __rsub__(self, number: float) -> Ratio | None:
        return -self + number

    def __truediv__(self, number: Ratio | float) -> Ratio | None:
        is_short = isinstance(number, float) and number and Ratio.of(number)
        return self * (1 / number) if is_short else None  # type: ignore[operator]

    def __floor__(self) -> Dim:
        return self.numerator // self.denominator

    def __ceil__(self) -> Dim:
        return (self.numerator + (self.denominator - 1)) // self.denominator

    def __repr__(self) -> str:
        text = str(self.numerator)
        return text if self.denominator == 1 else f"({text})/{self.denominator}"
