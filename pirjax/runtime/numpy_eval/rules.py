"""The registry that says how NumPy computes each of JAX's primitives, and for which types."""

from __future__ import annotations

import contextvars
import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np

Array: TypeAlias = np.ndarray[Any, Any]
Staged: TypeAlias = Callable[..., Any]
"""What a staged rule gives."""
Types: TypeAlias = frozenset[str]
F = TypeVar("F", bound=Callable[..., Any])

BOOL = frozenset({"bool"})
INTEGERS = frozenset(f"{kind}{bits}" for kind in ("int", "uint") for bits in (8, 16, 32, 64))
FLOATS = frozenset({"float32", "float64"})
HALVES = frozenset({"float16", "bfloat16"})
"""These are only moved and converted. XLA chooses freely where arithmetic on them is rounded."""
KEY = frozenset({"key<fry>"})
NUMBERS = INTEGERS | FLOATS
ORDERED = BOOL | NUMBERS
ANY = ORDERED | HALVES | KEY | {"complex64", "complex128"}

_HINTS = frozenset(
    {"sharding", "out_sharding", "accuracy", "precision", "indices_are_sorted", "unroll"}
)
"""The parameters that change nothing but rounding on a CPU."""
_CACHED_ELEMENTS = 2**16


def error_context(**handling: Any) -> contextvars.Context:
    """A context in which NumPy ignores floating-point errors, but for those that `handling` names.

    Running a function in a copy of it takes a tenth of the time of entering `np.errstate`.
    """
    context = contextvars.Context()
    context.run(np.seterr, all="ignore", **handling)
    return context


class Unsupported(Exception):
    """NumPy might not give XLA's result for this jaxpr or this data, or would take too long."""


class Rule(NamedTuple):
    """How to compute one primitive.

    Args:
        function: Takes the operands, and the parameters that it names as keywords. It must not
            write to an operand. Its results are cast to the types that the jaxpr gives them.
        parameters: Those names.
        is_staged: Whether `function` instead takes the operands' types, once, and gives a function
            of the operands.
        types: The types that operands and results may have.
        rounds: Whether a result can be subnormal although no operand is.
        cost: Gives a rough time in nanoseconds for an equation.
        compile_cost: The same for what the equation adds to XLA's compilation.
    """

    function: Callable[..., Any]
    parameters: frozenset[str]
    is_staged: bool
    types: Types
    rounds: bool
    cost: Callable[[Any], float]
    compile_cost: float

    def bound(self, avals: Sequence[Any], params: Mapping[str, Any]) -> Callable[..., Any]:
        """The function of the operands alone. An unknown parameter must be unset."""
        given = {name for name, value in params.items() if value is not None}
        optional = getattr(self.function, "__kwdefaults__", None) or {}
        unknown, absent = given - self.parameters - _HINTS, self.parameters - params.keys()
        if differing := unknown | absent.difference(optional):
            raise Unsupported(f"the parameters {sorted(differing)} are not as expected")
        keywords = {name: params[name] for name in self.parameters - absent}
        if self.is_staged:
            return self.function(*avals, **keywords)  # type: ignore[no-any-return]
        return partial(self.function, **keywords) if keywords else self.function


RULES: dict[str, Rule] = {}


def size_of(variable: Any) -> int:
    """Empty axes count as 1, since NumPy refuses huge sizes even beside those."""
    return math.prod([size or 1 for size in variable.aval.shape])


def passing(elements: int) -> float:
    """The nanoseconds for a pass over so many elements, which is quicker while they fit a cache."""
    return elements / 4 + max(elements - _CACHED_ELEMENTS, 0)


def per_element(nanoseconds: float, overhead: float = 1200) -> Callable[[Any], float]:
    """The cost of a rule whose time follows the size of its largest operand or result."""
    return lambda eqn: (
        overhead + nanoseconds * passing(max(map(size_of, [*eqn.invars, *eqn.outvars])))
    )


_ONE_PASS = per_element(1)


def primitive(
    name: str,
    types: Types,
    *,
    rounds: bool = False,
    staged: bool = False,
    cost: Callable[[Any], float] = _ONE_PASS,
    compile_cost: float = 1e6,
) -> Callable[[F], F]:
    """Register the decorated function as the `Rule` for the primitive of that name."""

    def register(function: F) -> F:
        names = inspect.getfullargspec(function).kwonlyargs if inspect.isfunction(function) else ()
        RULES[name] = Rule(function, frozenset(names), staged, types, rounds, cost, compile_cost)
        return function

    return register
