"""The constraint solver that records what is known about the symbols of one program."""

from __future__ import annotations

import bisect
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal

from pirjax.compiler.symbolic import expr, functions
from pirjax.compiler.symbolic.bounds import Interval, bounds, lower_bound
from pirjax.compiler.symbolic.expr import Dim, DimExpr, symbol, symbols_of, terms_of
from pirjax.compiler.symbolic.solutions import Solutions
from pirjax.compiler.symbolic.solver import Solver
from pirjax.errors import ShapeError

Relation = Literal["==", ">=", "multiple of", "broadcasts with"]
_LARGEST_SIZE = 2**62
_MANY_FACTS = 32
"""A proof skips the facts of a symbol that has more, as when every input is tied to it."""


@dataclass(frozen=True)
class Requirement:
    """A relation between two sizes that an op needs. It is checked on the actual inputs."""

    left: Dim
    relation: Relation
    right: Dim
    rule: str = field(compare=False)
    origin: object = field(compare=False)

    def check(self, sizes: Mapping[str, int]) -> None:
        """Raise if `sizes` break the requirement. It passes while a symbol has no size."""
        try:
            a, b = (functions.substitute(side, sizes) for side in (self.left, self.right))
        except ZeroDivisionError:
            return  # The op that divides reports it.
        if isinstance(a, int) and isinstance(b, int) and not _holds(a, self.relation, b):
            raise ShapeError(self.rule.format(_explain(self.left, a), _explain(self.right, b)))

    def __str__(self) -> str:
        return f"{self.left} {self.relation} {self.right}"


