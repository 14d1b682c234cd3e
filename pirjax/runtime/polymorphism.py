"""Restating a program's symbols and requirements in the terms of JAX's shape polymorphism.

JAX's sizes are 1 or more, cannot broadcast against each other, and are equal only if they are
spelled alike. So equalities are substituted away, a size that must divide evenly is written as a
multiple, and a lower bound becomes an offset.
"""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

import jax

from pirjax.compiler.ops import Program, tensors_in
from pirjax.compiler.symbolic import Constraints, Dim, Requirement, substitute, symbol, symbols_of
from pirjax.compiler.symbolic.expr import linear_atoms, terms_of
from pirjax.compiler.symbolic.functions import compute
from pirjax.errors import PirjaxError, ShapeError
from pirjax.runtime.signature import describe_origin

T = TypeVar("T")

_LARGEST_MULTIPLE = 4096
_SHAPE_FAILURES = (jax.errors.InconclusiveDimensionOperation, TypeError, ValueError, IndexError)
_LEMMAS = {
    re.compile(r"comparison '([^']+)' >= '([01])' is inconclusive"): r"\1 >= \2",
    re.compile(r"Possible division by 0 in division by (.+)"): r"\1 >= 1",
}
"""For each question that JAX can get stuck on, the constraint that answers it."""


