"""Puts a requirement as a person would: `h >= 1` for `h+2 >= 3`."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable

from pirjax.compiler.symbolic.bounds import Interval
from pirjax.compiler.symbolic.constraints import Constraints, Relation, Requirement
from pirjax.compiler.symbolic.expr import Dim, as_atom, cancel, symbols_of, terms_of
from pirjax.compiler.symbolic.functions import substitute
from pirjax.errors import ShapeError

_LONGEST_PERIOD = 512
_MOST_RUNS = 3


def essential_sides(requirement: Requirement) -> tuple[Dim, Dim]:
    """Without a factor of both, as the batch is in a reshape. It matters only where it is 0."""
    left, right = requirement.left, requirement.right
    if requirement.relation != "broadcasts with" and symbols_of(left) & symbols_of(right):
        left, right = cancel(left, right)
    return left, right


def statement(left: Dim, relation: Relation, right: Dim) -> str:
    """An equivalent condition, solved for its symbol if it has only one and that can be done."""
    if relation == "broadcasts with":
        pairs = (left, right), (left, 1), (right, 1)
        cases = (statement(a, "==", b) for a, b in pairs if _can_be_equal(a, b))
        return " or ".join(dict.fromkeys(cases))
    if len(names := symbols_of(left, right)) == 1:
        (name,) = names
        if solved := _as_remainders(name, left, relation, right) or _as_range(
            name, left, relation, right
        ):
            return solved
    if relation == "multiple of":
        return f"{_factor(left)} % {_factor(right)} == 0"
    return f"{left} {relation} {right}"


def _can_be_equal(a: Dim, b: Dim) -> bool:
    try:
        Constraints().equal(a, b, "")
    except ShapeError:
        return False
    return True


def _factor(dim: Dim) -> str:
    atom = as_atom(dim)
    is_bare = isinstance(dim, int) or (atom and atom.function != "floordiv")
    return str(dim) if is_bare else f"({dim})"


def _as_range(name: str, left: Dim, relation: Relation, right: Dim) -> str | None:
    if relation == "multiple of":
        return None
    facts = Constraints()
    (facts.equal if relation == "==" else facts.at_least)(left, right, "")
    if name in facts.solved:
        return f"{name} == {facts.solved[name]}"
    low, high = facts.ranges.get(name, Interval())
    return _between(name, low, high, math.inf) if (low, high) != Interval() else None


def _as_remainders(name: str, left: Dim, relation: Relation, right: Dim) -> str | None:
    """A size that is linear but for rounding repeats with a period, so one period tells all."""
    if relation == ">=" or (relation == "multiple of" and not isinstance(right, int)):
        return None
    zero = left - right if relation == "==" else left % right
    period = _period(zero)
    if period is None or period > _LONGEST_PERIOD:
        return None
    *found, next_first = (substitute(zero, {name: size}) for size in range(period + 1))
    if next_first != found[0]:
        return None
    holds = [value == 0 for value in found]
    period = next(n for n in range(1, period + 1) if holds == holds[:n] * (period // n))
    runs = _runs(size for size in range(period) if holds[size])
    if period == 1 or len(runs) > _MOST_RUNS:
        return None
    return " or ".join(_between(f"{name} % {period}", *run, period - 1) for run in runs)


def _period(dim: Dim) -> int | None:
    """A step over which it changes by a constant. None unless it is linear but for rounding."""
    period = 1
    for monomial, _ in terms_of(dim):
        if len(monomial) > 1:
            return None
        for atom in monomial:
            if atom.function == "floordiv" and isinstance(divisor := atom.args[1], int):
                if (inner := _period(atom.args[0])) is None:
                    return None
                period = math.lcm(period, inner * divisor)
            elif atom.function != "symbol":
                return None
    return period


def _runs(numbers: Iterable[int]) -> list[tuple[int, int]]:
    """The first and last of each stretch of consecutive numbers."""
    groups = itertools.groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    stretches = ([number for _, number in group] for _, group in groups)
    return [(stretch[0], stretch[-1]) for stretch in stretches]


def _between(subject: str, low: float, high: float, top: float) -> str:
    if low == high:
        return f"{subject} == {low}"
    if high == top:
        return f"{subject} >= {low}"
    return f"{low} <= {subject} <= {high}" if low else f"{subject} <= {high}"