class Constraints(Solver):
    """Creates symbols, records what ops require of them, and proves facts from that."""

    def __init__(self) -> None:
        self.requirements: dict[Requirement, None] = {}
        self.ranges: dict[str, Interval] = {}
        self.solved = Solutions()
        """Symbols that equalities have eliminated, each in terms of the remaining ones."""
        self.ceilings: dict[str, Dim | None] = {}
        """The symbols that depend on data, each with the largest value that it can have."""
        self.makers: dict[object, list[str]] = {}
        """For each op that has created such symbols, their names."""
        self.origin: object = None
        """The op whose shapes are being inferred. New requirements record it, for their errors."""
        self._ages: dict[str, int] = {}
        self._next_number = 0
        self._is_hypothetical = False
        self._facts_about: dict[str, dict[Requirement, None]] = {}
        """For each symbol that remains, the requirements on it that a proof could use."""
        self._simplified: dict[Dim, Dim] = {}
        self._proved: set[Dim] = set()
        """Expressions that are known to be 0 or more. Facts are only added, so they stay so."""

    def declare(self, *dims: Dim) -> None:
        """Reserve the names in `dims`. Of two equal symbols, the one declared first survives."""
        for dim in dims:
            for name in sorted(symbols_of(dim)):
                self._ages.setdefault(name, len(self._ages))

    def new_symbol(self) -> DimExpr:
        """The first of `S0`, `S1`, ... that is unused."""
        while f"S{self._next_number}" in self._ages:
            self._next_number += 1
        fresh = symbol(f"S{self._next_number}")
        self.declare(fresh)
        return fresh

    def fresh(self, at_most: Dim | None = None) -> Dim:
        size = self.new_symbol()
        self.ceilings[str(size)] = at_most
        self.makers.setdefault(self.origin, []).append(str(size))
        if at_most is not None:
            self.ranges[str(size)] = Interval(0, self.bounds(at_most).high)
        return size

    @contextmanager
    def hypothetically(self) -> Iterator[None]:
        """A scope for code that may never run, such as a branch. It records no requirements."""
        previous, self._is_hypothetical = self._is_hypothetical, True
        try:
            yield
        finally:
            self._is_hypothetical = previous

    # Questions

    def simplify(self, dim: Dim) -> Dim:
        """Rewrite `dim` with everything known so far."""
        if isinstance(dim, int):
            return dim
        if dim not in self._simplified:
            self._simplified[dim] = functions.substitute(dim, self.solved, self.ranges)
        return self._simplified[dim]

    def bounds(self, dim: Dim) -> Interval:
        return bounds(self.simplify(dim), self.ranges)

    def proves_at_least(self, a: Dim, b: Dim) -> bool:
        if isinstance(a, int) and isinstance(b, int):
            return a >= b
        gap = self.simplify(a - b)
        if gap in self._proved or lower_bound(gap, self.ranges) >= 0:
            self._proved.add(gap)
            return True
        return isinstance(gap, DimExpr) and any(
            lower_bound(gap - known, self.ranges) >= 0 for known in self._nonnegatives(gap.symbols)
        )

    def proves_divisible(self, a: Dim, b: Dim) -> bool:
        return b != 0 and self.proves_equal(self.simplify(a) % self.simplify(b), 0)

    def proves_broadcastable(self, a: Dim, b: Dim) -> bool:
        pair = {self.simplify(a), self.simplify(b)}
        recorded = (r for r in self.requirements if r.relation == "broadcasts with")
        return (
            1 in pair
            or self.proves_equal(a, b)
            or any({self.simplify(r.left), self.simplify(r.right)} == pair for r in recorded)
        )

    def proves_same_shape(self, a: Sequence[Dim], b: Sequence[Dim]) -> bool:
        return len(a) == len(b) and all(map(self.proves_equal, a, b))

    def proves_same_count(self, a: Iterable[Dim], b: Iterable[Dim]) -> bool:
        """Whether tensors of these shapes have equally many elements."""
        return self.proves_equal(product(a), product(b))

    def max(self, a: Dim, b: Dim) -> Dim:
        if isinstance(a, int) and isinstance(b, int):
            return max(a, b)
        return functions.maximum(self.simplify(a), self.simplify(b), ranges=self.ranges)

    def min(self, a: Dim, b: Dim) -> Dim:
        if isinstance(a, int) and isinstance(b, int):
            return min(a, b)
        return functions.minimum(self.simplify(a), self.simplify(b), ranges=self.ranges)

    # Requirements

    def equal(self, a: Dim, b: Dim, rule: str) -> Dim:
        if a != b and (pair := self._unrelated_symbols(a, b)):
            if self._require(a, "==", b, rule):
                older, younger = sorted(pair, key=self._age)
                self.eliminate(younger, symbol(older))
            return self.simplify(a)
        if a == b or self.proves_equal(a, b):
            return b if isinstance(b, int) else a
        if self._proves_different(a, b):
            raise self._contradiction(a, b, rule)
        if self._require(a, "==", b, rule):
            self._solve(self.simplify(a - b))
        return b if isinstance(b, int) else self.simplify(a)

    def at_least(self, a: Dim, b: Dim, rule: str) -> None:
        if self.proves_at_least(a, b):
            return
        if self.proves_at_least(b, a + 1):
            raise self._contradiction(a, b, rule)
        if self._require(a, ">=", b, rule):
            self._narrow(self.simplify(a - b))

    def divide(self, a: Dim, b: Dim, rule: str) -> Dim:
        if b == 0 or self._proves_different(a % b, 0):
            raise self._contradiction(a, b, rule)
        if not self.proves_divisible(a, b):
            self._require(a, "multiple of", b, rule)
        return a // b

    def broadcast(self, a: Dim, b: Dim, rule: str) -> Dim:
        if a == b or b == 1:
            return a
        if a == 1:
            return b
        if functions.is_never_one(a, self.ranges) and functions.is_never_one(b, self.ranges):
            return self.equal(a, b, rule)
        if self.proves_equal(a, b):
            return a
        self._require(a, "broadcasts with", b, rule)
        return functions.broadcast(a, b, ranges=self.ranges)

    def _unrelated_symbols(self, a: Dim, b: Dim) -> list[str]:
        """Both names, if the sizes are two symbols about which nothing is known."""
        atoms = [expr.as_atom(self.simplify(side)) for side in (a, b)]
        names = {atom.text for atom in atoms if atom and atom.function == "symbol"}
        is_known = any(n in self.ranges or n in self.ceilings for n in names)
        has_facts = any(map(self._facts_about.get, names))
        return list(names) if len(names) == 2 and not (is_known or has_facts) else []

    def _age(self, name: str) -> tuple[float, str]:
        return self._ages.get(name, math.inf), name

    def _require(self, a: Dim, relation: Relation, b: Dim, rule: str) -> bool:
        if not self._is_hypothetical:
            self.requirements.setdefault(fact := Requirement(a, relation, b, rule, self.origin))
            if relation != "broadcasts with":
                self._index(fact)
        return not self._is_hypothetical

    def _index(self, fact: Requirement) -> None:
        left, right = self.simplify(fact.left), self.simplify(fact.right)
        for name in symbols_of(left, right):
            facts = self._facts_about.setdefault(name, {})
            if left == right:  # An elimination has settled it.
                facts.pop(fact, None)
            else:
                facts[fact] = None

    def _contradiction(self, a: Dim, b: Dim, rule: str) -> ShapeError:
        return ShapeError(rule.format(*(_explain(side, self.simplify(side)) for side in (a, b))))

    def _proves_different(self, a: Dim, b: Dim) -> bool:
        terms = dict(terms_of(self.simplify(a - b)))
        constant = terms.pop((), 0)
        if not terms:
            return constant != 0
        return (
            constant % math.gcd(*terms.values()) != 0
            or self.proves_at_least(a, b + 1)
            or self.proves_at_least(b, a + 1)
        )

    def _nonnegatives(self, symbols: frozenset[str]) -> Iterator[Dim]:
        """Expressions in `symbols` that recorded facts keep at 0 or above."""
        for name in symbols & self.ceilings.keys():
            if (ceiling := self.ceilings[name]) is not None:
                yield self.simplify(ceiling - symbol(name))
        groups = [self._facts_about.get(name, {}) for name in symbols]
        most = max(_MANY_FACTS, min(map(len, groups)))
        for fact in {fact for group in groups if len(group) <= most for fact in group}:
            left, right = self.simplify(fact.left), self.simplify(fact.right)
            gap = left % right if fact.relation == "multiple of" else left - right
            yield from [gap] if fact.relation == ">=" else [gap, -gap]

    def _solve(self, zero: Dim) -> None:
        """Solve `zero == 0` for its youngest symbol that can be isolated."""
        solutions = {
            atom.text: value
            for atom, factor, rest in expr.linear_atoms(zero)
            if atom.function == "symbol"
            and atom.text not in symbols_of(rest)
            and (value := expr.exact_quotient(-rest, factor)) is not None
            # An input's size must stay computable before the program runs.
            and (atom.text in self.ceilings or not symbols_of(value) & self.ceilings.keys())
        }
        if not solutions:
            self._narrow(zero)
            self._narrow(-zero)
            return
        name = max(solutions, key=self._age)
        self.eliminate(name, solutions[name])

    def eliminate(self, name: str, value: Dim) -> None:
        """From now on, write `value` for the symbol `name`."""
        self.solved.add(name, value)
        self._simplified.clear()
        for fact in self._facts_about.pop(name, ()):
            self._index(fact)
        low, high = self.ranges.get(name, Interval())
        self._narrow(value - int(low) if low else value)
        if high < math.inf:
            self._narrow(int(high) - value)

    def _narrow(self, nonnegative: Dim) -> None:
        """Turn `nonnegative >= 0` into a range, if it is monotonic in its only symbol."""
        if not isinstance(nonnegative, DimExpr) or len(nonnegative.symbols) != 1:
            return
        if lower_bound(nonnegative) >= 0:
            return
        (name,) = nonnegative.symbols
        low, high = self.ranges.get(name, Interval())

        def holds(size: int) -> bool:
            return lower_bound(functions.substitute(nonnegative, {name: size})) >= 0

        sizes = range(_LARGEST_SIZE)
        if _never_falls(nonnegative):
            low = max(low, bisect.bisect_left(sizes, True, key=holds))
        elif _never_falls(-nonnegative):
            high = min(high, bisect.bisect_left(sizes, True, key=lambda n: not holds(n)) - 1)
        self.ranges[name] = Interval(low, high)
        self._simplified.clear()


