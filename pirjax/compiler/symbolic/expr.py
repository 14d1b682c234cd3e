"""Dimension expressions: integer polynomials over symbols and a few opaque functions.

An expression is kept as a sorted sum of monomials, so equal polynomials are equal objects.
An expression without symbols is always a plain `int`.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from pirjax.errors import ShapeError

Dim: TypeAlias = "int | DimExpr"
Monomial: TypeAlias = "tuple[Atom, ...]"
Term: TypeAlias = "tuple[Monomial, int]"
Function: TypeAlias = Literal["symbol", "floordiv", "min", "max", "broadcast"]

# Products, remainders and nested functions can each double an expression, so these are limited.
MAX_PRODUCT_TERMS = 512
MAX_DEGREE = 64
MAX_FUNCTION_LENGTH = 1000
"""In characters, beyond what it takes to name each of its symbols a few times."""


@dataclass(frozen=True, order=True, slots=True)
class Atom:
    """A symbol, or a function that sums and products cannot express. Its text identifies it."""

    text: str
    function: Function = field(compare=False)
    args: tuple[Dim, ...] = field(compare=False)
    symbols: frozenset[str] = field(compare=False)

    @property
    def is_of_symbols(self) -> bool:
        """Whether each argument is a bare symbol, as when many inputs are broadcast together."""
        return self.symbols == set(self.text[len(self.function) + 1 : -1].split(","))


class DimExpr:
    """A size that depends on symbols. `==` compares canonical forms, and ignores constraints."""

    __slots__ = ("_hash", "_text", "symbols", "terms")

    def __init__(self, terms: tuple[Term, ...]) -> None:
        self.terms = terms
        self.symbols = frozenset[str]().union(*(a.symbols for m, _ in terms for a in m))
        self._hash, self._text = hash(terms), ""

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, DimExpr) and self.terms == other.terms)

    def __add__(self, other: Dim) -> Dim:
        return from_terms([*self.terms, *terms_of(other)])

    def __mul__(self, other: Dim) -> Dim:
        if isinstance(other, DimExpr):
            _require_small_product(self, other)
        return from_terms(
            (tuple(sorted(left + right)), a * b)
            for left, a in self.terms
            for right, b in terms_of(other)
        )

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Dim:
        return self * -1

    def __sub__(self, other: Dim) -> Dim:
        return self + -other

    def __rsub__(self, other: Dim) -> Dim:
        return -self + other

    def __floordiv__(self, other: Dim) -> Dim:
        return _floordiv(self, other)

    def __rfloordiv__(self, other: Dim) -> Dim:
        return _floordiv(other, self)

    def __mod__(self, other: Dim) -> Dim:
        return self - other * (self // other)

    def __rmod__(self, other: Dim) -> Dim:
        return other - self * (other // self)

    def __repr__(self) -> str:
        if not self._text:
            positive_first = sorted(self.terms, key=lambda term: term[1] < 0)
            self._text = "".join(_format_term(*term) for term in positive_first).removeprefix("+")
        return self._text


def symbol(name: str) -> DimExpr:
    """A size of 0 or more."""
    return DimExpr((((Atom(name, "symbol", (), frozenset([name])),), 1),))


def opaque(function: Function, args: Iterable[Dim]) -> DimExpr:
    """Apply `function` without simplifying."""
    if function == "floordiv":
        args = tuple(args)
        text = "//".join(map(_parenthesized, args))
    else:
        args = tuple(sorted(args, key=lambda arg: (isinstance(arg, int), str(arg))))
        text = f"{function}({','.join(map(str, args))})"
    symbols = symbols_of(*args)
    if len(text) > MAX_FUNCTION_LENGTH + 4 * sum(len(name) + 4 for name in symbols):
        raise _too_complex(f"takes {len(text)} characters", MAX_FUNCTION_LENGTH)
    return DimExpr((((Atom(text, function, args, symbols),), 1),))


def _require_small_product(a: DimExpr, b: DimExpr) -> None:
    fewer, more = sorted([len(a.terms), len(b.terms)])
    if fewer > 1 and fewer * more > MAX_PRODUCT_TERMS:
        raise _too_complex(f"multiplies out to {fewer * more} terms", MAX_PRODUCT_TERMS)
    if (degree := len(a.terms[0][0]) + len(b.terms[0][0])) > MAX_DEGREE:
        raise _too_complex(f"is a product of {degree} sizes", MAX_DEGREE)


def _too_complex(fact: str, limit: int) -> ShapeError:
    return ShapeError(
        f"a symbolic size {fact}; the limit is {limit}", hint="fix some of the inputs' sizes"
    )


def terms_of(dim: Dim) -> tuple[Term, ...]:
    if isinstance(dim, DimExpr):
        return dim.terms
    return (((), dim),) if dim else ()


def from_terms(terms: Iterable[Term]) -> Dim:
    sums: dict[Monomial, int] = {}
    for monomial, factor in terms:
        sums[monomial] = sums.get(monomial, 0) + factor
    # Graded lexicographic order, which long division relies on. The constant comes last.
    kept = sorted((t for t in sums.items() if t[1]), key=lambda term: (-len(term[0]), term[0]))
    return DimExpr(tuple(kept)) if kept and kept[0][0] else sums.get((), 0)


def symbols_of(*dims: Dim) -> frozenset[str]:
    return frozenset[str]().union(*(dim.symbols for dim in dims if isinstance(dim, DimExpr)))


def as_atom(dim: Dim) -> Atom | None:
    """The atom that `dim` consists of, if it is nothing more."""
    match terms_of(dim):
        case (((atom,), 1),):
            return atom
    return None


def linear_atoms(dim: Dim, *, symbols: bool = True) -> Iterator[tuple[Atom, int, Dim]]:
    """Yield each way to write `dim` as `atom * factor + rest`, if need be only for functions."""
    terms = terms_of(dim)
    for index, (monomial, factor) in enumerate(terms):
        if len(monomial) == 1 and (symbols or monomial[0].args):
            yield monomial[0], factor, from_terms(terms[:index] + terms[index + 1 :])


def exact_quotient(numerator: Dim, denominator: Dim) -> Dim | None:
    """Divide as polynomials; None if that leaves a remainder."""
    leading, leading_factor = terms_of(denominator)[0]
    quotient: Dim = 0
    while numerator != 0:
        monomial, factor = terms_of(numerator)[0]
        if factor % leading_factor or not Counter(leading) <= Counter(monomial):
            return None
        left_over = tuple((Counter(monomial) - Counter(leading)).elements())
        step = from_terms([(left_over, factor // leading_factor)])
        quotient += step
        numerator -= step * denominator
    return quotient


def _floordiv(numerator: Dim, denominator: Dim) -> Dim:
    if isinstance(denominator, DimExpr):
        quotient = exact_quotient(numerator, denominator)
        if quotient is not None:
            return quotient
        numerator, denominator = cancel(numerator, denominator)
        if isinstance(denominator, DimExpr):
            return opaque("floordiv", (numerator, denominator))
    if denominator < 0:
        return -numerator // -denominator
    terms = terms_of(numerator)
    whole = from_terms((monomial, factor // denominator) for monomial, factor in terms)
    rest = from_terms((monomial, factor % denominator) for monomial, factor in terms)
    return whole + _proper_floordiv(rest, denominator)


def _proper_floordiv(numerator: Dim, denominator: int) -> Dim:
    """Divide a numerator whose factors all lie in `range(denominator)`."""
    if isinstance(numerator, int):
        return 0
    common = math.gcd(denominator, *(factor for monomial, factor in numerator.terms if monomial))
    if common > 1:
        return numerator // common // (denominator // common)
    for atom, factor, rest in linear_atoms(numerator, symbols=False):
        if factor == 1 and atom.function == "floordiv" and isinstance(atom.args[1], int):
            inner, divisor = atom.args
            return (inner + divisor * rest) // (divisor * denominator)
    return opaque("floordiv", (numerator, denominator))


def cancel(*dims: Dim) -> list[Dim]:
    """Remove the monomial that divides every term of every expression."""
    terms = [term for dim in dims for term in terms_of(dim)]
    shared = Counter(terms[0][0])
    for monomial, _ in terms:
        shared &= Counter(monomial)
    common = math.gcd(*(factor for _, factor in terms))
    return [
        from_terms((tuple((Counter(m) - shared).elements()), f // common) for m, f in terms_of(dim))
        for dim in dims
    ]


def _parenthesized(dim: Dim) -> str:
    atom = as_atom(dim)
    is_bare = re.fullmatch(r"\d+", str(dim)) or (atom and atom.function != "floordiv")
    return str(dim) if is_bare else f"({dim})"


def _format_term(monomial: Monomial, factor: int) -> str:
    alone = len(monomial) == 1 and factor == 1
    parts = [a.text if alone or a.function != "floordiv" else f"({a.text})" for a in monomial]
    if abs(factor) != 1 or not parts:
        parts.insert(0, str(abs(factor)))
    return ("+" if factor > 0 else "-") + "*".join(parts)
