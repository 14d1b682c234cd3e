"""Interval analysis: lower and upper bounds on an expression, given ranges for its symbols."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from functools import reduce
from typing import NamedTuple, TypeAlias

from pirjax.compiler.symbolic.expr import Atom, Dim, DimExpr, linear_atoms

# Each level of case splitting can double the work; deeper than this, intervals have to do.
_SPLIT_DEPTH = 4
_MOST_CASES = 8
_EFFORT = 1000
"""How many characters of expressions one search may look at before it stops splitting."""


class Interval(NamedTuple):
    """A range of integers that includes both ends.

    Args:
        low: The smallest value: an int, or `-math.inf`.
        high: The largest value: an int, or `math.inf`.
    """

    low: float = 0
    high: float = math.inf


Ranges: TypeAlias = Mapping[str, Interval]
NO_RANGES: Ranges = {}


def bounds(dim: Dim, ranges: Ranges = NO_RANGES) -> Interval:
    """An interval that holds every value of an expression. It may be wider than the true range.

    Args:
        dim: An int or a symbolic expression.
        ranges: An `Interval` for some symbols, by name. Any other symbol is 0 or more.
    """
    return Interval(lower_bound(dim, ranges), -lower_bound(-dim, ranges))


def lower_bound(dim: Dim, ranges: Ranges = NO_RANGES) -> float:
    return dim if isinstance(dim, int) else _Search(ranges).lower_bound(dim, _SPLIT_DEPTH)


class _Search:
    """Tightens a lower bound by case analysis on `//`, `min` and `max`.

    Plain interval arithmetic treats terms as independent, and so cannot show that `n - n//2 >= 0`.
    """

    def __init__(self, ranges: Ranges) -> None:
        self._ranges, self._effort = ranges, _EFFORT

    def lower_bound(self, dim: Dim, depth: int) -> float:
        if isinstance(dim, int):
            return dim
        low = _interval(dim, self._ranges).low
        self._effort -= sum(len(atom.text) for monomial, _ in dim.terms for atom in monomial)
        if depth and self._effort > 0 and sum(bool(monomial) for monomial, _ in dim.terms) > 1:
            splits = linear_atoms(dim, symbols=False)
            if splittable := [split for split in splits if len(split[0].args) <= _MOST_CASES]:
                outermost = max(splittable, key=lambda split: len(split[0].text))
                low = max(low, self._by_cases(*outermost, depth - 1))
        return low

    def _by_cases(self, atom: Atom, factor: int, rest: Dim, depth: int) -> float:
        if atom.function == "floordiv":
            numerator, divisor = atom.args
            if not isinstance(divisor, int):
                return -math.inf
            slack = divisor - 1 if factor > 0 else 0
            scaled = self.lower_bound(factor * (numerator - slack) + divisor * rest, depth)
            return -_floordiv(-scaled, divisor)
        cases = [self.lower_bound(factor * arg + rest, depth) for arg in atom.args]
        is_largest_case = atom.function == ("max" if factor > 0 else "min")
        return max(cases) if is_largest_case else min(cases)


def _interval(dim: Dim, ranges: Ranges) -> Interval:
    if not isinstance(dim, DimExpr):
        return Interval(dim, dim)
    terms = [
        reduce(_product, (_atom_interval(a, ranges) for a in monomial), Interval(factor, factor))
        for monomial, factor in dim.terms
    ]
    return Interval(sum(term.low for term in terms), sum(term.high for term in terms))


def _atom_interval(atom: Atom, ranges: Ranges) -> Interval:
    if atom.function == "symbol":
        return ranges.get(atom.text, Interval())
    if len(atom.args) > _MOST_CASES and atom.is_of_symbols and atom.symbols.isdisjoint(ranges):
        return Interval()
    args = [_interval(arg, ranges) for arg in atom.args]
    lows, highs = zip(*args)
    match atom.function:
        case "min":
            return Interval(min(lows), min(highs))
        case "max":
            return Interval(max(lows), max(highs))
        case "broadcast":
            return _hull(lows + highs)
    numerator, divisor = args
    if divisor.low < 0:
        return Interval(-math.inf, math.inf)
    # Where the quotient is defined, the divisor is not 0.
    return _hull(_floordiv(n, max(d, 1)) for n in numerator for d in divisor)


def _product(left: Interval, right: Interval) -> Interval:
    return _hull(a * b if a and b else 0 for a in left for b in right)


def _floordiv(numerator: float, divisor: float) -> float:
    if abs(numerator) == math.inf:
        return numerator
    return -(numerator < 0) if divisor == math.inf else numerator // divisor


def _hull(values: Iterable[float]) -> Interval:
    ordered = sorted(values)
    return Interval(ordered[0], ordered[-1])