def total(dims: Sequence[Dim]) -> Dim:
    """The sum, taken by halves: each addition sorts all the terms so far."""
    half = len(dims) // 2
    return total(dims[:half]) + total(dims[half:]) if half else sum(dims)


def product(dims: Iterable[Dim]) -> Dim:
    return math.prod(dims)


def _never_falls(dim: Dim) -> bool:
    """Whether `dim` is visibly non-decreasing in all its symbols."""
    for monomial, factor in terms_of(dim):
        if monomial and factor < 0:
            return False
        for atom in monomial:
            divides_by_symbol = atom.function == "floordiv" and not isinstance(atom.args[1], int)
            may_flip_signs = len(monomial) > 1 and any(lower_bound(a) < 0 for a in atom.args)
            if divides_by_symbol or may_flip_signs or atom.function == "broadcast":
                return False
            if not all(map(_never_falls, atom.args)):
                return False
    return True


def _holds(a: int, relation: Relation, b: int) -> bool:
    match relation:
        case "==":
            return a == b
        case ">=":
            return a >= b
        case "multiple of":
            return b != 0 and a % b == 0
        case "broadcasts with":
            return a == b or 1 in (a, b)


def _explain(dim: Dim, value: Dim) -> str:
    return str(dim) if dim == value else f"{dim} = {value}"
