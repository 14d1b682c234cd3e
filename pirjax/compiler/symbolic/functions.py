"""`min`, `max` and broadcasting of dimensions, and substitution."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator, Mapping
from functools import reduce
from typing import Any, Literal

from pirjax.compiler.symbolic import expr
from pirjax.compiler.symbolic.bounds import NO_RANGES, Ranges, bounds, lower_bound
from pirjax.compiler.symbolic.expr import Atom, Dim, as_atom, from_terms, symbol, terms_of


def maximum(*dims: Dim, ranges: Ranges = NO_RANGES) -> Dim:
    """The largest of some sizes, without those that can be proved never to be the largest.

    Args:
        *dims: One or more ints or symbolic expressions.
        ranges: An `Interval` for some symbols, by name. Any other symbol is 0 or more.
    """
    return _extremum("max", dims, ranges)


def minimum(*dims: Dim, ranges: Ranges = NO_RANGES) -> Dim:
    """The smallest of some sizes, without those that can be proved never to be the smallest.

    Args:
        *dims: One or more ints or symbolic expressions.
        ranges: An `Interval` for some symbols, by name. Any other symbol is 0 or more.
    """
    return _extremum("min", dims, ranges)


def broadcast(*dims: Dim, ranges: Ranges = NO_RANGES) -> Dim:
    """The size that some sizes broadcast to. It is assumed, not checked, that they do broadcast.

    Args:
        *dims: Ints or symbolic expressions. With none, the result is 1.
        ranges: An `Interval` for some symbols, by name. A size that cannot be 1 is the result.
    """
    parts: dict[Dim, None] = {}
    for dim in dims:
        atom = as_atom(dim)
        parts |= dict.fromkeys(atom.args if atom and atom.function == "broadcast" else [dim])
    sizes = sorted((p for p in parts if p != 1), key=lambda p: (not isinstance(p, int), str(p)))
    for size in sizes:
        if len(sizes) == 1 or is_never_one(size, ranges):
            return size
    return expr.opaque("broadcast", sizes) if sizes else 1


def is_never_one(dim: Dim, ranges: Ranges = NO_RANGES) -> bool:
    if (atom := as_atom(dim)) and atom.function == "symbol" and atom.text not in ranges:
        return False
    low, high = bounds(dim, ranges)
    return not low <= 1 <= high or math.gcd(*(factor for _, factor in terms_of(dim))) > 1


def substitute(dim: Dim, values: Mapping[str, Dim], ranges: Ranges = NO_RANGES) -> Dim:
    """Replace symbols in an expression, and simplify it.

    Args:
        dim: An int or a symbolic expression.
        values: An int or an expression for some symbols, by name. Other symbols stay.
        ranges: An `Interval` for some remaining symbols, to simplify `min`, `max` and `broadcast`.

    Returns:
        An int if no symbol is left, and otherwise a `DimExpr`.
    """
    if isinstance(dim, int):
        return dim
    terms: list[expr.Term] = []
    for monomial, factor in dim.terms:
        term: Dim = factor
        for atom in monomial:
            term *= _substitute_atom(atom, values, ranges)
        terms += terms_of(term)
    return from_terms(terms)


def compute(
    dim: Dim,
    values: Mapping[str, Any],
    smaller: Callable[..., Any],
    larger: Callable[..., Any],
    joined: Callable[..., Any] | None = None,
) -> Any:
    """Evaluate `dim` in another arithmetic, such as JAX's.

    `joined` broadcasts two sizes. Without it, sizes that broadcast must be equal.
    """
    functions = {"floordiv": operator.floordiv, "min": smaller, "broadcast": joined}

    def of_atom(atom: Atom) -> Any:
        if atom.function == "symbol":
            return values[atom.text]
        arguments = (compute(arg, values, smaller, larger, joined) for arg in atom.args)
        return reduce(functions.get(atom.function) or larger, arguments)

    return sum(
        math.prod(map(of_atom, monomial), start=factor) for monomial, factor in terms_of(dim)
    )


def _substitute_atom(atom: Atom, values: Mapping[str, Dim], ranges: Ranges) -> Dim:
    if atom.function == "symbol":
        return values[atom.text] if atom.text in values else symbol(atom.text)
    if atom.function == "broadcast" and atom.is_of_symbols:
        if atom.symbols.isdisjoint(values) and atom.symbols.isdisjoint(ranges):
            return from_terms([((atom,), 1)])
        if all(isinstance(values.get(name), int) for name in atom.symbols):
            return broadcast(*{values[name] for name in atom.symbols})
    args = tuple(substitute(arg, values, ranges) for arg in atom.args)
    if atom.function == "floordiv":
        return args[0] // args[1]
    if atom.function == "broadcast":
        return broadcast(*args, ranges=ranges)
    return _extremum(atom.function, args, ranges)


def _extremum(function: Literal["min", "max"], dims: tuple[Dim, ...], ranges: Ranges) -> Dim:
    sign = 1 if function == "max" else -1
    kept: list[Dim] = []
    for dim in sorted({part for whole in dims for part in _spread(function, whole)}, key=str):
        if not any(lower_bound(sign * (other - dim), ranges) >= 0 for other in kept):
            kept = [other for other in kept if lower_bound(sign * (dim - other), ranges) < 0]
            kept.append(dim)
    return kept[0] if len(kept) == 1 else expr.opaque(function, kept)


def _spread(function: Literal["min", "max"], dim: Dim) -> Iterator[Dim]:
    """Yield expressions whose extremum is `dim`: `max(a, b) + c` gives `a + c` and `b + c`."""
    opposite = "min" if function == "max" else "max"
    for atom, factor, rest in expr.linear_atoms(dim, symbols=False):
        if atom.function == (function if factor > 0 else opposite):
            yield from (factor * arg + rest for arg in atom.args)
            return
    yield dim