class Polymorphism:
    """The sizes that an export of `program` admits."""

    def __init__(self, program: Program) -> None:
        known = program.constraints
        shapes = [meta.shape for meta in tensors_in(*(value.meta for value in program.inputs))]
        self._names = list(
            dict.fromkeys(n for dim in itertools.chain(*shapes) for n in sorted(symbols_of(dim)))
        )
        self._facts = Constraints()
        self._facts.declare(*map(symbol, self._names))
        self.assumptions: list[str] = []
        """What the export demands of its inputs that the program itself does not."""
        on_inputs = [
            r for r in known.requirements if not symbols_of(r.left, r.right) & known.ceilings.keys()
        ]
        self._inequalities = [r for r in on_inputs if r.relation == ">="]
        for requirement in on_inputs:
            if requirement.relation != ">=":
                self._settle(requirement)
        for requirement in self._inequalities:
            self._facts.at_least(requirement.left, requirement.right, requirement.rule)

    def lower(self, attempt: Callable[[dict[str, Any]], T]) -> T:
        """Call `attempt` with each symbol as a JAX size, admitting 0 wherever that succeeds."""
        best: T
        zeros: list[str] = []
        for name in self._variables():
            if self._facts.bounds(symbol(name)).low == 0:
                with suppress(*_SHAPE_FAILURES):
                    best = attempt(self._sizes([*zeros, name], lemmas=[]))
                    zeros.append(name)
        try:
            return best if zeros else self._with_lemmas(attempt)
        except PirjaxError:
            raise
        except _SHAPE_FAILURES as error:
            raise ShapeError(
                f"JAX cannot follow the shapes for all sizes: {str(error).splitlines()[0]}",
                hint='fix a size in the InputSpec, or write it as a multiple such as "32*h"',
            ) from error

    def _with_lemmas(self, attempt: Callable[[dict[str, Any]], T]) -> T:
        """JAX cannot see that a product of sizes such as `a * (2*b - 1)` is positive.

        So each such fact that it gets stuck on becomes a constraint, which it checks at the call.
        """
        lemmas: list[str] = []
        while True:
            try:
                return attempt(self._sizes((), lemmas))
            except jax.errors.InconclusiveDimensionOperation as error:
                matches = ((q.search(str(error)), answer) for q, answer in _LEMMAS.items())
                lemma = next((found.expand(answer) for found, answer in matches if found), None)
                if lemma is None or lemma in lemmas:
                    raise
                lemmas.append(lemma)

    def _sizes(self, zeros: Collection[str], lemmas: list[str]) -> dict[str, Any]:
        """Of the variables, `zeros` may be 0."""

        def in_scope(scope: Any) -> dict[str, Any]:
            variables = {}
            for name in self._variables():
                low = max(int(self._facts.bounds(symbol(name)).low), name not in zeros)
                variables[name] = jax.export.symbolic_shape(name, scope=scope)[0] + (low - 1)
            return {
                name: _in_jax(self._facts.simplify(symbol(name)), variables) for name in self._names
            }

        draft = in_scope(jax.export.SymbolicScope())
        gaps = (_in_jax(r.left - r.right, draft) for r in self._inequalities)
        facts = [f"{gap} >= 0" for gap in gaps if not _is_evident(gap)]
        return in_scope(jax.export.SymbolicScope(facts + lemmas))

    def _variables(self) -> list[str]:
        return sorted(symbols_of(*(self._facts.simplify(symbol(name)) for name in self._names)))

    def _settle(self, requirement: Requirement) -> None:
        """Make the requirement hold for every size that the export admits."""
        left, right = (
            self._facts.simplify(requirement.left),
            self._facts.simplify(requirement.right),
        )
        is_broadcast = requirement.relation == "broadcasts with"
        gap = left % right if requirement.relation == "multiple of" else left - right
        if gap == 0 or (is_broadcast and 1 in (left, right)):
            return
        if self._by_a_multiple(gap):
            return
        if not (self._by_a_bound(gap, requirement) or self._by_solving(gap, requirement)):
            raise ShapeError(
                f"an export cannot make sure that {left} {requirement.relation} {right}",
                hint="name the sizes in the InputSpecs so that this always holds, "
                'as with "32*h" for a multiple or one name for equal sizes',
            ).within(*describe_origin(requirement.origin))
        if is_broadcast:
            self.assumptions.append(
                f"{left} == {right} ({', '.join(describe_origin(requirement.origin))})"
            )

    def _by_a_multiple(self, gap: Dim) -> bool:
        for name, factor in _multiples(gap):
            quotient = f"{name}_"
            while quotient in self._names:
                quotient += "_"
            multiple = factor * symbol(quotient)
            if substitute(gap, {name: multiple}) == 0:
                self._facts.declare(multiple)
                self._facts.eliminate(name, multiple)
                return True
        return False

    def _by_a_bound(self, gap: Dim, requirement: Requirement) -> bool:
        """`n == min(n, 512)` holds if `n <= 512`."""
        for atom, factor, rest in linear_atoms(gap):
            chosen = [arg for arg in atom.args if factor * arg + rest == 0]
            if atom.function in ("min", "max") and chosen:
                for other in atom.args:
                    left, right = (
                        (other, chosen[0]) if atom.function == "min" else (chosen[0], other)
                    )
                    self._inequalities.append(
                        replace(requirement, left=left, relation=">=", right=right)
                    )
                return True
        return False

    def _by_solving(self, gap: Dim, requirement: Requirement) -> bool:
        if requirement.relation != "multiple of":
            self._facts.equal(requirement.left, requirement.right, requirement.rule)
        return self._facts.simplify(gap) == 0


def _in_jax(dim: Dim, values: dict[str, Any]) -> Any:
    return compute(dim, values, jax.core.min_dim, jax.core.max_dim)


def _is_evident(gap: Any) -> bool:
    try:
        return bool(gap >= 0)
    except jax.errors.InconclusiveDimensionOperation:
        return False


def _multiples(dim: Dim) -> Iterator[tuple[str, int]]:
    """The substitutions that might clear `dim` of floor divisions, smallest first."""
    common = math.lcm(*_divisors(dim))
    factors = (n for n in range(2, min(common, _LARGEST_MULTIPLE) + 1) if common % n == 0)
    return ((name, factor) for factor in factors for name in sorted(symbols_of(dim)))


def _divisors(dim: Dim) -> Iterator[int]:
    for monomial, _ in terms_of(dim):
        for atom in monomial:
            inner = [divisor for arg in atom.args for divisor in _divisors(arg)]
            own = atom.args[1] if atom.function == "floordiv" else 1
            yield (own if isinstance(own, int) else 1) * math.lcm(*inner)
